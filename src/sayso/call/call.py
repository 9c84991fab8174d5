"""One spoken conversation: feeds the turn taker, and carries out what it decides."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from sayso.call import events, tuning
from sayso.call.answer import Answer
from sayso.call.brain import Brain, Context
from sayso.call.ears import Ears
from sayso.call.meaning import meaning_of
from sayso.call.options import CallOptions, Engines
from sayso.call.patience import finishedness, is_sure_question
from sayso.call.stopwatch import Stopwatch
from sayso.call.turns import Action, Meaning, TurnTaker
from sayso.call.utterance import Utterance
from sayso.chat.conversation import Conversation
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Message, new_id
from sayso.runtime.tasks import Tasks, explain
from sayso.speech.audio import WIRE_RATE, Samples
from sayso.speech.recogniser import Recogniser, Transcript
from sayso.speech.vad import FRAME_MS
from sayso.speech.voice import Voice


@dataclass
class _Turn:
    utterance: Utterance
    after_question: bool
    id: str = field(default_factory=new_id)
    repaired: bool = False
    unanswered: bool = False
    heard: Transcript | None = None
    context: Context | None = None
    reading: asyncio.Task[None] | None = None
    draft: Answer | None = None
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    closed: asyncio.Event = field(default_factory=asyncio.Event)


class Call:
    def __init__(self, conversation: Conversation, engines: Engines, emit: Callable[[events.CallEvent], None]) -> None:
        self.conversation, self._engines, self._emit = conversation, engines, emit
        self.options = CallOptions()
        self._tasks = Tasks(lambda error: emit(error.problem))
        self._brain = Brain(conversation, engines.replies, self._tasks)
        self._taker, self._ears = TurnTaker(), Ears()
        self._recogniser: Recogniser | None = None
        self._voice: Voice | None = None
        self._lead_in: deque[Samples] = deque(maxlen=tuning.LEAD_IN_MS // FRAME_MS + tuning.ONSET_FRAMES)
        self._heard_ms, self._heard_at = 0, 0.0
        self._turn: _Turn | None = None
        self._last_turn: _Turn | None = None
        self._answer: Answer | None = None
        self._playing: asyncio.Task[None] | None = None
        self._state: events.State = "listening"
        self._tasks.start(self._hear_silence_when_starved())

    async def warm(self) -> None:
        """Load what the options need, and have the model read the chat so far."""
        await self._load(listens=self.options.listens)
        await self._engines.replies.model()
        await asyncio.wait([self._brain.read_ahead(self.options.for_reply()).ready])

    async def hear(self, samples: Samples) -> None:
        await self._load(listens=True)
        self._heard_at = time.monotonic()
        for start in range(0, len(samples), WIRE_RATE):
            if start:  # a whole recording must not hold up everything else
                await asyncio.sleep(0)
            self._hear(samples[start : start + WIRE_RATE])

    async def end_turn(self, *, answer: bool) -> None:
        """End the turn by hand, and wait until it is stored."""
        if turn := self._turn:
            turn.unanswered = not answer
            self._apply(self._taker.send_now())
            await turn.closed.wait()
        if not turn or turn is not self._last_turn:
            raise SaysoError("input_audio_buffer_commit_empty", "No speech was heard, so there is nothing to send.")

    def clear_turn(self) -> None:
        self._apply(self._taker.abandon())

    def add(self, text: str, **fields: object) -> Message:
        """A message that was typed into the call."""
        self.cancel()
        message = self.conversation.compose(self.conversation.history(), text, **fields)
        self.conversation.put(message)
        return message

    async def respond(self, options: CallOptions) -> None:
        """Answer the chat as it stands."""
        if self._playing:
            cure = "Wait for response.done, or send response.cancel."
            raise SaysoError("conversation_already_has_active_response", f"A reply is under way. {cure}")
        self._voice = await self._engines.voice.get() if options.speaks else self._voice
        self._play(self._draft(self.conversation.history(), options), None)

    def cancel(self) -> None:
        self._end_answer("client_cancelled")
        self._apply(self._taker.answer_ended())

    def report_playback(self, message_id: str, played_ms: float) -> None:
        if self._playing and self._answer and self._answer.message.id == message_id:
            self._answer.report(played_ms)

    def truncate(self, message_id: str, played_ms: float) -> None:
        """The client has dropped the answer's sound from this point."""
        if not self._answer or self._answer.message.id != message_id:
            raise SaysoError("invalid_input", f"Only the latest reply can be truncated, and {message_id} is not it.")
        if self._taker.over_answer:  # it may yet be a false alarm
            self._answer.pause(played_ms)
        else:
            self.cancel()
            self._answer.cut_at(played_ms)

    async def close(self) -> None:
        """Hang up. Words that were still being spoken are kept."""
        try:
            if self._turn:
                self._turn.unanswered = True
                self._apply(self._taker.send_now())
            if self._turn:
                await self._turn.closed.wait()
            self._end_answer("client_cancelled")
        finally:
            if self._turn:
                self._drop_guess(self._turn)
            if self._answer:
                self._answer.reply.stop()
            await self._tasks.close()

    async def _load(self, listens: bool) -> None:
        if listens:
            self._recogniser = await self._engines.recogniser.get()
            await self._recogniser.warm()
        if self.options.speaks:
            self._voice = await self._engines.voice.get()

    async def _hear_silence_when_starved(self) -> None:
        step_s = 0.1
        while True:
            await asyncio.sleep(step_s)
            if (
                self._turn
                and not self.options.held_open
                and time.monotonic() - self._heard_at > tuning.STARVED_MS / 1000
            ):
                self._hear(np.zeros(int(WIRE_RATE * step_s), np.float32))

    def _hear(self, samples: Samples) -> None:
        taker, options = self._taker, self.options
        taker.patience, taker.barge_in, taker.held_open = options.patience, options.barge_in, options.held_open
        for frame, probability in self._ears.hear(samples):
            self._heard_ms += FRAME_MS
            self._lead_in.append(frame)
            if self._playing and self._answer:
                taker.answer_played(self._answer.played_ms)
            self._apply(taker.frame(probability))
            if self._turn and taker.quiet_ms <= tuning.LEAD_OUT_MS:
                self._turn.utterance.add(list(self._lead_in), speaking=not taker.quiet_ms)
                self._lead_in.clear()

    def _apply(self, actions: list[Action]) -> None:
        for action in actions:
            try:
                self._do(action)
            except SaysoError as error:
                self._emit(error.problem)
        if actions:
            self._show_state()

    def _do(self, action: Action) -> None:
        match action, self._turn, self._answer:
            case Action.BEGIN, _, _:
                self._begin()
            case Action.PAUSE, _, Answer() as answer:
                answer.pause(answer.played_ms)
            case Action.RESUME, _, Answer() as answer:
                answer.resume()
            case Action.PEEK, _Turn() as turn, _:
                if (self._taker.over_answer or self.options.captions) and not (
                    turn.reading and not turn.reading.done()
                ):
                    turn.reading = self._tasks.start(self._peek(turn))
            case Action.GUESS, _Turn() as turn, _:
                self._drop_guess(turn)
                turn.stopwatch = Stopwatch()
                turn.reading = self._tasks.start(self._guess(turn))
            case Action.DROP, _Turn() as turn, _:
                self._drop_guess(turn)
            case Action.DISMISS, _Turn() as turn, _:
                self._close_turn(turn)
                self._drop_guess(turn)
            case Action.COMMIT, _Turn() as turn, _:
                self._close_turn(turn)
                self._commit(turn)
            case Action.INTERRUPT, _Turn() as turn, _:
                self._end_answer("turn_detected")
                self._read_ahead(turn)
            case Action.REPAIR, _Turn() as turn, Answer() as answer:
                self._repair(turn, answer)

    def _begin(self) -> None:
        assert self._recogniser
        utterance = Utterance(self._recogniser, self._tasks, self.options.vocabulary, self._read_settled_words)
        after_question = bool(self._playing and self._answer and self._answer.has_just_asked())
        self._turn = turn = _Turn(utterance, after_question)
        self._emit(events.SpeechStarted(turn.id, max(0, self._heard_ms - len(self._lead_in) * FRAME_MS)))
        if not self._taker.over_answer:
            self._read_ahead(turn)

    def _read_ahead(self, turn: _Turn) -> Context:
        turn.context = self._brain.read_ahead(self.options.for_reply(), before=turn.id)
        return turn.context

    def _read_settled_words(self) -> None:
        if (turn := self._turn) and turn.context and not self._taker.quiet_ms:
            self._tasks.start(self._brain.chance_of_end(turn.context, turn.utterance.settled))

    async def _read(self, turn: _Turn) -> tuple[Transcript, Meaning]:
        heard = await turn.utterance.read()
        if heard.is_noise and turn.heard:  # a clatter after real words does not undo them
            heard = turn.heard
        if not heard.is_noise:
            self._emit(events.Caption(turn.id, heard.text))
        return heard, Meaning.WORDS if turn.repaired else meaning_of(heard, turn.after_question)

    async def _peek(self, turn: _Turn) -> None:
        heard, meaning = await self._read(turn)
        if len(heard.text.split()) >= tuning.PEEK_WORDS:
            self._apply(self._taker.heard(meaning))

    async def _guess(self, turn: _Turn) -> None:
        try:
            utterance = turn.utterance
            heard, meaning = await self._read(turn)
            self._apply(self._taker.heard(meaning))
            if meaning is Meaning.NOISE or self._taker.over_answer or turn is not self._turn:
                return
            if turn.utterance is not utterance:  # repaired just now: both pieces are read as one
                heard, _ = await self._read(turn)
            turn.heard = heard
            turn.stopwatch.recognised()
            context = turn.context or self._read_ahead(turn)
            timed = isinstance(self.options.patience, str) and not (self.options.held_open or turn.unanswered)
            asked = await self._brain.ask_first(context, heard.text) if timed and not is_sure_question(heard) else None
            if self.options.answers and not turn.unanswered:
                turn.draft = self._draft([*context.history, self._question(turn, context)], self.options)
            self._apply(self._taker.judged(finishedness(heard, await asked if asked else None)))
        except Exception as error:  # the turn must not stay open for ever
            self._emit(explain(error).problem)
            self.clear_turn()

    def _drop_guess(self, turn: _Turn) -> None:
        if turn.reading:
            turn.reading.cancel()
        if turn.draft:
            turn.draft.reply.discard()
        turn.reading = turn.draft = None

    def _close_turn(self, turn: _Turn) -> None:
        self._turn = None
        turn.closed.set()
        self._emit(events.SpeechStopped(turn.id, self._heard_ms))

    def _question(self, turn: _Turn, context: Context) -> Message:
        assert turn.heard
        # The repaired message must outrank the copy that open pages already have.
        revision = self._heard_ms if turn.repaired else 0
        return self.conversation.compose(context.history, turn.heard.text, id=turn.id, spoken=True, revision=revision)

    def _commit(self, turn: _Turn) -> None:
        self._end_answer("turn_detected")
        self._last_turn = turn
        context = turn.context
        if not context or not self._brain.is_current(context, self.options.for_reply()):
            context = self._read_ahead(turn)
            self._drop_guess(turn)
        question = self._question(turn, context)
        self._emit(events.Heard(question, len(turn.utterance.frames) * FRAME_MS / 1000, turn.repaired))
        if turn.unanswered or not self.options.answers:
            self._drop_guess(turn)
            self.conversation.put(question)
        else:
            self._play(turn.draft or self._draft([*context.history, question], self.options), turn.stopwatch)
            turn.draft = None

    def _repair(self, turn: _Turn, answer: Answer) -> None:
        earlier = self._last_turn
        assert earlier
        earlier.utterance.add(turn.utterance.frames, speaking=True)
        self._emit(events.SpeechStopped(turn.id, self._heard_ms))
        turn.id, turn.utterance, turn.heard, turn.repaired = earlier.id, earlier.utterance, earlier.heard, True
        self._end_answer("turn_detected")
        answer.reply.discard()
        self._emit(events.Retracted(answer.message))
        self._read_ahead(turn)

    def _draft(self, history: list[Message], options: CallOptions) -> Answer:
        start = partial(self._engines.replies.start, self.conversation, history, options.for_reply())
        return Answer(start, self._voice if options.speaks else None, options.speed)

    def _play(self, answer: Answer, stopwatch: Stopwatch | None) -> None:
        answer.reply.commit()
        self._answer = answer
        self._taker.answer_began(repairable=stopwatch is not None)
        self._emit(events.AnswerStarted(answer.message))
        self._playing = self._tasks.start(self._play_out(answer, stopwatch))
        answer.reply.task.add_done_callback(lambda _: self._read_ahead_while_playing(answer))
        self._show_state()

    def _read_ahead_while_playing(self, answer: Answer) -> None:
        """If this answer pushes old turns out of the window, the rest is read again before anyone waits for it."""
        if self._playing and answer is self._answer and answer.message.status in ("done", "cut"):
            self._brain.read_ahead(self.options.for_reply())

    async def _play_out(self, answer: Answer, stopwatch: Stopwatch | None) -> None:
        try:
            async for event in answer.play():
                self._emit(event)
                if isinstance(event, events.AnswerSound):
                    self._show_state()
                    if stopwatch and not answer.message.timings.gap:
                        answer.message.timings.gap = stopwatch.gap(answer.worded_at, answer.voiced_at)
                        await asyncio.sleep(0)  # the sound leaves first
                        answer.reply.save()
        finally:
            if self._playing is asyncio.current_task():
                self._playing = None
                answer.reply.stop()
                self._emit(events.AnswerEnded(answer.message, None))
                self._apply(self._taker.answer_ended())
                self._show_state()

    def _end_answer(self, reason: events.Cancellation) -> None:
        if self._playing and (answer := self._answer):
            self._playing.cancel()
            self._playing = None
            try:
                answer.cut_at(answer.played_ms)
            finally:
                self._emit(events.AnswerEnded(answer.message, reason))
                self._show_state()

    def _show_state(self) -> None:
        state: events.State = "listening"
        if self._playing and self._answer and not self._taker.over_answer:
            state = "speaking" if self._answer.playback.clips else "thinking"
        if state != self._state:
            self._state = state
            self._emit(events.StateChanged(state))
