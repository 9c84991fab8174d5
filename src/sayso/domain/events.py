"""What the event stream carries. An event is a whole, current copy, or says what to fetch again."""

from typing import Annotated, Literal

from pydantic import Field

from sayso.domain.chats import Chat
from sayso.domain.messages import Data, Message
from sayso.domain.settings import Settings
from sayso.domain.status import AppStatus


class ChatChanged(Data):
    type: Literal["chat"] = "chat"
    chat: Chat


class MessageChanged(Data):
    type: Literal["message"] = "message"
    message: Message
    added: bool = Field(default=False, description="It has become the chosen child of its parent.")


class BranchChanged(Data):
    """The chat's shown branch, or its forks, are no longer what they were."""

    type: Literal["branch"] = "branch"
    chat_id: str


class Rearranged(Data):
    """Workspaces, assistants, providers or models have changed, or something has gone into the bin or come out."""

    type: Literal["rearranged"] = "rearranged"


class StatusChanged(Data):
    type: Literal["status"] = "status"
    status: AppStatus


class SettingsChanged(Data):
    type: Literal["settings"] = "settings"
    settings: Settings


Event = Annotated[
    ChatChanged | MessageChanged | BranchChanged | Rearranged | StatusChanged | SettingsChanged,
    Field(discriminator="type"),
]
