"""From a branch of a chat to the turns that the model reads."""

from collections.abc import Sequence

from sayso.domain.messages import Message
from sayso.llm.provider import Turn

TYPED = "You are Sayso, a helpful assistant."
SPOKEN = (
    "You are Sayso, a helpful voice assistant. Your answers are spoken aloud, so keep them to two or three "
    "short, plain sentences, with no lists, Markdown or emoji."
)
# The share of the window that earlier messages may fill; the rest is for the new message and its reply.
HISTORY_SHARE = 0.6


def prompt_turns(instructions: str, history: Sequence[Message], window: int, overflows: int = 0) -> list[Turn]:
    """`overflows` counts how often the model has found this prompt too long."""
    turns: list[Turn] = []
    for message in history:
        # The model should not believe it said what nobody heard. Past reasoning is not sent again.
        if not (text := message.text[: message.heard_chars]).strip():
            continue
        if turns and turns[-1]["role"] == message.role:  # many templates insist that roles alternate
            turns[-1]["content"] += f"\n\n{text}"
        else:
            turns.append(Turn(role=message.role, content=text))
    kept = _fit(turns[:-1], int(window * HISTORY_SHARE) >> overflows) + turns[-1:]
    return [Turn(role="system", content=instructions), *kept] if instructions else kept


def _fit(turns: list[Turn], budget: int) -> list[Turn]:
    """Drop the oldest turns in large steps, so that the prompt's beginning, and its cache, rarely change."""
    sizes = [_tokens(turn) for turn in turns]
    first = total = 0
    for last, size in enumerate(sizes):
        total += size
        if total > budget:
            while first <= last and (total > budget // 2 or turns[first]["role"] != "user"):
                total -= sizes[first]
                first += 1
    return turns[first + (0 < first < len(turns) and turns[first]["role"] != "user") :]


def _tokens(turn: Turn) -> int:
    # An estimate on the high side: English has about four bytes a token. The engine has the last word.
    return len(turn["content"].encode()) // 3 + 5
