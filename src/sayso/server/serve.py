"""Running the server: the lock, the port, and a clean way down."""

import asyncio
import errno
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

import uvicorn
from filelock import FileLock, Timeout

from sayso.app import open_app
from sayso.domain.errors import SaysoError, file_error
from sayso.runtime.folders import data_folder
from sayso.runtime.secrets import access_token
from sayso.server.api import build_api
from sayso.server.guard import Guard, Keys
from sayso.server.realtime.incoming import MAX_EVENT_BYTES

HOST = "127.0.0.1"
# Importing the model libraries holds the interpreter, so the page gets a moment to load first.
WARM_AFTER_S = 0.3


async def serve(port: int, model: str | None, on_ready: Callable[[str, str], object]) -> None:
    """Serve until told to quit. `on_ready` gets a sign-in link to show, and a single-use one to open."""
    home = data_folder()
    with _only_server(home) as note, _listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}"
        keys = Keys(access_token(home))
        async with open_app(model, for_calls=True) as app:
            note(address)
            app.tidy()
            api = build_api()
            api.state.sayso = app
            config = uvicorn.Config(
                Guard(api, keys),
                lifespan="off",
                log_level="warning",
                access_log=False,
                proxy_headers=False,
                server_header=False,
                ws_max_size=4 * MAX_EVENT_BYTES,  # above our own limit, so that the client is told why
                ws_per_message_deflate=False,
                ws_ping_interval=None,  # on loopback a dead peer closes its socket; a busy one must not be dropped
                timeout_graceful_shutdown=5,
            )
            on_ready(f"{address}/signin?token={keys.link}", f"{address}/signin?token={keys.single_use()}")

            async def warm() -> None:
                await asyncio.sleep(WARM_AFTER_S)
                await app.warm()

            app.tasks.start(warm())
            server = _Server(config)
            if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                signal.signal(signal.SIGHUP, server.handle_exit)  # the terminal was closed
            await server.serve([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own handler raises the signal again afterwards, before replies are saved and models closed.
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True


@contextmanager
def _only_server(home: Path) -> Iterator[Callable[[str], object]]:
    address_file = home / "server.address"
    try:
        with FileLock(home / "server.lock", timeout=0):
            address_file.write_text("")
            yield address_file.write_text
    except Timeout:
        where = f" at {address}" if (address := address_file.read_text()) else ""
        cure = "Use that one, stop it first, or set SAYSO_HOME to another folder."
        raise SaysoError("already_running", f"Sayso is already running on {home}{where}. {cure}") from None
    except OSError as error:
        raise file_error(error, home) from error


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else f"is refused ({error.strerror})"
        raise SaysoError("port_in_use", f"Port {port} {cause}. Choose another with --port.") from None
    # Connections inherit this. asyncio sets it only on sockets that it made, and without it sound waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
