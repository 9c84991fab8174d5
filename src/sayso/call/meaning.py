"""What a sound amounts to: nothing, a listener's nod, or something to answer."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from sayso.call import tuning
from sayso.call.turn_taker import Meaning
from sayso.speech.recogniser import Transcript

# What English listeners say to keep a speaker going. They only count as nods while an answer is playing.
_NOD = re.compile(
    r"""(?:(?:m+h*m*|h+m+|u+h+|u+m+|hu+h|a+h+a?|o+h*|ok(?:ay)?|k|kay|yeah?|yes|yep|yup|yah|right|all\ right|alright
    |sure|true|fine|good|great|nice|cool|perfect|wonderful|excellent|awesome|lovely|wow|really|indeed|exactly
    |certainly|absolutely|definitely|totally|of\ course|i\ see|i\ know|got\ it|gotcha|understood|makes\ sense
    |sounds\ good|go\ on|interesting|ha(?:ha)*)\ ){1,4}""",
    re.VERBOSE,
)
# What Whisper confidently finds in the scraps that the echo canceller lets through.
_STOCK = {"thank you", "thanks", "you", "bye", "bye bye"}
# These stop an answer however poorly they were recognised.
_HALT = {"stop", "wait", "no", "pause", "cancel", "quiet", "enough"}


@dataclass(frozen=True)
class Situation:
    """What was going on when the sound began."""

    over_answer: bool = False
    after_question: bool = False
    # The answer had only just begun, so the person is more likely going on than nodding.
    early: bool = False
    # What the loudspeaker was saying, and whether the microphone is known to pick it up.
    playing: str = ""
    echo_heard: bool = False
    # The echo was found only after this sound began, so the canceller had not removed it.
    leaked: bool = False


def meaning_of(heard: Transcript, peak_probability: float, situation: Situation) -> Meaning:
    words = _words(heard.text)
    clear = peak_probability >= tuning.CLEAR_SPEECH
    # Whisper scores one clipped word as low as a noise, and a missed "stop" is the worse mistake.
    if (heard.is_noise or (heard.doubtful and not clear)) and not (clear and is_halt(heard.text)):
        return Meaning.NOISE
    halts = bool(_HALT.intersection(words))
    if situation.leaked and len(words) <= tuning.ECHO_SCRAP_WORDS and not halts:
        return Meaning.NOISE
    # People do repeat what they have just heard, above all to choose among a question's options.
    suspect = situation.echo_heard or (situation.over_answer and not situation.after_question and len(words) > 2)
    if suspect and _repeats(words, _words(situation.playing)):
        return Meaning.NOISE
    if not situation.over_answer or situation.after_question or halts:
        return Meaning.WORDS
    unclear = not situation.early and (heard.doubtful or not clear)
    scrap = situation.echo_heard and (heard.score < tuning.ECHO_SCRAP_SCORE or " ".join(words) in _STOCK)
    mumble = heard.word_count <= 2 and (unclear or scrap)
    return Meaning.NOD if mumble or (len(words) <= 8 and _NOD.fullmatch(" ".join(words) + " ")) else Meaning.WORDS


def is_halt(text: str) -> bool:
    return len(words := _words(text)) <= 2 and bool(_HALT.intersection(words))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _repeats(words: list[str], said: list[str]) -> bool:
    """Whether the words are, near enough, a run of the ones just said."""
    heard = " ".join(words)
    runs = (" ".join(said[at : at + len(words)]) for at in range(len(said)))
    return any(SequenceMatcher(None, heard, run).ratio() >= tuning.ECHO_LIKENESS for run in runs)
