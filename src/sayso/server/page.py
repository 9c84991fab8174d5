"""The built page, which the wheel carries."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from sayso.domain.errors import SaysoError

FOLDER = Path(__file__).with_name("page")
router = APIRouter(include_in_schema=False)
# The Windows registry may call scripts plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


@router.get("/")
@router.get("/chat/{chat_id}")
async def index() -> FileResponse:
    if not (file := FOLDER / "index.html").is_file():
        raise SaysoError("no_page", "The page has not been built. Run `uv sync --reinstall-package sayso`.")
    return FileResponse(file)


@router.get("/assets/{name}")
async def asset(name: str) -> FileResponse:
    if not (file := next((file for file in FOLDER.glob("assets/*") if file.name == name), None)):
        raise SaysoError("not_found", "There is no such file. Reload the page.")
    return FileResponse(file, headers={"Cache-Control": "private, max-age=31536000, immutable"})  # names hold a hash
