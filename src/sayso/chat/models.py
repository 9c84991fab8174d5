"""The language models that a chat can name, and which of them is loaded."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

import psutil

from sayso.domain.errors import SaysoError
from sayso.domain.providers import OLLAMA, provider_of
from sayso.domain.settings import Settings
from sayso.domain.status import ModelInfo
from sayso.llm import ollama
from sayso.llm.connections import Connections
from sayso.llm.embedded import open_embedded
from sayso.llm.ending import calibrate
from sayso.llm.endpoint import is_local
from sayso.llm.provider import Provider
from sayso.models.library import Library
from sayso.runtime.slot import Slot

TITLE_WINDOW = 2048


class Models:
    """Embedded models and Ollama's share one slot. A connection's take no memory here, so any number run at once."""

    def __init__(
        self,
        library: Library,
        connections: Connections,
        settings: Callable[[], Settings],
        default: Callable[[], str],
        on_change: Callable[[], object],
        for_calls: bool,
    ) -> None:
        self._library, self._connections, self._settings = library, connections, settings
        self._default, self._for_calls = default, for_calls
        self._latest_served: Provider | None = None
        self.slot = Slot(self._open_for_replies, default, on_change)

    async def get(self, name: str | None = None) -> Provider:
        """By default the default model."""
        async with self.use(name) as model:
            return model

    @asynccontextmanager
    async def use(self, name: str | None = None) -> AsyncIterator[Provider]:
        if _is_served(name := self._connections.resolve(name or self._default())):
            self._latest_served = await self._connections.model(name, self._settings().window)
            yield self._latest_served
        else:
            async with self.slot.use(name) as model:
                yield model

    async def warm(self) -> None:
        if _is_served(self._connections.resolve(self._default())):
            await self.slot.unload()
        await self.get()

    async def available(self) -> list[ModelInfo]:
        installed, *served = await asyncio.gather(
            asyncio.to_thread(self._installed), ollama.list_models(), self._connections.offered()
        )
        models = {model.name: model for models in (installed, *served) for model in models}
        for mix in self._connections.all():
            for shown in [shown for route in mix.routes for shown in route.names] if mix.api == "mix" else []:
                with suppress(SaysoError):
                    real = self._connections.resolve(name := f"{mix.id}/{shown}")
                    known = models.get(real) or ModelInfo(name=real, title="", local=not await self.goes_to(real))
                    models[name] = known.model_copy(update={"name": name, "title": shown, "provider": mix.name})
        return list(models.values())

    async def goes_to(self, name: str) -> str | None:
        """Who off this machine gets what is said to this model."""
        if not (provider_id := provider_of(name := self._connections.resolve(name))):
            return None
        if provider_id == OLLAMA:
            return await ollama.goes_to(name)
        if not is_local(connection := self._connections.get(provider_id)):
            return connection.name
        return None if connection.api != "ollama" or (await self.get(name)).local else connection.name

    @asynccontextmanager
    async def for_titles(self) -> AsyncIterator[Provider]:
        """The model set for titles, else the lightest on this machine. Neither displaces the one that is loaded."""
        loaded = self.slot.loaded
        name = self._connections.resolve(self._settings().title_model or await self._lightest(loaded))
        at_hand = _is_served(name) or (loaded and name == loaded.name)
        async with self.use(name) if at_hand else self._open(name, self._side_window(name)) as model:
            if not (model.local or self._settings().title_model):
                raise _none_for_titles()
            yield model

    async def _lightest(self, loaded: Provider | None) -> str:
        # A server may unload one model to load another, so of its models only the one in use will do.
        installed, free_bytes = await asyncio.to_thread(self._installed), psutil.virtual_memory().available
        sizes = {model.name: model.bytes for model in installed if 2 * model.bytes < free_bytes}
        if loaded and loaded.local:
            known = await ollama.list_models() if provider_of(loaded.name) else installed
            sizes[loaded.name] = next((model.bytes for model in known if model.name == loaded.name), 0)
        if sizes:
            return min(sizes, key=sizes.__getitem__)
        if self._latest_served:
            return self._latest_served.name
        raise _none_for_titles()

    def _side_window(self, name: str) -> int:
        # Ollama loads a model again for another window.
        return self._settings().window if provider_of(name) else TITLE_WINDOW

    def _installed(self) -> list[ModelInfo]:
        return [
            ModelInfo(
                name=entry.name,
                title=entry.title,
                bytes=entry.download_bytes,
                window=entry.window or None,
                thinks=entry.thinks,
                local=True,
            )
            for entry in self._library.installed("model")
        ]

    def _open(self, name: str, window: int) -> AbstractAsyncContextManager[Provider]:
        if provider_of(name):
            return ollama.open_ollama(name, window)
        return open_embedded(name, self._library.path(name, "model"), window, self._library.entry(name, "model").window)

    @asynccontextmanager
    async def _open_for_replies(self, name: str) -> AsyncIterator[Provider]:
        async with self._open(name, self._settings().window) as model:
            if self._for_calls and model.local:
                await calibrate(model)
            yield model


def _none_for_titles() -> SaysoError:
    return SaysoError("not_installed", "No model on this machine can write titles. Pick one in Settings.")


def _is_served(name: str) -> bool:
    return provider_of(name) not in (None, OLLAMA)
