"""A Realtime session's settings, and what they mean for a call. What is left out follows the user's settings."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from sayso.call.options import CallOptions
from sayso.domain.chats import ModelName
from sayso.domain.messages import MAX_TEXT_CHARS, Id
from sayso.domain.settings import Patience

_EAGERNESS: dict[str, Patience] = {"low": "patient", "medium": "natural", "high": "quick"}


class Format(BaseModel):
    type: Literal["audio/pcm"] = "audio/pcm"
    rate: Literal[24000] = 24000


class TurnDetection(BaseModel):
    type: Literal["server_vad", "semantic_vad"] = "semantic_vad"
    create_response: bool = True
    interrupt_response: bool | None = None
    eagerness: Literal["low", "medium", "high", "auto"] = "auto"
    silence_duration_ms: int | None = Field(default=None, ge=0, le=30_000)


class Input(BaseModel):
    format: Format = Format()
    turn_detection: TurnDetection | None = TurnDetection()


class Output(BaseModel):
    format: Format = Format()
    speed: float | None = Field(default=None, ge=0.25, le=2)


class Audio(BaseModel):
    input: Input = Input()
    output: Output = Output()


class Extras(BaseModel):
    """Sayso's own settings, under `session.sayso`."""

    listen: bool = True
    captions: bool = False
    hold_open: bool = False


class ResponseSettings(BaseModel):
    instructions: str | None = Field(default=None, max_length=MAX_TEXT_CHARS)
    max_output_tokens: Annotated[int, Field(ge=1, le=1_000_000)] | Literal["inf"] | None = None
    output_modalities: list[Literal["audio", "text"]] | None = None

    def over(self, options: CallOptions) -> CallOptions:
        if self.instructions is not None:
            options = replace(options, instructions=self.instructions)
        if self.max_output_tokens is not None:
            options = replace(options, max_tokens=None if self.max_output_tokens == "inf" else self.max_output_tokens)
        if self.output_modalities:
            options = replace(options, speaks="audio" in self.output_modalities)
        return options


class Again(BaseModel):
    """Under `response.sayso`: another version of a reply."""

    instead_of: Id | None = None
    model: ModelName | None = None


class ResponseRequest(ResponseSettings):
    sayso: Again = Again()

    def over(self, options: CallOptions) -> CallOptions:
        return replace(super().over(options), model=self.sayso.model)


class Session(ResponseSettings):
    type: Literal["realtime"] = "realtime"
    audio: Audio = Audio()
    sayso: Extras = Extras()

    def updated(self, changes: "Session") -> "Session":
        return Session.model_validate(_merge(self.model_dump(), changes.model_dump(exclude_unset=True)))

    def over(self, options: CallOptions) -> CallOptions:
        options = replace(
            super().over(options),
            listens=self.sayso.listen,
            captions=self.sayso.captions,
            held_open=self.sayso.hold_open,
            speed=self.audio.output.speed or options.speed,
        )
        if not (detection := self.audio.input.turn_detection):
            return replace(options, held_open=True, answers=False)
        fixed_ms = detection.silence_duration_ms
        return replace(
            options,
            answers=detection.create_response,
            barge_in=options.barge_in if detection.interrupt_response is None else detection.interrupt_response,
            patience=fixed_ms / 1000 if fixed_ms else _EAGERNESS.get(detection.eagerness, options.patience),
        )


def _merge(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {name: _merge(old.get(name), value) for name, value in new.items()}
    return new
