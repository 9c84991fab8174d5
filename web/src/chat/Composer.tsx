import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Mic, Phone as PhoneIcon, Square } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { api, type Settings } from "../api/client";
import { noteSaved } from "../api/queries";
import type { Phone } from "../call/useLine";
import { IconButton } from "../shell/IconButton";
import { Notice } from "../shell/Notice";
import { clearSent, setDraft, useDraft } from "./drafts";

type Props = { chatId: string; writing: boolean; phone: Phone; settings: Settings };

export function Composer({ chatId, writing, phone, settings }: Props) {
  const { t } = useTranslation();
  const draft = useDraft();
  const box = useRef<HTMLTextAreaElement>(null);
  const params = { path: { chat_id: chatId } };
  const line = phone.line?.chatId === chatId && !phone.line.recording ? phone.line : null;
  const sending = useMutation({
    mutationFn: async (text: string) => {
      const voice = line ?? (settings.speak === "always" && !phone.line ? phone.open("typing", chatId, true) : null);
      await (voice ? voice.sendText(text) : api.POST("/api/chats/{chat_id}/messages", { params, body: { text } }));
      clearSent(text);
      noteSaved(chatId);
    },
  });
  const stopping = useMutation({
    mutationFn: async () => (line ? line.stopReply() : void (await api.POST("/api/chats/{chat_id}/stop", { params }))),
  });
  const canSend = draft.trim() !== "" && !sending.isPending && (!writing || line !== null);
  const send = () => canSend && sending.mutate(draft);

  function onKeyDown(event: KeyboardEvent) {
    // Safari ends an input method's composition before this event, and marks it only by this code.
    const composing = event.nativeEvent.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing) return;
    event.preventDefault();
    send();
  }

  const offCall = !phone.line;
  useEffect(() => {
    if (offCall) box.current?.focus();
  }, [offCall]);
  useLayoutEffect(() => {
    const area = box.current;
    if (!area) return;
    area.style.height = "";
    if (draft) area.style.height = `${area.scrollHeight}px`;
  }, [draft]);

  const talkBy = settings.talk_by;
  const records = talkBy === "record" || talkBy === "review";
  return (
    <>
      {sending.error && <Notice onDismiss={sending.reset}>{sending.error.message}</Notice>}
      <div className="composer">
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          value={draft}
          aria-label={t("chat.message")}
          placeholder={t("chat.placeholder")}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={onKeyDown}
        />
        {writing && !canSend ? (
          <IconButton className="round" icon={Square} label={t("chat.stop")} onClick={() => stopping.mutate()} />
        ) : (
          <IconButton className="round send" icon={ArrowUp} label={t("chat.send")} disabled={!canSend} onClick={send} />
        )}
        {offCall && talkBy !== "typing" && (
          <button
            type="button"
            className="primary"
            onClick={() => phone.open(talkBy, chatId, settings.speak !== "never")}
          >
            {records ? <Mic aria-hidden /> : <PhoneIcon aria-hidden />} {t(records ? "call.record" : "call.call")}
          </button>
        )}
      </div>
    </>
  );
}
