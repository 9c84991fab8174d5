"""One spoken conversation: it feeds the turn taker, and carries out what that decides."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from sayso.call import events, tuning
from sayso.call.answer import Answer
from sayso.call.archive import Archive
from sayso.call.brain import Brain
from sayso.call.ears import Ears
from sayso.call.mouth import Mouth
from sayso.call.options import CallOptions, Engines
from sayso.call.stopwatch import Stopwatch
from sayso.call.turn import Surroundings, Turn
from sayso.call.turn_taker import Action, TurnTaker
from sayso.chat.conversation import Conversation
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Message
from sayso.runtime.tasks import Tasks
from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples
from sayso.speech.recogniser import Recogniser
from sayso.speech.vad import FRAME_MS
from sayso.speech.voice import Voice
from sayso.store.blobs import Blobs


class Call:
    def __init__(
        self,
        conversation: Conversation,
        engines: Engines,
        blobs: Blobs | None,
        emit: Callable[[events.CallEvent], None],
    ) -> None:
        """With no `blobs`, no sound is kept."""
        self.conversation, self._engines, self._emit_only = conversation, engines, emit
        self.options = CallOptions()
        self._tasks = tasks = Tasks(lambda error: emit(error.problem))
        self._brain, self._taker, self._ears = Brain(conversation, engines.replies, tasks), TurnTaker(), Ears()
        self._archive = Archive(conversation, blobs, tasks)
        self._mouth = Mouth(tasks, self._ears.echo, self._archive, self._emit, self._answer_ended)
        self._surroundings = Surroundings(
            conversation, self._brain, self._taker, tasks, lambda: self.options, self._draft, self._apply, emit
        )
        self._recogniser: Recogniser | None = None
        self._voice: Voice | None = None
        self._voice_name: str | None = None
        self._lead_in: deque[Samples] = deque(maxlen=tuning.LEAD_IN_MS // FRAME_MS + tuning.ONSET_FRAMES)
        self._heard_ms, self._heard_at = 0, 0.0
        self._turn: Turn | None = None
        # The turn that is being answered, which may yet be repaired.
        self._answered: Turn | None = None
        self._state: events.State = "listening"
        tasks.start(self._hear_silence_when_starved())

    async def warm(self) -> None:
        """Load what the options need, and have the model read the chat so far."""
        await self._load(self.options.listens, self.options.speaks)
        options = self.options.for_reply()
        if options.problem:
            raise SaysoError(options.problem.code, options.problem.message)
        await self._engines.replies.model.get(options.model)
        await asyncio.wait([self._brain.read_ahead(options).ready])

    async def hear(self, samples: Samples) -> None:
        await self._load(listens=True, speaks=self.options.speaks)
        for start in range(0, len(samples), WIRE_RATE):
            if start:  # a whole recording must not hold up everything else
                await asyncio.sleep(0)
            self._heard_at = time.monotonic()
            self._hear(samples[start : start + WIRE_RATE])

    async def end_turn(self, *, answer: bool) -> bool:
        """End the turn by hand, and wait until it is stored. Returns whether it held any words."""
        if not (turn := self._turn):
            return False
        turn.wants_answer = answer
        self._apply(self._taker.send_now())
        await turn.closed.wait()
        return turn.question is not None

    def clear_turn(self) -> None:
        self._apply(self._taker.abandon())

    def add(self, text: str, **fields: Any) -> Message:
        """A message that was typed into the call."""
        self.cancel()
        message = self.conversation.compose(self.conversation.history(), text, **fields)
        self.conversation.put(message)
        return message

    async def respond(self, options: CallOptions, history: Callable[[], list[Message]]) -> None:
        await self._load(listens=False, speaks=options.speaks)
        if self._mouth.current:
            cure = "Wait for response.done, or send response.cancel."
            raise SaysoError("conversation_already_has_active_response", f"A reply is under way. {cure}")
        self._play(self._draft(history(), options), None)

    def cancel(self) -> None:
        self._mouth.cut("client_cancelled")
        self._answer_ended()

    def report_playback(self, message_id: str, played_ms: float) -> None:
        if (answer := self._mouth.current) and answer.message.id == message_id:
            answer.report(played_ms)

    def truncate(self, message_id: str, played_ms: float) -> None:
        """The client has dropped the answer's sound from this point."""
        if not (answer := self._mouth.latest) or answer.message.id != message_id:
            raise SaysoError("invalid_input", f"Only the latest reply can be truncated, and {message_id} is not it.")
        self._mouth.pause(played_ms)
        if not self._taker.over_answer:  # else it may yet be a false alarm
            self.cancel()
            answer.cut_at(played_ms)

    async def close(self) -> None:
        """Hang up. Words that were still being spoken are kept."""
        try:
            self._mouth.pause()
            await self.end_turn(answer=False)
            self.cancel()
            await self._archive.finish()
        finally:
            if self._turn:
                self._turn.drop_guess()
            if self._mouth.latest:
                self._mouth.latest.reply.stop()
            await self._tasks.close()

    async def _load(self, listens: bool, speaks: bool) -> None:
        if listens:
            self._recogniser = await self._engines.recogniser.get()
            await self._recogniser.warm()
        # Once it has its voice, a call keeps it, or two calls with different voices would swap them at every packet.
        if speaks and not (self._voice and self._voice_name == self.options.brief.voice):
            self._voice_name = self.options.brief.voice
            self._voice = await self._engines.voice.get(self._voice_name)

    async def _hear_silence_when_starved(self) -> None:
        step_s = 0.1
        while True:
            await asyncio.sleep(step_s)
            starved = time.monotonic() - self._heard_at > tuning.STARVED_MS / 1000
            if self._turn and starved and not self.options.held_open:
                self._hear(np.zeros(int(WIRE_RATE * step_s), np.float32))

    def _hear(self, samples: Samples) -> None:
        taker, options = self._taker, self.options
        taker.patience, taker.barge_in, taker.held_open = options.patience, options.barge_in, options.held_open
        for frame in self._ears.hear(samples):
            self._heard_ms += FRAME_MS
            if self._turn and self._ears.echo_heard and not self._turn.situation.echo_heard:
                self._turn.situation = replace(self._turn.situation, echo_heard=True, leaked=True)
            self._lead_in.append(frame.samples)
            if answer := self._mouth.current:
                taker.answer_played(answer.played_ms)
            self._apply(taker.frame(frame.probability, frame.faded))
            if (turn := self._turn) and taker.quiet_ms <= tuning.LEAD_OUT_MS:
                turn.peak_probability = max(turn.peak_probability, frame.probability)
                turn.utterance.add(list(self._lead_in), speaking=not taker.quiet_ms)
                self._lead_in.clear()

    def _apply(self, actions: list[Action]) -> None:
        for action in actions:
            try:
                self._do(action)
            except SaysoError as error:
                self._emit(error.problem)
        self._show_state()

    def _do(self, action: Action) -> None:
        match action, self._turn:
            case Action.BEGIN, _:
                self._begin()
            case Action.PAUSE, _:
                self._mouth.pause()
            case Action.RESUME, _ if answer := self._mouth.current:
                self._ears.suspect_echo()
                answer.resume()
            case Action.PEEK, Turn() as turn if self._peeks():
                turn.peek()
            case Action.GUESS, Turn() as turn:
                turn.guess()
            case Action.DROP, Turn() as turn:
                turn.drop_guess()
            case Action.DISMISS, Turn() as turn:
                turn.drop_guess()
                turn.question = None
                self._close(turn)
            case Action.COMMIT, Turn() as turn:
                self._close(turn)
                self._commit(turn)
            case Action.REPAIR, Turn() as turn if (earlier := self._answered) and self._can_repair(turn):
                self._emit(events.SpeechStopped(turn.id, self._heard_ms))
                self._answered = None
                turn.continue_from(earlier)
                self._mouth.retract()
                turn.read_ahead()
            case Action.INTERRUPT | Action.REPAIR, Turn() as turn:
                self._mouth.cut("turn_detected")
                self._keep_recording()
                turn.read_ahead()

    def _peeks(self) -> bool:
        """Captions alone are not worth sending every second of speech to another machine."""
        return self._taker.over_answer or (self.options.captions and bool(self._recogniser and self._recogniser.local))

    def _can_repair(self, turn: Turn) -> bool:
        """A "stop" is no part of the question, and a message typed meanwhile must not be cut off the branch."""
        answer = self._mouth.current
        last = [message.id for message in self.conversation.history()[-1:]]
        return bool(answer and not turn.halts and last == [answer.message.id])

    def _begin(self) -> None:
        assert self._recogniser
        self._turn = turn = Turn(self._surroundings, self._recogniser, self._mouth.situation(self._ears.echo_heard))
        self._emit(events.SpeechStarted(turn.id, max(0, self._heard_ms - len(self._lead_in) * FRAME_MS)))
        if not self._taker.over_answer:
            turn.read_ahead()

    def _close(self, turn: Turn) -> None:
        self._turn = None
        turn.closed.set()
        self._emit(events.SpeechStopped(turn.id, self._heard_ms))

    def _commit(self, turn: Turn) -> None:
        self._mouth.cut("turn_detected")  # one that was asked for while this turn was open
        self._answer_ended()
        question, answer = turn.finish()
        self._answered = turn
        self._emit(events.Heard(question, len(turn.frames) * FRAME_MS / 1000, turn.repaired))
        if answer:
            self._play(answer, turn.stopwatch)
        else:
            self.conversation.put(question)
            self._keep_recording()

    def _draft(self, history: list[Message], options: CallOptions | None = None) -> Answer:
        options = options or self.options
        start = partial(self._engines.replies.start, self.conversation, history, options.for_reply())
        return Answer(start, self._voice if options.speaks else None, options.speed, options.brief.language)

    def _play(self, answer: Answer, stopwatch: Stopwatch | None) -> None:
        self._mouth.play(answer, stopwatch)
        self._taker.answer_began(repairable=stopwatch is not None)
        answer.reply.task.add_done_callback(lambda _: self._read_ahead_while_playing(answer))

    def _read_ahead_while_playing(self, answer: Answer) -> None:
        """If this answer pushes old turns out of the window, the rest is read again before anyone waits for it."""
        if answer is self._mouth.current and answer.message.status in ("done", "cut"):
            self._brain.read_ahead(self.options.for_reply())

    def _answer_ended(self) -> None:
        self._keep_recording()
        self._apply(self._taker.answer_ended())

    def _keep_recording(self) -> None:
        turn, self._answered = self._answered, None
        if turn and turn.question and self.options.keep_recordings:
            self._archive.keep(turn.question, turn.frames, EAR_RATE)

    def _emit(self, event: events.CallEvent) -> None:
        self._emit_only(event)
        self._show_state()

    def _show_state(self) -> None:
        state: events.State = "listening"
        if (answer := self._mouth.current) and not self._taker.over_answer:
            state = "speaking" if answer.playback.clips else "thinking"
        if state != self._state:
            self._state = state
            self._emit_only(events.StateChanged(state))
