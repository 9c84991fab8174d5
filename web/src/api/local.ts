/** What this browser remembers: drafts, unsaved edits and the last place. Its tabs stay in step. */
import { t } from "i18next";
import { useSyncExternalStore } from "react";
import { toast } from "../ui/toasts";
import { TEMPORARY } from "./client";

const values = new Map<string, unknown>();
const unstored = new Set<string>();
const listeners = new Set<() => void>();

const notify = () => {
  for (const listener of listeners) listener();
};

window.addEventListener("storage", ({ key }) => {
  if (key) values.delete(key);
  notify();
});

export function recall<T>(key: string): T | null {
  if (!values.has(key)) values.set(key, JSON.parse(localStorage.getItem(key) ?? "null"));
  return values.get(key) as T | null;
}

export function remember(key: string, value: unknown) {
  values.set(key, value);
  notify();
  if (key.includes(`:${TEMPORARY}`)) return;
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
    unstored.delete(key);
  } catch {
    localStorage.removeItem(key);
    if (!unstored.has(key)) toast(t("shell.tooBigToKeep"));
    unstored.add(key);
  }
}

export function forgetChats(ids: string[]) {
  const gone = new Set(ids);
  for (const key of Object.keys(localStorage)) if (gone.has(key.split(":")[1] ?? "")) remember(key, null);
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useWatched = <T>(read: () => T) => useSyncExternalStore(subscribe, read);
export const useRecalled = <T>(key: string) => useWatched(() => recall<T>(key));
