import type { Branch, Message, ServerEvent } from "./client";

export function chatIdOf(event: ServerEvent): string | null {
  if (event.type === "chat") return event.chat.id;
  return event.type === "message" ? event.message.chat_id : null;
}

export function applyEvent(branch: Branch, event: ServerEvent): Branch {
  const { messages } = branch;
  if (event.type === "chat") return { ...branch, chat: event.chat };
  if (event.type !== "message") return branch;
  const { message } = event;
  const at = messages.findLastIndex(({ id }) => id === message.id);
  const known = messages[at];
  if (known) return known.revision > message.revision ? branch : { ...branch, messages: messages.with(at, message) };
  const parent = messages.findLastIndex(({ id }) => id === message.parent_id);
  if (!event.added || (message.parent_id && parent < 0)) return branch;
  return { ...branch, messages: [...messages.slice(0, parent + 1), message] };
}

export const textOf = (message: Message, type: "text" | "reasoning" = "text") =>
  message.parts.map((part) => (part.type === type && "text" in part ? part.text : "")).join("");
