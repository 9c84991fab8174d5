from dataclasses import dataclass

from sayso.call import tuning
from sayso.chat.prompt import SPOKEN, TYPED
from sayso.chat.reply import Options, Replies
from sayso.domain.settings import Patience
from sayso.runtime.slot import Slot
from sayso.speech.recogniser import Recogniser
from sayso.speech.voice import Voice


@dataclass(frozen=True)
class Engines:
    replies: Replies
    recogniser: Slot[Recogniser]
    voice: Slot[Voice]


@dataclass(frozen=True)
class CallOptions:
    instructions: str | None = None
    max_tokens: int | None = None
    think: bool = False
    listens: bool = True
    speaks: bool = True
    # Whether a finished turn is answered without being asked.
    answers: bool = True
    # Only the client ends a turn.
    held_open: bool = False
    patience: Patience = "natural"
    barge_in: bool = True
    captions: bool = False
    vocabulary: str = ""
    speed: float = 1
    keep_recordings: bool = False

    def for_reply(self) -> Options:
        brief = self.speaks and not self.think  # thinking counts against the limit too
        return Options(
            instructions=(SPOKEN if self.speaks else TYPED) if self.instructions is None else self.instructions,
            max_tokens=self.max_tokens or (tuning.SPOKEN_MAX_TOKENS if brief else Options.max_tokens),
            think=self.think,
            spoken=self.speaks,
            rest_after=tuning.FIRST_PIECE_TOKENS if self.speaks else None,
        )
