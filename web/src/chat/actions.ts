/** What can be done in a chat. On a call, or when every reply is spoken, answers go through the line. */
import { useMemo, useRef } from "react";
import { textOf } from "../api/branch";
import { api, type Branch, type ChatChanges, dataOf, type Message } from "../api/client";
import { atMessage, cache, inChat, useSettings, withHeldEvents } from "../api/queries";
import type { Phone } from "../call/useLine";
import { attempt } from "../ui/toasts";
import { toBin } from "../workspace/binning";
import { editsOf, returnToBox, setEdit } from "./drafts";

let changing: Promise<unknown> = Promise.resolve();

export const settled = () => changing;

/** It shows at once. A message that is sent next waits for it. */
export function changeChat(chatId: string, body: ChatChanges) {
  const queryKey = ["chat", chatId];
  cache.setQueryData<Branch>(queryKey, (branch) => {
    const variables = { ...branch?.chat.variables, ...body.variables };
    return branch && { ...branch, chat: { ...branch.chat, ...body, variables } };
  });
  changing = changing.then(async () => {
    if (!(await attempt(api.PATCH("/api/chats/{chat_id}", { ...inChat(chatId), body }))))
      cache.invalidateQueries({ queryKey });
  });
}

export async function showBranch(chatId: string, messageId: string) {
  const shown = api.POST("/api/chats/{chat_id}/messages/{message_id}/show", atMessage(chatId, messageId));
  cache.setQueryData(["chat", chatId], await withHeldEvents(shown));
}

export type Actions = ReturnType<typeof useActions>;

export function useActions(chatId: string, phone: Phone) {
  const now = useRef({ phone, speaksAlways: false });
  now.current = { phone, speaksAlways: useSettings().speak === "always" };
  return useMemo(() => {
    const openLine = () => {
      const { line } = now.current.phone;
      return line?.chatId === chatId && !line.recording ? line : null;
    };
    const voice = () => {
      const { phone, speaksAlways } = now.current;
      const line = openLine();
      line?.stopReply(true);
      return line ?? (speaksAlways && !phone.line ? phone.open("typing", chatId, true) : null);
    };
    const stopWriting = () => api.POST("/api/chats/{chat_id}/stop", inChat(chatId));
    const at = (message: Message) => atMessage(chatId, message.id);
    return {
      async send(text: string, pastes: string[], instead_of?: string) {
        const line = voice();
        await changing;
        if (line || instead_of) await stopWriting();
        const body = { text, pastes, instead_of, answer: !line };
        await dataOf(api.POST("/api/chats/{chat_id}/messages", { ...inChat(chatId), body })).catch((error) => {
          if (!line?.isCall) line?.close();
          throw error;
        });
        line?.respond();
      },
      async regenerate(message: Message, model?: string) {
        returnToBox();
        const line = voice();
        await changing;
        if (!(await attempt(stopWriting()))) return;
        if (line) return line.respond({ instead_of: message.id, model });
        attempt(api.POST("/api/chats/{chat_id}/messages/{message_id}/regenerate", { ...at(message), body: { model } }));
      },
      stop() {
        openLine()?.stopReply();
        return attempt(stopWriting());
      },
      resume: (message: Message) =>
        attempt(api.POST("/api/chats/{chat_id}/messages/{message_id}/continue", at(message))),
      beginEdit: (message: Message, fork: boolean) =>
        setEdit(
          chatId,
          message.id,
          editsOf(chatId)[message.id] ?? { text: textOf(message), was: textOf(message), fork },
        ),
      editInPlace: (message: Message, text: string, was: string | null) =>
        api.PATCH("/api/chats/{chat_id}/messages/{message_id}", { ...at(message), body: { text, was } }),
      remove(message: Message) {
        openLine()?.stopReply();
        toBin(api.DELETE("/api/chats/{chat_id}/messages/{message_id}", at(message)));
      },
      show(messageId: string | undefined) {
        openLine()?.stopReply();
        if (messageId) attempt(showBranch(chatId, messageId));
      },
    };
  }, [chatId]);
}
