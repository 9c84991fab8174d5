import type { Hit } from "../api/client";

export function Snippet({ hit: { snippet, marks } }: { hit: Hit }) {
  const points = Array.from(snippet);
  const edges = [0, ...marks.flat(), points.length];
  return (
    <span className="snippet" dir="auto">
      {edges.slice(1).map((end, at) => {
        const text = points.slice(edges[at], end).join("");
        return at % 2 ? <mark key={end}>{text}</mark> : text;
      })}
    </span>
  );
}
