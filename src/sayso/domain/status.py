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
    state: Literal["missing", "downloading", "converting", "installed"]


class ModelInfo(Data):
    name: str
    title: str
    bytes: int
    thinks: bool
    local: bool


class VoiceInfo(Data):
    name: str
    title: str


class Available(Data):
    """What a chat or an assistant can name."""

    default_model: str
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
