from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from sayso.domain.chats import Binned, Branch, Chat, ChatChanges, ChatPage, NewChat, Node
from sayso.domain.messages import Id
from sayso.server.common import TheApp

router = APIRouter(prefix="/api/chats")


@router.get("")
async def list_chats(
    app: TheApp,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    cursor: str | None = None,
    workspace: Id | None = None,
    q: str = "",
) -> ChatPage:
    return app.chats.page(limit, cursor, workspace, q)


@router.post("")
async def begin_chat(app: TheApp, body: NewChat) -> Branch:
    """Make a chat, or return the one that has this id."""
    return app.desk.read(app.desk.begin(body).id)


@router.get("/{chat_id}")
async def read_chat(app: TheApp, chat_id: Id) -> Branch:
    return app.desk.read(chat_id)


@router.patch("/{chat_id}")
async def change_chat(app: TheApp, chat_id: Id, body: ChatChanges) -> Chat:
    return app.desk.change(chat_id, body)


@router.delete("/{chat_id}")
async def delete_chat(app: TheApp, chat_id: Id) -> Binned | None:
    return app.desk.delete(chat_id)


@router.get("/{chat_id}/tree")
async def read_tree(app: TheApp, chat_id: Id) -> list[Node]:
    return app.desk.open(chat_id).tree()


@router.get("/{chat_id}/markdown", response_class=PlainTextResponse)
async def read_as_markdown(app: TheApp, chat_id: Id) -> str:
    return app.desk.open(chat_id).as_markdown()


@router.get("/{chat_id}/cost")
async def read_cost(app: TheApp, chat_id: Id) -> float | None:
    return app.desk.open(chat_id).cost()


@router.post("/{chat_id}/title")
async def retitle(app: TheApp, chat_id: Id) -> Chat:
    return await app.titles.rename(app.desk.open(chat_id))


@router.post("/{chat_id}/stop", status_code=204)
async def stop_reply(app: TheApp, chat_id: Id) -> None:
    app.desk.stop(chat_id)
