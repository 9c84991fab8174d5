import { useEffect, useState, useSyncExternalStore } from "react";
import { addToDraft } from "../chat/drafts";
import { Line, type LineKind, type LineView } from "./line";

export type Phone = {
  line: Line | null;
  error: string | null;
  open(kind: LineKind, chatId: string, speaks: boolean): Line;
  clearError(): void;
};

/** The page's one line. It stays open while the user looks at other chats. */
export function usePhone(): Phone {
  const [line, setLine] = useState<Line | null>(null);
  const [error, setError] = useState<string | null>(null);
  useEffect(() => {
    const close = () => line?.close();
    window.addEventListener("pagehide", close);
    return () => {
      window.removeEventListener("pagehide", close);
      close();
    };
  }, [line]);
  return {
    line,
    error,
    clearError: () => setError(null),
    open(kind, chatId, speaks) {
      const opened: Line = new Line(kind, chatId, speaks, {
        onEnd: () => setLine((current) => (current === opened ? null : current)),
        onError: setError,
        onDictated: (text) => addToDraft(chatId, text),
      });
      setError(null);
      setLine(opened);
      return opened;
    },
  };
}

const noLine = () => () => {};

export function useLineView<T>(line: Line | null, pick: (view: LineView) => T): T | undefined {
  return useSyncExternalStore(line?.subscribe ?? noLine, () => (line ? pick(line.view) : undefined));
}
