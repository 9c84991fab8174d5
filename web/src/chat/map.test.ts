import { expect, test } from "vitest";
import { rowsOf } from "./map";

const node = (id: string, parent_id: string | null) => ({ id, parent_id, role: "user" as const, snippet: id });

test("each version is followed by all that grew from it", () => {
  const rows = rowsOf([node("a", null), node("b", "a"), node("c", "a"), node("d", "b")]);
  expect(rows.map(({ node, lanes, version }) => [node.id, lanes, version])).toEqual([
    ["a", [], undefined],
    ["b", [true], [1, 2]],
    ["d", [true], undefined],
    ["c", [false], [2, 2]],
  ]);
});

test("a very long chat fits", () => {
  const line = Array.from({ length: 50_000 }, (_, at) => node(`${at}`, at ? `${at - 1}` : null));
  expect(rowsOf(line)).toHaveLength(50_000);
});
