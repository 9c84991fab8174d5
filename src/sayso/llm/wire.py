"""JSON over HTTP to an engine, with every failure turned into a message."""

import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

import httpx2

from sayso.domain.errors import SaysoError

Json = dict[str, Any]


@dataclass(frozen=True)
class Wire:
    client: httpx2.AsyncClient
    refused: Callable[[str], SaysoError]
    lost: Callable[[], SaysoError]

    async def lines(self, path: str, body: Json) -> AsyncGenerator[Json]:
        """The objects of a stream, whether they come as plain lines or as server-sent events."""
        try:
            async with self.client.stream("POST", path, json=body) as response:
                # Not aiter_lines, which also breaks at the Unicode separators that JSON leaves unescaped.
                rest = b""
                async for chunk in response.aiter_bytes():
                    *lines, rest = (rest + chunk).split(b"\n")
                    for line in lines:
                        if item := self._parse(line):
                            yield item
                if item := self._parse(rest):
                    yield item
                if response.is_error:
                    raise self.refused(f"HTTP {response.status_code}")
        except httpx2.HTTPError as error:
            raise self.lost() from error

    async def post(self, path: str, body: Json) -> Json:
        async with aclosing(self.lines(path, body)) as lines:
            items = [item async for item in lines]
        if not items:
            raise self.refused("an answer that is not JSON")
        return items[-1]

    def _parse(self, line: bytes) -> Json | None:
        line = line.removeprefix(b"data:").strip()
        if not line.startswith(b"{"):
            return None
        try:
            item: Json = json.loads(line)
        except ValueError:
            raise self.refused("an answer that is not JSON") from None
        if error := item.get("error"):
            raise self.refused(str(error.get("message") if isinstance(error, dict) else error))
        return item
