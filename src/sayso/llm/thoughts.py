"""Reasoning that a server leaves in the text, between tags."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import Literal

from sayso.domain.messages import ReasoningPart, TextPart
from sayso.llm.provider import Delta, Finish, Provider, Retract

OPEN, CLOSE = "<think>", "</think>"
# Their templates write the opening tag into the prompt, so only the closing one is ever seen.
_OPENED_BY_TEMPLATE = re.compile(r"\br1\b|qwq|thinking", re.IGNORECASE)


async def with_thoughts_apart(provider: Provider, deltas: AsyncGenerator[Delta], think: bool) -> AsyncGenerator[Delta]:
    if provider.opens_in_thought is None:
        provider.opens_in_thought = bool(_OPENED_BY_TEMPLATE.search(provider.name))
    sorter = Sorter(expected=think and provider.opens_in_thought)
    async with aclosing(deltas):
        async for delta in deltas:
            if isinstance(delta, TextPart):
                for sorted_delta in sorter.feed(delta.text):
                    yield sorted_delta
                continue
            if isinstance(delta, ReasoningPart):
                sorter.trust_server()
            if isinstance(delta, Finish):
                for sorted_delta in sorter.finish(delta.hit_limit):
                    yield sorted_delta
                if think and not delta.hit_limit:
                    provider.opens_in_thought = sorter.closed_unopened
            yield delta


class Sorter:
    """Sorts text into reasoning and answer, in the same way however it is chunked."""

    def __init__(self, expected: bool) -> None:
        self._expected = expected
        # "doubt" is text that a closing tag may yet show to have been reasoning.
        self._state: Literal["start", "thought", "doubt", "gap", "answer"] = "start"
        self._opened = self.closed_unopened = False
        self._held = ""
        self._given: list[str] = []

    def trust_server(self) -> None:
        if self._state == "start":
            self._state = "gap"

    def feed(self, text: str) -> Iterator[Delta]:
        self._held += text
        if self._state == "start":
            if OPEN.startswith(start := self._held.lstrip()) and start != OPEN:
                return
            if start.startswith(OPEN):
                self._opened, self._held = True, start.removeprefix(OPEN)
            self._state = "thought" if self._opened or self._expected else "doubt"
        while self._state in ("thought", "doubt") and CLOSE in self._held:
            before, _, after = self._held.partition(CLOSE)
            yield from self._give(before)
            self._held = CLOSE + after
            if (closes := self._closes(after)) is None:
                return
            if closes and self._state == "doubt":
                yield from (Retract(), ReasoningPart(text="".join(self._given)))
            if closes:
                self._state, self.closed_unopened = "gap", not self._opened
            else:
                yield from self._give(CLOSE)
            self._held = after
        if self._state == "gap":
            self._held = self._held.lstrip()
            self._state = "answer" if self._held else "gap"
        start_of_tag = self._held.rfind("<") if self._state in ("thought", "doubt") else -1
        cut = start_of_tag if start_of_tag >= 0 and CLOSE.startswith(self._held[start_of_tag:]) else len(self._held)
        ready, self._held = self._held[:cut], self._held[cut:]
        yield from self._give(ready)

    def finish(self, cut_short: bool) -> Iterator[Delta]:
        yield from self._give(self._held)
        if self._state == "thought" and not self._opened and not cut_short:  # it did not reason after all
            yield from (Retract(), TextPart(text="".join(self._given)))

    def _closes(self, after: str) -> bool | None:
        """Whether the tag is meant, and not quoted. None if that depends on what comes next."""
        before = "".join(self._given)
        if before.endswith("`") and before.rpartition("\n")[2].count("`") % 2:
            return False
        if self._state == "thought":
            return True
        if before.count("```") % 2 or before.rpartition("\n")[2].count("`") % 2 or OPEN in before:
            return False
        return before.endswith("\n") or not before or (after[0] == "\n" if after else None)

    def _give(self, text: str) -> Iterator[Delta]:
        if text:
            if self._state in ("thought", "doubt"):
                self._given.append(text)
            yield ReasoningPart(text=text) if self._state == "thought" else TextPart(text=text)
