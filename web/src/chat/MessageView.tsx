import { AudioLines, Check, Copy } from "lucide-react";
import { memo, useState } from "react";
import { useTranslation } from "react-i18next";
import { textOf } from "../api/branch";
import type { Message } from "../api/client";
import type { Spoken } from "../call/line";
import { IconButton } from "../shell/IconButton";
import { Notice } from "../shell/Notice";
import { Markdown } from "./Markdown";
import type { Mark } from "./marks";
import { Player } from "./Player";
import { ReadAloud } from "./ReadAloud";
import { Timings } from "./Timings";

type Props = { message: Message; spoken: Spoken | null; onCall: boolean };

export const MessageView = memo(function MessageView({ message, spoken, onCall }: Props) {
  const { t } = useTranslation();
  const [error, setError] = useState<string | null>(null);
  const [text, reasoning] = [textOf(message), textOf(message, "reasoning")];
  const { role, status, heard_chars: heard } = message;
  const audio = message.parts.find((part) => part.type === "audio");
  const unheard = heard !== null && Array.from(text).slice(heard).join("").trim() !== "";
  let mark: Mark | undefined;
  if (unheard) mark = { start: heard, end: text.length, className: "unheard" };
  else if (spoken) mark = { ...spoken, className: "being-spoken" };
  const ending = unheard ? "interrupted" : (status === "stopped" || status === "cut") && status;

  return (
    <article className={`message ${role}`} aria-label={t(role === "user" ? "chat.you" : "chat.sayso")}>
      {reasoning && (
        <details className="reasoning">
          <summary>{t("chat.reasoning")}</summary>
          <p>{reasoning}</p>
        </details>
      )}
      {role === "user" ? (
        <p className="bubble" dir="auto">
          {message.spoken && <AudioLines role="img" aria-label={t("chat.spoken")} />}
          {text}
        </p>
      ) : (
        <Markdown text={text} mark={mark} />
      )}
      {status === "streaming" && !text && <span className="writing" role="status" aria-label={t("chat.writing")} />}
      {message.problem && <Notice>{message.problem.message}</Notice>}
      {error && <Notice onDismiss={() => setError(null)}>{error}</Notice>}
      {status !== "streaming" && (
        <footer>
          {audio && <Player part={audio} disabled={onCall} />}
          {text && <CopyButton text={text} />}
          {text && !onCall && <ReadAloud message={message} onError={setError} />}
          {ending && <span className="ending">{t(`chat.${ending}`)}</span>}
          <Timings message={message} />
        </footer>
      )}
    </article>
  );
});

function CopyButton({ text }: { text: string }) {
  const { t } = useTranslation();
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={t(copied ? "chat.copied" : "chat.copy")}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    />
  );
}
