"""A recogniser and a voice on a server that speaks OpenAI's audio routes."""

import asyncio
import io
from collections.abc import AsyncIterator

from sayso.runtime.wire import Wire
from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples, decode, quietest_cut, to_wav
from sayso.speech.recogniser import AUTO, Recogniser, Transcript
from sayso.speech.voice import Voice

# A server gives no odds, so its punctuation stands in for them.
CLOSED, OPEN = 0.9, 0.2
# As WAV this stays under the usual limit of 25 MB a request.
PASSAGE_S = 600


class RemoteRecogniser(Recogniser):
    def __init__(self, wire: Wire, model: str, local: bool) -> None:
        self._wire, self._model, self.local = wire, model, local

    async def listen(
        self, speech: Samples, context: str = "", language: str = "en", careful: bool = False
    ) -> Transcript:
        fields = {"model": self._model, "prompt": context, "language": "" if language == AUTO else language}
        response = await self._wire.request(
            "POST",
            "audio/transcriptions",
            data={name: value for name, value in fields.items() if value},
            files={"file": ("speech.wav", to_wav([speech], EAR_RATE), "audio/wav")},
        )
        with self._wire.understanding():
            text = response.json()["text"].strip()
        closed = text.endswith(tuple(".?!。？！।")) and not text.endswith("...")
        return Transcript(text, CLOSED if closed else OPEN)

    async def transcribe(self, recording: Samples, context: str = "") -> AsyncIterator[str]:
        size = PASSAGE_S * EAR_RATE
        while len(recording):
            cut = quietest_cut(recording, size - 10 * EAR_RATE, size) if len(recording) > size else size
            if text := (await self.listen(recording[:cut], context, AUTO)).text:
                yield text
            recording = recording[cut:]


class RemoteVoice(Voice):
    def __init__(self, wire: Wire, model: str, speaker: str, where: str) -> None:
        self._wire, self._model, self._speaker, self._where = wire, model, speaker or "alloy", where

    async def synthesise(self, words: str, speed: float, language: str | None) -> tuple[Samples, int]:
        # WAV states its rate, which raw samples leave to be guessed.
        body = {"model": self._model, "voice": self._speaker, "input": words, "speed": speed, "response_format": "wav"}
        response = await self._wire.request("POST", "audio/speech", json=body)
        sound = await asyncio.to_thread(decode, io.BytesIO(response.content), f"The answer of {self._where}", WIRE_RATE)
        return sound, WIRE_RATE
