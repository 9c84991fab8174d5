"""How finished a turn seems, and how long to wait for more."""

import math

from sayso.call import tuning
from sayso.domain.settings import Patience
from sayso.speech.recogniser import Transcript


def is_sure_question(heard: Transcript) -> bool:
    return heard.text.endswith("?") and heard.closed >= tuning.SURE_QUESTION


def closed_text(heard: Transcript) -> str:
    """The words as the model is asked about them. The missing mark of a bare command is already counted once."""
    return heard.text + "." * heard.text[-1].isalnum()


def finishedness(heard: Transcript, end_chance: float | None) -> float:
    """From 0 (cut off) to 1, by Whisper's ear for the ending and the language model's sense of it."""
    if is_sure_question(heard):
        return 1.0
    closed = tuning.UNMARKED_CLOSED if heard.unmarked else min(max(heard.closed, 0.05), 0.95)
    by_ear = max(tuning.CLOSED_FLOOR, _between(closed, *tuning.CLOSED_CHANCE))
    if end_chance is None:
        return by_ear * tuning.UNJUDGED_STATEMENT
    odds = end_chance * closed / (1 - closed)  # the evidence of two witnesses multiplies
    low, high = tuning.END_ODDS
    return by_ear * _between(math.log(max(odds, low)), math.log(low), math.log(high))


def hold_ms(patience: Patience, finished: float, hesitation_ms: float) -> float:
    """The silence that ends a turn. Someone who has paused for long before gets longer."""
    if not isinstance(patience, str):
        return patience * 1000
    shortest, longest = tuning.HOLD_MS[patience]
    graded = longest - (longest - shortest) * finished
    return min(longest, graded + hesitation_ms * (1 - 0.75 * finished))


def _between(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))
