"""One reply. Typed, spoken, terminal and API turns all come through here."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress

from sayso.chat.conversation import Conversation
from sayso.chat.models import Models
from sayso.chat.options import Options
from sayso.chat.prompt import build_prompt, estimate_tokens
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Message, ReasoningPart, Status, TextPart
from sayso.llm.provider import Caution, ContextOverflow, Finish, Provider, Request, Retract, Turn
from sayso.llm.thoughts import with_thoughts_apart
from sayso.runtime.activity import Activity
from sayso.runtime.tasks import Tasks, explain

SHOW_EVERY_S = 0.04
SAVE_EVERY_S = 1.0
FIRST_RETRY_S = 0.5
# Told to wait longer than this, it says so and leaves the next try to the user.
LONGEST_WAIT_S = 30
NO_ROOM = "This reply fills the model's window, so it cannot be continued. Widen the window in Settings."
GO_ON = "Continue your last message from exactly where it stopped. Do not repeat any of it."

# The reply waits for its listener, which is how a call gets the cores for its voice.
Listener = Callable[[str], Awaitable[object]]


class Reply:
    """It starts with no side effects, and is then committed or discarded."""

    def __init__(
        self,
        owner: "Replies",
        conversation: Conversation,
        history: list[Message],
        options: Options,
        listener: Listener | None,
        resumes: Message | None,
    ) -> None:
        self._owner, self._conversation, self._history = owner, conversation, history
        self._options, self._listener = options, listener
        self.message = message = resumes or conversation.compose(
            history, "", role="assistant", spoken=options.spoken, assistant_id=options.assistant_id
        )
        self._before = resumes and resumes.model_copy(deep=True)
        message.status, message.problem, message.heard_chars, message.usage = "streaming", None, None, None
        message.edition += bool(resumes)
        self._begun, self._has_written = message.text, False
        self._first_token_at = 0.0
        self._committed = asyncio.Event()
        self._began = self._saved_at = time.monotonic()
        self._shown_at, self._show_due = 0.0, False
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
        self._owner.on_commit(self._conversation)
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
            self._conversation.update(self.message, shown=self._options.stream or self.message.status != "streaming")

    async def finished(self) -> Message:
        await asyncio.wait([self.task])
        return self.message

    async def _run(self) -> None:
        try:
            if problem := self._options.problem:
                raise SaysoError(problem.code, problem.message)
            with self._owner.activity.hold():
                self._end("cut" if await self._write_with_retries() else "done")
        except Exception as error:
            self.message.problem = explain(error).problem
            self._end("failed")
        finally:
            self._end("stopped")

    async def _write_with_retries(self) -> bool:
        tries = 0
        while True:
            try:
                async with self._owner.model.use(self._options.model) as provider:
                    self.message.model = provider.name
                    if not provider.local:
                        await self._committed.wait()
                        self._check_consent(provider)
                    self.message.local = provider.local
                    return await self._write(provider)
            except SaysoError as error:
                if (wait_s := error.retry_in_s) is None or self._has_written:
                    raise
                if wait_s > LONGEST_WAIT_S:
                    raise SaysoError(error.code, f"{error} It asks for a wait of {wait_s:.0f} s.") from None
                if tries >= self._options.settings.retries:
                    raise
            await asyncio.sleep(max(wait_s, FIRST_RETRY_S * 2**tries))
            tries += 1

    def _check_consent(self, provider: Provider) -> None:
        """A new default, or an edited assistant or provider, must not carry off a chat that was private."""
        if self._options.picked_at < self._conversation.answered_locally_at():
            cause = f"This chat has stayed on this machine, and {provider.name} would send it to {provider.where}."
            raise SaysoError("would_leave", f"{cause} Pick that model for this chat to allow it, or pick another.")

    async def _write(self, provider: Provider) -> bool:
        """Returns whether the reply ran into its limit."""
        options, window = self._options, provider.window
        history, begun, more = self._history, self._begun, []
        if begun and not provider.continues:
            begun, more = "", [Turn(role="assistant", content=begun), Turn(role="user", content=GO_ON)]
        for caution in provider.cautions:
            self._warn(caution)
        while True:
            prompt = build_prompt(options, history, window)
            self.message.memory = prompt.memory.model_copy(update={"window": provider.window})
            request = Request(
                prompt.turns + more, options.max_tokens, options.think, options.rest_after, options.settings, begun
            )
            hit_limit = False
            try:
                stream = provider.stream(request)
                async with aclosing(
                    stream if self._begun else with_thoughts_apart(provider, stream, options.think)
                ) as deltas:
                    async for delta in deltas:
                        if isinstance(delta, Finish):
                            hit_limit = self._account(delta, provider)
                        elif isinstance(delta, Caution):
                            self._warn(delta)
                        elif isinstance(delta, Retract):
                            self.message.parts.clear()
                        else:
                            await self._append(delta)
                if not (hit_limit or self.message.text.strip()):
                    cure = "Try again, or pick another model."
                    raise SaysoError("empty_reply", f"{provider.name} sent an empty reply. {cure}")
                return hit_limit
            except ContextOverflow:
                if self._has_written:
                    return True
                if prompt.turns == build_prompt(options, history, 0).turns:
                    raise SaysoError("too_long", NO_ROOM) if self._begun else ContextOverflow(provider.window) from None
                window = window * 2 // 3

    def _warn(self, caution: Caution) -> None:
        if caution.text not in self.message.warnings:
            self.message.warnings.append(caution.text)

    async def _append(self, delta: TextPart | ReasoningPart) -> None:
        now, parts = time.monotonic(), self.message.parts
        self._has_written, self._first_token_at = True, self._first_token_at or now
        if self.message.timings.first_token_ms is None:
            self.message.timings.first_token_ms = round((now - self._began) * 1000)
        if parts and isinstance(last := parts[-1], TextPart | ReasoningPart) and last.type == delta.type:
            last.text += delta.text
        else:
            parts.append(delta.model_copy())
        if self._committed.is_set():
            if now - self._saved_at > SAVE_EVERY_S:
                self._saved_at = self._shown_at = now
                self.save()
            elif self._options.stream and not self._show_due:
                self._show_due = True  # on a timer, so that the last words before a pause do not wait for the next
                asyncio.get_running_loop().call_later(self._shown_at + SHOW_EVERY_S - now, self._show)
        if self._listener and isinstance(delta, TextPart):
            await self._listener(delta.text)

    def _show(self) -> None:
        self._shown_at, self._show_due = time.monotonic(), False
        if self.message.status == "streaming":
            self._conversation.show(self.message)

    def _account(self, finish: Finish, provider: Provider) -> bool:
        if not finish.usage:
            return finish.hit_limit
        self.message.usage = usage = finish.usage.model_copy()
        if prices := provider.prices:
            usage.cost = (usage.input_tokens * prices[0] + usage.output_tokens * prices[1]) / 1e6
        if earlier := self._before and self._before.usage:  # its first part was read this time, but had been written
            usage.input_tokens = max(0, usage.input_tokens - earlier.output_tokens)
            usage.output_tokens += earlier.output_tokens
            usage.cost = (usage.cost or 0) + earlier.cost if earlier.cost else usage.cost
        if (memory := self.message.memory) and usage.input_tokens:
            memory.tokens, memory.counted = usage.input_tokens + usage.output_tokens, True
        writing_s = finish.writing_s or time.monotonic() - (self._first_token_at or self._began)
        if finish.usage.output_tokens > 1 and writing_s:
            self.message.timings.tokens_per_second = round(finish.usage.output_tokens / writing_s, 1)
        return finish.hit_limit

    def _end(self, status: Status) -> None:
        if self.message.status != "streaming":
            return
        if self._owner.writing.get(self._conversation.id) is self:
            del self._owner.writing[self._conversation.id]
        self.message.status = status
        if (memory := self.message.memory) and not memory.counted:
            memory.tokens += estimate_tokens(self.message.text)
        if (before := self._before) and not self._has_written and status != "done":  # it is as good as it was
            self.message.status, self.message.usage, self.message.memory = before.status, before.usage, before.memory
        try:
            self.save()
        except SaysoError as error:
            self.message.status, self.message.problem = "failed", error.problem
            with suppress(SaysoError):  # the page is told even if the disk still refuses
                self.save()


class Replies:
    """Replies belong here and not to a connection, so closing a tab loses nothing."""

    def __init__(self, model: Models, activity: Activity, on_commit: Callable[[Conversation], object]) -> None:
        self.model, self.activity, self.on_commit = model, activity, on_commit
        self.tasks = Tasks()
        self.writing: dict[str, Reply] = {}

    def start(
        self,
        conversation: Conversation,
        history: list[Message],
        options: Options,
        listener: Listener | None = None,
        resumes: Message | None = None,
    ) -> Reply:
        """Answer `history`, whose last message need not be stored yet, in a new message or in one that it `resumes`."""
        return Reply(self, conversation, history, options, listener, resumes)

    async def close(self) -> None:
        for reply in list(self.writing.values()):
            reply.stop()
        await self.tasks.close()
