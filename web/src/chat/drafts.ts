/** Each chat's unsent message. It outlives a reload, a failed send and a server that has stopped. */
import { recall, remember, useRecalled, useWatched } from "../api/local";

const NONE: string[] = [];

const draftOf = (chatId: string) => recall<string>(`draft:${chatId}`) ?? "";
export const useDraft = (chatId: string) => useRecalled<string>(`draft:${chatId}`) ?? "";
export const setDraft = (chatId: string, text: string) => remember(`draft:${chatId}`, text);

// Kept apart, so that they are not written again with every key.
export const usePastes = (chatId: string) => useRecalled<string[]>(`pastes:${chatId}`) ?? NONE;
export const setPastes = (chatId: string, pastes: string[]) =>
  remember(`pastes:${chatId}`, pastes.length ? pastes : null);

export const addToDraft = (chatId: string, text: string) =>
  setDraft(chatId, `${draftOf(chatId).trimEnd()} ${text}`.trimStart());

export const focusBox = () => document.querySelector<HTMLElement>(".composer textarea")?.focus();

/** Not on a touch screen, where the keyboard would cover the chat. */
export const returnToBox = () => matchMedia("(pointer: coarse)").matches || focusBox();

export const hasDraft = (chatId: string) => Boolean(draftOf(chatId) || recall(`pastes:${chatId}`));

export function moveDraft(from: string, to: string) {
  for (const kind of ["draft", "pastes"]) {
    if (recall(`${kind}:${to}`)) continue;
    remember(`${kind}:${to}`, recall(`${kind}:${from}`));
    remember(`${kind}:${from}`, null);
  }
}

export function quote(chatId: string, text: string) {
  setDraft(chatId, `${draftOf(chatId).trimEnd()}\n\n${text.trim().replace(/^/gm, "> ")}\n\n`.trimStart());
  setTimeout(focusBox);
}

/** Removes what was sent, and keeps whatever was added meanwhile. */
export function clearSent(chatId: string, text: string, pastes: string[]) {
  if (draftOf(chatId).startsWith(text)) setDraft(chatId, draftOf(chatId).slice(text.length));
  setPastes(chatId, recall<string[]>(`pastes:${chatId}`)?.filter((paste) => !pastes.includes(paste)) ?? []);
}

/** A message that is being edited: in place, or into a new version. `was` is the text that the edit began from. */
export type Edit = { text: string; was: string; fork: boolean };
type Edits = Record<string, Edit>;

export const editsOf = (chatId: string) => recall<Edits>(`edits:${chatId}`) ?? {};
export const useEdits = <T>(chatId: string, pick: (edits: Edits) => T) => useWatched(() => pick(editsOf(chatId)));

export function setEdit(chatId: string, messageId: string, edit: Edit | null) {
  const { [messageId]: _, ...edits } = editsOf(chatId);
  if (edit) edits[messageId] = edit;
  remember(`edits:${chatId}`, Object.keys(edits).length ? edits : null);
}
