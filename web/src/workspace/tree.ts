import type { Workspace } from "../api/client";

/** The workspace's name, after those of the folders around it. */
export function pathOf(workspace: Workspace, all: Workspace[]): string {
  const parent = all.find(({ id }) => id === workspace.parent_id);
  return parent ? `${pathOf(parent, all)} / ${workspace.name}` : workspace.name;
}

export function isInside(workspace: Workspace | undefined, folderId: string, all: Workspace[]): boolean {
  if (!workspace) return false;
  const parent = all.find(({ id }) => id === workspace.parent_id);
  return workspace.id === folderId || isInside(parent, folderId, all);
}

export const choicesOf = (all: Workspace[], wanted: (workspace: Workspace) => boolean) =>
  all
    .filter(wanted)
    .map((workspace): [string, string] => [workspace.id, pathOf(workspace, all)])
    .sort(([, a], [, b]) => a.localeCompare(b));

export const workspaceChoices = (all: Workspace[]) => choicesOf(all, ({ kind }) => kind === "workspace");

export const folderChoices = (all: Workspace[], movedId: string) =>
  choicesOf(all, (one) => one.kind === "folder" && !isInside(one, movedId, all));
