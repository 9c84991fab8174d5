import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Mic, Phone as PhoneIcon, Square } from "lucide-react";
import { type ClipboardEvent, useEffect } from "react";
import { useTranslation } from "react-i18next";
import type { ApiError } from "../api/client";
import { useSettings } from "../api/queries";
import type { Phone } from "../call/useLine";
import { useShortcut } from "../shell/shortcuts";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import type { Actions } from "./actions";
import { clearSent, focusBox, returnToBox, setDraft, setPastes, useDraft, usePastes } from "./drafts";
import { MessageBox } from "./MessageBox";
import { Paste } from "./Paste";

// More than this in a text box is slow to lay out, and nobody scrolls through it there.
const LONG_PASTE = { chars: 10_000, lines: 200 };

type Props = { chatId: string; writing: boolean; phone: Phone; actions: Actions };

export function Composer({ chatId, writing, phone, actions }: Props) {
  const { t } = useTranslation();
  const settings = useSettings();
  const [draft, pastes] = [useDraft(chatId), usePastes(chatId)];
  const onThisCall = phone.line?.chatId === chatId && !phone.line.recording;
  const sending = useMutation({
    mutationFn: async (stopFirst: boolean) => {
      if (stopFirst) await actions.stop();
      await actions.send(draft, pastes);
      clearSent(chatId, draft, pastes);
    },
  });
  const canSend = (draft.trim() !== "" || pastes.length > 0) && !sending.isPending && (!writing || onThisCall);
  const send = () => canSend && sending.mutate(false);
  const busy = (sending.error as ApiError | null)?.code === "busy";

  function onPaste(event: ClipboardEvent) {
    const text = event.clipboardData.getData("text/plain").replaceAll("\r\n", "\n");
    const fromEditor = event.clipboardData.getData("vscode-editor-data");
    if (text.length > LONG_PASTE.chars || text.split("\n").length > LONG_PASTE.lines) {
      event.preventDefault();
      setPastes(chatId, [...new Set([...pastes, text])]);
    } else if (settings.fence_pasted_code && fromEditor && text.trim().includes("\n") && !text.includes("```")) {
      event.preventDefault();
      const language = /"mode":"(\w+)"/.exec(fromEditor)?.[1] ?? "";
      // The only way to insert text that can then be undone.
      document.execCommand("insertText", false, `${draft && "\n"}\`\`\`${language}\n${text.trimEnd()}\n\`\`\`\n`);
    }
  }

  const talkBy = settings.talk_by;
  const offCall = !phone.line;
  const talk = () => talkBy !== "typing" && phone.open(talkBy, chatId, settings.speak !== "never");
  useEffect(() => {
    if (offCall && settings.focus_box) returnToBox();
  }, [offCall, settings.focus_box]);
  useShortcut("focus_box", focusBox);
  useShortcut("stop", actions.stop);
  useShortcut("call", () => (phone.line?.recording ? phone.line.sendNow() : phone.line ? phone.line.close() : talk()));

  const records = talkBy === "record" || talkBy === "review";
  return (
    <>
      {sending.error && (
        // The reply in the way may be on a branch that is not shown.
        <Notice
          onDismiss={sending.reset}
          action={t("chat.stopAndSend")}
          onRetry={busy ? () => sending.mutate(true) : undefined}
        >
          {sending.error.message}
        </Notice>
      )}
      {pastes.length > 0 && (
        <div className="row">
          {pastes.map((paste, at) => (
            <Paste key={paste} text={paste} onRemove={() => setPastes(chatId, pastes.toSpliced(at, 1))} />
          ))}
        </div>
      )}
      <div className="composer">
        <MessageBox
          value={draft}
          aria-label={t("chat.message")}
          placeholder={t("chat.placeholder")}
          onText={(text) => setDraft(chatId, text)}
          onSend={send}
          onPaste={onPaste}
        />
        {writing && !canSend ? (
          <IconButton className="round" icon={Square} label={t("chat.stop")} onClick={actions.stop} />
        ) : (
          <IconButton className="round send" icon={ArrowUp} label={t("chat.send")} disabled={!canSend} onClick={send} />
        )}
        {offCall && talkBy !== "typing" && (
          <button type="button" className="primary" onClick={talk}>
            {records ? <Mic aria-hidden /> : <PhoneIcon aria-hidden />} {t(records ? "call.record" : "call.call")}
          </button>
        )}
      </div>
    </>
  );
}
