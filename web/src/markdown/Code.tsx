import { useQuery } from "@tanstack/react-query";
import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { ChevronsDownUp, ChevronsUpDown, Code2, Workflow } from "lucide-react";
import { useMemo, useState } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { useTranslation } from "react-i18next";
import { useSettings } from "../api/queries";
import { CopyButton } from "../ui/copying";
import { IconButton } from "../ui/IconButton";
import { useDiagram } from "./diagrams";

// Colouring more than this would hold up the page; while it grows, that is paid for with every word.
const MAX_COLOURED_CHARS = { growing: 4000, whole: 100_000 };

export function Code({ text, language, growing }: { text: string; language: string; growing: boolean }) {
  const { t } = useTranslation();
  const { fold_code_lines: foldAt, diagrams } = useSettings();
  const [unfolded, setUnfolded] = useState(false);
  const [asSource, setAsSource] = useState(false);
  const diagram = useDiagram(text, diagrams && language === "mermaid" && !growing);
  const { data: colours } = useQuery({
    queryKey: ["colours"],
    queryFn: () => import("./colours").then((module) => module.colours),
    staleTime: "static",
    enabled: language !== "",
  });
  const lines = text.split("\n");
  const folds = foldAt > 0 && lines.length > foldAt;
  const shown = folds && !unfolded ? lines.slice(0, foldAt).join("\n") : text;
  const coloured = useMemo(() => {
    if (!colours?.registered(language) || shown.length > MAX_COLOURED_CHARS[growing ? "growing" : "whole"])
      return shown;
    return toJsxRuntime(colours.highlight(language, shown), { Fragment, jsx, jsxs });
  }, [colours, language, shown, growing]);
  const drawn = !asSource && diagram.data;

  return (
    <div className={drawn ? "codeblock drawn" : "codeblock"}>
      <div className="codebar">
        <span>{diagram.error ? t("markdown.badDiagram") : language}</span>
        {folds && !drawn && (
          <IconButton
            icon={unfolded ? ChevronsDownUp : ChevronsUpDown}
            label={unfolded ? t("markdown.fold") : t("markdown.unfold", { lines: lines.length })}
            onClick={() => setUnfolded(!unfolded)}
          />
        )}
        {diagram.data && (
          <IconButton
            icon={asSource ? Workflow : Code2}
            label={t(asSource ? "markdown.showDiagram" : "markdown.showSource")}
            onClick={() => setAsSource(!asSource)}
          />
        )}
        <CopyButton text={text} label={t("markdown.copyCode")} />
      </div>
      {drawn ? (
        <img {...drawn} alt={t("markdown.diagram")} />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <pre tabIndex={0} dir="ltr" data-folded={folds && !unfolded}>
          <code>{coloured}</code>
        </pre>
      )}
    </div>
  );
}
