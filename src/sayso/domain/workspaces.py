from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from sayso.domain.assistants import MAX_PROMPT_CHARS
from sayso.domain.avatars import Avatar
from sayso.domain.chats import VariableName
from sayso.domain.messages import Data, Id, Name


class Workspace(Data):
    """A workspace, or a folder of them."""

    model_config = ConfigDict(extra="forbid")

    id: Id
    kind: Literal["workspace", "folder"] = "workspace"
    parent_id: Id | None = None
    name: Name
    avatar: Avatar | None = None
    home: str = Field(default="", max_length=MAX_PROMPT_CHARS, description="Markdown, as a Liquid template.")
    variables: dict[VariableName, Annotated[str, Field(max_length=MAX_PROMPT_CHARS)]] = Field({}, max_length=100)
    default_assistant_id: Id | None = None
    revision: int = Field(default=0, ge=0, lt=2**53, description="That of the copy that was edited; 0 for a new one.")
