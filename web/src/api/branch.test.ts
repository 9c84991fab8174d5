import { expect, test } from "vitest";
import { applyEvent } from "./branch";
import type { Branch, Message, ServerEvent } from "./client";

const put = (id: string, parent_id: string | null, revision = 1, added = true): ServerEvent => ({
  type: "message",
  added,
  message: { id, parent_id, revision } as Message,
});

const after = (...events: ServerEvent[]) =>
  events.reduce(applyEvent, { messages: [] as Message[] } as Branch).messages.map(({ id, revision }) => id + revision);

test("an older copy never replaces a newer one", () => {
  expect(after(put("a", null), put("b", "a", 5), put("b", "a", 4), put("a", null, 2))).toEqual(["a2", "b5"]);
});

test("a new child replaces the old branch, and an orphan is ignored", () => {
  expect(after(put("a", null), put("b", "a"), put("c", "b"), put("d", "a"), put("e", "x"))).toEqual(["a1", "d1"]);
});

test("a reply that goes on being written on another branch stays there", () => {
  expect(after(put("a", null), put("b", "a"), put("c", "a"), put("b", "a", 2, false))).toEqual(["a1", "c1"]);
});
