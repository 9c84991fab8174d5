"""What the one-shot commands do."""

import asyncio
import json
import os
import stat
import sys
import threading
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sayso.app import open_app
from sayso.domain.errors import SaysoError, file_error, invalid
from sayso.domain.messages import MAX_TEXT_CHARS, UserText
from sayso.speech.audio import read_audio, to_wav
from sayso.speech.pieces import split

_TEXT = TypeAdapter(UserText)


def ask(text: str, model: str | None) -> None:
    question = "\n\n".join(part for part in (text.strip(), _piped_input(wait=not text.strip()).strip()) if part)
    if not question:
        raise SaysoError("invalid_input", "There is no question. Give it as an argument, or on standard input.")
    asyncio.run(_answer(_checked(question), model))


async def _answer(question: str, model: str | None) -> None:
    broken_pipe = False

    async def show(delta: str) -> None:
        nonlocal broken_pipe
        try:
            print(delta, end="", flush=True)
        except BrokenPipeError:
            broken_pipe = True
            reply.stop()

    async with open_app(model) as app:
        with app.desk.unsaved() as conversation:
            reply = app.desk.answer(conversation, app.desk.question(conversation, question), listener=show)
            try:
                message = await reply.finished()
            finally:
                reply.stop()
    if broken_pipe:
        raise BrokenPipeError
    if message.text:
        print()
    if message.problem:
        raise SaysoError(message.problem.code, message.problem.message)
    for warning in message.warnings:
        print(f"sayso: {warning}", file=sys.stderr)
    if message.status == "cut":
        print("sayso: The reply reached its length limit.", file=sys.stderr)


async def transcribe(file: Path, model: str | None) -> None:
    recording = read_audio(file)
    async with open_app() as app:
        heard = False
        async for passage in (await app.recogniser.get(model)).transcribe(recording, app.settings.vocabulary):
            heard = True
            print(passage, flush=True)
    if not heard:
        print(f"sayso: No speech was heard in {file}.", file=sys.stderr)


async def say(text: str, output: Path, voice: str | None) -> None:
    pieces = split(_checked(text))
    if output.suffix.lower() not in (".wav", ""):
        raise SaysoError("invalid_input", f"The sound is written as WAV. Name the file {output.stem}.wav.")
    async with open_app() as app:
        sounds = [sound async for sound in (await app.voice.get(voice)).read(pieces, app.settings.voice_speed)]
    try:
        output.write_bytes(to_wav(sounds))
    except OSError as error:
        raise file_error(error, output) from error


def _checked(text: str) -> str:
    try:
        return _TEXT.validate_python(text)
    except ValidationError as error:
        raise invalid(error, "text") from None


def _piped_input(wait: bool) -> str:
    """Standard input, if it is a pipe or a file. An inherited socket is read only for want of a question."""
    if not sys.stdin:
        return ""
    mode = os.fstat(sys.stdin.fileno()).st_mode
    if not (stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or (wait and not sys.stdin.isatty())):
        return ""
    hint = threading.Timer(2, lambda: print("sayso: Waiting for standard input to end.", file=sys.stderr))
    hint.start()
    try:
        data = sys.stdin.buffer.read(4 * MAX_TEXT_CHARS + 4)
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise SaysoError("invalid_input", "Standard input is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    finally:
        hint.cancel()
