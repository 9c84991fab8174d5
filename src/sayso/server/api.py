"""The routes put together, behind the guard."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from sayso.domain.errors import Problem, SaysoError, invalid
from sayso.domain.events import Event
from sayso.server import assistants, audio, bin, chats, library, messages, page, providers, search, system, workspaces
from sayso.server.common import problem_response
from sayso.server.realtime import socket

ROUTERS = [
    room.router
    for room in (system, chats, messages, search, workspaces, assistants, bin, providers, library, audio, socket, page)
]
MAX_BODY_BYTES = 32 * 2**20
_STATUSES = {
    **dict.fromkeys(["invalid_input", "bad_audio", "bad_template", "unknown_model"], 422),
    **dict.fromkeys(["not_found", "in_bin"], 404),
    **dict.fromkeys(["busy", "conflict", "taken", "assistant_gone"], 409),
    "disk_full": 507,
}


def build_api() -> FastAPI:
    """Set `state.sayso` to the App before serving it."""
    api = FastAPI(
        title="Sayso",
        docs_url=None,  # these two load from a CDN
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    for router in ROUTERS:
        api.include_router(router)
    api.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)

    @api.exception_handler(SaysoError)
    async def explained(_: Request, error: SaysoError) -> Response:
        return problem_response(_STATUSES.get(error.code, 503), error.problem)

    @api.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        return problem_response(422, invalid(error, "request").problem)

    @api.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return problem_response(error.status_code, Problem(code=f"http_{error.status_code}", message=error.detail))

    return api


def schema() -> dict[str, Any]:
    """OpenAPI, plus the event stream's types. The page's types are generated from it."""
    document = build_api().openapi()
    event = TypeAdapter(Event).json_schema(mode="serialization", ref_template="#/components/schemas/{model}")
    document["components"]["schemas"] = {**event.pop("$defs"), "Event": event, **document["components"]["schemas"]}
    return document
