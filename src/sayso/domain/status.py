"""What the page is told about models and downloads."""

from typing import Literal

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
