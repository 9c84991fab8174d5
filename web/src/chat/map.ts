import type { TreeNode } from "../api/client";

export type MapRow = {
  node: TreeNode;
  /** For each fork above, whether its line goes on down past this row to a later version. */
  lanes: boolean[];
  version?: [number, number];
  leaf: boolean;
};

/** The tree as rows, with each version of a fork indented under what it follows. */
export function rowsOf(nodes: TreeNode[]): MapRow[] {
  const children = new Map<string | null, TreeNode[]>(nodes.map(({ id }) => [id, []]));
  children.set(null, []);
  for (const node of nodes) children.get(node.parent_id)?.push(node);
  const rows: MapRow[] = [];
  // A stack, since a chat can be deeper than the browser lets calls go.
  const waiting: MapRow[] = [];
  const queue = (parentId: string | null, lanes: boolean[]) => {
    const siblings = children.get(parentId) ?? [];
    const forks = siblings.length > 1;
    const next = siblings.map((node, at): MapRow => {
      const leaf = !children.get(node.id)?.length;
      if (!forks) return { node, lanes, leaf };
      return { node, lanes: [...lanes, at < siblings.length - 1], version: [at + 1, siblings.length], leaf };
    });
    waiting.push(...next.reverse());
  };
  queue(null, []);
  for (let row = waiting.pop(); row; row = waiting.pop()) {
    rows.push(row);
    queue(row.node.id, row.lanes);
  }
  return rows;
}
