from typing import Annotated

from fastapi import APIRouter, Query

from sayso.domain.errors import SaysoError
from sayso.domain.messages import Chat, Data, Id, Message, UserText
from sayso.server.common import TheApp
from sayso.store.chats import ChatPage

router = APIRouter(prefix="/api/chats")


class Branch(Data):
    chat: Chat
    messages: list[Message]


class Typed(Data):
    text: UserText


@router.get("")
async def list_chats(
    app: TheApp, limit: Annotated[int, Query(ge=1, le=500)] = 50, cursor: str | None = None
) -> ChatPage:
    return app.chats.page(limit, cursor)


@router.get("/{chat_id}")
async def read_chat(app: TheApp, chat_id: Id) -> Branch:
    if not (chat := app.chats.find(chat_id)):
        raise SaysoError("not_found", "There is no such chat. Pick one from the list.")
    messages = app.chats.branch(chat_id)
    if reply := app.replies.writing.get(chat_id):  # newer than its stored copy
        messages = [reply.message if message.id == reply.message.id else message for message in messages]
    return Branch(chat=chat, messages=messages)


@router.post("/{chat_id}/messages", status_code=202)
async def send_message(app: TheApp, chat_id: Id, body: Typed) -> Message:
    """Store a message, in a new chat if the id is new, and begin the reply, which is returned."""
    if chat_id in app.replies.writing:
        raise SaysoError("busy", "A reply is still being written in this chat. Wait for it, or stop it.")
    return app.replies.send(app.conversation(chat_id), body.text).message


@router.post("/{chat_id}/stop", status_code=204)
async def stop_reply(app: TheApp, chat_id: Id) -> None:
    if reply := app.replies.writing.get(chat_id):
        reply.stop()
