import textwrap

from sayso.domain.events import ChatChanged, MessageChanged, MessageRemoved
from sayso.domain.messages import Message, TextPart
from sayso.runtime.events import Events
from sayso.store.chats import Chats

TITLE_CHARS = 60


class Conversation:
    """One chat, where every change is both stored and shown to open pages."""

    def __init__(self, chat_id: str, chats: Chats, events: Events) -> None:
        self.id, self._chats, self._events = chat_id, chats, events

    def history(self) -> list[Message]:
        return self._chats.branch(self.id)

    def last_added_at(self) -> float | None:
        """A cheap way to tell that a copy of the history is out of date."""
        chat = self._chats.find(self.id)
        return chat.updated_at if chat else None

    def is_taken(self, message_id: str) -> bool:
        return self._chats.message(message_id) is not None

    def compose(self, history: list[Message], text: str, **fields: object) -> Message:
        """A message that follows `history`, by default the user's. It is not stored yet."""
        parent_id = history[-1].id if history else None
        parts = [TextPart(text=text)] if text else []
        return Message.model_validate(
            {"chat_id": self.id, "parent_id": parent_id, "role": "user", "parts": parts, **fields}
        )

    def put(self, message: Message) -> None:
        message.revision += 1
        self._events.publish(ChatChanged(chat=self._chats.put(message, _title(message.text))))
        self._events.publish(MessageChanged(message=message))

    def update(self, message: Message) -> None:
        # Shown first: if the disk is full, the page still has the text.
        self.show(message)
        self._chats.update(message)

    def show(self, message: Message) -> None:
        message.revision += 1
        self._events.publish(MessageChanged(message=message))

    def remove(self, message: Message) -> None:
        if self._chats.remove_leaf(message.id):
            self._events.publish(MessageRemoved(chat_id=self.id, message_id=message.id))


def _title(text: str) -> str:
    lines = textwrap.wrap(" ".join(text.lstrip()[: TITLE_CHARS * 4].split()), TITLE_CHARS)
    return lines[0] + "…" * (len(lines) > 1) if lines else "New chat"
