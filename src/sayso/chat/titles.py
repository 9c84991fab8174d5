"""A model names each chat, when nobody is waiting for it."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from dataclasses import replace

from sayso.chat.brief import Brief
from sayso.chat.conversation import TITLE_CHARS, Conversation
from sayso.chat.options import Options
from sayso.chat.prompt import build_prompt
from sayso.domain.assistants import ModelSettings
from sayso.domain.chats import Chat
from sayso.domain.errors import SaysoError
from sayso.domain.messages import TextPart, excerpt
from sayso.llm.provider import Provider, Request
from sayso.llm.thoughts import CLOSE, OPEN
from sayso.runtime.activity import Activity
from sayso.runtime.tasks import Tasks
from sayso.store.grams import fold

ASK = "Write a title of two to five words for this conversation, in its language. Reply with the title alone."
# Small models answer in a sentence unless their answer is begun for them.
BEGUN = 'Title: "'
MAX_TOKENS = 24
MAX_WORDS = 8
MAX_TRIES = 3
# A model other than the chat's has none of it cached, so it reads only this much of the first exchange.
EXCERPT_CHARS = 1000


class Titles:
    def __init__(
        self,
        use_model: Callable[[], AbstractAsyncContextManager[Provider]],
        brief: Callable[[Chat], Brief],
        activity: Activity,
    ) -> None:
        self._use_model, self._brief, self._activity = use_model, brief, activity
        self._waiting: set[str] = set()
        self._tries: Counter[str] = Counter()
        self._one_at_a_time = asyncio.Lock()
        self.tasks = Tasks()

    def name_later(self, conversation: Conversation) -> None:
        untitled = conversation.chat().titled_by == "first_words"
        if untitled and conversation.id not in self._waiting and self._tries[conversation.id] < MAX_TRIES:
            self._waiting.add(conversation.id)
            self.tasks.start(self._name_when_quiet(conversation))

    async def rename(self, conversation: Conversation) -> Chat:
        """Now, since the user has asked."""
        if not (title := await self._title(conversation)):
            raise SaysoError("model_failed", "The model came up with no usable title. Rename the chat yourself.")
        return conversation.change(title=title, titled_by="model")

    async def _name_when_quiet(self, conversation: Conversation) -> None:
        async def name() -> None:
            with suppress(SaysoError):  # the first words will do, and the next reply brings another try
                title = await self._title(conversation)
                self._tries[conversation.id] += title is not None
                if title is not None and conversation.chat().titled_by == "first_words":
                    asked = " ".join(m.content[:EXCERPT_CHARS] for m in conversation.history() if m.role == "user")
                    if _is_about(title, asked):
                        conversation.change(title=title, titled_by="model")

        try:
            async with self._one_at_a_time:
                await self._activity.when_quiet(name)
        finally:
            self._waiting.discard(conversation.id)

    async def _title(self, conversation: Conversation) -> str | None:
        """None if there is no answer in the chat yet, and empty if the model's is no title."""
        history = conversation.history()
        if not (last := next((m for m in reversed(history) if m.role == "assistant" and m.text), None)):
            return None
        async with self._use_model() as model:
            # Added to the very prompt of the last reply, the request costs little and leaves the cache as it is.
            options = self._brief(conversation.chat()).options(last.spoken)
            if model.name != last.model:
                options = Options(instructions="")
                history = [
                    conversation.compose([], excerpt(m.content, EXCERPT_CHARS), role=m.role) for m in history[:2]
                ]
            options = replace(options, history_limit=options.history_limit and options.history_limit + 2)
            turns = build_prompt(options, [*history, conversation.compose(history, ASK)], model.window).turns
            begun = BEGUN * model.continues
            request = Request(turns, MAX_TOKENS, False, settings=ModelSettings(temperature=0), begun=begun)
            async with aclosing(model.stream(request)) as deltas:
                answer = "".join([delta.text async for delta in deltas if isinstance(delta, TextPart)])
            return as_title(begun + answer.rpartition(CLOSE)[2]) if CLOSE in answer or OPEN not in answer else ""


def _is_about(title: str, text: str) -> bool:
    """Given little to go on, a small model makes a topic up."""
    stems = re.findall(r"\b\w{4}|[\u3040-\u30ff\u4e00-\u9fff]{2}", fold(title))
    return any(stem in fold(text) for stem in stems)


def as_title(answer: str) -> str:
    line = answer.strip().partition("\n")[0]
    if quoted := re.search(r'["“「]([^"“”「」]+)', line):
        line = quoted[1]
    title = " ".join(re.sub(r"^\W*title\W*:", "", line, flags=re.IGNORECASE).strip(" *#_`\"'.。:").split())
    return title if len(title.split()) <= MAX_WORDS and len(title) <= TITLE_CHARS else ""
