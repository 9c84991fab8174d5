"""A GGUF model can be several files: shards, and a projector for pictures."""

import re
from pathlib import Path, PurePosixPath

SHARD = re.compile(r"-\d{5}-of-\d{5}")


def is_projector(file: str) -> bool:
    return "mmproj" in PurePosixPath(file).name.lower()


def is_first(file: Path) -> bool:
    """Whether this is the file that a model is loaded by."""
    later_shard = SHARD.search(file.name) and "-00001-of-" not in file.name
    return file.suffix.lower() == ".gguf" and not is_projector(file.name) and not later_shard


def weights_and_projector(path: Path) -> tuple[Path, Path | None]:
    """`path` is a model's file, or its folder."""
    beside = sorted((path if path.is_dir() else path.parent).glob("*.gguf"))
    weights = next(filter(is_first, beside), path / "model.gguf") if path.is_dir() else path
    # In a folder of unrelated models, a projector could be anyone's.
    families = {re.split(r"[-._]i?q\d|[-._]b?f16", file.stem.lower())[0] for file in beside if is_first(file)}
    return weights, next((file for file in beside if is_projector(file.name)), None) if len(families) == 1 else None
