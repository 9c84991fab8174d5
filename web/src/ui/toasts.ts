import { useSyncExternalStore } from "react";

export type Toast = { text: string; failure?: boolean; undo?(): Promise<unknown> };

let current: Toast | null = null;
let listener = () => {};

export function show(next: Toast | null) {
  current = next;
  listener();
}

export const toast = (text: string, undo?: Toast["undo"]) => show({ text, undo });

/** For an action with no place of its own to show a failure. */
export const attempt = <T>(work: Promise<T>): Promise<T | undefined> =>
  work.catch((error) => void show({ text: error.message, failure: true }));

function subscribe(onChange: () => void) {
  listener = onChange;
  return () => {};
}

export const useToast = () => useSyncExternalStore(subscribe, () => current);
