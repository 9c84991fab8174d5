/** A stretch of the Markdown source to style, counted in code points as the server counts. */
export type Mark = { start: number; end: number; className: string };

type Node = {
  type: string;
  tagName?: string;
  properties?: object;
  value?: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
};

/** A rehype plugin that wraps the marked text in spans. */
export function markText(source: string, mark: Mark) {
  const points = Array.from(source);
  const [start, end] = [mark.start, mark.end].map((at) => points.slice(0, at).join("").length) as [number, number];

  function visit(node: Node, inherited: number): Node[] {
    const at = node.position?.start.offset ?? inherited;
    if (node.children) node.children = node.children.flatMap((child) => visit(child, at));
    if (node.type !== "text" || !node.value?.trim()) return [node];
    const [from, to] = [Math.max(0, start - at), Math.max(0, end - at)];
    const text = (value: string) => (value ? [{ type: "text", value }] : []);
    const children = text(node.value.slice(from, to));
    if (!children.length) return [node];
    const span = { type: "element", tagName: "span", properties: { className: [mark.className] }, children };
    return [...text(node.value.slice(0, from)), span, ...text(node.value.slice(to))];
  }

  return () => (tree: Node) => void visit(tree, 0);
}
