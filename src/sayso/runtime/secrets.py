import os
import secrets
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from sayso.domain.errors import SaysoError, file_error
from sayso.runtime.files import write_private


class _Secrets(BaseModel):
    token: str = Field(min_length=1)


def access_token(home: Path) -> str:
    """SAYSO_TOKEN, or else a random token that lasts as long as the data folder."""
    if token := os.environ.get("SAYSO_TOKEN"):
        return token
    path = home / "secrets.json"
    try:
        if not path.exists():
            write_private(path, _Secrets(token=secrets.token_urlsafe(32)).model_dump_json().encode())
        return _Secrets.model_validate_json(path.read_bytes()).token
    except OSError as error:
        raise file_error(error, path) from error
    except ValidationError:
        raise SaysoError("bad_secrets", f"{path} is damaged. Delete it, and Sayso makes a new token.") from None
