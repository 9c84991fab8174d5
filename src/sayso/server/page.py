"""The built page, which the wheel carries."""

import gzip
import mimetypes
import re
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.responses import FileResponse

from sayso.domain.errors import SaysoError

FOLDER = Path(__file__).with_name("page")
router = APIRouter(include_in_schema=False)
# The Windows registry may call scripts plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


@router.get("/assets/{name}")
def asset(name: str, accept_encoding: Annotated[str, Header()] = "") -> Response:
    if not re.fullmatch(r"\w[\w.-]{0,200}", name) or not (file := FOLDER / "assets" / name).is_file():
        raise SaysoError("not_found", "There is no such file. Reload the page.")
    headers = {"Cache-Control": "private, max-age=31536000, immutable", "Vary": "Accept-Encoding"}  # names hold a hash
    if "gzip" in accept_encoding and file.suffix in (".js", ".css"):
        headers["Content-Encoding"] = "gzip"
        return Response(gzip.compress(file.read_bytes(), 3), headers=headers, media_type=mimetypes.guess_type(name)[0])
    return FileResponse(file, headers=headers)


@router.get("/{address:path}")
async def index(address: str) -> FileResponse:
    """The page knows its own addresses, and what to say about any other."""
    if address.startswith(("api/", "v1/", "assets/")):
        raise SaysoError("not_found", f"There is no route /{address}. /openapi.json lists them.")
    if not (file := FOLDER / "index.html").is_file():
        raise SaysoError("no_page", "The page has not been built. Run `uv sync --reinstall-package sayso`.")
    return FileResponse(file)
