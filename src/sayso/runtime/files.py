import secrets
from pathlib import Path


def write_private(path: Path, data: bytes) -> None:
    """The file is owner-only from its first byte, and appears whole or not at all."""
    draft = path.with_name(f".{secrets.token_hex(8)}")
    try:
        draft.touch(mode=0o600)
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
