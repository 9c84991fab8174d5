import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import type { ApiError, Message } from "../api/client";
import { useShortcut } from "../shell/shortcuts";
import { Notice } from "../ui/Notice";
import type { Actions } from "./actions";
import { type Edit, returnToBox, setEdit } from "./drafts";
import { MessageBox } from "./MessageBox";

export function MessageEditor({ message, edit, actions }: { message: Message; edit: Edit; actions: Actions }) {
  const { t } = useTranslation();
  const frame = useRef<HTMLDivElement>(null);
  const change = (next: Edit | null) => {
    setEdit(message.chat_id, message.id, next);
    if (!next) returnToBox();
  };
  const saving = useMutation({
    mutationFn: async (was: string | null) => {
      await (edit.fork ? actions.send(edit.text, [], message.id) : actions.editInPlace(message, edit.text, was));
      change(null);
    },
  });
  const conflict = (saving.error as ApiError | null)?.code === "conflict";
  const canSave =
    (edit.text.trim() !== "" || (edit.fork && message.parts.some(({ type }) => type === "paste"))) && !saving.isPending;
  const save = () => canSave && saving.mutate(conflict ? null : edit.was);
  useShortcut("save", save);
  useEffect(() => {
    const box = frame.current?.querySelector("textarea");
    const timer = setTimeout(() => {
      box?.focus({ preventScroll: true });
      box?.setSelectionRange(box.value.length, box.value.length);
    });
    return () => clearTimeout(timer);
  }, []);
  return (
    <div ref={frame} className="card editor">
      <MessageBox
        value={edit.text}
        aria-label={t("message.editing")}
        onText={(text) => change({ ...edit, text })}
        onSend={save}
        onEscape={() => edit.text === edit.was && change(null)}
      />
      {saving.error && <Notice>{saving.error.message}</Notice>}
      <div className="row">
        <small>{t(edit.fork ? "message.forkHelp" : "message.inPlaceHelp")}</small>
        <button type="button" className="secondary" onClick={() => change(null)}>
          {t("cancel")}
        </button>
        <button type="button" className="primary" disabled={!canSave} onClick={save}>
          {t(conflict ? "editing.overwrite" : edit.fork ? "chat.send" : "editing.save")}
        </button>
      </div>
    </div>
  );
}
