import { ChevronLeft, ChevronRight, Code2, FilePen, Pencil, Quote, RefreshCw, StepForward, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { textOf } from "../api/branch";
import type { Message } from "../api/client";
import { useModels } from "../api/queries";
import { modelLabel } from "../settings/ModelSelect";
import { CopyButton } from "../ui/copying";
import { IconButton } from "../ui/IconButton";
import { Item, Menu, Rule, Submenu } from "../ui/Menu";
import type { Actions } from "./actions";
import { Details } from "./Details";
import { quote } from "./drafts";
import { Player } from "./Player";
import { ReadAloud } from "./ReadAloud";

type Props = {
  message: Message;
  fork?: string[];
  unheard: boolean;
  asSource: boolean;
  isLast: boolean;
  onCall: boolean;
  actions: Actions;
  onToggleSource(): void;
};

export function MessageFooter({ message, fork, unheard, asSource, isLast, onCall, actions, onToggleSource }: Props) {
  const { t } = useTranslation();
  const { role, status } = message;
  const [text, mine] = [textOf(message), role === "user"];
  const versions = fork && <Versions fork={fork} at={fork.indexOf(message.id)} onPick={actions.show} />;
  if (status === "streaming") return <footer>{versions}</footer>;
  const audio = message.parts.find((part) => part.type === "audio");
  const ending = unheard ? "interrupted" : (status === "stopped" || status === "cut") && status;
  return (
    <footer>
      {versions}
      {audio && <Player key={audio.blob} part={audio} disabled={onCall} />}
      {text && <CopyButton text={text} />}
      {text && !onCall && (
        <ReadAloud key={message.id} address={`/api/chats/${message.chat_id}/messages/${message.id}/speech`} />
      )}
      {mine && <IconButton icon={Pencil} label={t("edit")} onClick={() => actions.beginEdit(message, true)} />}
      {(!mine || isLast) && (
        <IconButton
          icon={RefreshCw}
          label={t(mine ? "message.answer" : "message.regenerate")}
          onClick={() => actions.regenerate(message)}
        />
      )}
      <Menu label={t("message.more")}>
        {!mine && (
          <Submenu icon={RefreshCw} label={t("message.regenerateWith")}>
            <Models onPick={(model) => actions.regenerate(message, model)} />
          </Submenu>
        )}
        <Item icon={FilePen} onSelect={() => actions.beginEdit(message, false)}>
          {t("message.editInPlace")}
        </Item>
        <Item icon={Quote} onSelect={() => quote(message.chat_id, text)}>
          {t("message.quote")}
        </Item>
        {!mine && (
          <Item icon={Code2} onSelect={onToggleSource}>
            {t(asSource ? "message.viewFormatted" : "message.viewSource")}
          </Item>
        )}
        <Rule />
        <Item icon={Trash2} danger onSelect={() => actions.remove(message)}>
          {t(isLast ? "delete" : "message.deleteBranch")}
        </Item>
      </Menu>
      {ending && <span className="ending">{t(`chat.${ending}`)}</span>}
      {isLast && !mine && !onCall && status !== "done" && text && (
        <button type="button" className="link" onClick={() => actions.resume(message)}>
          <StepForward aria-hidden /> {t("message.continue")}
        </button>
      )}
      {message.edited && <span className="ending">{t("message.edited")}</span>}
      <Details message={message} />
    </footer>
  );
}

function Models({ onPick }: { onPick(name: string): void }) {
  return useModels()?.models.map((model) => (
    <Item key={model.name} onSelect={() => onPick(model.name)}>
      {modelLabel(model)}
    </Item>
  ));
}

function Versions({ fork, at, onPick }: { fork: string[]; at: number; onPick(id?: string): void }) {
  const { t } = useTranslation();
  const step = (by: number) => ({ "aria-disabled": !fork[at + by], onClick: () => onPick(fork[at + by]) });
  return (
    <span className="versions">
      <IconButton icon={ChevronLeft} label={t("shortcuts.previous_version")} {...step(-1)} />
      {at + 1} / {fork.length}
      <IconButton icon={ChevronRight} label={t("shortcuts.next_version")} {...step(1)} />
    </span>
  );
}
