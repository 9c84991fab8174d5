"""One file from the Hugging Face hub. The hub's own client cannot resume a download from an earlier run."""

import asyncio
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import httpx2

from sayso.domain.errors import SaysoError
from sayso.runtime.http import http_client


def hub_client(read_timeout_s: float) -> httpx2.AsyncClient:
    hub, headers = os.environ.get("HF_ENDPOINT") or "https://huggingface.co", {"Accept-Encoding": "identity"}
    if token := os.environ.get("HF_TOKEN"):  # for gated models; it is not sent on to another host
        headers["Authorization"] = f"Bearer {token.strip()}"
    return http_client(hub, read_timeout_s=read_timeout_s, follow_redirects=True, headers=headers)


async def download(repository: str, file: str, target: Path, on_bytes: Callable[[int], object]) -> None:
    """Fetch `file` to `target`, which appears only when whole. `on_bytes` gets the size so far."""
    url = f"/{repository}/resolve/main/{file}"
    try:
        async with hub_client(read_timeout_s=300) as client:
            head = checked(await client.head(url), repository)
            tags = [step.headers.get("x-linked-etag") for step in (*head.history, head)]
            tag = (next(filter(None, tags), None) or head.headers.get("etag", "")).removeprefix("W/").strip('"')
            # Named after the file's version, so that pieces of two versions are never joined.
            partial = target.with_name(f"{target.name}.{hashlib.sha256(tag.encode()).hexdigest()[:12]}.part")
            have = partial.stat().st_size if partial.exists() else 0
            async with client.stream("GET", url, headers={"Range": f"bytes={have}-"} if have else {}) as response:
                if response.status_code != httpx2.codes.RANGE_NOT_SATISFIABLE:  # else it is all here
                    resumed = checked(response, repository).status_code == httpx2.codes.PARTIAL_CONTENT
                    with partial.open("ab" if resumed else "wb") as output:
                        async for chunk in response.aiter_bytes():
                            output.write(chunk)
                            on_bytes(output.tell())
    except httpx2.HTTPError as error:
        cause = str(error) or type(error).__name__
        cure = "Check the connection and try again: it goes on where it stopped."
        raise SaysoError("download_failed", f"The download of {repository} was cut off ({cause}). {cure}") from error
    # A large file's tag is its SHA-256.
    if len(tag) == 64 and await asyncio.to_thread(_sha256, partial) != tag:
        partial.unlink()
        raise SaysoError("download_failed", f"{file} of {repository} arrived damaged. Try again.")
    partial.replace(target)


def checked(response: httpx2.Response, repository: str) -> httpx2.Response:
    if response.status_code in (401, 403, 404, 451):
        raise SaysoError("hub_refused", f"The model hub refused {repository} (HTTP {response.status_code}).")
    if response.is_error:
        raise SaysoError("download_failed", f"The model hub answered HTTP {response.status_code}. Try again later.")
    if response.headers.get("content-type", "").startswith("text/html"):
        raise SaysoError("download_failed", "A web page came in place of the model hub. Sign in to this network first.")
    return response


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
