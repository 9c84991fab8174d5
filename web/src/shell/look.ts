import { useLayoutEffect, useSyncExternalStore } from "react";
import type { Settings } from "../api/client";
import { useSettings } from "../api/queries";

const system = () => matchMedia("(prefers-color-scheme: dark)");

const systemIsDark = () => system().matches;

function subscribe(onChange: () => void) {
  const query = system();
  query.addEventListener("change", onChange);
  return () => query.removeEventListener("change", onChange);
}

export function useDark(): boolean {
  const { theme } = useSettings();
  const dark = useSyncExternalStore(subscribe, systemIsDark, systemIsDark);
  return theme === "system" ? dark : theme === "dark";
}

export function useLook({ theme, accent_hue, font_size, reading_font, code_theme }: Settings) {
  useLayoutEffect(() => {
    const { style, dataset } = document.documentElement;
    style.setProperty("--hue", String(accent_hue));
    style.fontSize = `${(font_size / 16) * 100}%`; // on top of the browser's own setting
    Object.assign(dataset, { theme, readingFont: reading_font, codeTheme: code_theme });
  }, [theme, accent_hue, font_size, reading_font, code_theme]);
}
