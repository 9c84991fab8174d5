from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from sayso.domain.chats import Binned
from sayso.domain.messages import Id
from sayso.domain.workspaces import Workspace
from sayso.server.common import TheApp
from sayso.workspace.templates import home_page

router = APIRouter(prefix="/api/workspaces")


@router.get("")
async def list_workspaces(app: TheApp) -> list[Workspace]:
    return app.workspaces.records.all()


@router.put("")
async def save_workspace(app: TheApp, body: Workspace) -> Workspace:
    """Make or replace the workspace or folder of this id."""
    return app.workspaces.save(body)


@router.get("/{workspace_id}/home", response_class=PlainTextResponse)
async def read_home_page(app: TheApp, workspace_id: Id) -> str:
    return home_page(app.workspaces.records.get(workspace_id))


@router.delete("/{workspace_id}")
async def delete_workspace(app: TheApp, workspace_id: Id) -> Binned:
    return app.desk.delete_workspace(workspace_id)
