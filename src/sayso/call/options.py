from dataclasses import dataclass, field, replace

from sayso.call import tuning
from sayso.chat.brief import Brief
from sayso.chat.options import Options
from sayso.chat.reply import Replies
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
    brief: Brief = field(default_factory=Brief)
    # These three are a client's, and outrank the brief.
    instructions: str | None = None
    model: str | None = None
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
        options = self.brief.options(self.speaks).on(self.model)
        think = self.think and options.think
        short = self.speaks and not think and not options.settings.max_tokens  # thinking counts against the limit too
        return replace(
            options,
            instructions=options.instructions if self.instructions is None else self.instructions,
            max_tokens=self.max_tokens or (tuning.SPOKEN_MAX_TOKENS if short else options.max_tokens),
            think=think,
            rest_after=tuning.FIRST_PIECE_TOKENS if self.speaks else None,
        )
