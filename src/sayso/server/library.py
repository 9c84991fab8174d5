"""The model manager."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query

from sayso.domain.chats import ModelName
from sayso.domain.messages import Data
from sayso.domain.status import Gpu, Shelved
from sayso.models import hub
from sayso.runtime.gpu import find_gpu
from sayso.server.common import TheApp

router = APIRouter(prefix="/api/library")


class Named(Data):
    name: ModelName


@router.get("")
async def list_library(app: TheApp) -> list[Shelved]:
    return await app.shelf.models()


@router.delete("", status_code=204)
async def remove_model(app: TheApp, name: Annotated[ModelName, Query()]) -> None:
    await app.remove_model(name)


@router.get("/voices")
async def list_piper_voices(app: TheApp) -> list[Shelved]:
    """Piper's whole catalogue, from the hub."""
    return [app.shelf.describe(entry) for entry in await hub.piper_voices()]


@router.post("/pull", status_code=202)
async def pull_model(app: TheApp, body: Named) -> None:
    """The status has its progress."""
    app.shelf.pull(body.name)


@router.post("/cancel", status_code=204)
async def cancel_download(app: TheApp, body: Named) -> None:
    app.shelf.cancel(body.name)


@router.get("/gpu")
async def read_gpu() -> Gpu | None:
    return await asyncio.to_thread(find_gpu)
