from collections.abc import Sequence

from sayso.domain.chats import Branch, Chat, Node
from sayso.domain.errors import SaysoError
from sayso.domain.events import BranchChanged, ChatChanged, MessageChanged
from sayso.domain.messages import Message, Part, PastePart, TextPart, excerpt
from sayso.runtime.events import Events
from sayso.store.chats import Chats
from sayso.store.database import Database
from sayso.store.messages import Messages

TITLE_CHARS = 60


class Conversation:
    """One chat, where every change is both stored and shown to open pages."""

    def __init__(self, chat_id: str, database: Database, events: Events) -> None:
        self.id, self._database, self._events = chat_id, database, events
        self.chats, self._messages = Chats(database), Messages(database)

    def is_in(self, database: Database) -> bool:
        return self._database is database

    def chat(self) -> Chat:
        return self.chats.get(self.id)

    def save(self, chat: Chat) -> Chat:
        self.chats.save(chat)
        self._events.publish(ChatChanged(chat=chat))
        return chat

    def change(self, **fields: object) -> Chat:
        return self.save(self.chat().model_copy(update=fields))

    def history(self, until: str | None = None) -> list[Message]:
        """The shown branch, or the way to a message on any branch."""
        return self._messages.line_to(self.message(until).id) if until else self._messages.branch(self.id)

    def branch(self) -> Branch:
        chat, messages = self.chat(), self.history()
        siblings = {message_id: fork for fork in self._messages.forks(self.id) for message_id in fork}
        return Branch(chat=chat, messages=messages, forks={m.id: siblings[m.id] for m in messages if m.id in siblings})

    def tree(self) -> list[Node]:
        return self._messages.tree(self.id)

    def message(self, message_id: str) -> Message:
        return self._messages.get(self.id, message_id)

    def revision(self) -> int | None:
        return self._messages.branch_revision(self.id)

    def answered_locally_at(self) -> float:
        return self._messages.answered_locally_at(self.id)

    def cost(self) -> float | None:
        """Of every reply that is stored, on any branch."""
        return self._messages.cost(self.id)

    def is_taken(self, message_id: str) -> bool:
        return self._messages.exists(message_id)

    def compose(self, history: list[Message], text: str, pastes: Sequence[str] = (), **fields: object) -> Message:
        """A message that follows `history`, by default the user's. It is not stored yet."""
        parent_id = history[-1].id if history else None
        parts = [PastePart(text=paste) for paste in pastes] + [TextPart(text=text)] * bool(text)
        return Message.model_validate(
            {"chat_id": self.id, "parent_id": parent_id, "role": "user", "parts": parts, **fields}
        )

    def put(self, message: Message) -> None:
        self.chat()  # it may have gone into the bin
        message.revision += 1
        self._messages.put(message, _first_words(message))
        self._events.publish(ChatChanged(chat=self.chat()))
        self._events.publish(MessageChanged(message=message, added=True))
        if self._messages.has_siblings(message):
            self._events.publish(BranchChanged(chat_id=self.id))

    def is_current(self, message: Message) -> bool:
        """A call holds on to its reply while that is spoken, and it may be edited or deleted meanwhile."""
        return self._messages.is_current(message)

    def update(self, message: Message, *, shown: bool = True) -> None:
        if not self.is_current(message):
            return
        if shown:  # first: if the disk is full, the page still has the text
            self.show(message)
        self._messages.update(message)

    def show(self, message: Message) -> None:
        message.revision += 1
        self._events.publish(MessageChanged(message=message))

    def edit(self, message_id: str, text: str, was: str | None = None) -> Message:
        """Change a message in place. With `was`, only if that is still its text."""
        message = self.message(message_id)
        if message.status == "streaming":
            raise SaysoError("busy", "This reply is still being written. Wait for it, or stop it.")
        if was is not None and was != message.text:
            cause = "This message was changed elsewhere, perhaps in another tab, while you were editing."
            raise SaysoError("conflict", f"{cause} Your changes are not saved yet.")
        others: list[Part] = [part for part in message.parts if not isinstance(part, TextPart)]
        message.parts = [*others, TextPart(text=text)]
        message.edited, message.heard_chars = True, None
        message.edition += 1
        message.revision += 1
        self._messages.update(message, edited=True)
        self._events.publish(MessageChanged(message=message))
        if not message.parent_id:
            self.renew_first_words()
        return message

    def renew_first_words(self) -> None:
        """A title must not go on quoting words that are gone."""
        if self.chat().titled_by == "first_words":
            self.change(title=_first_words(next(iter(self.history()), None)))

    def choose(self, message_id: str) -> None:
        self._messages.choose(self.message(message_id))
        self._events.publish(BranchChanged(chat_id=self.id))

    def remove(self, message: Message) -> None:
        """Take back a message that nothing follows."""
        if self._messages.remove_leaf(message):
            self._events.publish(BranchChanged(chat_id=self.id))

    def as_markdown(self) -> str:
        said = [f"## {'You' if m.role == 'user' else 'Assistant'}\n\n{m.content.strip()}" for m in self.history()]
        return "\n\n".join([f"# {self.chat().title}", *said]) + "\n"


def _first_words(message: Message | None) -> str:
    return (message and excerpt(message.text or message.content, TITLE_CHARS)) or "…"
