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
    think_in_calls: bool = False
    patience: Patience = "natural"
    barge_in: bool = True
