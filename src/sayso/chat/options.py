import math
from dataclasses import dataclass, field, replace

from sayso.domain.assistants import ModelSettings, Role
from sayso.domain.errors import Problem

TYPED = "You are Sayso, a helpful assistant."
SPOKEN_STYLE = (
    "Your answers are spoken aloud, so keep them to two or three short, plain sentences, with no lists, "
    "Markdown or emoji."
)
SPOKEN = f"You are Sayso, a helpful voice assistant. {SPOKEN_STYLE}"


@dataclass(frozen=True)
class Options:
    """Everything that shapes one reply, other than its history."""

    instructions: str = TYPED
    prompt_role: Role = "system"
    history_limit: int | None = None
    model: str | None = None
    settings: ModelSettings = field(default_factory=ModelSettings)
    # When the user picked the model for this chat or this reply, and so agreed to wherever it then was.
    picked_at: float = 0
    max_tokens: int | None = None
    stream: bool = True
    think: bool = True
    spoken: bool = False
    rest_after: int | None = None
    assistant_id: str | None = None
    # Why there can be no reply. It fails with this, after the question has been stored.
    problem: Problem | None = None

    def on(self, model: str | None) -> "Options":
        """With another model, if the user has picked one for this reply."""
        return replace(self, model=model, picked_at=math.inf) if model else self
