import { MAIN, type NewChat, newId, TEMPORARY } from "../api/client";

/** The empty chat at "/new". The tab keeps it, with its draft and its set-up, until something is said in it. */
export function freshChat(search: string, dark: boolean): NewChat & { id: string } {
  const query = new URLSearchParams(search);
  const key = `fresh:${query}`;
  const id = sessionStorage.getItem(key) ?? (query.has("temporary") ? TEMPORARY : "") + newId();
  sessionStorage.setItem(key, id);
  const [workspace_id, assistant_id] = [query.get("workspace") ?? MAIN, query.get("assistant")];
  return { id, workspace_id, assistant_id, locale: navigator.language, dark };
}

export function retireFreshChat(id: string) {
  for (const [key, value] of Object.entries(sessionStorage)) if (value === id) sessionStorage.removeItem(key);
}
