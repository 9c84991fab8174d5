from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import Field, model_validator

from sayso.domain.chats import Binned, Branch, ModelName, NewChat
from sayso.domain.messages import MAX_PASTED_CHARS, MAX_TEXT_CHARS, Data, Id, Message, UserText
from sayso.server.common import TheApp

router = APIRouter(prefix="/api/chats/{chat_id}/messages")


class Typed(Data):
    text: str = Field(max_length=MAX_TEXT_CHARS)
    pastes: list[Annotated[str, Field(min_length=1)]] = Field(
        default=[], max_length=100, description="Long texts that go with it, shown folded."
    )
    instead_of: Id | None = Field(default=None, description="The message of yours that this is another version of.")
    answer: bool = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(map(len, self.pastes)) > MAX_PASTED_CHARS:
            raise ValueError(f"pasted text can be up to {MAX_PASTED_CHARS:,} characters a message")
        if not self.instead_of and not any(text.strip() for text in (self.text, *self.pastes)):
            raise ValueError("the text is empty")
        return self


class Edit(Data):
    text: UserText
    was: str | None = Field(default=None, description="The text that was edited. If it has changed since, this fails.")


class Regeneration(Data):
    model: ModelName | None = None


@router.post("", status_code=202)
async def send_message(app: TheApp, chat_id: Id, body: Typed) -> Message:
    """Store a message, in a new chat if the id is new, and begin the reply. Returns the last of the two."""
    conversation = app.desk.begin(NewChat(id=chat_id))
    history = app.desk.question(conversation, body.text, body.pastes, body.instead_of)
    if body.answer:
        return app.desk.answer(conversation, history).message
    conversation.put(history[-1])
    return history[-1]


@router.patch("/{message_id}")
async def edit_in_place(app: TheApp, chat_id: Id, message_id: Id, body: Edit) -> Message:
    return app.desk.open(chat_id).edit(message_id, body.text, body.was)


@router.delete("/{message_id}")
async def delete_branch(app: TheApp, chat_id: Id, message_id: Id) -> Binned | None:
    return app.desk.delete_branch(chat_id, message_id)


@router.post("/{message_id}/show")
async def show_branch(app: TheApp, chat_id: Id, message_id: Id) -> Branch:
    app.desk.open(chat_id).choose(message_id)
    return app.desk.read(chat_id)


@router.post("/{message_id}/regenerate", status_code=202)
async def regenerate(app: TheApp, chat_id: Id, message_id: Id, body: Regeneration | None = None) -> Message:
    return app.desk.regenerate(app.desk.open(chat_id), message_id, body.model if body else None).message


@router.post("/{message_id}/continue", status_code=202)
async def continue_reply(app: TheApp, chat_id: Id, message_id: Id) -> Message:
    return app.desk.resume(app.desk.open(chat_id), message_id).message
