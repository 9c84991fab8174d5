import { keepPreviousData, QueryClient, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { applyEvent, chatIdOf } from "./branch";
import { api, type Branch, dataOf, type NewChat, type ServerEvent, type Settings } from "./client";

const HITS = 50;

// The event stream keeps everything fresh, and the server is there whether or not the network is.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export const useStatus = () => useQuery({ queryKey: ["status"], queryFn: () => dataOf(api.GET("/api/status")) }).data;

/** Nothing that asks is shown before they have come. */
export const useSettings = () =>
  useQuery({ queryKey: ["settings"], queryFn: () => dataOf(api.GET("/api/settings")) }).data as Settings;

export const useWorkspaces = () =>
  useQuery({ queryKey: ["workspaces"], queryFn: () => dataOf(api.GET("/api/workspaces")) }).data;

export const useAssistants = () =>
  useQuery({ queryKey: ["assistants"], queryFn: () => dataOf(api.GET("/api/assistants")) }).data;

// Ollama does not say when a model is pulled.
export const useModels = () =>
  useQuery({ queryKey: ["models"], queryFn: () => dataOf(api.GET("/api/models")), staleTime: 10_000 }).data;

export function useChats(query: { workspace?: string; q?: string; limit?: number }) {
  const result = useInfiniteQuery({
    queryKey: ["chats", query],
    queryFn: ({ pageParam: cursor }) => dataOf(api.GET("/api/chats", { params: { query: { ...query, cursor } } })),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: query.q === undefined ? undefined : keepPreviousData,
    gcTime: 0,
  });
  return { ...result, chats: result.data?.pages.flatMap((page) => page.chats) };
}

export function useSearch(q: string, workspace?: string) {
  const result = useInfiniteQuery({
    queryKey: ["search", q, workspace],
    queryFn: ({ pageParam: cursor, signal }) =>
      dataOf(api.GET("/api/search", { params: { query: { q, workspace, cursor, limit: HITS } }, signal })),
    initialPageParam: null as number | null,
    getNextPageParam: (page) => page[HITS - 1]?.cursor,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { ...result, hits: result.data?.pages.flat() };
}

/** Events that arrive during a fetch may be newer than what it brings. */
export const heldEvents = new Set<ServerEvent[]>();

export async function withHeldEvents(request: Promise<{ data?: Branch }>): Promise<Branch> {
  const held: ServerEvent[] = [];
  heldEvents.add(held);
  try {
    const branch = await dataOf(request);
    return held.filter((event) => chatIdOf(event) === branch.chat.id).reduce(applyEvent, branch);
  } finally {
    heldEvents.delete(held);
  }
}

export const inChat = (chat_id: string) => ({ params: { path: { chat_id } } });
export const atMessage = (chat_id: string, message_id: string) => ({ params: { path: { chat_id, message_id } } });

/** With `fresh`, the chat is made if it is not there. */
export const useBranch = (id: string, fresh?: NewChat | null) =>
  useQuery({
    queryKey: ["chat", id],
    queryFn: () =>
      withHeldEvents(fresh ? api.POST("/api/chats", { body: fresh }) : api.GET("/api/chats/{chat_id}", inChat(id))),
  });
