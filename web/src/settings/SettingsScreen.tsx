import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useSettings } from "../api/queries";
import { ModelsSettings } from "../models/ModelsSettings";
import { ProvidersSettings } from "../providers/ProvidersSettings";
import { NavLink } from "../shell/NavLink";
import { NotFound } from "../shell/NotFound";
import { Screen } from "../ui/Screen";
import { attempt, toast } from "../ui/toasts";
import { ChatSettings } from "./ChatSettings";
import { changeSettings } from "./changing";
import { KeySettings } from "./KeySettings";
import { LookSettings } from "./LookSettings";
import { VoiceSettings } from "./VoiceSettings";

const SECTIONS = {
  voice: VoiceSettings,
  chats: ChatSettings,
  models: ModelsSettings,
  providers: ProvidersSettings,
  look: LookSettings,
  keys: KeySettings,
};
type Name = keyof typeof SECTIONS;

export function SettingsScreen({ section = "voice" }: { section?: string }) {
  const { t } = useTranslation();
  const { choice: _, ...before } = useSettings();
  if (!Object.hasOwn(SECTIONS, section)) return <NotFound />;
  const Section = SECTIONS[section as Name];
  const reset = () =>
    api.DELETE("/api/settings").then(() => toast(t("settings.restored"), () => changeSettings(before)));
  return (
    <Screen
      title={t("settings.title")}
      actions={
        <button type="button" className="secondary" onClick={() => attempt(reset())}>
          {t("settings.restore")}
        </button>
      }
    >
      <nav className="tabs" aria-label={t("settings.title")}>
        {(Object.keys(SECTIONS) as Name[]).map((name) => (
          <NavLink key={name} href={`/settings/${name}`} current={name === section}>
            {t(`settings.sections.${name}`)}
          </NavLink>
        ))}
      </nav>
      <Section />
    </Screen>
  );
}
