import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { api, dataOf, type Message } from "../api/client";
import { inChat } from "../api/queries";
import { Dialog } from "../ui/Dialog";
import { Fact } from "./Details";

/** How full the model's window was at the end of the latest reply. */
export function ContextRing({ messages }: { messages: Message[] }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const reply = messages.findLast(({ memory, status }) => memory && status !== "streaming");
  if (!reply?.memory) return null;
  const { tokens, window, counted, first_id, skipped_ids } = reply.memory;
  const percent = Math.min(100, Math.floor((100 * tokens) / window));
  const label = t("context.label", { percent });
  const forgotten =
    Math.max(
      0,
      messages.findIndex(({ id }) => id === first_id),
    ) + skipped_ids.length;
  const count = (value?: number) => (value === undefined ? null : t("number", { value }));
  return (
    <>
      <button
        type="button"
        className="icon ring"
        data-level={percent < 50 ? "green" : percent < 80 ? "yellow" : "red"}
        aria-label={label}
        title={label}
        onClick={() => setOpen(true)}
      >
        <svg viewBox="0 0 20 20" aria-hidden="true">
          <circle cx="10" cy="10" r="8" />
          <circle cx="10" cy="10" r="8" pathLength="100" strokeDasharray={`${Math.max(percent, 2)} 100`} />
        </svg>
        {t("context.percent", { percent })}
      </button>
      {open && (
        <Dialog title={label} onClose={() => setOpen(false)}>
          <dl className="facts">
            <Fact name={t("model")}>{reply.model}</Fact>
            <Fact name={t("context.window")}>{count(window)}</Fact>
            <Fact name={t(counted ? "context.used" : "context.estimated")}>{count(tokens)}</Fact>
            <Fact name={t("context.read")} minor>
              {count(reply.usage?.input_tokens)}
            </Fact>
            <Fact name={t("context.written")} minor>
              {count(reply.usage?.output_tokens)}
            </Fact>
            <Fact name={t("context.forgotten")}>{count(forgotten)}</Fact>
            <Cost chatId={reply.chat_id} />
          </dl>
          <p className="muted">
            {t("context.help")} <Link href="/settings/chats">{t("context.change")}</Link>
          </p>
        </Dialog>
      )}
    </>
  );
}

function Cost({ chatId }: { chatId: string }) {
  const { t } = useTranslation();
  const queryFn = () => dataOf(api.GET("/api/chats/{chat_id}/cost", inChat(chatId)));
  const cost = useQuery({ queryKey: ["cost", chatId], queryFn, gcTime: 0 }).data;
  return <Fact name={t("context.cost")}>{typeof cost === "number" ? t("cost", { cost }) : null}</Fact>;
}
