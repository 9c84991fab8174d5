import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Generic, TypeVar

from sayso.domain.errors import Problem
from sayso.domain.status import LoadState
from sayso.runtime.machine import return_free_memory
from sayso.runtime.tasks import Tasks, explain

T = TypeVar("T")


class Slot(Generic[T]):
    """Owns one loaded model. Asking for another unloads the old one first, once nobody is using it."""

    def __init__(
        self,
        open_model: Callable[[str], AbstractAsyncContextManager[T]],
        chosen: Callable[[], str],
        on_change: Callable[[], object],
    ) -> None:
        self._open, self._chosen, self._on_change = open_model, chosen, on_change
        self._loaded: tuple[str, T] | None = None
        self._stale, self.used_at = False, time.monotonic()
        self._users: Counter[str] = Counter()
        self._released = asyncio.Event()
        self._exits = AsyncExitStack()
        self._lock = asyncio.Lock()
        self._tasks = Tasks()
        self.state: LoadState = "idle"
        self.problem: Problem | None = None

    @property
    def loaded(self) -> T | None:
        return self._loaded[1] if self._loaded else None

    @property
    def name(self) -> str | None:
        return self._loaded[0] if self._loaded else None

    async def get(self, name: str | None = None) -> T:
        """By default the chosen model."""
        name, self.used_at = name or self._chosen(), time.monotonic()
        if self._loaded and self._loaded[0] == name and not self._stale:
            return self._loaded[1]
        # A caller that gives up must not abandon a load that others wait for, and wait() cancels nothing.
        loading = self._tasks.start(self._load(name))
        await asyncio.wait([loading])
        return loading.result()

    @asynccontextmanager
    async def use(self, name: str | None = None) -> AsyncIterator[T]:
        """Like `get`, and it stays loaded meanwhile."""
        name = name or self._chosen()
        if self._stale:  # as its own user, this caller would keep it from ever being loaded anew
            await self.get(name)
        self._users[name] += 1
        try:
            yield await self.get(name)
        finally:
            self._users[name] -= 1
            self._released.set()

    def reload_on_next_use(self) -> None:
        self._stale = True

    async def _load(self, name: str) -> T:
        while True:
            async with self._lock:
                in_use = self._loaded and self._users[self._loaded[0]]
                if self._loaded and self._loaded[0] == name and (in_use or not self._stale):
                    return self._loaded[1]
                if not in_use:
                    return await self._replace(name)
                self._released.clear()
            await self._released.wait()

    async def _replace(self, name: str) -> T:
        await self._unload()
        self._report("loading")
        try:
            self._loaded = name, await self._exits.enter_async_context(self._open(name))
        except Exception as error:
            explained = explain(error)
            if name == self._chosen():
                self._report("failed", explained.problem)
            else:  # only the chat that names it needs to know
                self._report("idle")
            raise explained from None
        self._report("ready")
        return self._loaded[1]

    async def unload(self) -> None:
        """Once whoever is using it has finished."""
        while True:
            async with self._lock:
                if not (self._loaded and self._users[self._loaded[0]]):
                    await self._unload()
                    return self._report("idle")
                self._released.clear()
            await self._released.wait()

    async def _unload(self) -> None:
        had_one, self._loaded, self._stale = bool(self._loaded), None, False
        await self._exits.aclose()
        if had_one:
            return_free_memory()

    def _report(self, state: LoadState, problem: Problem | None = None) -> None:
        self.state, self.problem = state, problem
        self._on_change()

    async def close(self) -> None:
        await self._tasks.close()
        await self._unload()
