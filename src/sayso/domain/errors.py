import errno
from collections.abc import Sequence
from typing import Any, Protocol, Self

from pydantic import BaseModel


class Problem(BaseModel):
    """An error as it is stored and sent: a stable code, and a message that names the cause and the cure."""

    code: str
    message: str


class SaysoError(Exception):
    """A failure that is shown to the user as it stands, with no traceback."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.problem = Problem(code=code, message=message)
        self.retry_in_s: float | None = None

    def passing(self, wait_s: float = 0) -> Self:
        """Mark it as worth another try, after at least this long."""
        self.retry_in_s = wait_s
        return self


def disk_full(where: object) -> SaysoError:
    return SaysoError("disk_full", f"The disk that holds {where} is full. Free some space, then try again.")


def file_error(error: OSError, path: object) -> SaysoError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(path)
    cause = error.strerror or error
    return SaysoError("file_error", f"Cannot use {path}: {cause}. Check the path and its permissions.")


class _Invalid(Protocol):
    def errors(self) -> Sequence[Any]: ...


def invalid(error: _Invalid, what: str) -> SaysoError:
    """The first complaint of a validation error."""
    first = error.errors()[0]
    place = ".".join(str(step) for step in first["loc"] if step != "body")
    cause = first["msg"][:500].removeprefix("Value error, ")
    return SaysoError("invalid_input", f"Invalid {what}: {place + ': ' if place else ''}{cause}.")
