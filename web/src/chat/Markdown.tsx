import { t } from "i18next";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { type Mark, markText } from "./marks";

const outward = { target: "_blank", rel: "noreferrer" };

const components: Components = {
  a: ({ href, children }) =>
    href ? (
      <a href={href} {...outward}>
        {children}
      </a>
    ) : (
      children
    ),
  // Loading an image would tell its host what the model wrote, so it is a link.
  img: ({ src, alt }) => (
    <a href={typeof src === "string" && src ? src : undefined} {...outward}>
      {alt || t("chat.image")}
    </a>
  ),
};

/** HTML in the text stays text. */
export function Markdown({ text, mark }: { text: string; mark?: Mark }) {
  return (
    <div className="markdown" dir="auto">
      <ReactMarkdown
        remarkPlugins={[remarkGfm]}
        rehypePlugins={mark ? [markText(text, mark)] : []}
        components={components}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
}
