from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query

from sayso.domain.chats import Hit
from sayso.domain.messages import Id
from sayso.server.common import TheApp
from sayso.store.search import search

router = APIRouter(prefix="/api/search")


@router.get("")
async def search_messages(
    app: TheApp,
    q: str,
    workspace: Id | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    cursor: Annotated[int | None, Query(ge=1, lt=2**62, description="That of the last hit so far.")] = None,
) -> list[Hit]:
    return list(islice(search(app.database, q, workspace, cursor), limit))
