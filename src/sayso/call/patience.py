"""How finished a turn seems, and how long to wait for more."""

import math
import re

from sayso.call import tuning
from sayso.domain.settings import Patience
from sayso.speech.recogniser import Transcript

_NUMBER_AT_END = re.compile(r"(\d|\b(zero|two|three|four|five|six|seven|eight|nine))( ?[ap]\.?m)?\W*$", re.IGNORECASE)
# A last sentence that opens with a verb and its object. English has few other words that can stand before these.
_COMMAND = re.compile(
    r"""(^|[.?!]\ )(please,?\ )?
    (?!(and|but|or|so|then|now|if|when|as|because|for|in|on|at|to|of|from|with|by|about|after|before|is|was|not|just)\ )
    [a-z]+\ (the|an?|all|my|some|me|us|on|off|up|down)\ [^.?!]*[.!]?$""",
    re.IGNORECASE | re.VERBOSE,
)
_HUM_AT_END = re.compile(r"\b(u+[hm]+|a+h+|e+r+m*|h+m+|o+h+|well|so|and|but)\W*$", re.IGNORECASE)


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
    by_ear = _between(closed, *tuning.CLOSED_CHANCE)
    by_sense = tuning.UNJUDGED_STATEMENT if end_chance is None else _by_sense(heard, closed, end_chance)
    short = heard.word_count <= 2
    if not short and _NUMBER_AT_END.search(heard.text):
        by_sense = tuning.AFTER_NUMBER
    finished = max(tuning.CLOSED_FLOOR, by_ear) * min(by_sense, tuning.STATEMENT)
    if short and not heard.doubtful and not _HUM_AT_END.search(heard.text):
        return max(finished, by_ear * tuning.SHORT_ANSWER)
    return finished


def _by_sense(heard: Transcript, closed: float, end_chance: float) -> float:
    odds = end_chance * closed / (1 - closed)  # the evidence of two witnesses multiplies
    odds *= math.exp(tuning.DOUBT_WEIGHT * min(0, heard.score - tuning.CLEAR_SCORE))
    if _COMMAND.search(heard.text):
        odds *= tuning.COMMAND_ODDS
    low, high = tuning.END_ODDS
    return _between(math.log(max(odds, low)), math.log(low), math.log(high))


def hold_ms(patience: Patience, finished: float, hesitation_ms: float) -> float:
    """The silence that ends a turn. Someone who has paused for long before gets longer."""
    if not isinstance(patience, str):
        return patience * 1000
    shortest, longest = tuning.HOLD_MS[patience]
    if finished == 1:  # a question hands over the turn, however slowly it was put
        return shortest
    # Pauses are spread evenly on a logarithmic scale, so the wait is too.
    hold: float = shortest * (longest / shortest) ** (1 - finished) + hesitation_ms * (1 - 0.75 * finished)
    if patience == "patient" and hesitation_ms >= tuning.HESITATION_MS:
        hold = max(hold, tuning.THINKING_ALOUD_MS)
    return min(longest, hold)


def _between(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))
