"""From a branch of a chat to the turns that the model reads."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sayso.chat.options import Options
from sayso.domain.messages import Memory, Message
from sayso.llm.provider import Turn

# The share of the window that earlier messages may fill; the rest is for the new message and its reply.
HISTORY_SHARE = 0.75
# What is left for the new message and its reply, at the least, when the instructions are long.
NEW_SHARE = 0.15


@dataclass(frozen=True)
class Prompt:
    turns: list[Turn]
    memory: Memory


def build_prompt(options: Options, history: Sequence[Message], window: int) -> Prompt:
    """The last message always goes in whole, and as many earlier ones as suit a window of this size."""
    # The model should not believe it said what nobody heard. Past reasoning is not sent again.
    every = [(m.id, Turn(role=m.role, content=text)) for m in history if (text := m.content[: m.heard_chars]).strip()]
    said = every[-options.history_limit :] if options.history_limit else every[:]
    while len(every) > len(said) > 1 and said[0][1]["role"] == "assistant":  # an answer without its question
        del said[0]
    if said and said[-1][1]["role"] == "assistant":  # engines would take it for a reply to be finished
        said.append(("", Turn(role="user", content="Go on.")))
    budget = min(window * HISTORY_SHARE, window * (1 - NEW_SHARE) - estimate_tokens(options.instructions))
    kept = [said[at] for at in _fit([turn for _, turn in said[:-1]], int(budget))] + said[-1:]

    turns = [Turn(role=options.prompt_role, content=options.instructions)] if options.instructions else []
    for _, turn in kept:
        if turns and turns[-1]["role"] == turn["role"]:  # many templates insist that roles alternate
            turns[-1]["content"] += f"\n\n{turn['content']}"
        else:
            turns.append(turn)

    sent, ids = {message_id for message_id, _ in kept}, [message_id for message_id, _ in every]
    first = next((at for at, message_id in enumerate(ids) if message_id in sent), 0)
    memory = Memory(
        window=window,
        tokens=sum(estimate_tokens(turn["content"]) for turn in turns),
        first_id=ids[first] if first else None,
        skipped_ids=[message_id for message_id in ids[first:] if message_id not in sent],
    )
    return Prompt(turns, memory)


def _fit(turns: list[Turn], budget: int) -> list[int]:
    """Drop the oldest exchanges in large steps, so that the prompt's beginning, and its cache, rarely change."""
    starts = [at for at, turn in enumerate(turns) if at == 0 or turn["role"] == "user"]
    kept: deque[tuple[range, int]] = deque()
    total = 0
    for start, end in pairwise([*starts, len(turns)]):
        size = sum(estimate_tokens(turn["content"]) for turn in turns[start:end])
        if size > budget:  # it never fitted, and is no reason to forget what came before
            continue
        kept.append((range(start, end), size))
        total += size
        if total > budget:
            while len(kept) > 1 and total > budget // 2:
                total -= kept.popleft()[1]
    return [at for exchange, _ in kept for at in exchange]


def estimate_tokens(text: str) -> int:
    # It suits English. Where it is too low the engine says so, and the reply tries again with less.
    return len(text.encode()) // 4 + 5
