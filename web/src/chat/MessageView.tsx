import { AudioLines, TriangleAlert } from "lucide-react";
import { memo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { textOf } from "../api/branch";
import type { Message } from "../api/client";
import { useAssistants, useSettings } from "../api/queries";
import type { Spoken } from "../call/line";
import { Code } from "../markdown/Code";
import { Markdown } from "../markdown/Markdown";
import type { Mark } from "../markdown/plugins";
import { Avatar } from "../ui/Avatar";
import { Notice } from "../ui/Notice";
import type { Actions } from "./actions";
import { useEdits } from "./drafts";
import { useFound } from "./found";
import { MessageEditor } from "./MessageEditor";
import { MessageFooter } from "./MessageFooter";
import { Outline } from "./Outline";
import { Paste } from "./Paste";

const OUTLINE_FROM_CHARS = 1200;

type Props = {
  message: Message;
  fork?: string[];
  spoken: Spoken | null;
  /** Set when the reader was led here, to the words that they searched for. */
  found: string | null;
  skipped: boolean;
  isLast: boolean;
  onCall: boolean;
  actions: Actions;
};

export const MessageView = memo(function MessageView({ message, spoken, found, skipped, ...rest }: Props) {
  const { t } = useTranslation();
  const settings = useSettings();
  const assistant = useAssistants()?.find(({ id }) => id === message.assistant_id);
  const article = useRef<HTMLElement>(null);
  const edit = useEdits(message.chat_id, (edits) => edits[message.id]);
  const [asSource, setAsSource] = useState(false);
  useFound(article, found);

  const [text, reasoning] = [textOf(message), textOf(message, "reasoning")];
  const { role, heard_chars: heard } = message;
  const streaming = message.status === "streaming";
  const unheard = heard !== null && Array.from(text).slice(heard).join("").trim() !== "";
  let mark: Mark | undefined;
  if (unheard) mark = { start: heard, end: text.length, className: "unheard" };
  else if (spoken) mark = { ...spoken, className: "being-spoken" };

  const asksLeave = message.problem?.code === "would_leave";
  const retry = () => rest.actions.regenerate(message, (asksLeave && message.model) || undefined);

  let body = <Markdown text={text} mark={mark} streaming={streaming} />;
  if (asSource || (streaming && !settings.format_stream && !mark))
    body = (
      <p className={asSource ? "source" : "unformatted"} dir="auto">
        {text}
      </p>
    );
  if (role === "user")
    body = (
      <div className="said">
        {text && (
          <div className="bubble" dir="auto">
            {message.spoken && <AudioLines role="img" aria-label={t("chat.spoken")} />}
            <Typed text={text} />
          </div>
        )}
        {settings.avatar && <Avatar of={{ name: t("chat.user"), avatar: settings.avatar }} large />}
      </div>
    );

  return (
    <article
      ref={article}
      className={`message ${role}`}
      data-found={found !== null}
      aria-label={assistant?.name ?? t(`chat.${role}`)}
      aria-busy={streaming}
    >
      {assistant && (
        <div className="row speaker">
          <Avatar of={assistant} /> {assistant.name}
        </div>
      )}
      {reasoning && (
        <details className="reasoning" open={settings.reasoning_open}>
          <summary>{t(streaming && !text ? "chat.thinking" : "chat.reasoning")}</summary>
          <p dir="auto">{reasoning.trim()}</p>
        </details>
      )}
      {message.parts.map((part) => part.type === "paste" && <Paste key={part.text} text={part.text} />)}
      {edit ? <MessageEditor key={message.id} message={message} edit={edit} actions={rest.actions} /> : body}
      {settings.outline &&
        role === "assistant" &&
        !streaming &&
        !edit &&
        !asSource &&
        text.length > OUTLINE_FROM_CHARS && <Outline key={message.id + message.revision} />}
      {streaming && !text && <span className="writing" role="status" aria-label={t("chat.writing")} />}
      {[...(settings.show_warnings ? message.warnings : []), ...(skipped ? [t("context.skipped")] : [])].map(
        (warning) => (
          <p key={warning} className="warning">
            <TriangleAlert aria-hidden /> {warning}
          </p>
        ),
      )}
      {message.problem && (
        <Notice
          action={asksLeave ? t("privacy.allow") : undefined}
          onRetry={message.status === "failed" ? retry : undefined}
        >
          {message.problem.message}
        </Notice>
      )}
      {!edit && (
        <MessageFooter {...{ message, unheard, asSource, ...rest }} onToggleSource={() => setAsSource(!asSource)} />
      )}
    </article>
  );
});

/** What the user wrote stays as it was typed, but for fenced code. */
function Typed({ text }: { text: string }) {
  return text.split(/\n?^```(\w*\n[\s\S]*?)\n```$\n?/m).map((piece, at) => {
    const [language = "", ...lines] = piece.split("\n");
    return at % 2 ? <Code key={at} language={language} text={lines.join("\n")} growing={false} /> : piece;
  });
}
