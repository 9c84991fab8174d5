"""The models on this machine. A model's folder exists only once the model is whole."""

import shutil
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from filelock import AsyncFileLock

from sayso.domain.errors import SaysoError, file_error
from sayso.domain.status import Kind, ModelFiles
from sayso.models import catalogue
from sayso.models.catalogue import Entry
from sayso.models.download import download
from sayso.runtime.child import child_process

# A converted model is at most this share of its download, and both are on disk for a moment.
CONVERTED_SHARE = 0.6


class Library:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def has(self, entry: Entry) -> bool:
        return (self._folder / entry.name).is_dir()

    def installed(self, kind: Kind) -> list[Entry]:
        return [entry for entry in catalogue.ENTRIES if entry.kind == kind and self.has(entry)]

    def path(self, name: str, kind: Kind) -> Path:
        entry = catalogue.entry(name, kind)
        if not self.has(entry):
            cure = "Run `sayso setup` (or `sayso setup --preset starter`), or open the page and press Download."
            raise SaysoError("not_installed", f"{entry.title} is not downloaded yet. {cure}")
        return self._folder / name

    def describe(self, entry: Entry) -> ModelFiles:
        files = ModelFiles(
            name=entry.name, kind=entry.kind, title=entry.title, total_bytes=entry.download_bytes, state="missing"
        )
        if self.has(entry):
            files.state, files.done_bytes = "installed", entry.download_bytes
        return files

    async def install(self, files: ModelFiles, on_change: Callable[[], object]) -> None:
        """Download and convert a model, keeping `files` up to date."""
        entry = catalogue.entry(files.name, files.kind)
        try:
            async with AsyncFileLock(self._folder / f".{entry.name}.lock"):
                if not self.has(entry):
                    await self._fetch(entry, files, on_change)
        except OSError as error:
            raise file_error(error, self._folder) from error
        finally:
            files.state = "installed" if self.has(entry) else "missing"
        files.done_bytes = files.total_bytes
        on_change()

    async def _fetch(self, entry: Entry, files: ModelFiles, on_change: Callable[[], object]) -> None:
        work = self._folder / f".{entry.name}.partial"
        source, converted = work / "download", work / "converted"
        source.mkdir(parents=True, exist_ok=True)
        self._check_space(entry, sum(file.stat().st_size for file in source.iterdir()))
        files.state = "downloading"
        on_change()
        whole_bytes = 0

        def on_bytes(count: int) -> None:
            files.done_bytes = min(whole_bytes + count, files.total_bytes)
            on_change()

        for file in entry.files:
            target = source / PurePosixPath(file).name
            if not target.exists():
                await download(entry.repository, file, target, on_bytes)
            whole_bytes += target.stat().st_size
        if entry.converter:
            files.state = "converting"
            on_change()
            converted.mkdir(exist_ok=True)
            job = {"converter": entry.converter, "source": str(source), "target": str(converted)}
            async with child_process("sayso.models.convert", job, what=f"Converting {entry.title}"):
                source = converted
        source.rename(self._folder / entry.name)
        shutil.rmtree(work)

    def _check_space(self, entry: Entry, have_bytes: int) -> None:
        needed = entry.download_bytes * (1 + CONVERTED_SHARE if entry.converter else 1) - have_bytes
        if (free := shutil.disk_usage(self._folder).free) < needed:
            raise SaysoError(
                "disk_full",
                f"{entry.title} needs {needed / 1e6:,.0f} MB, but the disk that holds {self._folder} has only "
                f"{free / 1e6:,.0f} MB free. Free some space, or set SAYSO_MODELS to a folder on another disk.",
            )
