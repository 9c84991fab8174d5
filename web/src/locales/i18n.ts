import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import en from "./en.json";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

// React escapes what it renders.
i18next
  .use(initReactI18next)
  .init({ lng: "en", resources: { en: { translation: en } }, interpolation: { escapeValue: false } });
