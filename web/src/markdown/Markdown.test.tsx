import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import "../locales/i18n";
import { Markdown } from "./Markdown";
import { blocksOf } from "./source";

const cache = new QueryClient();
cache.setQueryData(["settings"], { theme: "light" });
globalThis.matchMedia = () => ({ matches: false }) as MediaQueryList;

const render = (text: string, streaming = false) =>
  renderToStaticMarkup(
    <QueryClientProvider client={cache}>
      <Markdown text={text} streaming={streaming} />
    </QueryClientProvider>,
  );
const formulas = (html: string) => Array.from(html.matchAll(/data-tex="([^"]*)"/g), (match) => match[1]);
const prefixes = (text: string) => Array.from(text, (_, at) => text.slice(0, at + 1));

test.each([
  ["It costs $1.50 … $2.00, where $x$ is", ["x"]],
  ["From $5-$10, or $5 ($x_1$) and US$3/$4", ["x_1"]],
  ["价格是$1.50，而$x$是\\(y\\)。", ["x", "y"]],
  ["So \\(a_1 * b_1\\) and \\[c*d*e\\] and $2^n$ and $$z$$.", ["a_1 * b_1", "c*d*e", "2^n", "z"]],
  ["See \\[1\\]: 5$/10$, and $$a = \\$5$$", ["a = \\$5"]],
  ["Run `echo $A$` and see https://a.example/$b$/ or \\$x\\$.", []],
  ["| a | b |\n|---|---|\n| $|x|$ | $3 |", ["|x|"]],
  ["$$\na\n\nb\n$$\n\nDone", ["\na\n\nb\n"]],
])("prices stay text and maths renders at every prefix of %j", (text, wanted) => {
  expect(formulas(render(text))).toEqual(wanted);
  for (const prefix of prefixes(text)) {
    const html = render(prefix, true);
    expect(wanted, prefix).toEqual(expect.arrayContaining(formulas(html)));
    expect(html, prefix).not.toMatch(/[\ue000-\uf8ff\ufdd0]/);
  }
});

test("bold beside Chinese punctuation renders at every prefix", () => {
  expect(render("**文本。**更多")).toContain("<strong>文本。</strong>更多");
  for (const prefix of prefixes("**文本。**更多").slice(2))
    expect(render(prefix, true), prefix).toContain("<strong>文");
});

test("maths in code stays as it was written", () => {
  for (const text of ["```\n$x$ and \\(y\\)\n```", "    $x$ and \\(y\\)"])
    expect(render(text)).toContain("$x$ and \\(y\\)");
});

test("blocks never part a list, a fence, or a footnote from its text", () => {
  const blocks = ["Intro\n\n1. a\n\n2. b\n\n   ```\n   x\n\n   ```\n\n", "````md\n```\n\ny\n````\n\n", "End"];
  expect(blocksOf(blocks.join("")).map(({ text }) => text)).toEqual(blocks);
  expect(render("Fact.[^1]\n\nMore.\n\n[^1]: Source.")).toContain("data-footnote-ref");
});

test("a mark follows the source through emphasis and emoji", () => {
  const mark = { start: 8, end: 99, className: "m" };
  expect(renderToStaticMarkup(<Markdown text="🙂 **one two** three" mark={mark} />)).toContain(
    '<p>🙂 <strong>one <span class="m">two</span></strong><span class="m"> three</span></p>',
  );
});
