import { useTranslation } from "react-i18next";
import { type Assistant, type Chat, TEMPORARY } from "../api/client";
import { useSettings } from "../api/queries";
import logo from "../shell/logo.svg";
import { Avatar } from "../ui/Avatar";
import { ChatVariables } from "./ChatSetup";

const INVITATIONS = {
  call: "emptyCall",
  push_to_talk: "emptyCall",
  record: "emptyRecord",
  review: "emptyRecord",
  typing: "emptyTyping",
} as const;

export function Welcome({ chat, assistant, onCall }: { chat: Chat; assistant?: Assistant; onCall: boolean }) {
  const { t } = useTranslation();
  const invitation = t(`chat.${INVITATIONS[useSettings().talk_by]}`);
  return (
    <div className="scroller">
      <div className="empty">
        {assistant ? <Avatar of={assistant} large /> : <img src={logo} alt="" />}
        <h2>{assistant?.name ?? t("chat.emptyTitle")}</h2>
        {!onCall && <p>{assistant?.description || invitation}</p>}
        {chat.id.startsWith(TEMPORARY) && <p className="badge">{t("chat.temporaryHelp")}</p>}
        {assistant && assistant.variables.length > 0 && (
          <div className="card">
            <ChatVariables chat={chat} assistant={assistant} />
          </div>
        )}
      </div>
    </div>
  );
}
