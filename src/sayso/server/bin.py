from fastapi import APIRouter

from sayso.domain.chats import Binned
from sayso.domain.messages import Id
from sayso.server.common import TheApp

router = APIRouter(prefix="/api/bin")


@router.get("")
async def list_bin(app: TheApp) -> list[Binned]:
    return app.bin.entries()


@router.post("/{entry_id}/restore", status_code=204)
async def restore(app: TheApp, entry_id: Id) -> None:
    app.desk.restore(entry_id)


@router.delete("")
async def empty_bin(app: TheApp) -> list[str]:
    """Returns the ids of the chats that are gone."""
    return await app.desk.empty_bin()
