"""Converts a downloaded model in a child process, which gives its memory back afterwards."""

import importlib
from pathlib import Path

from sayso.domain.errors import file_error
from sayso.runtime.child import serve_parent


def _convert(converter: str, source: str, target: str) -> None:
    try:
        importlib.import_module(f"sayso.models.convert_{converter}").convert(Path(source), Path(target))
    except OSError as error:
        raise file_error(error, target) from error


if __name__ == "__main__":
    serve_parent(_convert)
