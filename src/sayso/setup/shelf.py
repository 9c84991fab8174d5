"""The model manager: what is here, what could be, and the downloads between the two."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import psutil

from sayso.domain.errors import SaysoError
from sayso.domain.providers import OLLAMA, provider_of
from sayso.domain.status import Kind, ModelFiles, Shelved
from sayso.llm import ollama
from sayso.models import catalogue, hub, own
from sayso.models.catalogue import Entry
from sayso.models.library import Library
from sayso.runtime.slot import Slot
from sayso.runtime.tasks import Tasks, explain
from sayso.setup.speech import split_speaker

# A loaded model takes about this many times its size, and the system needs the rest of the memory.
LOADED_SHARE, USABLE_SHARE = 1.3, 0.75


class Shelf:
    def __init__(
        self,
        library: Library,
        slots: dict[Kind, Slot[Any]],
        on_progress: Callable[[], object],
        on_added: Callable[[ModelFiles], Awaitable[object]],
    ) -> None:
        self._library, self._slots, self._on_progress, self._on_added = library, slots, on_progress, on_added
        # Those under way, and those that were cancelled or failed and can be taken up again.
        self.downloads: dict[str, ModelFiles] = {}
        self._running: dict[str, asyncio.Task[ModelFiles]] = {}
        self.tasks = Tasks()

    async def models(self) -> list[Shelved]:
        installed, pulled = await asyncio.gather(asyncio.to_thread(self._library.installed), ollama.list_models())
        entries = {entry.name: entry for entry in (*catalogue.LISTED, *self._library.unfinished(), *installed)}
        served = [
            self._shelved(ModelFiles(name=m.name, kind="model", title=m.title, total_bytes=m.bytes, state="installed"))
            for m in pulled
        ]
        return [self.describe(entry) for entry in entries.values()] + served

    def describe(self, entry: Entry) -> Shelved:
        return self._shelved(self._library.describe(entry)).model_copy(
            update={"licence": entry.licence, "language": entry.language}
        )

    def pull(self, name: str) -> asyncio.Task[ModelFiles]:
        """Begin a download, or take one up again. `downloads` follows it."""
        name = name.strip()
        if name not in self._running:
            entry = self._library.find(name)
            blank = ModelFiles(name=name, kind="model", title=name, total_bytes=0, state="missing")
            self.downloads[name] = files = self._library.describe(entry) if entry else blank
            files.state = "downloading"
            self._running[name] = task = self.tasks.start(self._pull(files))
            task.add_done_callback(lambda _: self._ended(files))
            self._on_progress()
        return self._running[name]

    def cancel(self, name: str) -> None:
        if task := self._running.get(name):
            task.cancel()

    async def remove(self, name: str) -> None:
        """A model, or as much of one as has been downloaded."""
        if name.startswith(own.PREFIX):
            raise SaysoError("invalid_input", "Sayso does not delete from your own folders. Delete the file yourself.")
        if task := self._running.get(name):
            task.cancel()
            await asyncio.wait([task])
        unfinished = self.downloads.pop(name, None)
        for slot in self._slots.values():
            if split_speaker(slot.name or "")[0] == name:
                await slot.unload()
        try:
            await (
                ollama.remove(name) if provider_of(name) == OLLAMA else asyncio.to_thread(self._library.remove, name)
            )
        except SaysoError:
            if not unfinished:
                raise
        finally:
            self._on_progress()

    async def _pull(self, files: ModelFiles) -> ModelFiles:
        try:
            if provider_of(files.name) == OLLAMA:
                async for progress in ollama.pull(files.name):
                    files.done_bytes, files.total_bytes = progress
                    self._on_progress()
            elif not ((known := self._library.find(files.name)) and self._library.has(known)):
                entry = await hub.resolve(files.name)
                files.kind, files.title, files.total_bytes = entry.kind, entry.title, entry.download_bytes
                await self._library.install(entry, files, self._on_progress)
            files.state, files.done_bytes = "installed", files.total_bytes
            await self._on_added(files)
        except Exception as error:
            files.problem = explain(error).problem
        return files

    def _ended(self, files: ModelFiles) -> None:
        del self._running[files.name]
        if files.state == "installed" and not files.problem:
            self.downloads.pop(files.name, None)
        elif files.state != "installed":
            files.state = "paused"
        self._on_progress()

    def _shelved(self, files: ModelFiles) -> Shelved:
        return Shelved(
            **files.model_dump(),
            loaded=split_speaker(self._slots[files.kind].name or "")[0] == files.name,
            fits=files.total_bytes * LOADED_SHARE < psutil.virtual_memory().total * USABLE_SHARE,
            removable=not files.name.startswith(own.PREFIX),
        )
