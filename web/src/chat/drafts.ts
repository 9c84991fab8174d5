import { useSyncExternalStore } from "react";

// One draft for the tab. It outlives a reload, a failed send and a server that has stopped.
const KEY = "draft";
const listeners = new Set<() => void>();
let draft = sessionStorage.getItem(KEY) ?? "";

export function setDraft(text: string) {
  draft = text;
  for (const listener of listeners) listener();
  try {
    sessionStorage.setItem(KEY, text);
  } catch {
    // Past the browser's quota it lives in memory alone.
  }
}

export const addToDraft = (text: string) => setDraft(`${draft.trimEnd()} ${text}`.trimStart());

/** Removes what was sent, and keeps whatever was typed meanwhile. */
export const clearSent = (text: string) => draft.startsWith(text) && setDraft(draft.slice(text.length));

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useDraft = () => useSyncExternalStore(subscribe, () => draft);
