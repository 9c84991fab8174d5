/** Rehype plugins. */
import type { ElementContent, Root, Text } from "hast";
import { type Formula, formulaFor, STAND_IN } from "./source";

/** A stretch of the Markdown source to style. */
export type Mark = { start: number; end: number; className: string };

type Replace = (node: Text, offset: number, inCode: boolean) => ElementContent[];

const text = (value: string): Text[] => (value ? [{ type: "text", value }] : []);

const replacingText = (replace: Replace) => () => (tree: Root) => {
  function visit(node: ElementContent, inherited: number, inCode: boolean): ElementContent[] {
    const offset = node.position?.start.offset ?? inherited;
    if (node.type === "element")
      node.children = node.children.flatMap((child) => visit(child, offset, inCode || node.tagName === "code"));
    return node.type === "text" ? replace(node, offset, inCode) : [node];
  }
  tree.children = tree.children.flatMap((child) => visit(child as ElementContent, 0, false));
};

export const markText = ({ start, end, className }: Mark) =>
  replacingText((node, offset) => {
    const [from, to] = [Math.max(0, start - offset), Math.max(0, end - offset)];
    const children = text(node.value.slice(from, to));
    if (!children.length || !node.value.trim()) return [node];
    const span: ElementContent = { type: "element", tagName: "span", properties: { className: [className] }, children };
    return [...text(node.value.slice(0, from)), span, ...text(node.value.slice(to))];
  });

/** Each formula becomes a `var` element, which Markdown itself never makes. */
export const showMaths = (formulas: Formula[]) =>
  replacingText((node, _, inCode) =>
    node.value.split(STAND_IN).flatMap((piece, at): ElementContent[] => {
      const formula = at % 2 ? formulaFor(piece, formulas) : undefined;
      if (!formula || inCode) return text(formula?.source ?? piece);
      const properties = { title: formula.tex, className: formula.display ? ["display"] : undefined };
      return [{ type: "element", tagName: "var", properties, children: [] }];
    }),
  );

type Loose = { type: string; value?: string; children?: Loose[] };

/** `<br>` is the one tag that is honoured: a table's cell has no other way to break a line. */
export const honourBreaks = () =>
  function visit(node: Loose) {
    if (node.type === "raw" && /^<br ?\/?>$/i.test(node.value ?? ""))
      Object.assign(node, { type: "text", value: "\n" });
    node.children?.forEach(visit);
  };
