"""Chats, and the views of them that lists, the map, search and the bin give."""

import time
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, FiniteFloat, StrictBool, StrictInt

from sayso.domain.messages import Data, Id, Message, Name, new_id

# The workspace that is always there, so that a newcomer need not make one.
MAIN = "main"
# The id says so, and not a field: after a restart there is no field left to ask, and the chat must still not be stored.
TEMPORARY = "temp-"

ModelName = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00-\x1f]+$")]
Effort = Literal["low", "medium", "high"]
VariableName = Annotated[str, Field(pattern=r"^[^\W\d][\w-]*$", max_length=60)]
Value = (
    StrictBool
    | StrictInt
    | Annotated[FiniteFloat, Field(strict=True)]
    | Annotated[str, Field(max_length=100_000)]
    | Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=200)]
)
Values = Annotated[dict[VariableName, Value | None], Field(max_length=500)]


class NewChat(Data):
    id: Id = Field(default_factory=new_id, description=f"One that begins with {TEMPORARY} is never stored.")
    workspace_id: Id = MAIN
    assistant_id: Id | None = Field(default=None, description="Left out, it is the workspace's default.")
    locale: str = Field(default="en", max_length=40, description="For templates, as is `dark`.")
    dark: bool = False


class Chat(NewChat):
    title: str = Field(default="", description="Empty until the first message, and the chat is not listed till then.")
    titled_by: Literal["first_words", "model", "user"] = "first_words"
    assistant_chosen: bool = Field(default=False, description="If not, an empty chat follows its workspace's default.")
    pinned: bool = False
    model: ModelName | None = None
    picked_at: float = Field(default=0, description="When `model` was chosen.")
    think: bool = True
    effort: Effort | None = None
    variables: Values = Field(default={})
    created_at: float = Field(default_factory=time.time)
    updated_at: float = Field(default_factory=time.time)


class ChatChanges(Data):
    """Only the fields that are given change."""

    model_config = ConfigDict(extra="forbid")

    title: Name = "?"
    pinned: bool = False
    workspace_id: Id = MAIN
    assistant_id: Id | None = None
    model: ModelName | None = None
    think: bool = True
    effort: Effort | None = None
    variables: Values = Field(default={}, description="Added to those that the chat has. Null means the default.")


class ChatPage(Data):
    chats: list[Chat]
    next_cursor: str | None


class Branch(Data):
    chat: Chat
    messages: list[Message]
    forks: dict[str, list[str]] = Field(description="For each message here that has siblings: all of them, in order.")


class Node(Data):
    id: str
    parent_id: str | None
    role: Literal["user", "assistant"]
    snippet: str


class Hit(Data):
    chat_id: str
    message_id: str
    snippet: str
    marks: list[list[int]] = Field(description="The start and end of each match in the snippet, in code points.")
    title: str
    workspace_id: str
    role: Literal["user", "assistant"]
    created_at: float
    cursor: int


BinKind = Literal["chat", "branch", "assistant", "workspace", "folder"]


class Binned(Data):
    id: str
    kind: BinKind
    target_id: str
    title: str
    deleted_at: float
