from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from sayso.domain.messages import Data

# A named manner, or a fixed number of seconds of silence.
Patience = Literal["quick", "natural", "patient"] | Annotated[float, Field(ge=0.2, le=30)]


class Choice(Data):
    """The three models that make a call, by their names in the catalogue."""

    model: str
    recogniser: str
    voice: str


class Settings(Data):
    model_config = ConfigDict(extra="forbid")

    choice: Choice | None = None
    window: int = Field(default=0, ge=0, le=1_048_576)
    think_in_calls: bool = False
    patience: Patience = "natural"
    barge_in: bool = True
    talk_by: Literal["call", "push_to_talk", "record", "review", "typing"] = "call"
    speak: Literal["when_spoken_to", "always", "never"] = "when_spoken_to"
    voice_speed: float = Field(default=1, ge=0.5, le=2)
    # Whisper's prompt has room for about this much beside the turn's own earlier words.
    vocabulary: str = Field(default="", max_length=300)
    keep_recordings: bool = False

    @property
    def listens(self) -> bool:
        return self.talk_by != "typing"

    @property
    def speaks(self) -> bool:
        return self.speak == "always" or (self.speak == "when_spoken_to" and self.talk_by not in ("typing", "review"))
