import { useEffect } from "react";
import { type Hit, MAIN, TEMPORARY } from "../api/client";
import { recall, remember, useRecalled } from "../api/local";
import { useWorkspaces } from "../api/queries";

export function address(path: string, query: Record<string, string | null | undefined | false>) {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const newChatAddress = (workspace: string, more: { assistant?: string; temporary?: "1" } = {}) =>
  address("/new", { workspace: workspace !== MAIN && workspace, ...more });

export function hitAddress({ chat_id, message_id, snippet, marks: [mark] }: Hit) {
  const find = mark && Array.from(snippet).slice(...mark);
  return address(`/chat/${chat_id}`, { message: message_id, find: find?.join("") });
}

/** The bare address stands for wherever the user last was. */
export function reopenLastPlace() {
  if (location.pathname === "/") history.replaceState(null, "", recall<string>("place") ?? "/new");
}

let workspaceOfTab: string | null = null;

/** Says that a screen is a place to come back to, and which workspace it is in. */
export function usePlace(path: string | undefined, workspaceId: string | undefined) {
  useEffect(() => {
    if (!path || !workspaceId) return;
    workspaceOfTab = workspaceId;
    remember("workspace", workspaceId);
    remember("arrivals", (recall<number>("arrivals") ?? 0) + 1);
    if (!path.includes(TEMPORARY)) remember("place", path);
  }, [path, workspaceId]);
}

export function useWorkspaceId(): string {
  useRecalled("arrivals");
  const id = workspaceOfTab ?? recall<string>("workspace");
  return useWorkspaces()?.find((workspace) => workspace.id === id)?.id ?? MAIN;
}
