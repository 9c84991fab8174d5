from typing import Annotated, Literal

from pydantic import ConfigDict, Field, field_validator

from sayso.domain.assistants import MAX_PROMPT_CHARS, Language
from sayso.domain.avatars import Avatar
from sayso.domain.chats import ModelName
from sayso.domain.messages import Data
from sayso.domain.shortcuts import Shortcuts

SMALLEST_WINDOW = 512
# Restoring the defaults leaves the models, and what the user has written or made.
KEPT_ON_RESET = ("choice", "setup_skipped", "model_folders", "voice_ms", "instructions", "vocabulary", "avatar")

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
    model: ModelName | None = None
    recogniser: ModelName | None = None
    language: Language | Literal["auto"] = "en"
    voices: dict[str, ModelName] = Field(default={}, max_length=100, description="One for each language.")
    voice_ms: dict[str, int] = Field(default={}, description="How long each voice took here over a first piece.")
    model_folders: list[ModelName] = Field(default=[], max_length=50)
    unload_after_min: float = Field(default=30, ge=0, le=10_000)
    setup_skipped: bool = False
    window: int = Field(default=0, ge=0, le=1_048_576)
    instructions: str = Field(default="", max_length=MAX_PROMPT_CHARS)
    auto_titles: bool = True
    title_model: ModelName | None = None

    think_in_calls: bool = False
    patience: Patience = "natural"
    barge_in: bool = True
    talk_by: Literal["call", "push_to_talk", "record", "review", "typing"] = "call"
    speak: Literal["when_spoken_to", "always", "never"] = "when_spoken_to"
    voice_speed: float = Field(default=1, ge=0.5, le=2)
    # Whisper's prompt has room for about this much beside the turn's own earlier words.
    vocabulary: str = Field(default="", max_length=300)
    keep_recordings: bool = False

    theme: Literal["system", "light", "dark"] = "system"
    accent_hue: int = Field(default=185, ge=0, le=360)
    font_size: int = Field(default=16, ge=12, le=22)
    reading_font: Literal["sans", "serif"] = "sans"
    avatar: Avatar | None = None
    code_theme: Literal["calm", "vivid", "night", "plain"] = "calm"
    fold_code_lines: int = Field(default=0, ge=0, le=1000)
    diagrams: bool = True

    send_key: Literal["Enter", "Mod+Enter", "Shift+Enter"] = "Enter"
    focus_box: bool = True
    fence_pasted_code: bool = True
    reasoning_open: bool = False
    follow_stream: bool = True
    format_stream: bool = True
    outline: bool = True
    scroll_buttons: bool = True
    selection_menu: bool = True
    show_warnings: bool = True
    shortcuts_on: bool = True
    shortcuts: Shortcuts = Shortcuts()

    @field_validator("window")
    @classmethod
    def _usable(cls, window: int) -> int:
        if 0 < window < SMALLEST_WINDOW:
            raise ValueError(f"it must be 0 for automatic, or at least {SMALLEST_WINDOW}")
        return window

    @property
    def spoken_language(self) -> Language:
        return "en" if self.language == "auto" else self.language

    @property
    def listens(self) -> bool:
        return self.talk_by != "typing"

    @property
    def speaks(self) -> bool:
        return self.speak == "always" or (self.speak == "when_spoken_to" and self.talk_by not in ("typing", "review"))
