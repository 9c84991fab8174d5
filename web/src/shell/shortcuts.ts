import { useEffect, useEffectEvent } from "react";
import type { Settings } from "../api/client";
import { useSettings } from "../api/queries";

export type Shortcut = keyof Settings["shortcuts"];

const APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const SIGNS: Record<string, string> = {
  Mod: APPLE ? "⌘" : "Ctrl",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Comma: ",",
  Period: ".",
  Escape: "Esc",
};

/** A letter goes by what is on the key, where that is Latin; any other key by its place. */
export function keysOf(event: KeyboardEvent): string {
  const key = /^([a-z]|Enter)$/i.test(event.key)
    ? event.key.replace(/^.$/, (letter) => letter.toUpperCase())
    : event.code.replace(/^(Key|Digit)/, "");
  return [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", event.shiftKey && "Shift", key]
    .filter(Boolean)
    .join("+");
}

export const showKeys = (keys: string) => keys.replace(/\w+/g, (key) => SIGNS[key] ?? key).replaceAll("+", " ");

// Safari ends an input method's composition before the event, and marks it only by this code.
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Whether the key already means something where it was pressed: typing, or moving in text or a selection. */
function isTaken(event: KeyboardEvent): boolean {
  const field = (event.target as Element).closest?.<HTMLInputElement>("input, textarea, select");
  if (event.key.startsWith("Arrow")) return Boolean(field?.value) || getSelection()?.type === "Range";
  const character = event.key.length === 1;
  // Windows reports AltGr, which types signs such as €, as Ctrl and Alt.
  if (character && event.getModifierState("AltGraph")) return true;
  return Boolean(field) && character && !event.ctrlKey && !event.metaKey && !event.altKey;
}

export function useShortcut(name: Shortcut, action: () => unknown) {
  const { shortcuts, shortcuts_on } = useSettings();
  const keys = shortcuts_on ? shortcuts[name] : "";
  const act = useEffectEvent(action);
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (!keys || !event.code || keysOf(event) !== keys) return;
      if (event.defaultPrevented || isComposing(event) || isTaken(event)) return;
      if (name !== "palette" && document.querySelector("dialog[open], [role=menu]")) return;
      event.preventDefault();
      act();
    };
    window.addEventListener("keydown", listen);
    return () => window.removeEventListener("keydown", listen);
  }, [keys, name]);
}
