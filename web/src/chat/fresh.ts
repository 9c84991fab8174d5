import { MAIN, type NewChat, newId, TEMPORARY } from "../api/client";
import { hasDraft } from "./drafts";

/** The temporary chats that this tab has been in. Its name keeps it in memory. */
export const OPEN_TEMPORARY = `open:${TEMPORARY}`;

/** The empty chat at "/new". The tab keeps it, with its draft and its set-up, until something is said in it. */
export function freshChat(search: string, dark: boolean): NewChat & { id: string } {
  const query = new URLSearchParams(search);
  const key = `fresh:${query}`;
  const latest = localStorage.getItem(key);
  const left = latest && hasDraft(latest) ? latest : null; // by a tab that may since have closed
  const id = sessionStorage.getItem(key) ?? left ?? (query.has("temporary") ? TEMPORARY : "") + newId();
  sessionStorage.setItem(key, id);
  if (!left && !query.has("temporary")) localStorage.setItem(key, id);
  const [workspace_id, assistant_id] = [query.get("workspace") ?? MAIN, query.get("assistant")];
  return { id, workspace_id, assistant_id, locale: navigator.language, dark };
}

export function retireFreshChat(id: string) {
  for (const storage of [sessionStorage, localStorage])
    for (const key of Object.keys(storage))
      if (key.startsWith("fresh:") && storage.getItem(key) === id) storage.removeItem(key);
}
