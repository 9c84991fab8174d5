"""A call's use of the language model: reading ahead, and judging an ending."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from sayso.chat.conversation import Conversation
from sayso.chat.options import Options
from sayso.chat.prompt import build_prompt
from sayso.chat.reply import Replies
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Message
from sayso.llm.ending import OpenTurn, open_turn
from sayso.llm.provider import MARK
from sayso.runtime.tasks import Tasks


@dataclass(frozen=True)
class Context:
    """The history that the next turn follows, which the model reads while the person is still talking."""

    history: list[Message]
    as_of: int | None
    options: Options
    ready: asyncio.Task[OpenTurn | None]


class Brain:
    def __init__(self, conversation: Conversation, replies: Replies, tasks: Tasks) -> None:
        self._conversation, self._replies, self._tasks = conversation, replies, tasks

    def read_ahead(self, options: Options, before: str | None = None) -> Context:
        """`before` names a stored message that is about to be replaced."""
        history = self._conversation.history()
        history = history[: next((i for i, message in enumerate(history) if message.id == before), None)]
        ready = self._tasks.start(self._open(history, options))
        return Context(history, self._conversation.revision(), options, ready)

    def is_current(self, context: Context, options: Options) -> bool:
        return context.as_of == self._conversation.revision() and context.options == options

    async def _open(self, history: list[Message], options: Options) -> OpenTurn | None:
        with suppress(SaysoError):  # the reply will meet the same failure, and report it
            model = await self._replies.model.get(options.model)
            if model.local:
                pending = self._conversation.compose(history, MARK)
                turns = build_prompt(options, [*history, pending], model.window).turns
                if turn := await open_turn(model, turns, options.think):
                    await turn.chance_of_end("")
                    return turn
        return None

    async def chance_of_end(self, context: Context, text: str) -> float | None:
        await asyncio.wait([context.ready])
        with suppress(SaysoError):
            if turn := context.ready.result():
                return await turn.chance_of_end(text)
        return None

    async def rests(self, context: Context) -> bool:
        """Whether a reply will leave the model free after its first few tokens."""
        await asyncio.wait([context.ready])
        turn, options = context.ready.result(), context.options
        return bool(turn and options.rest_after and turn.provider.can_rest(options.think))
