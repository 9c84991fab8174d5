import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from sayso.domain.errors import SaysoError

T = TypeVar("T")
log = logging.getLogger("sayso")


def explain(error: BaseException) -> SaysoError:
    """Any failure as one that can be shown. Only Sayso's own faults reach the log."""
    if isinstance(error, SaysoError):
        return error
    log.error("Unexpected error", exc_info=error)
    return SaysoError("internal", f"Sayso hit a fault of its own ({error!r}). Try again, and report it if it returns.")


class Tasks:
    """Background tasks with one owner: each failure is reported, and none outlives `close`."""

    def __init__(self, on_error: Callable[[SaysoError], object] = lambda _: None) -> None:
        self._on_error = on_error
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._on_error(explain(error))

    async def close(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)
