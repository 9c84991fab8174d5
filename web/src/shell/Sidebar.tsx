import { Settings as SettingsIcon, SquarePen } from "lucide-react";
import { Fragment } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import type { Chat, Status } from "../api/client";
import { useChats } from "../api/queries";
import { IconButton } from "./IconButton";
import logo from "./logo.svg";

function period(chat: Chat | undefined) {
  if (!chat) return null;
  const daysBeforeToday = (new Date().setHours(0, 0, 0, 0) - chat.updated_at * 1000) / 86_400_000;
  if (daysBeforeToday <= 0) return "today";
  return daysBeforeToday < 7 ? "week" : "earlier";
}

type Props = { chatId: string; status: Status; onNewChat(): void; onPick(): void; onSettings(): void };

export function Sidebar({ chatId, status, onNewChat, onPick, onSettings }: Props) {
  const { t } = useTranslation();
  const { data, hasNextPage, fetchNextPage } = useChats();
  const chats = data?.pages.flatMap((page) => page.chats) ?? [];
  const state =
    (["failed", "loading"] as const).find((name) => status.engines.some((e) => e.state === name)) ?? "ready";
  return (
    <aside className="sidebar">
      <div className="brand">
        <img src={logo} alt="" /> Sayso
      </div>
      <button type="button" className="new-chat" onClick={onNewChat}>
        <SquarePen aria-hidden /> {t("shell.newChat")}
      </button>
      <nav aria-label={t("shell.chats")}>
        {data && !chats.length && <p>{t("shell.noChats")}</p>}
        {chats.map((chat, at) => {
          const heading = period(chat);
          return (
            <Fragment key={chat.id}>
              {heading && heading !== period(chats[at - 1]) && <h2>{t(`shell.${heading}`)}</h2>}
              <Link href={`/chat/${chat.id}`} aria-current={chat.id === chatId && "page"} onClick={onPick}>
                {chat.title}
              </Link>
            </Fragment>
          );
        })}
        {hasNextPage && (
          <button type="button" className="link" onClick={() => fetchNextPage()}>
            {t("shell.older")}
          </button>
        )}
      </nav>
      <footer data-state={state}>
        <div>
          <strong>{status.engines.find(({ kind }) => kind === "model")?.name}</strong>
          <span>{t(`shell.${state}`)}</span>
        </div>
        <IconButton icon={SettingsIcon} label={t("settings.title")} onClick={onSettings} />
      </footer>
    </aside>
  );
}
