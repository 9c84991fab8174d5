import os
import secrets
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sayso.domain.errors import SaysoError, file_error
from sayso.runtime.files import write_private


class _Key(BaseModel):
    origin: str
    key: str


class _Secrets(BaseModel):
    token: str = ""
    keys: dict[str, _Key] = {}


def access_token(home: Path) -> str:
    """SAYSO_TOKEN, or else a random token that lasts as long as the data folder."""
    if token := os.environ.get("SAYSO_TOKEN"):
        return token
    if not (known := _read(home)).token:
        known.token = secrets.token_urlsafe(32)
        _write(home, known)
    return known.token


class Keys:
    """Providers' keys. Each is kept with the server that it was given for, and is sent to no other."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def get(self, provider_id: str, origin: str) -> str:
        saved = _read(self._home).keys.get(provider_id)
        return saved.key if saved and saved.origin == origin else ""

    def put(self, provider_id: str, origin: str, key: str) -> None:
        known = _read(self._home)
        known.keys.pop(provider_id, None)
        if key:
            known.keys[provider_id] = _Key(origin=origin, key=key)
        _write(self._home, known)


def _read(home: Path) -> _Secrets:
    path = home / "secrets.json"
    try:
        return _Secrets.model_validate_json(path.read_bytes()) if path.exists() else _Secrets()
    except OSError as error:
        raise file_error(error, path) from error
    except ValidationError:
        cure = "Mend it, or delete it and enter your providers' keys again."
        raise SaysoError("bad_secrets", f"{path} is damaged. {cure}") from None


def _write(home: Path, known: _Secrets) -> None:
    try:
        write_private(home / "secrets.json", known.model_dump_json(indent=2).encode())
    except OSError as error:
        raise file_error(error, home / "secrets.json") from error
