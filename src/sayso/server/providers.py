import time

from fastapi import APIRouter
from pydantic import Field

from sayso.domain.messages import Data, Id
from sayso.domain.providers import Connected, Connection, Destination, Key, ProviderId, ProviderPreset
from sayso.domain.status import ModelInfo
from sayso.llm.connections import presets
from sayso.server.common import TheApp

router = APIRouter(prefix="/api")


class Providers(Data):
    presets: list[ProviderPreset]
    connected: list[Connected]


class WithKey(Data):
    connection: Connection
    key: Key | None = Field(default=None, description="Left out, the saved one stays. Empty, it is removed.")


class Tested(Data):
    models: list[ModelInfo]
    ms: int


@router.get("/providers")
async def list_providers(app: TheApp) -> Providers:
    connected = [app.connections.describe(connection) for connection in app.connections.all()]
    return Providers(presets=list(presets().values()), connected=connected)


@router.put("/providers")
async def save_provider(app: TheApp, body: WithKey) -> Connected:
    saved = app.connections.save(body.connection, body.key)
    app.providers_changed()
    return app.connections.describe(saved)


@router.delete("/providers/{provider_id}", status_code=204)
async def delete_provider(app: TheApp, provider_id: ProviderId) -> None:
    app.connections.delete(provider_id)
    app.providers_changed()


@router.post("/providers/test")
async def test_provider(app: TheApp, body: WithKey) -> Tested:
    """It need not be saved."""
    began = time.monotonic()
    models = await app.connections.test(body.connection, body.key)
    return Tested(models=models, ms=round((time.monotonic() - began) * 1000))


@router.post("/providers/find")
async def find_local_servers(app: TheApp) -> list[Connection]:
    return await app.connections.find_running(presets().values())


@router.get("/chats/{chat_id}/destinations")
async def read_destinations(app: TheApp, chat_id: Id) -> list[Destination]:
    """Empty if all of the chat stays on this machine."""
    return await app.destinations(app.desk.open(chat_id).chat())
