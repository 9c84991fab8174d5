import os
from pathlib import Path

import platformdirs

from sayso.domain.errors import file_error


def data_folder() -> Path:
    return _ensure(os.environ.get("SAYSO_HOME") or platformdirs.user_data_dir("sayso", appauthor=False))


def models_folder() -> Path:
    """Shared by every data folder, so that a model is downloaded once a machine."""
    return _ensure(os.environ.get("SAYSO_MODELS") or platformdirs.user_cache_path("sayso", appauthor=False) / "models")


def _ensure(place: str | Path) -> Path:
    folder = Path(place).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise file_error(error, folder) from error
    return folder
