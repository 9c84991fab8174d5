"""Keeps a call's sound beside its messages."""

import asyncio

import numpy as np

from sayso.chat.conversation import Conversation
from sayso.domain.messages import AudioPart, Message
from sayso.runtime.tasks import Tasks
from sayso.speech.audio import Samples, to_mp3
from sayso.store.blobs import Blobs

WAVEFORM_BARS = 40


class Archive:
    def __init__(self, conversation: Conversation, blobs: Blobs | None, tasks: Tasks) -> None:
        self._conversation, self._blobs, self._tasks = conversation, blobs, tasks
        self._saving: set[asyncio.Task[None]] = set()

    def keep(self, message: Message, sounds: list[Samples], rate: int) -> None:
        if self._blobs and sounds:
            task = self._tasks.start(self._keep(self._blobs, message, np.concatenate(sounds), rate))
            self._saving.add(task)
            task.add_done_callback(self._saving.discard)

    async def finish(self) -> None:
        if self._saving:
            await asyncio.wait(self._saving)

    async def _keep(self, blobs: Blobs, message: Message, sound: Samples, rate: int) -> None:
        mp3 = await asyncio.to_thread(to_mp3, sound, rate)
        if not self._conversation.is_current(message):
            return
        blob = blobs.put(mp3)
        peaks = [float(np.abs(bar).max(initial=0)) for bar in np.array_split(sound, WAVEFORM_BARS)]
        waveform = [round(100 * peak / (max(peaks) or 1)) for peak in peaks]
        message.parts.append(AudioPart(blob=blob, duration_ms=len(sound) * 1000 // rate, waveform=waveform))
        self._conversation.update(message)
