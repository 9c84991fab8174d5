"""What the page is told about models and downloads."""

from typing import Literal

from pydantic import Field

from sayso.domain.assistants import LANGUAGE_NAMES, Language
from sayso.domain.errors import Problem
from sayso.domain.messages import Data

Kind = Literal["model", "recogniser", "voice"]
PresetName = Literal["recommended", "starter"]
LoadState = Literal["idle", "loading", "ready", "failed"]


class ModelFiles(Data):
    name: str
    kind: Kind
    title: str
    total_bytes: int
    done_bytes: int = 0
    state: Literal["missing", "downloading", "converting", "paused", "installed"]
    problem: Problem | None = None


class Shelved(ModelFiles):
    loaded: bool
    fits: bool = Field(description="In this machine's memory, by an estimate.")
    removable: bool
    licence: str = ""
    language: str = ""


class ModelInfo(Data):
    """What is null is not known."""

    name: str
    title: str
    provider: str = ""
    local: bool
    bytes: int = 0
    window: int | None = None
    thinks: bool | None = None
    images: bool | None = None
    tools: bool | None = None
    sets_own_effort: bool = False
    input_price: float | None = None
    output_price: float | None = None

    @property
    def prices(self) -> tuple[float, float] | None:
        unpriced = self.input_price is None and self.output_price is None
        return None if unpriced else (self.input_price or 0, self.output_price or 0)


class VoiceInfo(Data):
    name: str
    title: str
    language: str
    licence: str
    speakers: list[str] = Field(default=[], description="NAME#SPEAKER picks one.")
    first_piece_ms: int | None
    in_time: bool


class Gpu(Data):
    name: str
    memory_gib: int
    install: str | None = Field(description="The command that puts it to use, if it is idle.")


class Available(Data):
    """What a chat or an assistant can name."""

    default_model: str
    default_voice: str
    models: list[ModelInfo]
    voices: list[VoiceInfo]
    languages: list[Language] = Field(default=list(LANGUAGE_NAMES))


class Preset(Data):
    name: PresetName
    models: list[ModelFiles]


class Setup(Data):
    """The latest attempt to install a preset."""

    preset: Preset
    running: bool = True
    problem: Problem | None = None


class Engine(Data):
    kind: Kind
    name: str
    state: LoadState
    problem: Problem | None


class AppStatus(Data):
    needs_setup: bool
    presets: list[Preset]
    setup: Setup | None
    engines: list[Engine]
    downloads: list[ModelFiles]
