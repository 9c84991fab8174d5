import { Pin } from "lucide-react";
import { Fragment, memo } from "react";
import { useTranslation } from "react-i18next";
import type { Chat } from "../api/client";
import { useRecalled } from "../api/local";
import { useBranch, useChats } from "../api/queries";
import { NavLink } from "../shell/NavLink";
import { when } from "../ui/format";
import { ChatMenu } from "./ChatMenu";
import { OPEN_TEMPORARY } from "./fresh";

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
  const temporary = useRecalled<object>(OPEN_TEMPORARY);
  return (
    <div className="chatlist">
      {Object.keys(temporary ?? {}).map((id) => !dated && <Temporary key={id} id={id} />)}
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

function Temporary({ id }: { id: string }) {
  const { t } = useTranslation();
  const { data, error } = useBranch(id);
  return data && !error && <Entry chat={{ ...data.chat, title: t("chat.temporary") }} dated={false} />;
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
