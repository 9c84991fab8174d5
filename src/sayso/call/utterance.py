"""The sound of one turn, and its words."""

import asyncio
from collections.abc import Callable

import numpy as np

from sayso.call import tuning
from sayso.runtime.tasks import Tasks
from sayso.speech.audio import Samples, quietest_cut
from sayso.speech.recogniser import Recogniser, Transcript
from sayso.speech.vad import FRAME, FRAME_MS

_SETTLE_FRAMES = tuning.SETTLE_MS // FRAME_MS
# Enough for Whisper to carry a sentence on. It reads all of it before each guess.
_CONTEXT_CHARS = 60
# A cut leaves at least this much on either side: Whisper is poor at scraps.
_MARGIN_FRAMES = 1000 // FRAME_MS


class Utterance:
    def __init__(
        self, recogniser: Recogniser, tasks: Tasks, vocabulary: str, language: str, on_settled: Callable[[], object]
    ) -> None:
        self._recogniser, self._tasks, self._vocabulary, self._on_settled = recogniser, tasks, vocabulary, on_settled
        self._language = language
        self.frames: list[Samples] = []
        self._settled_frames = 0
        self._settling: asyncio.Task[None] | None = None
        self.settled = ""

    def add(self, frames: list[Samples], speaking: bool) -> None:
        self.frames += frames
        if speaking and self._overlong() and not (self._settling and not self._settling.done()):
            self._settling = self._tasks.start(self._settle())

    async def read(self, final: bool = True) -> Transcript:
        """All the words so far. Unless they may be `final`, a quick look will do."""
        if self._settling and not self._settling.done():
            await asyncio.wait([self._settling])
        settled = self.settled  # more may be settled meanwhile
        heard = await self._listen(None, lambda heard: final and (heard.doubtful or _breaks_off(heard)))
        if not settled:
            return heard
        return Transcript(join(settled, "" if heard.is_noise else heard.text), heard.closed)

    def _overlong(self) -> bool:
        return len(self.frames) - self._settled_frames > _SETTLE_FRAMES

    async def _settle(self) -> None:
        while self._overlong():
            unread = np.concatenate(self.frames[self._settled_frames :][:_SETTLE_FRAMES])
            margin = _MARGIN_FRAMES * FRAME
            cut = self._settled_frames + round(quietest_cut(unread, 2 * margin, len(unread) - margin) / FRAME)
            heard = await self._listen(cut, lambda heard: heard.doubtful)
            self._settled_frames = cut
            if not heard.is_noise:
                # Whisper closes whatever it is given. Only a mark that it was sure of is kept.
                sure = heard.closed >= tuning.SURE_QUESTION
                self.settled = join(self.settled, heard.text if sure else heard.text.rstrip(".…-"))
                self._on_settled()

    async def _listen(self, until: int | None, look_again: Callable[[Transcript], bool]) -> Transcript:
        span = slice(self._settled_frames, until)
        context = join(self._vocabulary, self.settled[-_CONTEXT_CHARS:])
        heard = await self._recogniser.listen(np.concatenate(self.frames[span]), context, self._language)
        if look_again(heard):
            await asyncio.sleep(tuning.SECOND_LOOK_MS / 1000)
            context = "" if heard.looped else context
            speech = np.concatenate(self.frames[span])
            heard = await self._recogniser.listen(speech, context, self._language, careful=heard.doubtful)
        return heard


def _breaks_off(heard: Transcript) -> bool:
    return heard.closed < tuning.BREAKS_OFF and not heard.unmarked


def join(*texts: str) -> str:
    return " ".join(filter(None, texts))
