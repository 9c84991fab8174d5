"""A Realtime client with a microphone that runs in real time and a loudspeaker that keeps time. Tests use it too."""

import asyncio
import base64
import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from sayso.speech.audio import WIRE_RATE, Samples, from_pcm, to_pcm

PACKET = WIRE_RATE // 50
ROOM_NOISE = 0.001
AUDIBLE = 0.02
TRANSCRIPT = "conversation.item.input_audio_transcription.completed"
SOUND = "response.output_audio.delta"
SPEECH_STARTED = "input_audio_buffer.speech_started"

Event = dict[str, Any]


class Phone:
    def __init__(self, socket: ClientConnection, room: Samples | None = None) -> None:
        """`room` is the path from the loudspeaker to the microphone, as an impulse response."""
        self.socket, self._room = socket, room
        self.events: list[Event] = []
        self._to_say: Samples = np.zeros(0, np.float32)
        self._to_play: Samples = np.zeros(0, np.float32)
        self._echo: Samples = np.zeros(PACKET + (0 if room is None else len(room)), np.float32)
        self._next_packet_at = time.monotonic()

    async def send(self, kind: str, **fields: Any) -> None:
        await self.socket.send(json.dumps({"type": kind, **fields}))

    def say(self, speech: Samples) -> float:
        """Queue speech for the microphone. Returns when its first sample is spoken."""
        begins_at = self._next_packet_at + (len(self._to_say) - PACKET) / WIRE_RATE
        self._to_say = np.concatenate([self._to_say, speech])
        return begins_at

    def all(self, kind: str, after: float = 0) -> list[Event]:
        return [event for event in self.events if event["type"] == kind and event["at"] > after]

    async def until(self, condition: Callable[[], Any], timeout_s: float = 30) -> Any:
        deadline = time.monotonic() + timeout_s
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError([event["type"] for event in self.events[-20:]], self.all("error"))
            await asyncio.sleep(0.01)
        return result

    async def next(self, kind: str, after: float = 0, timeout_s: float = 30) -> Event:
        return (await self.until(lambda: self.all(kind, after), timeout_s))[0]

    @property
    def transcripts(self) -> list[str]:
        return list({event["item_id"]: event["transcript"] for event in self.all(TRANSCRIPT)}.values())

    async def listen(self) -> None:
        async for text in self.socket:
            event = {**json.loads(text), "at": time.monotonic()}
            if event["type"] == SOUND:
                sound = from_pcm(base64.b64decode(event.pop("delta")))
                wait = len(self._to_play) + int(np.argmax(np.abs(sound) > AUDIBLE))
                event |= {"audible_at": event["at"] + wait / WIRE_RATE, "seconds": len(sound) / WIRE_RATE}
                self._to_play = np.concatenate([self._to_play, sound])
            elif event["type"] == SPEECH_STARTED:
                self._to_play = self._to_play[:0]
            self.events.append(event)

    async def record(self) -> None:
        noise = np.random.default_rng(1)
        self._next_packet_at = time.monotonic()
        while True:
            self._next_packet_at += PACKET / WIRE_RATE
            await asyncio.sleep(self._next_packet_at - time.monotonic())
            packet = noise.normal(0, ROOM_NOISE, PACKET).astype(np.float32)
            said, self._to_say = self._to_say[:PACKET], self._to_say[PACKET:]
            played, self._to_play = self._to_play[:PACKET], self._to_play[PACKET:]
            packet[: len(said)] += said
            if self._room is not None and len(played):
                size = 1 << len(self._echo).bit_length()
                ringing = np.fft.irfft(np.fft.rfft(played, size) * np.fft.rfft(self._room, size))
                self._echo += ringing[: len(self._echo)]
            packet += self._echo[:PACKET]
            self._echo = np.pad(self._echo[PACKET:], (0, PACKET))
            await self.send("input_audio_buffer.append", audio=base64.b64encode(to_pcm(packet)).decode())


@asynccontextmanager
async def ring(
    url: str, token: str, *, microphone: bool = True, room: Samples | None = None, **session: Any
) -> AsyncIterator[Phone]:
    headers = {"Authorization": f"Bearer {token}"}
    async with connect(url, additional_headers=headers, proxy=None, compression=None) as socket:
        phone = Phone(socket, room)
        tasks = [asyncio.create_task(phone.listen())]
        try:
            await phone.send("session.update", session={"type": "realtime", **session})
            await phone.until(lambda: phone.all("session.updated") or phone.all("error"), timeout_s=120)
            if microphone:
                tasks.append(asyncio.create_task(phone.record()))
                await asyncio.sleep(0.3)
            yield phone
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
