import hashlib
from pathlib import Path

from sayso.domain.errors import file_error
from sayso.runtime.files import write_private


class Blobs:
    """Files kept once, under their SHA-256."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, name: str) -> Path:
        return self._folder / name[:2] / name

    def put(self, data: bytes) -> str:
        path = self.path(name := hashlib.sha256(data).hexdigest())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_private(path, data)
        except OSError as error:
            raise file_error(error, path) from error
        return name

    def remove(self, name: str) -> None:
        try:
            self.path(name).unlink(missing_ok=True)
        except OSError as error:
            raise file_error(error, self.path(name)) from error
