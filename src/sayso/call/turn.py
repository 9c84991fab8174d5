"""One turn of the user's: its words so far, and the answer drafted for them."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from sayso.call import events, tuning
from sayso.call.answer import Answer
from sayso.call.brain import Brain, Context
from sayso.call.meaning import Situation, is_halt, meaning_of
from sayso.call.options import CallOptions
from sayso.call.patience import closed_text, finishedness, is_sure_question
from sayso.call.stopwatch import Stopwatch
from sayso.call.turn_taker import Action, Meaning, TurnTaker
from sayso.call.utterance import Utterance, join
from sayso.chat.conversation import Conversation
from sayso.domain.messages import Message, new_id
from sayso.runtime.tasks import Tasks, explain
from sayso.speech.audio import Samples
from sayso.speech.recogniser import Recogniser, Transcript
from sayso.speech.vad import FRAME_MS


@dataclass(frozen=True)
class Surroundings:
    """The parts of its call that a turn works with."""

    conversation: Conversation
    brain: Brain
    taker: TurnTaker
    tasks: Tasks
    options: Callable[[], CallOptions]
    draft: Callable[[list[Message]], Answer]
    apply: Callable[[list[Action]], None]
    emit: Callable[[events.CallEvent], None]


class Turn:
    def __init__(self, call: Surroundings, recogniser: Recogniser, situation: Situation) -> None:
        self._call, self.situation = call, situation
        self.id = new_id()
        options = call.options()
        self.utterance = Utterance(
            recogniser, call.tasks, options.vocabulary, options.brief.listens_for, self._read_settled_words
        )
        self.peak_probability = 0.0
        self.wants_answer = True
        self.repaired = self.halts = False
        self._earlier_text = ""
        self._earlier_frames: list[Samples] = []
        self._words_heard: Transcript | None = None
        self.closed = asyncio.Event()
        self.stopwatch = Stopwatch()
        self.question: Message | None = None
        self._context: Context | None = None
        self._reading: asyncio.Task[None] | None = None
        self._draft: Answer | None = None

    def read_ahead(self) -> Context:
        self._context = self._call.brain.read_ahead(self._call.options().for_reply(), before=self.id)
        return self._context

    def peek(self) -> None:
        if not self._reading or self._reading.done():
            self._reading = self._call.tasks.start(self._peek())

    def guess(self) -> None:
        self.drop_guess()
        # A fade is noticed at the end of the first whole frame in it.
        self.stopwatch = Stopwatch(self._call.taker.quiet_ms or FRAME_MS + FRAME_MS // 2)
        self._reading = self._call.tasks.start(self._guess())

    def drop_guess(self) -> None:
        if self._reading:
            self._reading.cancel()
        if self._draft:
            self._draft.reply.discard()
        self._reading = self._draft = None

    def continue_from(self, earlier: "Turn") -> None:
        """Become the rest of a turn that was ended too soon."""
        assert earlier.question
        self.id, self.question, self.repaired = earlier.id, earlier.question, True
        self._earlier_text, self._earlier_frames = earlier.question.text, earlier.frames

    @property
    def frames(self) -> list[Samples]:
        return self._earlier_frames + self.utterance.frames

    def finish(self) -> tuple[Message, Answer | None]:
        """The message, and the answer to it if one is wanted."""
        assert self.question
        context, options = self._context, self._call.options()
        if not context or not self._call.brain.is_current(context, options.for_reply()):
            self.drop_guess()
            context = self.read_ahead()
            self._word(context, self.question.text)
        if not (self.wants_answer and options.answers):
            self.drop_guess()
            return self.question, None
        draft, self._draft = self._draft, None
        return self.question, draft or self._call.draft([*context.history, self.question])

    def _word(self, context: Context, text: str) -> Message:
        # After a repair it must outrank the copy that open pages have.
        revision = self.question.revision if self.question else 0
        compose = self._call.conversation.compose
        self.question = compose(context.history, text, id=self.id, spoken=True, revision=revision)
        return self.question

    def _read_settled_words(self) -> None:
        if self._context and self._call.taker.in_turn and not self._call.taker.quiet_ms:
            settled = join(self._earlier_text, self.utterance.settled)
            self._call.tasks.start(self._call.brain.chance_of_end(self._context, settled))

    async def _read(self, final: bool = True) -> tuple[Transcript, Meaning]:
        heard = await self.utterance.read(final)
        meaning = meaning_of(heard, self.peak_probability, self.situation)
        if meaning is Meaning.NOD and not self._call.taker.over_answer:
            meaning = Meaning.WORDS
        if meaning is Meaning.WORDS:
            self._words_heard, self.halts = heard, is_halt(heard.text)
            if self._call.options().captions:
                self._call.emit(events.Caption(self.id, join(self._earlier_text, heard.text)))
        elif self.repaired and self._words_heard:  # the answer is gone, and a clatter does not undo the words
            return self._words_heard, Meaning.WORDS
        return heard, meaning

    async def _peek(self) -> None:
        heard, meaning = await self._read(final=False)
        if heard.word_count >= tuning.PEEK_WORDS:
            self._call.apply(self._call.taker.heard(meaning))

    async def _guess(self) -> None:
        call = self._call
        try:
            heard, meaning = await self._read()
            call.apply(call.taker.heard(meaning))
            if meaning is Meaning.NOISE or call.taker.over_answer or self.closed.is_set():
                return
            self.stopwatch.recognised()
            call.apply(call.taker.judged(await self._draft_and_judge(heard)))
        except Exception as error:  # the turn must not stay open for ever
            call.emit(explain(error).problem)
            call.apply(call.taker.abandon())

    async def _draft_and_judge(self, heard: Transcript) -> float:
        call, options = self._call, self._call.options()
        heard = replace(heard, text=join(self._earlier_text, heard.text))
        context = self._context or self.read_ahead()
        question = self._word(context, heard.text)
        graded = isinstance(options.patience, str) and self.wants_answer and not options.held_open
        asks = graded and not is_sure_question(heard)
        asking = call.tasks.start(call.brain.chance_of_end(context, closed_text(heard))) if asks else None
        # The two requests race, unless the reply could then keep the other waiting until its last word.
        if asking and not await call.brain.rests(context):
            await asking
        if options.answers and self.wants_answer:
            self._draft = call.draft([*context.history, question])
        return finishedness(heard, await asking if asking else None)
