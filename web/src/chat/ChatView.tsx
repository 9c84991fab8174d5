import { useEffect, useLayoutEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, type Settings, type Status } from "../api/client";
import { useBranch } from "../api/queries";
import { CallPanel } from "../call/CallPanel";
import { type Phone, useLineView } from "../call/useLine";
import logo from "../shell/logo.svg";
import { Notice } from "../shell/Notice";
import { Composer } from "./Composer";
import { takeTheFloor } from "./floor";
import { MessageView } from "./MessageView";
import "./chat.css";

// Within this distance of the end, the reader counts as following the chat.
const FOLLOW_PX = 60;
const INVITATIONS = {
  call: "emptyCall",
  push_to_talk: "emptyCall",
  record: "emptyRecord",
  review: "emptyRecord",
  typing: "emptyTyping",
} as const;

type Props = { chatId: string; phone: Phone; settings: Settings; status: Status };

export function ChatView({ chatId, phone, settings, status }: Props) {
  const { t } = useTranslation();
  const [path, navigate] = useLocation();
  const { data: branch, error } = useBranch(chatId);
  const line = phone.line?.chatId === chatId ? phone.line : null;
  const spoken = useLineView(line, (view) => view.spoken);
  const caption = useLineView(line, (view) => view.caption);
  const messages = branch?.messages ?? [];
  const title = branch?.chat?.title;
  const last = messages.at(-1);
  const onCall = phone.line !== null;
  const engineProblem = status.engines.find((engine) => engine.problem)?.problem;

  useEffect(() => {
    document.title = title ? `${title} · Sayso` : "Sayso";
    if (title && path === "/") navigate(`/chat/${chatId}`, { replace: true });
  }, [title, path, chatId, navigate]);
  useEffect(() => {
    if (onCall) takeTheFloor();
  }, [onCall]);

  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastQuestion = messages.findLast(({ role }) => role === "user")?.id;
  useLayoutEffect(() => {
    if (lastQuestion) following.current = true;
  }, [lastQuestion]);
  useLayoutEffect(() => {
    if (following.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  });

  const problem = phone.error ?? engineProblem?.message;
  return (
    <>
      <h1 className="chat-title">{title ?? t("shell.newChat")}</h1>
      <div
        className="scroller"
        ref={scroller}
        onScroll={({ currentTarget: view }) => {
          following.current = view.scrollHeight - view.scrollTop - view.clientHeight < FOLLOW_PX;
        }}
      >
        {branch && !messages.length && !caption ? (
          <div className="empty">
            <img src={logo} alt="" />
            <h2>{t("chat.emptyTitle")}</h2>
            {!line && <p>{t(`chat.${INVITATIONS[settings.talk_by]}`)}</p>}
          </div>
        ) : (
          <div className="column messages">
            {error && !branch && <Notice>{error.message}</Notice>}
            {messages.map((message) => (
              <MessageView
                key={message.id}
                message={message}
                spoken={spoken?.messageId === message.id ? spoken : null}
                onCall={onCall}
              />
            ))}
            {caption && <p className="bubble caption">{caption}</p>}
          </div>
        )}
      </div>
      <div className="column dock">
        {problem && problem !== last?.problem?.message && (
          <Notice
            onDismiss={phone.error ? phone.clearError : undefined}
            onRetry={phone.error ? undefined : () => api.POST("/api/warm")}
          >
            {problem}
          </Notice>
        )}
        {phone.line && <CallPanel line={phone.line} elsewhere={!line} />}
        {branch && (
          <Composer chatId={chatId} writing={last?.status === "streaming"} phone={phone} settings={settings} />
        )}
      </div>
    </>
  );
}
