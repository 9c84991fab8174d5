"""A chat is a tree of messages, and a message is an ordered list of typed parts."""

import textwrap
import time
import uuid
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue

from sayso.domain.errors import Problem

MAX_TEXT_CHARS = 1_000_000
MAX_PASTED_CHARS = 4_000_000


def new_id() -> str:
    return uuid.uuid4().hex


def excerpt(text: str, chars: int) -> str:
    """The beginning of a text, on one line."""
    lines = textwrap.wrap(" ".join(text.lstrip()[: chars * 4].split()), chars, max_lines=2)
    return lines[0] + "…" * (len(lines) > 1) if lines else ""


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("the text is empty")
    return text


Id = Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]
UserText = Annotated[str, Field(max_length=MAX_TEXT_CHARS), AfterValidator(_not_blank)]
Name = Annotated[str, Field(max_length=200), AfterValidator(_not_blank), AfterValidator(lambda s: " ".join(s.split()))]


class Data(BaseModel):
    # Defaults are always sent, so the page's generated types need not treat them as optional.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class _Part(Data):
    provider_data: JsonValue = None


class TextPart(_Part):
    type: Literal["text"] = "text"
    text: str


class ReasoningPart(_Part):
    type: Literal["reasoning"] = "reasoning"
    text: str


class PastePart(_Part):
    """A long pasted text, which the model reads and the page shows folded."""

    type: Literal["paste"] = "paste"
    text: str


class AttachmentPart(_Part):
    type: Literal["attachment"] = "attachment"
    blob: str
    name: str
    media_type: str


class AudioPart(_Part):
    type: Literal["audio"] = "audio"
    blob: str
    duration_ms: int
    waveform: list[int] = Field(default=[], description="Peaks from 0 to 100, evenly spaced.")


class ToolCallPart(_Part):
    type: Literal["tool_call"] = "tool_call"
    call_id: str
    name: str
    arguments: str


class ToolResultPart(_Part):
    type: Literal["tool_result"] = "tool_result"
    call_id: str
    content: list[TextPart | AttachmentPart | AudioPart]
    failed: bool = False


Part = Annotated[
    TextPart | ReasoningPart | PastePart | AttachmentPart | AudioPart | ToolCallPart | ToolResultPart,
    Field(discriminator="type"),
]


class Gap(Data):
    """From the end of speech to the first sound of the answer. The stages add up to the total."""

    total_ms: int
    detect_ms: int
    recognise_ms: int
    model_ms: int
    voice_ms: int
    hold_ms: int


class Timings(Data):
    first_token_ms: int | None = None
    tokens_per_second: float | None = None
    gap: Gap | None = None


class Usage(Data):
    input_tokens: int
    output_tokens: int
    cost: float | None = Field(default=None, description="In the currency of the model's prices, if it has any.")


class Memory(Data):
    """What the model had before it when it wrote a reply."""

    window: int
    tokens: int = Field(description="The prompt and the reply together.")
    counted: bool = Field(default=False, description="By the engine. A reply that was stopped has only an estimate.")
    first_id: str | None = Field(default=None, description="The oldest message sent, if older ones were not.")
    skipped_ids: list[str] = Field(default=[], description="Later messages that were too long to send.")


# "cut" is a reply that reached its token limit; "stopped" is one that the user or a shutdown ended.
Status = Literal["streaming", "done", "cut", "stopped", "failed"]


class Message(Data):
    id: str = Field(default_factory=new_id)
    chat_id: str
    parent_id: str | None
    role: Literal["user", "assistant"]
    parts: list[Part] = []
    status: Status = "done"
    created_at: float = Field(default_factory=time.time)
    revision: int = Field(default=0, description="Grows with each change, so that a client can keep the newest copy.")
    spoken: bool = False
    heard_chars: int | None = Field(default=None, description="How much of an interrupted reply's text was heard.")
    edition: int = Field(default=0, description="Grows when it is edited or continued; older copies are then void.")
    edited: bool = False
    assistant_id: str | None = None
    model: str | None = None
    local: bool | None = Field(default=None, description="Whether the model was on this machine.")
    warnings: list[str] = []
    problem: Problem | None = None
    timings: Timings = Field(default_factory=Timings)
    usage: Usage | None = None
    memory: Memory | None = None

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, TextPart))

    @property
    def pastes(self) -> list[str]:
        return [part.text for part in self.parts if isinstance(part, PastePart)]

    @property
    def content(self) -> str:
        """The text, after whatever was pasted with it."""
        return "\n\n".join(filter(None, [*self.pastes, self.text]))
