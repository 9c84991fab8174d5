import { QueryClient, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { applyEvent, type Branch, chatIdOf } from "./branch";
import { api, dataOf, newId, type ServerEvent, socketAddress } from "./client";

const RECONNECT_MS = 1000;

// The event stream keeps everything fresh, and the server is there whether or not the network is.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export const useStatus = () => useQuery({ queryKey: ["status"], queryFn: () => dataOf(api.GET("/api/status")) });

export const useSettings = () =>
  useQuery({ queryKey: ["settings"], queryFn: () => dataOf(api.GET("/api/settings")) }).data;

export const useChats = () =>
  useInfiniteQuery({
    queryKey: ["chats"],
    queryFn: ({ pageParam }) => dataOf(api.GET("/api/chats", { params: { query: { cursor: pageParam } } })),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
  });

const unsaved = new Set<string>();

export function newChatId(): string {
  const id = newId();
  unsaved.add(id);
  return id;
}

/** Events that arrive during a fetch may be newer than what it brings. */
const heldEvents = new Set<ServerEvent[]>();

async function fetchBranch(id: string): Promise<Branch> {
  if (unsaved.has(id)) return { chat: null, messages: [] };
  const held: ServerEvent[] = [];
  heldEvents.add(held);
  try {
    const branch: Branch = await dataOf(api.GET("/api/chats/{chat_id}", { params: { path: { chat_id: id } } }));
    return held.filter((event) => chatIdOf(event) === id).reduce(applyEvent, branch);
  } finally {
    heldEvents.delete(held);
  }
}

export const useBranch = (id: string) => useQuery({ queryKey: ["chat", id], queryFn: () => fetchBranch(id) });

/** For a message that was stored while the event stream was down. */
export function noteSaved(id: string) {
  if (unsaved.delete(id)) cache.invalidateQueries({ queryKey: ["chat", id] });
}

function receive(event: ServerEvent) {
  if (event.type === "status") cache.setQueryData(["status"], event.status);
  if (event.type === "settings") cache.setQueryData(["settings"], event.settings);
  if (event.type === "chat") cache.invalidateQueries({ queryKey: ["chats"] });
  const id = chatIdOf(event);
  if (!id) return;
  unsaved.delete(id);
  for (const held of heldEvents) held.push(event);
  cache.setQueryData<Branch>(["chat", id], (branch) => branch && applyEvent(branch, event));
}

/** Follows the server's events, and says whether it can be reached. */
export function useEventStream(): boolean {
  const [reachable, setReachable] = useState(true);
  useEffect(() => {
    let socket: WebSocket;
    let timer: number;
    const connect = () => {
      socket = new WebSocket(socketAddress("/api/events"));
      socket.onmessage = ({ data }) => receive(JSON.parse(data));
      socket.onopen = async () => {
        setReachable(true);
        // Whatever was asked for before this moment may have missed an event.
        await cache.cancelQueries();
        cache.invalidateQueries();
      };
      socket.onclose = () => {
        setReachable(false);
        timer = window.setTimeout(connect, RECONNECT_MS);
      };
    };
    connect();
    return () => {
      window.clearTimeout(timer);
      socket.onclose = null;
      socket.close();
    };
  }, []);
  return reachable;
}
