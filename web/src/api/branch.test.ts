import { expect, test } from "vitest";
import { applyEvent, type Branch } from "./branch";
import type { Message, ServerEvent } from "./client";

const put = (id: string, parent_id: string | null, revision = 1): ServerEvent => ({
  type: "message",
  message: { id, parent_id, revision } as Message,
});

const after = (...events: ServerEvent[]) =>
  events.reduce(applyEvent, { chat: null, messages: [] } as Branch).messages.map(({ id, revision }) => id + revision);

test("an older copy never replaces a newer one", () => {
  expect(after(put("a", null), put("b", "a", 5), put("b", "a", 4), put("a", null, 2))).toEqual(["a2", "b5"]);
});

test("a new child replaces the old branch, and an orphan is ignored", () => {
  expect(after(put("a", null), put("b", "a"), put("c", "b"), put("d", "a"), put("e", "x"))).toEqual(["a1", "d1"]);
});

test("a reply that was taken back goes", () => {
  expect(after(put("a", null), put("b", "a"), { type: "message_removed", chat_id: "", message_id: "b" })).toEqual([
    "a1",
  ]);
});
