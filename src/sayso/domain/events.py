"""What the event stream carries. Each event is a whole, current copy, so a missed one does no harm."""

from typing import Annotated, Literal

from pydantic import Field

from sayso.domain.messages import Chat, Data, Message
from sayso.domain.settings import Settings
from sayso.domain.status import AppStatus


class ChatChanged(Data):
    type: Literal["chat"] = "chat"
    chat: Chat


class MessageChanged(Data):
    type: Literal["message"] = "message"
    message: Message


class MessageRemoved(Data):
    type: Literal["message_removed"] = "message_removed"
    chat_id: str
    message_id: str


class StatusChanged(Data):
    type: Literal["status"] = "status"
    status: AppStatus


class SettingsChanged(Data):
    type: Literal["settings"] = "settings"
    settings: Settings


Event = Annotated[
    ChatChanged | MessageChanged | MessageRemoved | StatusChanged | SettingsChanged, Field(discriminator="type")
]
