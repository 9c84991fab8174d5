import { useEffect, useState } from "react";
import { retireFreshChat } from "../chat/fresh";
import { applyEvent, chatIdOf } from "./branch";
import { type Branch, type ServerEvent, type Status, socketAddress } from "./client";
import { cache, heldEvents } from "./queries";

const RECONNECT_MS = 1000;
const ARRANGED = "workspaces assistants chats chat tree bin search preview providers models library destinations".split(
  " ",
);

/** An answer that is on its way may be from before the change, so it is dropped. */
async function refetch(...queryKey: string[]) {
  await cache.cancelQueries({ queryKey });
  await cache.invalidateQueries({ queryKey });
}

function receive(event: ServerEvent) {
  if (event.type === "status") {
    const outline = (status?: Status) => JSON.stringify([status?.engines, status?.downloads.map(({ state }) => state)]);
    if (outline(cache.getQueryData(["status"])) !== outline(event.status)) refetch("library");
    cache.setQueryData(["status"], event.status);
  }
  if (event.type === "settings") {
    // While changes of this page's own are under way, it is ahead of the server.
    if (!cache.isMutating({ mutationKey: ["settings"] })) cache.setQueryData(["settings"], event.settings);
    for (const key of ["models", "library", "preview", "destinations"]) refetch(key);
  }
  if (event.type === "rearranged") for (const key of ARRANGED) refetch(key);
  if (event.type === "branch") for (const key of ["chat", "tree"]) refetch(key, event.chat_id);
  if (event.type === "chat" && event.chat.title) {
    retireFreshChat(event.chat.id);
    refetch("chats");
    refetch("tree", event.chat.id);
  }
  const id = chatIdOf(event);
  if (!id) return;
  for (const held of heldEvents) held.push(event);
  const state = cache.getQueryState<Branch>(["chat", id]);
  if (!state?.data) return;
  cache.setQueryData(["chat", id], applyEvent(state.data, event));
  // Setting data would make a copy that is due for a fetch count as fresh.
  if (state.isInvalidated) cache.invalidateQueries({ queryKey: ["chat", id], refetchType: "none" });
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
      socket.onopen = () => {
        setReachable(true);
        refetch(); // whatever was asked for before this moment may have missed an event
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
