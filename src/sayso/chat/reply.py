"""One reply. Typed, spoken, terminal and API turns all come through here."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass

from sayso.chat.conversation import Conversation
from sayso.chat.prompt import TYPED, prompt_turns
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Message, ReasoningPart, Status, TextPart
from sayso.llm.provider import ContextOverflow, Finish, Provider, Request
from sayso.runtime.tasks import Tasks, explain

SHOW_EVERY_S = 0.04
SAVE_EVERY_S = 1.0

# The reply waits for its listener, which is how a call gets the cores for its voice.
Listener = Callable[[str], Awaitable[object]]
GetModel = Callable[[], Awaitable[Provider]]


@dataclass(frozen=True)
class Options:
    instructions: str = TYPED
    max_tokens: int = 4096  # a small model that loops must end somewhere
    think: bool = True
    spoken: bool = False
    rest_after: int | None = None


class Reply:
    """It starts with no side effects, and is then committed or discarded."""

    def __init__(
        self,
        owner: "Replies",
        conversation: Conversation,
        history: list[Message],
        options: Options,
        listener: Listener | None,
    ) -> None:
        self._owner, self._conversation, self._history = owner, conversation, history
        self._options, self._listener = options, listener
        self.message = conversation.compose(history, "", role="assistant", status="streaming", spoken=options.spoken)
        self._committed = asyncio.Event()
        self._began = self._shown_at = self._saved_at = time.monotonic()
        self.task = owner.tasks.start(self._run())

    def commit(self) -> None:
        """Store the question and the reply so far, and keep storing it."""
        if earlier := self._owner.writing.get(self._conversation.id):
            earlier.stop()
        try:
            if self._history and self._history[-1].role == "user":
                self._conversation.put(self._history[-1])
            self._conversation.put(self.message)
        except SaysoError:
            self.stop()
            raise
        self._committed.set()
        if self.message.status == "streaming":
            self._owner.writing[self._conversation.id] = self

    def stop(self) -> None:
        """End it now, keeping what has been written."""
        self.task.cancel()
        self._end("stopped")

    def discard(self) -> None:
        self.stop()
        if self._committed.is_set():
            self._committed.clear()
            self._conversation.remove(self.message)

    def save(self) -> None:
        if self._committed.is_set():
            self._conversation.update(self.message)

    async def finished(self) -> Message:
        await asyncio.wait([self.task])
        return self.message

    async def _run(self) -> None:
        try:
            provider = await self._owner.model()
            self.message.model = provider.name
            if not provider.local:
                await self._committed.wait()
            self._end("cut" if await self._write(provider) else "done")
        except Exception as error:
            self.message.problem = explain(error).problem
            self._end("failed")
        finally:
            self._end("stopped")

    async def _write(self, provider: Provider) -> bool:
        """Returns whether the reply ran into its limit."""
        options, window = self._options, provider.window
        while True:
            turns = prompt_turns(options.instructions, self._history, window)
            request = Request(turns, options.max_tokens, options.think, options.rest_after)
            hit_limit = False
            try:
                async with aclosing(provider.stream(request)) as deltas:
                    async for delta in deltas:
                        if isinstance(delta, Finish):
                            hit_limit = self._account(delta)
                        else:
                            await self._append(delta)
                return hit_limit
            except ContextOverflow:
                if self.message.parts:
                    return True
                if turns == prompt_turns(options.instructions, self._history, 0):
                    raise
                window = window * 2 // 3

    async def _append(self, delta: TextPart | ReasoningPart) -> None:
        now, parts = time.monotonic(), self.message.parts
        if not parts:
            self.message.timings.first_token_ms = round((now - self._began) * 1000)
        if parts and isinstance(last := parts[-1], TextPart | ReasoningPart) and last.type == delta.type:
            last.text += delta.text
        else:
            parts.append(delta.model_copy())
        if self._committed.is_set():
            if now - self._saved_at > SAVE_EVERY_S:
                self._saved_at = self._shown_at = now
                self.save()
            elif now - self._shown_at > SHOW_EVERY_S:
                self._shown_at = now
                self._conversation.show(self.message)
        if self._listener and isinstance(delta, TextPart):
            await self._listener(delta.text)

    def _account(self, finish: Finish) -> bool:
        self.message.usage = finish.usage
        if finish.usage.output_tokens > 1 and finish.writing_s:
            self.message.timings.tokens_per_second = round(finish.usage.output_tokens / finish.writing_s, 1)
        return finish.hit_limit

    def _end(self, status: Status) -> None:
        if self.message.status != "streaming":
            return
        if self._owner.writing.get(self._conversation.id) is self:
            del self._owner.writing[self._conversation.id]
        self.message.status = status
        try:
            self.save()
        except SaysoError as error:
            self.message.status, self.message.problem = "failed", error.problem
            with suppress(SaysoError):  # the page is told even if the disk still refuses
                self.save()


class Replies:
    """Replies belong here and not to a connection, so closing a tab loses nothing."""

    def __init__(self, model: GetModel) -> None:
        self.model = model
        self.tasks = Tasks()
        self.writing: dict[str, Reply] = {}

    def start(
        self, conversation: Conversation, history: list[Message], options: Options, listener: Listener | None = None
    ) -> Reply:
        """Answer `history`, whose last message need not be stored yet."""
        return Reply(self, conversation, history, options, listener)

    def send(self, conversation: Conversation, text: str, listener: Listener | None = None) -> Reply:
        """A typed turn, which is committed at once."""
        history = conversation.history()
        reply = self.start(conversation, [*history, conversation.compose(history, text)], Options(), listener)
        reply.commit()
        return reply

    async def close(self) -> None:
        for reply in list(self.writing.values()):
            reply.stop()
        await self.tasks.close()
