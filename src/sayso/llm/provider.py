"""What Sayso needs from a language model."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from sayso.domain.assistants import ModelSettings
from sayso.domain.errors import SaysoError
from sayso.domain.messages import ReasoningPart, TextPart, Usage

# The automatic window: room for a long chat, at a cost of about 1 GB of cache on the largest recommended model.
AUTOMATIC_WINDOW = 8192
# A small model that loops must end somewhere.
LOOP_TOKENS = 4096
# A slow machine may read a full window for minutes before its first token.
READ_TIMEOUT_S = 600
# Stands for a message's text while a chat template is being examined.
MARK = "SAYSO0MARK"


class Turn(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    turns: list[Turn]
    max_tokens: int | None
    think: bool
    # A hint that the reader will be busy after this many tokens, so the engine should leave the cores alone.
    rest_after: int | None = None
    settings: ModelSettings = field(default_factory=ModelSettings)
    # The beginning of the reply, for a provider that `continues`.
    begun: str = ""


@dataclass(frozen=True)
class Finish:
    usage: Usage | None
    writing_s: float
    hit_limit: bool


@dataclass(frozen=True)
class Caution:
    """Something that the user should know about a reply that goes on all the same."""

    text: str


@dataclass(frozen=True)
class Retract:
    """All that came before was taken for the wrong kind of part, and follows again."""


FILTERED = Caution("The provider's content filter ended this reply.")

Delta = TextPart | ReasoningPart | Caution | Retract | Finish


class ContextOverflow(SaysoError):
    def __init__(self, window: int) -> None:
        cure = "Shorten it, send it in parts, or widen the window in Settings."
        super().__init__(
            "too_long",
            f"This message, with the instructions, is longer than the model's window of {window:,} tokens. {cure}",
        )


class Provider(ABC):
    name: str
    window: int
    # Only a model on this machine is sent guesses and half-finished turns.
    local: bool
    # Whether `chance_of` says anything useful about the end of a user's message; see `ending.calibrate`.
    judges_endings = False
    # Whether it can take up a reply exactly where that stopped.
    continues = False
    cautions: tuple[Caution, ...] = ()
    # Who gets what is said to it, if that is not this machine.
    where = ""
    # For a million tokens read, and written.
    prices: tuple[float, float] | None = None
    # Whether its replies begin inside a thought, with no tag to say so; see `thoughts`.
    opens_in_thought: bool | None = None

    def limit(self, request: Request) -> int:
        return request.max_tokens or LOOP_TOKENS

    def fit_window(self, wanted: int, longest: int) -> None:
        """`wanted` is 0 for automatic."""
        self.window = min(wanted or AUTOMATIC_WINDOW, longest)
        if wanted > longest:
            self.cautions = (Caution(f"{self.name} reads at most {longest:,} tokens, not the {wanted:,} in Settings."),)

    def can_rest(self, think: bool) -> bool:
        """Whether `Request.rest_after` is followed."""
        return False

    @abstractmethod
    def stream(self, request: Request) -> AsyncGenerator[Delta]:
        """The reply, ending in a Finish. Closing the generator stops the model."""

    async def render(self, turns: list[Turn], think: bool) -> str:
        """The prompt that the model reads for these turns, or nothing if the engine does not tell."""
        return ""

    async def chance_of(self, closing: str, prompt: str) -> float:
        """How likely the first token of `closing` is after `prompt`. The prompt stays in the model's cache."""
        return 0
