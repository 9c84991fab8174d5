import type { Element, ElementContent } from "hast";
import { t } from "i18next";
import { type ComponentProps, createContext, type MouseEvent, memo, useContext, useId } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Code } from "./Code";
import { Maths } from "./Maths";
import { honourBreaks, type Mark, markText, showMaths } from "./plugins";
import { blocksOf, hideMaths } from "./source";
import "./markdown.css";

const outward = { target: "_blank", rel: "noreferrer" };
const Growing = createContext(false);

const plain = (node: ElementContent): string =>
  node.type === "element" ? node.children.map(plain).join("") : node.type === "text" ? node.value : "";

function scrollToTarget(event: MouseEvent<HTMLAnchorElement>) {
  event.preventDefault();
  document.getElementById(event.currentTarget.hash.slice(1))?.scrollIntoView({ block: "center" });
}

// Whatever their size in the text, headings sit under the screen's own.
const heading = (depth: number) =>
  function Heading({ children, className, id }: ComponentProps<"h2">) {
    return (
      <h2 id={id} className={className} data-depth={depth}>
        {children}
      </h2>
    );
  };

const components: Components = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((depth) => [`h${depth}`, heading(depth)])),
  a: ({ node: _, ...link }) => {
    if (!link.href) return link.children;
    return <a {...link} {...(link.href.startsWith("#") ? { onClick: scrollToTarget } : outward)} />;
  },
  // Loading an image would tell its host what the model wrote, so it is a link.
  img: ({ src, alt }) => (
    <a href={typeof src === "string" && src ? src : undefined} {...outward}>
      {alt || t("chat.image")}
    </a>
  ),
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={t("markdown.task")} />,
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <table tabIndex={0}>{children}</table>
  ),
  var: ({ title = "", className }) => <Maths tex={title} display={Boolean(className)} />,
  pre: function Pre({ node }) {
    const code = node?.children[0] as Element;
    const language = String(code.properties.className ?? "").replace("language-", "");
    return <Code text={plain(code).replace(/\n$/, "")} language={language} growing={useContext(Growing)} />;
  },
};

type BlockProps = { source: string; growing: boolean; prefix: string; from: number; to: number; className?: string };

const Block = memo(function Block({ source, growing, prefix, from, to, className }: BlockProps) {
  const { text, formulas } = hideMaths(source, growing);
  // Emphasis that is still open shows as it will when it is closed.
  const mended = growing ? remend(text, { katex: false, htmlTags: false, images: false, linkMode: "text-only" }) : text;
  return (
    <Growing value={growing}>
      <ReactMarkdown
        remarkPlugins={[[remarkGfm, { singleTilde: false }], remarkCjkFriendly]}
        rehypePlugins={[
          honourBreaks,
          ...(className && from < to ? [markText({ start: from, end: to, className })] : []),
          ...(formulas.length ? [showMaths(formulas)] : []),
        ]}
        remarkRehypeOptions={{
          clobberPrefix: prefix,
          footnoteLabel: t("markdown.footnotes"),
          footnoteBackLabel: t("markdown.backToText"),
        }}
        components={components}
      >
        {mended}
      </ReactMarkdown>
    </Growing>
  );
});

/** HTML in the text stays text. `mark` is counted in code points, as the server counts. */
export function Markdown({ text, mark, streaming = false }: { text: string; mark?: Mark; streaming?: boolean }) {
  const prefix = useId();
  const points = mark ? Array.from(text) : [];
  const [start = 0, end = 0] = [mark?.start, mark?.end].map((at) => points.slice(0, at).join("").length);
  return (
    <div className="markdown" dir="auto">
      {blocksOf(text).map((block, at, all) => {
        const within = (place: number) => Math.min(Math.max(place - block.start, 0), block.text.length);
        return (
          <Block
            key={block.start}
            source={block.text}
            growing={streaming && at === all.length - 1}
            from={within(start)}
            to={within(end)}
            className={mark?.className}
            prefix={prefix}
          />
        );
      })}
    </div>
  );
}
