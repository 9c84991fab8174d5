import { ArrowDown, ArrowUp } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { useSearchParams } from "wouter";
import type { Branch } from "../api/client";
import { useSettings } from "../api/queries";
import type { Line } from "../call/line";
import { useLineView } from "../call/useLine";
import { useShortcut } from "../shell/shortcuts";
import { IconButton } from "../ui/IconButton";
import type { Actions } from "./actions";
import { useFollowing } from "./following";
import { MessageView } from "./MessageView";
import { SelectionMenu } from "./SelectionMenu";

type Props = { branch: Branch; actions: Actions; line: Line | null; caption?: string; onCall: boolean };

/** The message at the top of each chat that was left part of the way through. */
const readingAt = new Map<string, string | undefined>();

/** Only the messages near the viewport are in the page. */
export function Transcript({ branch: { chat, messages, forks }, actions: given, line, caption, onCall }: Props) {
  const { t } = useTranslation();
  const settings = useSettings();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const spoken = useLineView(line, (view) => view.spoken);
  const last = messages.at(-1);
  const streaming = last?.status === "streaming";
  const { away, follow, letGo, isFollowing } = useFollowing(
    scroller,
    settings.follow_stream || !streaming || !last.parts.length,
  );
  // Another version is read from the fork, and not from the end of its branch.
  const actions = useMemo(() => {
    const show = (id?: string) => {
      letGo();
      given.show(id);
    };
    return { ...given, show };
  }, [given, letGo]);
  const memory = messages.findLast((message) => message.memory)?.memory;
  const indexOf = (id: string | null) => messages.findLastIndex((message) => message.id === id);
  const goTo = (index: number) => {
    letGo();
    list.current?.scrollToIndex(index);
  };

  // The message last clicked in stays, so that scrolling does not stop its sound.
  const [touched, setTouched] = useState<string | null>(null);
  const kept = [indexOf(touched)].filter((index) => index >= 0);

  const newest = useRef(Date.now() / 1000);
  useLayoutEffect(() => {
    if (!last || last.created_at <= newest.current) return;
    newest.current = last.created_at;
    follow();
  }, [last, follow]);

  // A link to a message is followed once and then leaves the address, or a reload would switch branches again.
  const [query, setQuery] = useSearchParams();
  const [wanted, setWanted] = useState<{ id: string; words: string; reached: boolean } | null>(null);
  useEffect(() => {
    const id = query.get("message");
    if (id) {
      setWanted({ id, words: query.get("find") ?? "", reached: false });
      setQuery({}, { replace: true });
      if (indexOf(id) < 0) actions.show(id);
    } else if (wanted && !wanted.reached && indexOf(wanted.id) >= 0) {
      goTo(indexOf(wanted.id));
      setWanted({ ...wanted, reached: true });
    }
  });
  useLayoutEffect(() => {
    const at = indexOf(readingAt.get(chat.id) ?? null);
    if (at >= 0) goTo(at);
  }, []);
  const notePlace = () => readingAt.set(chat.id, isFollowing() ? undefined : messages[indexAt(0)]?.id);

  const indexAt = (share: number) =>
    list.current?.findItemIndex(list.current.scrollOffset + list.current.viewportSize * share + 2) ?? 0;
  /** Shortcuts act on the last message in view that they apply to. */
  const inView = () => messages.slice(0, indexAt(1) + 1);
  const switchVersion = (pick: (fork: string[], at: number) => string | undefined) => () => {
    const id = inView().findLast((message) => forks[message.id])?.id ?? "";
    const fork = forks[id] ?? [];
    actions.show(pick(fork, fork.indexOf(id)));
  };
  useShortcut("scroll_top", () => goTo(0));
  useShortcut("scroll_bottom", follow);
  useShortcut("scroll_up", () => goTo(indexAt(-0.02)));
  useShortcut("scroll_down", () => (indexAt(0) + 1 < messages.length ? goTo(indexAt(0) + 1) : follow()));
  useShortcut(
    "previous_version",
    switchVersion((fork, at) => fork[at - 1]),
  );
  useShortcut(
    "next_version",
    switchVersion((fork, at) => fork[at + 1]),
  );
  useShortcut(
    "first_version",
    switchVersion((fork) => fork[0]),
  );
  useShortcut(
    "last_version",
    switchVersion((fork) => fork.at(-1)),
  );
  useShortcut("regenerate", () => {
    const reply = inView().findLast(({ role }) => role === "assistant");
    if (reply) actions.regenerate(reply);
  });
  useShortcut("edit", () => {
    const question = inView().findLast(({ role }) => role === "user");
    if (!question) return;
    actions.beginEdit(question, true);
    list.current?.scrollToIndex(indexOf(question.id), { align: "nearest" });
  });

  return (
    <div className="transcript">
      <div className="scroller" ref={scroller}>
        <div>
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={messages}
            keepMounted={kept}
            itemSize={160}
            onScrollEnd={notePlace}
          >
            {(message) => (
              // Versions of a message share a row, so the focus stays on the arrows that step through them.
              <div key={message.parent_id ?? ""} className="column" onPointerDown={() => setTouched(message.id)}>
                {message.id === memory?.first_id && <p className="memory-mark">{t("context.beginsHere")}</p>}
                <MessageView
                  message={message}
                  fork={forks[message.id]}
                  spoken={spoken?.messageId === message.id ? spoken : null}
                  found={message.id === wanted?.id ? wanted.words : null}
                  skipped={memory?.skipped_ids.includes(message.id) ?? false}
                  isLast={message === last}
                  onCall={onCall}
                  actions={actions}
                />
              </div>
            )}
          </Virtualizer>
          <div className="column tail">{caption && <p className="bubble caption">{caption}</p>}</div>
        </div>
      </div>
      {away && settings.scroll_buttons && (
        <div className="jumps">
          <IconButton className="round" icon={ArrowUp} label={t("shortcuts.scroll_top")} onClick={() => goTo(0)} />
          <IconButton className="round" icon={ArrowDown} label={t("shortcuts.scroll_bottom")} onClick={follow} />
        </div>
      )}
      {settings.selection_menu && <SelectionMenu chatId={chat.id} />}
    </div>
  );
}
