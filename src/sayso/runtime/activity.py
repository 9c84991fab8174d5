import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

# Work that gives way also waits out the short gaps between one reply and the next.
SETTLE_S = 0.3


class Activity:
    """Whether someone is waiting for a reply or is on a call, so that background work can give way."""

    def __init__(self) -> None:
        self._holders = 0
        self._ended_at = time.monotonic()
        self._quiet = asyncio.Event()
        self._quiet.set()
        self._yielding: set[asyncio.Task[None]] = set()

    @property
    def idle_s(self) -> float:
        return 0 if self._holders else time.monotonic() - self._ended_at

    @contextmanager
    def hold(self) -> Iterator[None]:
        self._holders += 1
        self._quiet.clear()
        for task in self._yielding:
            task.cancel()
        try:
            yield
        finally:
            self._holders -= 1
            self._ended_at = time.monotonic()
            if not self._holders:
                self._quiet.set()

    async def when_quiet(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Do the work while nothing else is going on. If something begins, drop it, and start over afterwards."""
        while True:
            await self._quiet.wait()
            await asyncio.sleep(SETTLE_S)
            if self._holders:
                continue
            async with asyncio.TaskGroup() as group:
                self._yielding.add(task := group.create_task(work()))
                task.add_done_callback(self._yielding.discard)
            if not task.cancelled():
                return
