"""Models in the user's own folders, which Sayso reads and never changes."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from sayso.domain.errors import SaysoError
from sayso.models.catalogue import Entry
from sayso.models.gguf_files import SHARD, is_first
from sayso.models.hub import licence_in

PREFIX = "file:"
# Someone will name their whole home folder.
MAX_DEPTH, MAX_FOLDERS = 4, 5000


def check_folder(folder: str) -> None:
    with suppress(OSError, RuntimeError, ValueError):
        if (path := Path(folder).expanduser()).is_absolute() and path.is_dir():
            return
    raise SaysoError("invalid_input", f"There is no folder at {folder}. Give its full path.")


def scan(folder: Path) -> Iterator[Entry]:
    for place, folders, files in islice(os.walk(folder), MAX_FOLDERS):
        deep = len(Path(place).relative_to(folder).parts) >= MAX_DEPTH
        folders[:] = [] if deep else sorted(name for name in folders if name != "espeak-ng-data" and name[0] != ".")
        if whole := describe(Path(place)):
            folders.clear()
            yield whole
        else:
            paths = (Path(place, file) for file in sorted(files) if file.lower().endswith((".gguf", ".onnx")))
            yield from filter(None, map(describe, paths))


def describe(path: Path) -> Entry | None:
    """What a file or a folder is, by what is in it."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        facts = _folder(path) if path.is_dir() else _file(path)
        return Entry.model_validate({"name": f"{PREFIX}{path}", **facts}) if facts else None
    return None


def _folder(path: Path) -> dict[str, object] | None:
    if not (path / "tokenizer.json").is_file():
        return None
    if (weights := path / "model.bin").is_file():
        return {"kind": "recogniser", "title": path.name, "download_bytes": weights.stat().st_size}
    models = [*path.glob("*.onnx"), *path.glob("onnx/*.onnx")]
    if models and any(path.glob("**/[a-z][fm]_*.bin")):
        size = models[0].stat().st_size
        return {
            "kind": "voice",
            "title": path.name,
            "download_bytes": size,
            "quality": "kokoro",
            "licence": "Apache-2.0",
        }
    return None


def _file(path: Path) -> dict[str, object] | None:
    size = path.stat().st_size
    if is_first(path):
        shards = [file for file in path.parent.iterdir() if SHARD.sub("", file.name) == SHARD.sub("", path.name)]
        size = sum(file.stat().st_size for file in shards)
        return {"kind": "model", "title": SHARD.sub("", path.stem), "download_bytes": size}
    if path.suffix != ".onnx":
        return None
    config, card = json.loads(path.with_suffix(".onnx.json").read_bytes()), path.with_name("MODEL_CARD")
    language = config.get("language", {}).get("code") or config["espeak"]["voice"].replace("cmn", "zh")
    quality = config["audio"].get("quality")
    return {
        "kind": "voice",
        "title": path.stem,
        "download_bytes": size,
        "language": language.replace("-", "_").partition("_")[0].lower(),
        "quality": quality if quality in ("x_low", "low", "high") else "medium",
        "licence": licence_in(card.read_text("utf-8", "replace")) if card.is_file() else "",
    }
