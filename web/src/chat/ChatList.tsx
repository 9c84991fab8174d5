import { Pin } from "lucide-react";
import { Fragment, memo } from "react";
import { useTranslation } from "react-i18next";
import type { Chat } from "../api/client";
import { useChats } from "../api/queries";
import { NavLink } from "../shell/NavLink";
import { when } from "../ui/format";
import { ChatMenu } from "./ChatMenu";

function period(chat: Chat | undefined) {
  if (!chat) return null;
  if (chat.pinned) return "pinned";
  const daysBeforeToday = (new Date().setHours(0, 0, 0, 0) - chat.updated_at * 1000) / 86_400_000;
  if (daysBeforeToday <= 0) return "today";
  return daysBeforeToday < 7 ? "week" : "earlier";
}

/** Under headings by age, or `dated` one by one. */
export function ChatList({ workspaceId, dated = false }: { workspaceId: string; dated?: boolean }) {
  const { t } = useTranslation();
  const { chats, hasNextPage, fetchNextPage } = useChats({ workspace: workspaceId });
  return (
    <div className="chatlist">
      {chats?.length === 0 && <p className="muted">{t("shell.noChats")}</p>}
      {chats?.map((chat, at) => {
        const heading = period(chat);
        return (
          <Fragment key={chat.id}>
            {!dated && heading && heading !== period(chats[at - 1]) && <h2>{t(`shell.${heading}`)}</h2>}
            <Entry chat={chat} dated={dated} />
          </Fragment>
        );
      })}
      {hasNextPage && (
        <button type="button" className="link" onClick={() => fetchNextPage()}>
          {t("shell.older")}
        </button>
      )}
    </div>
  );
}

const Entry = memo(function Entry({ chat, dated }: { chat: Chat; dated: boolean }) {
  return (
    <div className="entry">
      <NavLink href={`/chat/${chat.id}`}>
        {dated && chat.pinned && <Pin aria-hidden />}
        <span dir="auto">{chat.title}</span>
        {dated && <small>{when(chat.updated_at, false)}</small>}
      </NavLink>
      <ChatMenu chat={chat} />
    </div>
  );
});
