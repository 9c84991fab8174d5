"""What routes and sockets share."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, WebSocket, WebSocketDisconnect
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse

from sayso.app import App
from sayso.domain.errors import Problem


async def _app(connection: HTTPConnection) -> App:
    app: App = connection.app.state.sayso
    return app


TheApp = Annotated[App, Depends(_app)]


def problem_response(status: int, problem: Problem) -> JSONResponse:
    return JSONResponse({"error": problem.model_dump()}, status)


async def relay(
    socket: WebSocket,
    outbox: asyncio.Queue[str | None],
    receive: Callable[[str | bytes], Awaitable[None]] | None = None,
) -> None:
    """Carry a socket both ways until the client leaves. A None in the outbox closes it."""

    async def send() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the client has gone
            while text := await outbox.get():
                await socket.send_text(text)
            await socket.close()

    async with asyncio.TaskGroup() as tasks:
        sending = tasks.create_task(send())
        while (message := await socket.receive())["type"] == "websocket.receive":
            if receive:
                await receive(message.get("text") or message.get("bytes") or "")
        sending.cancel()
