"""The models on this machine. A model's folder exists only once the model is whole."""

import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path, PurePosixPath

from filelock import AsyncFileLock

from sayso.domain.errors import SaysoError, file_error
from sayso.domain.status import Kind, ModelFiles
from sayso.models import catalogue, own
from sayso.models.catalogue import Entry
from sayso.models.download import download
from sayso.runtime.child import child_process

# A converted model is at most this share of its download, and both are on disk for a moment.
CONVERTED_SHARE = 0.6
# What the hub said of a model, kept in its folder.
MANIFEST = "sayso.json"


class Library:
    def __init__(self, folder: Path, own_places: Callable[[], list[Path]] = list) -> None:
        """`own_places` are the user's folders and files. A name from a shared assistant can open no others."""
        self._folder, self._own_places = folder, own_places

    def find(self, name: str) -> Entry | None:
        if name.startswith(own.PREFIX):
            path = self._place(name)
            allowed = ".." not in path.parts and any(map(path.is_relative_to, self._own_places()))
            return own.describe(path) if allowed else None
        return _read_manifest(self._place(name)) or catalogue.find(name)

    def entry(self, name: str, kind: Kind) -> Entry:
        if (entry := self.find(name)) and entry.kind == kind:
            return entry
        if name.startswith(own.PREFIX):
            raise SaysoError(
                "unknown_model", f"There is no {kind} at {self._place(name)}, or it is not in your model folders."
            )
        names = ", ".join(entry.name for entry in self.installed(kind)) or "none"
        cure = f"Choose one of those on this machine ({names}), or see `sayso models list --all`."
        raise SaysoError("unknown_model", f"There is no {kind} called {name!r}. {cure}")

    def has(self, entry: Entry) -> bool:
        return self._place(entry.name).exists()

    def installed(self, kind: Kind | None = None) -> list[Entry]:
        fetched = (
            _read_manifest(folder) or catalogue.find(folder.name) for folder in sorted(self._folder.glob("[!.]*"))
        )
        found = (
            entry
            for place in self._own_places()
            for entry in (own.scan(place) if place.is_dir() else [own.describe(place)])
        )
        return list(
            {entry.name: entry for entry in (*fetched, *found) if entry and kind in (None, entry.kind)}.values()
        )

    def unfinished(self) -> list[Entry]:
        return list(filter(None, map(_read_manifest, self._folder.glob(".*.partial"))))

    def path(self, name: str, kind: Kind) -> Path:
        if not self.has(entry := self.entry(name, kind)):
            cure = f"Download it in Settings, under Models, or run `sayso setup` or `sayso models pull {name}`."
            raise SaysoError("not_installed", f"{entry.title} is not downloaded yet. {cure}")
        return self._place(name)

    def describe(self, entry: Entry) -> ModelFiles:
        files = ModelFiles(
            name=entry.name, kind=entry.kind, title=entry.title, total_bytes=entry.download_bytes, state="missing"
        )
        if self.has(entry):
            files.state, files.done_bytes = "installed", entry.download_bytes
        elif begun := sum(file.stat().st_size for file in self._work(entry.name).glob("download/*")):
            files.state, files.done_bytes = "paused", begun
        return files

    def remove(self, name: str) -> None:
        place, work = self._place(name), self._work(name)
        if not (work.exists() or (place.exists() and self.find(name))):  # the folder may hold other things too
            raise SaysoError("not_found", f"{name} is not on this machine. `sayso models list` shows what is.")
        try:
            if work.exists():
                shutil.rmtree(work)
            if place.is_symlink() and self.find(name):
                place.unlink()
            elif place.exists() and self.find(name):
                shutil.rmtree(place.rename(work))  # so that half a model is never taken for a whole one
        except OSError as error:
            raise file_error(error, place) from error

    async def install(self, entry: Entry, files: ModelFiles, on_change: Callable[[], object]) -> None:
        """Download and convert a model, keeping `files` up to date."""
        try:
            async with AsyncFileLock(self._folder / f".{self._place(entry.name).name}.lock"):
                if not self.has(entry):
                    await self._fetch(entry, files, on_change)
        except OSError as error:
            raise file_error(error, self._folder) from error
        finally:
            files.state = "installed" if self.has(entry) else "missing"
        files.done_bytes = files.total_bytes
        on_change()

    def _place(self, name: str) -> Path:
        if name.startswith(own.PREFIX):
            return Path(name.removeprefix(own.PREFIX))
        if re.fullmatch(r"\w[\w.-]{0,100}", name):
            return self._folder / name
        readable = re.sub(r"\W+", "-", name)[:80]
        return self._folder / f"{readable}-{sha256(name.encode()).hexdigest()[:8]}"

    def _work(self, name: str) -> Path:
        return self._folder / f".{self._place(name).name}.partial"

    async def _fetch(self, entry: Entry, files: ModelFiles, on_change: Callable[[], object]) -> None:
        work = self._work(entry.name)
        source, converted = work / "download", work / "converted"
        source.mkdir(parents=True, exist_ok=True)
        (work / MANIFEST).write_text(entry.model_dump_json(), "utf-8")
        self._check_space(entry, sum(file.stat().st_size for file in source.iterdir()))
        files.state = "downloading"
        on_change()
        whole_bytes = 0

        def on_bytes(count: int) -> None:
            files.done_bytes = min(whole_bytes + count, files.total_bytes)
            on_change()

        for file in entry.files:
            repository, _, path = file.rpartition(":")
            target = source / PurePosixPath(path).name
            if not target.exists():
                await download(repository or entry.repository, path, target, on_bytes)
            whole_bytes += target.stat().st_size
        if entry.converter:
            files.state = "converting"
            on_change()
            converted.mkdir(exist_ok=True)
            job = {"converter": entry.converter, "source": str(source), "target": str(converted)}
            async with child_process("sayso.models.convert", job, what=f"Converting {entry.title}"):
                source = converted
        (source / MANIFEST).write_text(entry.model_dump_json(), "utf-8")
        source.rename(self._place(entry.name))
        shutil.rmtree(work)

    def _check_space(self, entry: Entry, have_bytes: int) -> None:
        needed = entry.download_bytes * (1 + CONVERTED_SHARE if entry.converter else 1) - have_bytes
        if (free := shutil.disk_usage(self._folder).free) < needed:
            raise SaysoError(
                "disk_full",
                f"{entry.title} needs {needed / 1e6:,.0f} MB, but the disk that holds {self._folder} has only "
                f"{free / 1e6:,.0f} MB free. Free some space, or set SAYSO_MODELS to a folder on another disk.",
            )


def _read_manifest(folder: Path) -> Entry | None:
    with suppress(OSError, ValueError):
        return Entry.model_validate_json((folder / MANIFEST).read_bytes())
    return None
