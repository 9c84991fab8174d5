"""What a call tells whoever carries it, in no particular protocol."""

from dataclasses import dataclass
from typing import Literal

from sayso.domain.errors import Problem
from sayso.domain.messages import Message
from sayso.speech.audio import Samples
from sayso.speech.pieces import Piece

Cancellation = Literal["turn_detected", "client_cancelled"]
State = Literal["listening", "thinking", "speaking"]


@dataclass(frozen=True)
class StateChanged:
    state: State


@dataclass(frozen=True)
class SpeechStarted:
    """Also the sign to drop any sound that has not been played."""

    message_id: str
    at_ms: int


@dataclass(frozen=True)
class SpeechStopped:
    message_id: str
    at_ms: int


@dataclass(frozen=True)
class Caption:
    message_id: str
    text: str


@dataclass(frozen=True)
class Heard:
    """A finished turn. After a repair the same message comes again, with all of its words."""

    message: Message
    seconds: float
    repaired: bool


@dataclass(frozen=True)
class AnswerStarted:
    message: Message


@dataclass(frozen=True)
class AnswerText:
    message: Message
    text: str


@dataclass(frozen=True)
class AnswerSound:
    message: Message
    samples: Samples
    start_ms: float
    piece: Piece


@dataclass(frozen=True)
class AnswerEnded:
    message: Message
    cancelled: Cancellation | None


@dataclass(frozen=True)
class Retracted:
    message: Message


CallEvent = (
    StateChanged
    | SpeechStarted
    | SpeechStopped
    | Caption
    | Heard
    | AnswerStarted
    | AnswerText
    | AnswerSound
    | AnswerEnded
    | Retracted
    | Problem
)
