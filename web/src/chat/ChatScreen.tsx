import { GitFork, MessageSquareDashed } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation, useSearch } from "wouter";
import { type ApiError, api, type Branch, type NewChat, TEMPORARY } from "../api/client";
import { recall, remember } from "../api/local";
import { useAssistants, useBranch, useStatus } from "../api/queries";
import { CallPanel } from "../call/CallPanel";
import { type Phone, useLineView } from "../call/useLine";
import { useDark } from "../shell/look";
import { NotFound } from "../shell/NotFound";
import { newChatAddress, usePlace } from "../shell/places";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { useTitle } from "../ui/Screen";
import { useActions } from "./actions";
import { ChatMenu } from "./ChatMenu";
import { ChatSetup } from "./ChatSetup";
import { Composer } from "./Composer";
import { ContextRing } from "./ContextRing";
import { moveDraft, setEdit, useEdits } from "./drafts";
import { takeTheFloor } from "./floor";
import { freshChat, OPEN_TEMPORARY, retireFreshChat } from "./fresh";
import { Privacy } from "./Privacy";
import { Transcript } from "./Transcript";
import { Welcome } from "./Welcome";
import "./chat.css";

type Props = { chatId: string; fresh: NewChat | null; phone: Phone };

export function ChatScreen({ chatId, fresh, phone }: Props) {
  const { data: branch, error } = useBranch(chatId, fresh);
  // With no code, the server is only out of reach, and what is on screen stays.
  const refused = Boolean((error as ApiError | null)?.code);
  useEffect(() => {
    if (refused) retireFreshChat(chatId);
  }, [refused, chatId]);
  if (!refused && branch) return <Chat branch={branch} fresh={fresh !== null} phone={phone} />;
  return (
    <>
      {refused ? <NotFound why={error?.message} /> : <div className="scroller" />}
      <div className="column dock">{phone.line && <CallPanel line={phone.line} elsewhere />}</div>
    </>
  );
}

function Chat({ branch, fresh, phone }: { branch: Branch; fresh: boolean; phone: Phone }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const search = useSearch();
  const { chat, messages } = branch;
  const { id, title, workspace_id } = chat;
  const temporary = id.startsWith(TEMPORARY);
  const assistant = useAssistants()?.find((one) => one.id === chat.assistant_id);
  const actions = useActions(id, phone);
  const line = phone.line?.chatId === id ? phone.line : null;
  const caption = useLineView(line, (view) => view.caption);
  const last = messages.at(-1);
  const onCall = phone.line !== null;

  useTitle(temporary ? t("chat.temporary") : title); // the browser's history keeps titles
  usePlace(fresh && !temporary ? `/new${search && `?${search}`}` : `/chat/${id}`, workspace_id);
  useEffect(() => {
    if (!title || !fresh) return;
    retireFreshChat(id);
    navigate(`/chat/${id}`, { replace: true });
  }, [title, fresh, id, navigate]);
  useEffect(() => {
    if (onCall) takeTheFloor();
  }, [onCall]);

  useEffect(() => {
    if (temporary && title) remember(OPEN_TEMPORARY, { ...recall<object>(OPEN_TEMPORARY), [id]: true });
  }, [temporary, title, id]);

  const dark = useDark();
  function toggleTemporary() {
    const there = newChatAddress(workspace_id, { assistant: assistant?.id, temporary: temporary ? undefined : "1" });
    moveDraft(id, freshChat(there.split("?")[1] ?? "", dark).id);
    navigate(there);
  }

  const hiddenEdit = useEdits(id, (edits) => Object.keys(edits).find((key) => !messages.some((one) => one.id === key)));
  const engineProblem = useStatus()?.engines.find((engine) => engine.problem)?.problem;
  const problem = phone.error ?? engineProblem?.message;
  const assistantGone = chat.assistant_id && !assistant && last?.problem?.code !== "assistant_gone";
  return (
    <>
      <header className="chatbar">
        <h1>{title || t(temporary ? "chat.temporary" : "shell.newChat")}</h1>
        <Privacy chat={chat} />
        {temporary && title && <span className="badge">{t("chat.notSaved")}</span>}
        {title ? (
          <>
            <ContextRing messages={messages} />
            <Link href={`/chat/${id}/map`} className="icon" aria-label={t("map.title")} title={t("map.title")}>
              <GitFork aria-hidden />
            </Link>
            <ChatMenu chat={chat} />
          </>
        ) : (
          <IconButton
            icon={MessageSquareDashed}
            label={t("chat.temporary")}
            aria-pressed={temporary}
            disabled={line !== null}
            onClick={toggleTemporary}
          />
        )}
      </header>
      {messages.length || caption ? (
        <Transcript branch={branch} actions={actions} line={line} caption={caption} onCall={onCall} />
      ) : (
        <Welcome chat={chat} assistant={assistant} onCall={line !== null} />
      )}
      <div className="column dock">
        {hiddenEdit && (
          <Notice
            action={t("chat.showIt")}
            onRetry={() => navigate(`/chat/${id}?message=${hiddenEdit}`)}
            onDismiss={() => setEdit(id, hiddenEdit, null)}
          >
            {t("chat.hiddenEdit")}
          </Notice>
        )}
        {assistantGone && <Notice>{t("chat.assistantGone")}</Notice>}
        {problem && problem !== last?.problem?.message && (
          <Notice
            onDismiss={phone.error ? phone.clearError : undefined}
            onRetry={phone.error ? undefined : () => api.POST("/api/warm")}
          >
            {problem}
          </Notice>
        )}
        {phone.line && <CallPanel line={phone.line} elsewhere={!line} />}
        <Composer chatId={id} writing={last?.status === "streaming"} phone={phone} actions={actions} />
        <ChatSetup chat={chat} assistant={assistant} />
      </div>
    </>
  );
}
