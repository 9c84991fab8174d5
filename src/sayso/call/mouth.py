"""The answer that is being given, from its commit to its end."""

import asyncio
import time
from collections.abc import Callable

from sayso.call import events, tuning
from sayso.call.answer import Answer
from sayso.call.archive import Archive
from sayso.call.meaning import Situation
from sayso.call.stopwatch import Stopwatch
from sayso.runtime.tasks import Tasks
from sayso.speech.audio import WIRE_RATE
from sayso.speech.echo import EchoFilter


class Mouth:
    def __init__(
        self,
        tasks: Tasks,
        echo: EchoFilter,
        archive: Archive,
        emit: Callable[[events.CallEvent], None],
        on_played_out: Callable[[], object],
    ) -> None:
        self._tasks, self._echo, self._archive = tasks, echo, archive
        self._emit, self._on_played_out = emit, on_played_out
        self._playing: asyncio.Task[None] | None = None
        self._ended_at = 0.0
        self.latest: Answer | None = None

    @property
    def current(self) -> Answer | None:
        return self.latest if self._playing else None

    def situation(self, echo_heard: bool) -> Situation:
        """What a sound that begins now is set against."""
        ringing = self._playing or time.monotonic() - self._ended_at < tuning.ECHO_TAIL_MS / 1000
        playing = self.latest.recent_words() if self.latest and ringing else ""
        if not (answer := self.current):
            return Situation(playing=playing, echo_heard=echo_heard)
        return Situation(True, answer.has_just_asked(), answer.played_ms < tuning.REPAIR_MS, playing, echo_heard)

    def play(self, answer: Answer, stopwatch: Stopwatch | None) -> None:
        answer.reply.commit()
        self.latest, self._playing = answer, self._tasks.start(self._play_out(answer, stopwatch))
        self._emit(events.AnswerStarted(answer.message))

    def pause(self, played_ms: float | None = None) -> None:
        if answer := self.current:
            answer.pause(answer.played_ms if played_ms is None else played_ms)
            self._echo.drop()

    def cut(self, reason: events.Cancellation) -> None:
        """End the answer where the listener is."""
        if answer := self.current:
            self.pause()
            try:
                answer.cut_at(answer.played_ms)
            finally:
                self._end(answer, reason)
            self._keep(answer)

    def retract(self) -> None:
        """Take the answer back, as if it had never begun."""
        if answer := self.current:
            try:
                answer.reply.discard()
            finally:
                self._end(answer, "turn_detected")
            self._emit(events.Retracted(answer.message))

    async def _play_out(self, answer: Answer, stopwatch: Stopwatch | None) -> None:
        try:
            async for event in answer.play():
                self._emit(event)
                if isinstance(event, events.AnswerSound):
                    self._echo.play(event.samples)
                    if stopwatch and not answer.message.timings.gap:
                        answer.message.timings.gap = stopwatch.gap(answer.worded_at, answer.voiced_at)
                        await asyncio.sleep(0)  # the sound leaves first
                        answer.reply.save()
        finally:
            if self._playing is asyncio.current_task():
                answer.reply.stop()
                self._end(answer, None)
                self._keep(answer)
                self._on_played_out()

    def _end(self, answer: Answer, reason: events.Cancellation | None) -> None:
        if self._playing and reason:
            self._playing.cancel()
        self._playing, self._ended_at = None, time.monotonic()
        self._emit(events.AnswerEnded(answer.message, reason))

    def _keep(self, answer: Answer) -> None:
        self._archive.keep(answer.message, answer.playback.sound_until(answer.played_ms), WIRE_RATE)
