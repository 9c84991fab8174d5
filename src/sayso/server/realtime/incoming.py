"""The events that a client may send. Fields that Sayso has no use for are ignored."""

import binascii
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from sayso.domain.errors import SaysoError, invalid
from sayso.domain.messages import Id, UserText
from sayso.server.realtime.session import ResponseRequest, Session

# The protocol's own limit: about four minutes of sound.
MAX_EVENT_BYTES = 15 * 2**20


class _Event(BaseModel):
    event_id: str | None = Field(default=None, max_length=512)


class SessionUpdate(_Event):
    type: Literal["session.update"]
    session: Session


class Append(_Event):
    type: Literal["input_audio_buffer.append"]
    audio: str

    def pcm(self) -> bytes:
        try:
            return binascii.a2b_base64(self.audio, strict_mode=True)
        except ValueError:
            raise SaysoError("invalid_input", "audio must be base64 of 16-bit mono PCM at 24 kHz.") from None


class Bare(_Event):
    type: Literal[
        "input_audio_buffer.commit",
        "input_audio_buffer.clear",
        "output_audio_buffer.clear",
        "response.cancel",
        "sayso.send_now",
    ]


class _Text(BaseModel):
    type: Literal["input_text", "output_text", "text"]
    text: UserText


class Item(BaseModel):
    id: Id | None = None
    type: Literal["message"]
    role: Literal["user", "assistant"]
    content: list[_Text] = Field(min_length=1)


class ItemCreate(_Event):
    type: Literal["conversation.item.create"]
    item: Item


class Position(_Event):
    type: Literal["conversation.item.truncate", "sayso.playback"]
    item_id: Id
    audio_end_ms: float = Field(ge=0, allow_inf_nan=False)


class ResponseCreate(_Event):
    type: Literal["response.create"]
    response: ResponseRequest = ResponseRequest()


ClientEvent = SessionUpdate | Append | Bare | ItemCreate | Position | ResponseCreate
_ADAPTER: TypeAdapter[ClientEvent] = TypeAdapter(Annotated[ClientEvent, Field(discriminator="type")])


def parse(data: str | bytes) -> ClientEvent:
    if len(data) > MAX_EVENT_BYTES:
        raise SaysoError("event_too_large", "An event may be at most 15 MiB. Send the audio in smaller pieces.")
    try:
        return _ADAPTER.validate_json(data)
    except ValidationError as error:
        raise invalid(error, "event") from None


def event_id_of(data: str | bytes) -> str | None:
    """Which event an error is about, if that much of it can be read."""
    try:
        return _Event.model_validate_json(data).event_id if len(data) <= MAX_EVENT_BYTES else None
    except ValidationError:
        return None
