"""Recognisers and voices by name, and which voice suits a language."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from sayso.domain.errors import SaysoError
from sayso.domain.providers import provider_of
from sayso.domain.settings import Settings
from sayso.domain.status import VoiceInfo
from sayso.llm.connections import Connections
from sayso.models.catalogue import Entry
from sayso.models.library import Library
from sayso.speech import kokoro, piper
from sayso.speech.recogniser import Recogniser
from sayso.speech.remote import RemoteRecogniser, RemoteVoice
from sayso.speech.voice import Voice
from sayso.speech.whisper import Whisper
from sayso.speech.worker import open_on_worker

# As long as the first piece of an answer. A voice that takes longer over it would about double the gap.
TRIAL_WORDS, IN_TIME_MS = "The capital of,", 250
_BEST_FIRST = ("kokoro", "high", "medium", "low", "x_low")


class Speech:
    def __init__(
        self,
        library: Library,
        connections: Connections,
        settings: Callable[[], Settings],
        on_timed: Callable[[dict[str, int]], object],
    ) -> None:
        self._library, self._connections, self._settings, self._on_timed = library, connections, settings, on_timed

    @asynccontextmanager
    async def open_recogniser(self, name: str) -> AsyncIterator[Recogniser]:
        if provider_id := provider_of(name):
            endpoint = self._connections.endpoint(provider_id)
            yield RemoteRecogniser(endpoint.wire, name.partition("/")[2], endpoint.local)
        else:
            async with open_on_worker(Whisper, self._library.path(name, "recogniser")) as whisper:
                yield whisper

    @asynccontextmanager
    async def open_voice(self, name: str) -> AsyncIterator[Voice]:
        """`name` may end in #SPEAKER."""
        model, speaker = split_speaker(name)
        if provider_id := provider_of(model):
            endpoint = self._connections.endpoint(provider_id)
            yield RemoteVoice(endpoint.wire, model.partition("/")[2], speaker, endpoint.name)
            return
        entry, path = self._library.entry(model, "voice"), self._library.path(model, "voice")
        if speaker and speaker not in self.speakers(entry):
            raise SaysoError("unknown_model", f"{entry.title} has no speaker {speaker!r}. Pick one in Settings.")
        engine: Callable[..., Voice] = kokoro.Kokoro if entry.quality == "kokoro" else piper.Piper
        async with open_on_worker(partial(engine, speaker=speaker), path) as voice:
            if model not in self._settings().voice_ms:
                self._on_timed(self._settings().voice_ms | {model: await time_first_piece(voice)})
            yield voice

    def speakers(self, entry: Entry) -> list[str]:
        with suppress(OSError, ValueError, SaysoError):
            path = self._library.path(entry.name, "voice")
            return list(kokoro.speakers(path) if entry.quality == "kokoro" else piper.speakers(path))
        return []

    def voices(self) -> list[VoiceInfo]:
        return [voice for entry in self._library.installed("voice") for voice in self._of(entry)]

    def voice_for(self, language: str, otherwise: str) -> str:
        """The one that the user picked, else the best that has been timed and is in time, else the quickest."""
        if picked := self._settings().voices.get(language):
            return picked
        timed = [
            (_BEST_FIRST.index(entry.quality) if ms <= IN_TIME_MS else ms, voice.name != otherwise, voice.name)
            for name, ms in self._settings().voice_ms.items()
            if (entry := self._library.find(name)) and self._library.has(entry)
            for voice in [voice for voice in self._of(entry) if voice.language == language][:1]
        ]
        return min(timed)[2] if timed else otherwise

    def _of(self, entry: Entry) -> Iterator[VoiceInfo]:
        """Kokoro's speakers count as voices, since each has a language of its own."""
        first_piece_ms = self._settings().voice_ms.get(entry.name)
        voice = VoiceInfo(
            name=entry.name,
            title=entry.title,
            language=entry.language,
            licence=entry.licence,
            first_piece_ms=first_piece_ms,
            in_time=first_piece_ms is None or first_piece_ms <= IN_TIME_MS,
        )
        if entry.quality != "kokoro":
            yield voice.model_copy(update={"speakers": self.speakers(entry)})
            return
        for speaker in self.speakers(entry):
            title = f"Kokoro {speaker[3:].title()} ({speaker[:2]})"
            yield voice.model_copy(
                update={"name": f"{entry.name}#{speaker}", "title": title, "language": kokoro.language_of(speaker)}
            )


def split_speaker(name: str) -> tuple[str, str]:
    model, mark, speaker = name.rpartition("#")
    return (model, speaker) if mark and not set(speaker) & set("/\\") else (name, "")


async def time_first_piece(voice: Voice) -> int:
    spent = []
    for _ in range(2):
        began = time.monotonic()
        await voice.synthesise(TRIAL_WORDS, 1, None)
        spent.append(time.monotonic() - began)
    return round(min(spent) * 1000)
