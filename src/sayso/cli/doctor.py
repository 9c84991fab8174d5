"""Checks everything that a call needs, times each stage, and says what to change."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import soxr

from sayso.app import App, open_app
from sayso.domain.errors import SaysoError
from sayso.domain.providers import provider_of
from sayso.llm import ollama
from sayso.runtime.folders import models_folder
from sayso.runtime.gpu import find_gpu
from sayso.runtime.machine import this_machine
from sayso.setup.speech import IN_TIME_MS, time_first_piece
from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples
from sayso.speech.pieces import split

QUESTION = "What is the capital of France?"
LOW_DISK_BYTES = 1e9
# Past these, the stage is what makes a call feel slow.
SLOW_RECOGNISER_MS, SLOW_MODEL_MS = 600, 700
# Speech takes about four tokens a second, and the voice needs the cores too.
SLOW_TOKENS_PER_S = 8


class Report:
    def __init__(self) -> None:
        self.faults = 0

    def line(self, subject: str, finding: str, advice: str | None = None) -> None:
        print(
            f"{'note ' if advice else 'ok   '} {subject}: {finding}." + f"\n      {advice}" * bool(advice), flush=True
        )

    @contextmanager
    def checking(self, subject: str) -> Iterator[None]:
        try:
            yield
        except SaysoError as error:
            self.faults += 1
            print(f"FAULT {subject}: {error}", flush=True)


async def doctor(model: str | None) -> None:
    report = Report()
    async with open_app(model) as app:
        _machine(app, report)
        await _providers(app, report)
        question = await _voice(app, report) if app.settings.speaks else None
        if app.settings.listens:
            await _recogniser(app, report, question)
        await _model(app, report)
    print("The microphone and the speaker belong to the browser. Check them in Settings, under Voice.")
    if report.faults:
        sys.exit(1)


def _machine(app: App, report: Report) -> None:
    machine = this_machine()
    report.line("Machine", f"{machine.cores} cores, {machine.memory_gib:.0f} GiB of memory")
    if gpu := find_gpu():
        advice = gpu.install and f"To use it, run this, and from then on `uv run --no-sync sayso`:\n      {gpu.install}"
        report.line("GPU", f"{gpu.name}, {gpu.memory_gib} GiB, {'idle' if gpu.install else 'in use'}", advice)
    else:
        report.line("GPU", "Metal" if machine.apple_silicon else "none that Sayso can use")
    for subject, folder in (("Data folder", app.home), ("Models folder", models_folder())):
        free = shutil.disk_usage(folder).free
        report.line(
            subject, f"{folder}, {free / 1e9:.1f} GB free", "Free some space." if free < LOW_DISK_BYTES else None
        )
    with report.checking("Database"):
        app.database.check()
        report.line("Database", "sound")


async def _providers(app: App, report: Report) -> None:
    pulled = await ollama.list_models()
    report.line("Ollama", f"running; models: {len(pulled)}" if pulled else "not running, or it has no models")
    for connection in app.connections.all():
        if connection.api != "mix":
            with report.checking(connection.name):
                report.line(connection.name, f"answers; models: {len(await app.connections.test(connection, None))}")


async def _voice(app: App, report: Report) -> Samples | None:
    name = app.lineup.voice()
    with report.checking(f"Voice {name}"):
        voice = await app.voice.get()
        ms = await time_first_piece(voice)
        advice = "That is slow for calls. Pick a medium Piper voice in Settings." if ms > IN_TIME_MS else None
        report.line(f"Voice {name}", f"{ms} ms for an answer's first words", advice)
        sound = np.concatenate([sound async for sound in voice.read(split(QUESTION))])
        return np.asarray(soxr.resample(sound, WIRE_RATE, EAR_RATE), np.float32)
    return None


async def _recogniser(app: App, report: Report, question: Samples | None) -> None:
    with report.checking(subject := f"Recogniser {app.lineup.recogniser}"):
        recogniser = await app.recogniser.get()
        await recogniser.warm()
        began = time.monotonic()
        heard = await recogniser.listen(np.zeros(EAR_RATE, np.float32) if question is None else question)
        ms = round((time.monotonic() - began) * 1000)
        advice = "That is slow for calls. Pick a smaller Whisper in Settings." if ms > SLOW_RECOGNISER_MS else None
        words = "" if question is None else f", heard as {heard.text!r}"
        report.line(subject, f"{ms} ms for a short question on {recogniser.device}{words}", advice)


async def _model(app: App, report: Report) -> None:
    with report.checking(subject := f"Model {app.lineup.model}"):
        for text in ("Hi", QUESTION):  # the first loads it
            with app.desk.unsaved() as conversation:
                history = app.desk.question(conversation, text)
                options = app.call_options(conversation.chat()).for_reply()
                reply = app.replies.start(conversation, history, replace(options, max_tokens=24))
                reply.commit()
                message = await reply.finished()
            if problem := message.problem:
                raise SaysoError(problem.code, problem.message)
        first_ms, speed = message.timings.first_token_ms or 0, message.timings.tokens_per_second
        slow = first_ms > SLOW_MODEL_MS or (speed or SLOW_TOKENS_PER_S) < SLOW_TOKENS_PER_S
        cure = "a quicker model or provider" if provider_of(app.lineup.model) else "a smaller model, or one on a GPU"
        finding = f"{first_ms} ms to its first token" + f", then {speed} tokens a second" * bool(speed)
        report.line(subject, finding, f"That is slow for calls. Use {cure}." if slow else None)
