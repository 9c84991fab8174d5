import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

test("a mark follows the source through emphasis and emoji", () => {
  const mark = { start: 8, end: 99, className: "m" };
  expect(renderToStaticMarkup(<Markdown text="🙂 **one two** three" mark={mark} />)).toContain(
    '<p>🙂 <strong>one <span class="m">two</span></strong><span class="m"> three</span></p>',
  );
});
