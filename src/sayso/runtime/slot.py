import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Generic, TypeVar

from sayso.domain.errors import Problem
from sayso.domain.status import LoadState
from sayso.runtime.tasks import Tasks, explain

T = TypeVar("T")


class Slot(Generic[T]):
    """Owns one loaded model. Asking for another unloads the old one first."""

    def __init__(
        self,
        open_model: Callable[[str], AbstractAsyncContextManager[T]],
        chosen: Callable[[], str],
        on_change: Callable[[], object],
    ) -> None:
        self._open, self._chosen, self._on_change = open_model, chosen, on_change
        self._loaded: tuple[str, T] | None = None
        self._exits = AsyncExitStack()
        self._lock = asyncio.Lock()
        self._tasks = Tasks()
        self.state: LoadState = "idle"
        self.problem: Problem | None = None

    async def get(self) -> T:
        name = self._chosen()
        if self._loaded and self._loaded[0] == name:
            return self._loaded[1]
        # A caller that gives up must not abandon a load that others wait for, and wait() cancels nothing.
        loading = self._tasks.start(self._load(name))
        await asyncio.wait([loading])
        return loading.result()

    async def _load(self, name: str) -> T:
        async with self._lock:
            if not self._loaded or self._loaded[0] != name:
                await self._unload()
                self._report("loading")
                try:
                    self._loaded = name, await self._exits.enter_async_context(self._open(name))
                except Exception as error:
                    explained = explain(error)
                    self._report("failed", explained.problem)
                    raise explained from None
                self._report("ready")
            return self._loaded[1]

    async def unload(self) -> None:
        async with self._lock:
            await self._unload()
            self._report("idle")

    async def _unload(self) -> None:
        self._loaded = None
        await self._exits.aclose()

    def _report(self, state: LoadState, problem: Problem | None = None) -> None:
        self.state, self.problem = state, problem
        self._on_change()

    async def close(self) -> None:
        await self._tasks.close()
        await self._unload()
