"""A call's events, under the protocol's names."""

import base64
from collections.abc import Iterator
from typing import Any

from sayso.call import events
from sayso.domain.errors import Problem
from sayso.domain.messages import Message
from sayso.speech.audio import WIRE_RATE, to_pcm

Json = dict[str, Any]
# Clients cap the size of an event, most often at 1 MiB.
DELTA_SAMPLES = 2 * WIRE_RATE
_CLIENT_FAULTS = ("invalid_input", "event_too_large", "input_audio_buffer_", "conversation_")


def translate(event: events.CallEvent) -> Iterator[Json]:
    match event:
        case events.StateChanged(state):
            yield {"type": "sayso.state", "state": state}
        case events.SpeechStarted(item_id, at_ms):
            yield {"type": "input_audio_buffer.speech_started", "item_id": item_id, "audio_start_ms": at_ms}
        case events.SpeechStopped(item_id, at_ms):
            yield {"type": "input_audio_buffer.speech_stopped", "item_id": item_id, "audio_end_ms": at_ms}
        case events.Caption(item_id, text):
            yield {"type": "sayso.partial_transcript", "item_id": item_id, "text": text}
        case events.Heard():
            yield from _heard(event)
        case events.AnswerStarted(message):
            yield {"type": "response.created", "response": _response(message, "in_progress", [])}
            empty = {**_item(message), "status": "in_progress", "content": []}
            yield {"type": "response.output_item.added", **_output(message), "item": empty}
            yield {"type": "conversation.item.added", "previous_item_id": message.parent_id, "item": empty}
            yield {"type": "response.content_part.added", **_content(message), "part": _part(message, "")}
        case events.AnswerText(message, text):
            kind = "output_audio_transcript" if message.spoken else "output_text"
            yield {"type": f"response.{kind}.delta", **_content(message), "delta": text}
        case events.AnswerSound(message, samples, start_ms, piece):
            for at in range(0, len(samples), DELTA_SAMPLES):
                delta = base64.b64encode(to_pcm(samples[at : at + DELTA_SAMPLES])).decode()
                place = {"start_ms": start_ms + at * 1000 / WIRE_RATE, "text_start": piece.start, "text_end": piece.end}
                yield {"type": "response.output_audio.delta", **_content(message), "delta": delta, "sayso": place}
        case events.AnswerEnded():
            yield from _ended(event)
        case events.Retracted(message):
            yield {"type": "conversation.item.deleted", "item_id": message.id}
        case Problem():
            yield error(event)


def error(problem: Problem, event_id: str | None = None) -> Json:
    kind = "invalid_request_error" if problem.code.startswith(_CLIENT_FAULTS) else "server_error"
    return {"type": "error", "error": {"type": kind, **problem.model_dump(), "event_id": event_id}}


def item_stored(message: Message) -> Iterator[Json]:
    for stage in ("added", "done"):
        yield {"type": f"conversation.item.{stage}", "previous_item_id": message.parent_id, "item": _item(message)}


def _heard(event: events.Heard) -> Iterator[Json]:
    message = event.message
    if not event.repaired:
        yield {"type": "input_audio_buffer.committed", "item_id": message.id, "previous_item_id": message.parent_id}
        yield from item_stored(message)
    yield {
        "type": "conversation.item.input_audio_transcription.completed",
        "item_id": message.id,
        "content_index": 0,
        "transcript": message.text,
        "usage": {"type": "duration", "seconds": event.seconds},
    }


def _ended(event: events.AnswerEnded) -> Iterator[Json]:
    message, details = event.message, None
    if message.problem:
        details = {"type": "failed", "error": {"type": "server_error", **message.problem.model_dump()}}
        yield error(message.problem)
    elif event.cancelled or message.status == "stopped":
        details = {"type": "cancelled", "reason": event.cancelled or "client_cancelled"}
    elif message.status == "cut":
        details = {"type": "incomplete", "reason": "max_output_tokens"}
    text = message.text[: message.heard_chars]
    if message.spoken:
        yield {"type": "response.output_audio.done", **_content(message)}
        yield {"type": "response.output_audio_transcript.done", **_content(message), "transcript": text}
    else:
        yield {"type": "response.output_text.done", **_content(message), "text": text}
    item = {**_item(message), "status": "incomplete" if details else "completed"}
    yield {"type": "response.content_part.done", **_content(message), "part": _part(message, text)}
    yield {"type": "response.output_item.done", **_output(message), "item": item}
    yield {"type": "conversation.item.done", "previous_item_id": message.parent_id, "item": item}
    response = _response(message, str(details["type"]) if details else "completed", [item])
    if usage := message.usage:
        response["usage"] = {**usage.model_dump(), "total_tokens": usage.input_tokens + usage.output_tokens}
    timings = message.timings.model_dump()
    yield {"type": "response.done", "response": {**response, "status_details": details}, "sayso": {"timings": timings}}


def _part(message: Message, text: str) -> Json:
    return {"type": "audio", "transcript": text} if message.spoken else {"type": "text", "text": text}


def _item(message: Message) -> Json:
    part = _part(message, message.text[: message.heard_chars])
    part["type"] = f"{'input' if message.role == 'user' else 'output'}_{part['type']}"
    item = {"id": message.id, "object": "realtime.item", "type": "message", "status": "completed"}
    return {**item, "role": message.role, "content": [part]}


def _response(message: Message, status: str, output: list[Json]) -> Json:
    return {
        "id": f"resp_{message.id}",
        "object": "realtime.response",
        "conversation_id": message.chat_id,
        "status": status,
        "output": output,
        "output_modalities": ["audio" if message.spoken else "text"],
    }


def _output(message: Message) -> Json:
    return {"response_id": f"resp_{message.id}", "output_index": 0}


def _content(message: Message) -> Json:
    return {**_output(message), "item_id": message.id, "content_index": 0}
