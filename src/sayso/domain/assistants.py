from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from sayso.domain.avatars import Avatar
from sayso.domain.chats import Effort, ModelName, Value, VariableName
from sayso.domain.messages import Data, Id, Name

MAX_PROMPT_CHARS = 100_000
PLAIN_TEMPLATE = "{{ _rolePrompt }}"

Language = Literal["ar", "de", "en", "es", "fr", "hi", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "tr", "uk", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {
    "ar": "Arabic", "de": "German", "en": "English", "es": "Spanish", "fr": "French", "hi": "Hindi",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese",
    "ru": "Russian", "sv": "Swedish", "tr": "Turkish", "uk": "Ukrainian", "zh": "Chinese",
}  # fmt: skip
Role = Literal["system", "user", "assistant"]
Line = Annotated[str, Field(max_length=200)]


class _Strict(Data):
    # A field that is not understood must not be dropped in silence.
    model_config = ConfigDict(extra="forbid", frozen=True)


class Variable(_Strict):
    name: VariableName
    type: Literal["text", "number", "toggle", "select", "multi_select"] = "text"
    label: Line = ""
    options: list[Line] = Field(default=[], max_length=200)
    default: Value | None = None

    def accepts(self, value: Value) -> bool:
        match self.type:
            case "text":
                return isinstance(value, str)
            case "number":
                return isinstance(value, int | float) and not isinstance(value, bool)
            case "toggle":
                return isinstance(value, bool)
            case "select":
                return value in self.options
            case "multi_select":
                return isinstance(value, list) and set(value) <= set(self.options)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.type in ("select", "multi_select") and not self.options:
            raise ValueError(f"{self.name} needs at least one option")
        if self.default is not None and not self.accepts(self.default):
            raise ValueError(f"the default of {self.name} does not suit a variable of type {self.type}")
        return self


class ModelSettings(_Strict):
    """What is left out follows the model's own default."""

    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    presence_penalty: float | None = Field(default=None, ge=-2, le=2)
    frequency_penalty: float | None = Field(default=None, ge=-2, le=2)
    max_tokens: int | None = Field(default=None, ge=1, le=1_000_000)
    stop: list[Annotated[Line, Field(min_length=1)]] = Field(default=[], max_length=16)
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    effort: Effort | None = None
    thinking_budget: int | None = Field(default=None, ge=1024, le=1_000_000)
    retries: int = Field(default=2, ge=0, le=5)

    def sampling(self) -> dict[str, object]:
        """The fields that engines take under these very names."""
        return self.model_dump(exclude={"max_tokens", "effort", "thinking_budget", "retries"}, exclude_defaults=True)


class Profile(_Strict):
    """An assistant as it is shared: all but its place in this Sayso."""

    name: Name
    avatar: Avatar | None = None
    description: str = Field(default="", max_length=2000)
    author: Line = ""
    homepage: str = Field(default="", max_length=2000, pattern=r"^(https?://\S+)?$")
    prompt: str = Field(default="", max_length=MAX_PROMPT_CHARS)
    template: str = Field(default=PLAIN_TEMPLATE, max_length=MAX_PROMPT_CHARS)
    variables: list[Variable] = Field(default=[], max_length=100)
    prompt_role: Role = "system"
    model: ModelName | None = None
    model_settings: ModelSettings = ModelSettings()
    stream: bool = True
    history_limit: int | None = Field(default=None, ge=1, description="Messages sent, the new one included.")
    voice: ModelName | None = None
    language: Language | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [variable.name for variable in self.variables]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two variables are called {twice}")
        return self


class Assistant(Profile):
    id: Id
    workspace_id: Id | None = Field(default=None, description="With none, every workspace has it.")
    revision: int = Field(default=0, ge=0, lt=2**53, description="That of the copy that was edited; 0 for a new one.")
