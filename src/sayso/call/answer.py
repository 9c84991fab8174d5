"""A reply with a mouth. It gets its first piece ready in silence, and speaks once it is released."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from sayso.call import tuning
from sayso.call.events import AnswerSound, AnswerText
from sayso.call.playback import Playback
from sayso.chat.reply import Listener, Reply
from sayso.speech.pieces import Piece, Splitter
from sayso.speech.voice import Voice


class Answer:
    def __init__(
        self, start_reply: Callable[[Listener], Reply], voice: Voice | None, speed: float, language: str | None
    ) -> None:
        self._voice, self._speed, self._language = voice, speed, language
        self._splitter = Splitter()
        self._pieces: deque[Piece] = deque()
        self._released, self._changed = asyncio.Event(), asyncio.Event()
        self._paused = self._written = False
        self._told_chars = self._sounded_chars = 0
        self.playback = Playback()
        self.worded_at = self.voiced_at = self._first_told_at = 0.0
        self.reply = start_reply(self._on_text)
        self.reply.task.add_done_callback(self._on_written)
        self.message = self.reply.message

    async def _on_text(self, text: str) -> None:
        if self._voice:
            self._pieces += self._splitter.feed(text)
            if self._pieces and not self.playback.clips:
                # The model waits meanwhile: the first piece gets the cores, and a wrong guess costs no more.
                await self._voice_next()
                await self._released.wait()
        self._changed.set()

    def _on_written(self, _: object) -> None:
        if self._voice and self.message.status in ("done", "cut"):
            self._pieces += self._splitter.finish()
        self._written = True
        self._changed.set()

    async def _voice_next(self) -> None:
        assert self._voice
        piece, worded_at = self._pieces.popleft(), time.monotonic()
        sound = await self._voice.speak(piece, self._speed, self._language)
        if not self.playback.clips:
            self.worded_at, self.voiced_at = worded_at, time.monotonic()
        self.playback.add(piece, sound)
        self._changed.set()

    async def play(self) -> AsyncIterator[AnswerSound | AnswerText]:
        """The answer, at the pace of speech. It ends when the listener has heard all of it."""
        self._released.set()
        while True:
            self._changed.clear()
            now = time.monotonic()
            lead_ms = self.playback.sent_ms - self.playback.position_ms(now)
            wait_s = None
            if self._paused:
                pass
            elif self._told_chars < (due := self._due_chars()):
                text, self._told_chars = self.message.text[self._told_chars : due], due
                self._first_told_at = self._first_told_at or now
                yield AnswerText(self.message, text)
                continue
            elif lead_ms > tuning.LEAD_MS:
                wait_s = (lead_ms - tuning.LEAD_MS) / 1000
            elif clip := self.playback.take(now):
                self._sounded_chars = clip.piece.end
                yield AnswerSound(self.message, clip.samples, clip.start_ms, clip.piece)
                continue
            elif self._pieces and (self.playback.clips or self._written):
                await self._voice_next()
                continue
            elif self._written:
                if lead_ms <= 0:
                    return
                wait_s = lead_ms / 1000
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._changed.wait()

    def _due_chars(self) -> int:
        """The text goes out in step with the sound."""
        all_sent = self._written and not self._pieces and self.playback.sent_ms >= self.playback.made_ms
        return len(self.message.text) if all_sent or not self._voice else self._sounded_chars

    @property
    def played_ms(self) -> float:
        """How far the listener is, or with no voice how long the text has been there to read."""
        if self._voice:
            return self.playback.position_ms(time.monotonic())
        return (time.monotonic() - self._first_told_at) * 1000 if self._first_told_at else 0.0

    def report(self, played_ms: float) -> None:
        if not self._paused:
            self.playback.report(played_ms, time.monotonic())
            self._changed.set()

    def pause(self, played_ms: float) -> None:
        self._paused = True
        self.playback.drop_from(played_ms, time.monotonic())

    def resume(self) -> None:
        self._paused = False
        self.playback.drop_from(self.played_ms - tuning.REWIND_MS, time.monotonic())
        self._changed.set()

    def cut_at(self, played_ms: float) -> None:
        """Stop writing, and keep for the model only what had been heard by then."""
        if self._voice:
            self.message.heard_chars = self.playback.heard_chars(self.message.text, played_ms)
        self.reply.stop()
        self.reply.save()

    def recent_words(self) -> str:
        played_ms = self.played_ms
        recent = (
            clip for clip in self.playback.clips if clip.start_ms <= played_ms < clip.end_ms + tuning.ECHO_REACH_MS
        )
        return " ".join(clip.piece.words for clip in recent)

    def has_just_asked(self) -> bool:
        """Whether the listener is at the end of a question, where "yes" is an answer and not a nod."""
        played_ms = self.played_ms
        return any(
            clip.piece.words.rstrip("\"')”").endswith(("?", "？"))
            and -tuning.QUESTION_EARLY_MS < played_ms - clip.end_ms < tuning.QUESTION_LATE_MS
            for clip in self.playback.clips
        )
