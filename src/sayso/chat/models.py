"""The language models that a chat can name, and which of them is loaded."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import psutil

from sayso.domain.errors import SaysoError
from sayso.domain.settings import Settings
from sayso.domain.status import ModelInfo
from sayso.llm import ollama
from sayso.llm.embedded import open_embedded
from sayso.llm.ending import calibrate
from sayso.llm.provider import Provider
from sayso.models import catalogue
from sayso.models.library import Library
from sayso.runtime.slot import Slot

TITLE_WINDOW = 2048


class Models:
    def __init__(
        self,
        library: Library,
        settings: Callable[[], Settings],
        default: Callable[[], str],
        on_change: Callable[[], object],
        for_calls: bool,
    ) -> None:
        self._library, self._settings, self._for_calls = library, settings, for_calls
        self.slot = Slot(self._open_for_replies, default, on_change)

    async def available(self) -> list[ModelInfo]:
        return self._installed() + await ollama.list_models()

    @asynccontextmanager
    async def for_titles(self) -> AsyncIterator[Provider]:
        """The model set for titles, else the lightest on this machine. Neither displaces the one that is loaded."""
        loaded = self.slot.loaded
        name = self._settings().title_model or await self._lightest(loaded)
        async with (
            self.slot.use(name) if loaded and name == loaded.name else self._open(name, self._side_window(name))
        ) as model:
            yield model

    async def _lightest(self, loaded: Provider | None) -> str:
        # Ollama may unload one model to load another, so of its models only the loaded one will do.
        free_bytes = psutil.virtual_memory().available
        sizes = {model.name: model.bytes for model in self._installed() if 2 * model.bytes < free_bytes}
        if loaded and loaded.local:
            served = loaded.name.startswith(ollama.PREFIX)
            known = await ollama.list_models() if served else self._installed()
            sizes[loaded.name] = next((model.bytes for model in known if model.name == loaded.name), 0)
        if not sizes:
            raise SaysoError("not_installed", "No model on this machine can write titles. Pick one in Settings.")
        return min(sizes, key=sizes.__getitem__)

    def _side_window(self, name: str) -> int:
        # Ollama loads a model again for another window.
        return self._settings().window if name.startswith(ollama.PREFIX) else TITLE_WINDOW

    def _installed(self) -> list[ModelInfo]:
        return [
            ModelInfo(name=entry.name, title=entry.title, bytes=entry.download_bytes, thinks=entry.thinks, local=True)
            for entry in self._library.installed("model")
        ]

    def _open(self, name: str, window: int) -> AbstractAsyncContextManager[Provider]:
        if name.startswith(ollama.PREFIX):
            return ollama.open_ollama(name, window)
        return open_embedded(name, self._library.path(name, "model"), window, catalogue.entry(name, "model").window)

    @asynccontextmanager
    async def _open_for_replies(self, name: str) -> AsyncIterator[Provider]:
        async with self._open(name, self._settings().window) as model:
            if self._for_calls and model.local:
                await calibrate(model)
            yield model
