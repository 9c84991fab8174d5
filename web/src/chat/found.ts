import { type RefObject, useEffect } from "react";

// The list takes a few frames to settle on the message, and would scroll back.
const SETTLE_MS = 200;

/** Marks searched words in a message, and brings the first into view. */
export function useFound(article: RefObject<HTMLElement | null>, words: string | null) {
  useEffect(() => {
    if (!words || !article.current) return;
    const ranges: Range[] = [];
    const texts = document.createTreeWalker(article.current, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const at = texts.currentNode.nodeValue?.indexOf(words) ?? -1;
      if (at < 0) continue;
      const range = new Range();
      range.setStart(texts.currentNode, at);
      range.setEnd(texts.currentNode, at + words.length);
      ranges.push(range);
    }
    CSS.highlights?.set("found", new Highlight(...ranges));
    const timer = setTimeout(() => {
      // Only on arriving: the message is mounted again whenever the reader scrolls back to it.
      if (history.state?.found) return;
      history.replaceState({ found: true }, "");
      ranges[0]?.startContainer.parentElement?.scrollIntoView({ block: "nearest" });
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      CSS.highlights?.delete("found");
    };
  }, [article, words]);
}
