"""From a branch of a chat to the turns that the model reads."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from sayso.domain.messages import Message
from sayso.llm.provider import Turn

TYPED = "You are Sayso, a helpful assistant."
SPOKEN = (
    "You are Sayso, a helpful voice assistant. Your answers are spoken aloud, so keep them to two or three "
    "short, plain sentences, with no lists, Markdown or emoji."
)
# The share of the window that earlier messages may fill; the rest is for the new message and its reply.
HISTORY_SHARE = 0.75


def prompt_turns(instructions: str, history: Sequence[Message], window: int) -> list[Turn]:
    """The last message always goes in whole, and as many earlier ones as suit a window of this size."""
    # The model should not believe it said what nobody heard. Past reasoning is not sent again.
    said = [Turn(role=message.role, content=message.text[: message.heard_chars]) for message in history]
    said = [turn for turn in said if turn["content"].strip()]
    if said and said[-1]["role"] == "assistant":  # engines would take it for a reply to be finished
        said.append(Turn(role="user", content="Go on."))
    turns = [Turn(role="system", content=instructions)] if instructions else []
    for turn in _fit(said[:-1], int(window * HISTORY_SHARE)) + said[-1:]:
        if turns and turns[-1]["role"] == turn["role"]:  # many templates insist that roles alternate
            turns[-1]["content"] += f"\n\n{turn['content']}"
        else:
            turns.append(turn)
    return turns


def _fit(turns: list[Turn], budget: int) -> list[Turn]:
    """Drop the oldest exchanges in large steps, so that the prompt's beginning, and its cache, rarely change."""
    starts = [at for at, turn in enumerate(turns) if at == 0 or turn["role"] == "user"]
    kept: deque[tuple[int, int]] = deque()
    total = 0
    for start, end in pairwise([*starts, len(turns)]):
        size = sum(map(_tokens, turns[start:end]))
        if size > budget:  # it never fitted, and is no reason to forget what came before
            continue
        kept.append((start, end))
        total += size
        if total > budget:
            while len(kept) > 1 and total > budget // 2:
                total -= sum(map(_tokens, turns[slice(*kept.popleft())]))
    return [turn for start, end in kept for turn in turns[start:end]]


def _tokens(turn: Turn) -> int:
    # An estimate that suits English. Where it is too low the engine says so, and the reply tries again with less.
    return len(turn["content"].encode()) // 4 + 5
