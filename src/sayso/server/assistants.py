from fastapi import APIRouter, Request, Response
from pydantic import Field

from sayso.domain.assistants import Assistant, Profile, Role
from sayso.domain.chats import MAIN, Binned, Chat
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Data, Id
from sayso.server.common import TheApp
from sayso.workspace.assistants import gallery

router = APIRouter(prefix="/api")


class PreviewRequest(Data):
    chat_id: Id | None = None
    assistant: Assistant | None = Field(default=None, description="In place of the chat's. It need not be saved.")


class Preview(Data):
    role: Role
    typed: str
    spoken: str


@router.get("/assistants")
async def list_assistants(app: TheApp) -> list[Assistant]:
    return app.assistants.records.all()


@router.put("/assistants")
async def save_assistant(app: TheApp, body: Assistant) -> Assistant:
    """Make or replace the assistant of this id."""
    return app.assistants.save(body)[0]


@router.delete("/assistants/{assistant_id}")
async def delete_assistant(app: TheApp, assistant_id: Id) -> Binned:
    return app.assistants.delete(assistant_id)


@router.get("/assistants/{assistant_id}/export")
async def export_assistant(app: TheApp, assistant_id: Id) -> Response:
    return Response(app.assistants.export(assistant_id), media_type="application/json")


@router.post("/assistants/import")
async def import_assistants(app: TheApp, request: Request, workspace: Id | None = None) -> list[Assistant]:
    """The body is the file as it is."""
    return app.assistants.import_(await request.body(), workspace)


@router.get("/gallery")
async def read_gallery() -> list[Profile]:
    return gallery()


@router.post("/preview")
async def preview_prompt(app: TheApp, body: PreviewRequest) -> Preview:
    """The instructions as they will be sent."""
    blank = Chat(id="preview", workspace_id=(body.assistant and body.assistant.workspace_id) or MAIN)
    brief = app.brief(app.desk.open(body.chat_id).chat() if body.chat_id else blank, body.assistant)
    if problem := brief.typed.problem:
        raise SaysoError(problem.code, problem.message)
    return Preview(role=brief.typed.prompt_role, typed=brief.typed.instructions, spoken=brief.spoken_instructions)
