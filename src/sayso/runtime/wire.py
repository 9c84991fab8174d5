"""JSON over HTTP to an engine or a provider, with every failure turned into a message."""

import json
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from sayso.domain.errors import SaysoError

Json = dict[str, Any]
END_MARK = "[DONE]"
MAX_REASON_CHARS = 400


@dataclass(frozen=True)
class Refusal:
    reason: str
    # 200 is an error in the middle of a stream, and 0 an answer that could not be read.
    status: int


_UNREADABLE = Refusal("an answer that is not the JSON that was expected", 0)


@dataclass(frozen=True)
class Wire:
    client: httpx2.AsyncClient
    refused: Callable[[Refusal], SaysoError]
    # It is given the rest of a sentence that begins with the other side's name.
    lost: Callable[[str], SaysoError]

    async def lines(self, path: str, body: Json) -> AsyncGenerator[Json]:
        """The objects of a stream, whether they come as plain lines or as server-sent events."""
        with self._explained():
            async with self.client.stream("POST", path, json=body) as response:
                await self._check(response)
                # Not aiter_lines, which also breaks at the Unicode separators that JSON leaves unescaped.
                rest = b""
                async for chunk in response.aiter_bytes():
                    *lines, rest = (rest + chunk).split(b"\n")
                    for line in lines:
                        if item := self._parse(line):
                            yield item
                if item := self._parse(rest):
                    yield item

    async def post(self, path: str, body: Json) -> Json:
        async with aclosing(self.lines(path, body)) as lines:
            items = [item async for item in lines]
        if not items:
            raise self.refused(_UNREADABLE)
        return items[-1]

    async def request(self, method: str, path: str, **options: Any) -> httpx2.Response:
        with self._explained():
            await self._check(response := await self.client.request(method, path, **options))
            return response

    def broke_off(self) -> SaysoError:
        return self.lost("broke off its answer").passing()

    @contextmanager
    def understanding(self) -> Iterator[None]:
        """Around code that picks an answer apart."""
        try:
            yield
        except (LookupError, TypeError, AttributeError, ValueError):
            raise self.refused(_UNREADABLE) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpx2.ReadTimeout as error:
            raise self.lost(f"sent nothing for {error.request.extensions['timeout']['read']:g} s") from None
        except (httpx2.ReadError, httpx2.RemoteProtocolError):
            raise self.broke_off() from None
        except httpx2.HTTPError as error:
            cause = f" ({error})" if "SSL" in str(error) else ""
            raise self.lost(f"is not answering{cause}").passing() from None

    async def _check(self, response: httpx2.Response) -> None:
        if response.is_success:
            return
        await response.aread()
        reason = response.reason_phrase
        with suppress(ValueError):
            reason = _reason(response.json())
        error = self.refused(Refusal(reason, response.status_code))
        passing = response.status_code in (408, 429) or response.is_server_error
        raise error.passing(_seconds(response.headers.get("retry-after", ""))) if passing else error

    def _parse(self, line: bytes) -> Json | None:
        data = line.removeprefix(b"data:").strip()
        if not data or line.startswith((b":", b"event:", b"id:", b"retry:")):
            return None
        if data == END_MARK.encode():
            return {END_MARK: True}
        with self.understanding():
            item: Json = json.loads(data)
            if b"\\ud" in data.lower():  # half of an emoji can be neither stored nor shown
                item = json.loads(json.dumps(item, ensure_ascii=False).encode(errors="replace"))
            if item.get("error") or item.get("type") == "error":
                raise self.refused(Refusal(_reason(item), 200)).passing()
            return item


def _reason(body: Any) -> str:
    """Every server wraps its message in a different way."""
    while True:
        if isinstance(body, list) and len(body) == 1:
            body = body[0]
        elif isinstance(body, dict) and (key := next((k for k in ("error", "message", "detail") if body.get(k)), None)):
            body = body[key]
        else:
            return " ".join(str(body).split())[:MAX_REASON_CHARS].rstrip(".")


def _seconds(retry_after: str) -> float:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0
