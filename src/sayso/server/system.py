"""Health, models, settings and the event stream."""

from fastapi import APIRouter, WebSocket
from pydantic import JsonValue

from sayso.domain.errors import SaysoError
from sayso.domain.messages import Data
from sayso.domain.settings import Settings
from sayso.domain.status import AppStatus, Available, PresetName
from sayso.server.common import TheApp, relay

router = APIRouter()


class SetupRequest(Data):
    preset: PresetName


@router.get("/healthz")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/api/status")
async def read_status(app: TheApp) -> AppStatus:
    return app.status()


@router.post("/api/setup", status_code=202)
async def begin_setup(app: TheApp, body: SetupRequest) -> AppStatus:
    app.begin_setup(body.preset)
    return app.status()


@router.delete("/api/setup", status_code=204)
async def pause_setup(app: TheApp) -> None:
    app.pause_setup()


@router.post("/api/warm", status_code=202)
async def warm_models(app: TheApp) -> None:
    """Try again to load the models that failed to."""
    app.tasks.start(app.warm())


@router.get("/api/models")
async def list_models(app: TheApp) -> Available:
    return await app.available()


@router.delete("/api/settings")
async def restore_default_settings(app: TheApp) -> Settings:
    return app.reset_settings()


@router.get("/api/settings")
async def read_settings(app: TheApp) -> Settings:
    return app.settings


@router.patch("/api/settings")
async def change_settings(app: TheApp, changes: dict[str, JsonValue]) -> Settings:
    if "choice" in changes:
        raise SaysoError("invalid_input", "Models are chosen with POST /api/setup, which also downloads them.")
    return app.change_settings(changes)


@router.websocket("/api/events")
async def stream_events(socket: WebSocket, app: TheApp) -> None:
    with app.events.listen() as queue:
        await socket.accept()
        await relay(socket, queue)
