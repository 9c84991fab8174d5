"""Servers and services that the user has connected."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, model_validator

from sayso.domain.chats import ModelName
from sayso.domain.messages import Data, Name

# The two that need no connection.
EMBEDDED, OLLAMA = "embedded", "ollama"

Api = Literal["chat", "responses", "anthropic", "ollama", "mix"]
ProviderId = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,39}$")]
Price = Annotated[float, Field(ge=0, le=1e6, description="For a million tokens.")]
# Only what can stand in a header.
Key = Annotated[str, Field(max_length=8000, pattern=r"^\s*[!-~]*\s*$")]


class _Strict(Data):
    model_config = ConfigDict(extra="forbid")


class ProviderPreset(_Strict):
    id: str
    name: str
    api: Api = "chat"
    address: str = ""
    address_example: str = ""
    key_variable: str = ""
    key_host: str = Field(default="", description="The end of the host names that may be sent the variable's key.")
    models_path: str = "models"
    rename: dict[str, str] = Field(default={}, description="Request fields that it knows by another name, or by none.")
    template_switch: bool = Field(default=False, description="Thinking is switched through the chat template.")


class PickedModel(_Strict):
    name: ModelName
    window: int | None = Field(default=None, ge=512, le=100_000_000)
    input_price: Price | None = None
    output_price: Price | None = None


class Route(_Strict):
    provider: ProviderId
    names: dict[ModelName, ModelName] = Field(description="From the name that is shown to the provider's own.")


class Connection(_Strict):
    id: ProviderId = Field(description="Its models are called ID/NAME.")
    name: Name
    preset: str = "compatible"
    api: Api = "chat"
    address: str = Field(default="", max_length=2000)
    relays: bool = Field(default=False, description="Its address is on this machine, but it passes requests on.")
    timeout_s: float = Field(default=300, ge=1, le=3600, description="The longest silence before it is given up on.")
    models: list[PickedModel] = Field(default=[], max_length=1000, description="With none, all that it lists.")
    routes: list[Route] = Field(
        default=[], max_length=100, description="Of a mix. The first that knows a name gets it."
    )
    fallback: ProviderId | None = Field(default=None, description="Of a mix: who gets the names that no route knows.")
    revision: int = Field(default=0, ge=0, lt=2**53)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.id in (EMBEDDED, OLLAMA):
            raise ValueError(f"the id {self.id} is taken")
        self.address = self.address.strip().rstrip("/").removesuffix("/chat/completions")
        url = urlsplit(self.address)
        if self.api != "mix" and not (url.scheme in ("http", "https") and url.hostname and url.port != 0):
            raise ValueError("the address must begin with http:// or https://, and name a host")
        if url.username or url.query or url.fragment or not self.address.isprintable() or " " in self.address:
            raise ValueError("the address cannot hold a password, a query or a space; a key has a field of its own")
        return self


class Connected(Data):
    """A connection as the page sees it. The key itself never leaves the server."""

    connection: Connection
    key: Literal["saved", "environment", "none"]
    local: bool


class Destination(Data):
    """Something that a chat sends off this machine."""

    what: Literal["model", "recogniser", "voice"]
    where: str


def provider_of(name: str) -> str | None:
    """None for a model that Sayso runs itself, whose name has no slash or begins with `hf:` or `file:`."""
    head, slash, _ = name.partition("/")
    return head if slash and ":" not in head else None
