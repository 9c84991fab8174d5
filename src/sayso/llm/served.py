"""A model on a server that speaks one of the common protocols."""

import json
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from sayso.domain.errors import SaysoError
from sayso.domain.status import ModelInfo
from sayso.llm.endpoint import Endpoint, Rejected
from sayso.llm.protocols import anthropic, chat, responses
from sayso.llm.provider import AUTOMATIC_WINDOW, Caution, ContextOverflow, Delta, Finish, Provider, Request
from sayso.runtime.wire import Json, Refusal

_PROTOCOLS = {"chat": chat, "responses": responses, "anthropic": anthropic}
# For a service that does not say. If it is too much the service says so, and the reply tries again with less.
ASSUMED_WINDOW = 128_000
_EFFORT_FIELDS = ("reasoning_effort", "reasoning", "thinking", "chat_template_kwargs")


class Served(Provider):
    def __init__(self, endpoint: Endpoint, info: ModelInfo, window: int) -> None:
        self.name, self.local, self.where, self.info = info.name, info.local, endpoint.name, info
        self._endpoint, self._protocol = endpoint, _PROTOCOLS[endpoint.connection.api]
        self._rename = dict(endpoint.preset.rename)
        self._refused: set[str] = set()
        longest = info.window or (AUTOMATIC_WINDOW if info.local else ASSUMED_WINDOW)
        self.fit_window(window or longest, info.window or window or longest)
        self.prices = info.prices

    async def stream(self, request: Request) -> AsyncGenerator[Delta]:
        if self.local:
            request = replace(request, max_tokens=self.limit(request))
        wire = self._endpoint.wire
        while True:
            body, finished = self._body(request), False
            try:
                async with (
                    aclosing(wire.lines(self._protocol.PATH, body)) as chunks,
                    aclosing(self._protocol.read(chunks)) as deltas,
                ):
                    with wire.understanding():
                        async for delta in deltas:
                            finished |= isinstance(delta, Finish)
                            yield delta
            except Rejected as error:
                if error.code == "too_long":
                    raise ContextOverflow(self.window) from None
                if self._learn_from(error.reason, body):
                    continue
                raise
            except SaysoError as error:
                raise wire.refused(Refusal(str(error), 200)) if error.code == "stream_failed" else error from None
            if not finished:
                raise wire.broke_off()
            for caution in self._cautions(request, body):
                yield caution
            return

    def limit(self, request: Request) -> int:
        # vLLM counts the cap against the window before it begins.
        return request.max_tokens or min(super().limit(request), self.window // 4)

    def _body(self, request: Request) -> Json:
        fields = self._protocol.body(request, self.info, self._endpoint.preset.template_switch)
        renamed = {self._rename.get(name, name): value for name, value in fields.items() if value is not None}
        kept = {name: value for name, value in renamed.items() if name and _mark(name, value) not in self._refused}
        return {"model": self.name.partition("/")[2], "stream": True, **kept}

    def _learn_from(self, reason: str, body: Json) -> bool:
        """A field that the model refuses by name is left out, now and from now on."""
        if "max_tokens" in body and "max_completion_tokens" in reason:
            self._rename["max_tokens"] = "max_completion_tokens"
            return True
        named = [
            (found.start(), name)
            for name in body.keys() & self._protocol.OPTIONAL
            if (found := re.search(rf"\b{name.replace('_', '.?')}\b", reason, re.IGNORECASE))
        ]
        if named:
            _, name = min(named)
            self._refused.add(_mark(name, body[name]))
        return bool(named)

    def _cautions(self, request: Request, body: Json) -> list[Caution]:
        names = {"stop": "stop_sequences"} | self._rename
        left = [name for name in request.settings.sampling() if name not in body and names.get(name) not in body]
        if request.think and request.settings.effort and not body.keys() & _EFFORT_FIELDS:
            left.append("reasoning effort")
        return [Caution(f"{self.name} does not take {', '.join(left)}, so that was left out.")] if left else []


def _mark(name: str, value: object) -> str:
    """A model that refuses one effort may take another."""
    return json.dumps([name, value])
