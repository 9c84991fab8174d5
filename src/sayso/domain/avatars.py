from typing import Annotated, Literal

from pydantic import Field

from sayso.domain.messages import Data


class Emoji(Data):
    kind: Literal["emoji"]
    value: str = Field(min_length=1, max_length=16)


class Icon(Data):
    kind: Literal["icon"]
    value: str = Field(pattern=r"^[a-z0-9-]{1,40}$")


class Picture(Data):
    """Small enough to travel inside its owner. Never an address, which would call out when shown."""

    kind: Literal["picture"]
    value: str = Field(max_length=200_000, pattern=r"^data:image/(png|jpeg|webp|gif);base64,[A-Za-z0-9+/=]+$")


Avatar = Annotated[Emoji | Icon | Picture, Field(discriminator="kind")]
