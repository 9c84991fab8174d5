"""A model served by Ollama, through its native API: only that one can set the window."""

import asyncio
import json
import math
import os
import re
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

import httpx2

from sayso.domain.errors import SaysoError
from sayso.domain.messages import ReasoningPart, TextPart, Usage
from sayso.domain.providers import OLLAMA
from sayso.domain.status import ModelInfo
from sayso.llm.endpoint import Endpoint
from sayso.llm.provider import MARK, READ_TIMEOUT_S, Caution, ContextOverflow, Delta, Finish, Provider, Request, Turn
from sayso.runtime.http import http_client, is_loopback
from sayso.runtime.wire import Json, Refusal, Wire

# Ollama returns no probabilities when the end token is the likeliest. That takes about this much.
LIKELIEST = 0.5
LIST_TIMEOUT_S = 3


class _ThinkRefused(SaysoError):
    pass


def ollama_address() -> str:
    """OLLAMA_HOST as Ollama reads it: the scheme, the host and the port may each be left out."""
    given = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'")
    try:
        url = httpx2.URL(given if "://" in given else f"http://{given}")
        # As a server's address, 0.0.0.0 means every interface, loopback among them.
        host = "127.0.0.1" if url.host in ("", "0.0.0.0", "::") else url.host
        port = url.port if "://" in given or given.endswith(":80") else url.port or 11434
        return str(url.copy_with(host=host, port=port)).rstrip("/")
    except httpx2.InvalidURL as error:
        cure = "Give it as host:port, such as 127.0.0.1:11434."
        raise SaysoError("invalid_input", f"OLLAMA_HOST is not an address ({error}). {cure}") from None


class Ollama(Provider):
    def __init__(self, name: str, wire: Wire, local: bool, where: str) -> None:
        self.name, self.local, self.where, self._model = name, local, where, name.partition("/")[2]
        self._wire = replace(wire, refused=partial(self._refused, wire))
        self.thinks = False
        self._takes_effort = True
        self._stops: list[str] = []

    async def inspect(self, window: int = 0) -> ModelInfo | None:
        """None if it cannot chat."""
        shown = await self._wire.post("/api/show", {"model": self._model})
        if host := shown.get("remote_host"):
            self.local, self.where = False, f"Ollama ({host})"
        abilities = shown.get("capabilities", [])
        self.thinks = "thinking" in abilities
        lengths = [value for key, value in shown.get("model_info", {}).items() if key.endswith(".context_length")]
        self.fit_window(window, min(lengths, default=sys.maxsize))
        with suppress(ValueError):
            self._stops = [
                json.loads(stop) for stop in re.findall(r'^stop +(".*")$', shown.get("parameters", ""), re.M)
            ]
        info = ModelInfo(
            name=self.name,
            title=self._model,
            local=self.local,
            window=min(lengths, default=None),
            thinks=self.thinks,
            images="vision" in abilities,
            tools="tools" in abilities,
        )
        return None if "embedding" in abilities else info

    async def try_continuing(self) -> None:
        if self.local:
            # A reply can be written in two requests only if the template takes it up exactly where it stopped.
            question = [Turn(role="user", content="Hello")]
            begun = await self.render([*question, Turn(role="assistant", content=MARK)], think=False)
            self.continues = begun == await self.render(question, think=False) + MARK

    def can_rest(self, think: bool) -> bool:
        return self.continues and not (think and self.thinks)

    async def stream(self, request: Request) -> AsyncGenerator[Delta]:
        while True:
            effort = request.settings.effort if request.think and self._takes_effort else None
            try:
                async with aclosing(self._stream(request, effort)) as deltas:
                    async for delta in deltas:
                        yield delta
                return
            except _ThinkRefused:  # remembered, so that it costs one try
                if not self.thinks:
                    raise
                self.thinks, self._takes_effort = bool(effort), False

    async def _stream(self, request: Request, effort: str | None) -> AsyncGenerator[Delta]:
        # Ollama's priority is not ours to lower. To free the cores, the first request is capped, and the
        # second goes out only when the reader comes back for more.
        rest, most = request.rest_after, self.limit(request)
        split = rest and rest < most and self.can_rest(request.think)
        limits = [rest, most - rest] if rest and split else [most]
        written, think = request.begun, not request.begun and (effort or request.think)
        sampling = request.settings.sampling()
        if request.settings.stop:  # they replace the model's own, without which it may never end
            sampling["stop"] = self._stops + request.settings.stop
        ends: list[Json] = []
        for limit in limits:
            turns = [*request.turns, Turn(role="assistant", content=written)] if written else request.turns
            end = None
            async with aclosing(self._wire.lines("/api/chat", self._chat(turns, think, limit, **sampling))) as chunks:
                async for chunk in chunks:
                    message = chunk.get("message", {})
                    if text := message.get("thinking"):
                        yield ReasoningPart(text=text)
                    if text := message.get("content"):
                        written += text
                        yield TextPart(text=text)
                    if warning := chunk.get("warning"):
                        yield Caution(str(warning))
                    if chunk.get("done"):
                        end = chunk
            if not end:
                raise self._wire.broke_off()
            ends.append(end)
            if end.get("done_reason") != "length":
                break
        tokens = sum(end.get("eval_count", 0) for end in ends)
        usage = Usage(input_tokens=ends[0].get("prompt_eval_count", 0), output_tokens=tokens)
        writing_s = sum(end.get("eval_duration", 0) for end in ends) / 1e9
        yield Finish(usage, writing_s, ends[-1].get("done_reason") == "length")

    async def render(self, turns: list[Turn], think: bool) -> str:
        # An Ollama that does not know this field writes one token and returns no prompt.
        body = {**self._chat(turns, think, 1), "stream": False, "_debug_render_only": True}
        return str((await self._wire.post("/api/chat", body)).get("_debug_info", {}).get("rendered_template", ""))

    async def chance_of(self, closing: str, prompt: str) -> float:
        body = {**self._body(1, temperature=0, repeat_penalty=1), "prompt": prompt, "raw": True, "stream": False}
        answer = await self._wire.post("/api/generate", {**body, "logprobs": True, "top_logprobs": 20})
        if not answer.get("logprobs"):
            return LIKELIEST if answer.get("done_reason") == "stop" else 0.0
        tokens = [
            token for token in answer["logprobs"][0].get("top_logprobs", []) if closing.startswith(token["token"])
        ]
        return math.exp(max(tokens, key=lambda token: len(token["token"]))["logprob"]) if tokens else 0.0

    def _chat(self, turns: list[Turn], think: bool | str, limit: int, **options: object) -> Json:
        return {**self._body(limit, **options), "messages": turns, **({"think": think} if self.thinks else {})}

    def _body(self, limit: int, **options: object) -> Json:
        # One window for every request, or the model is loaded again. Without the two flags Ollama drops text silently.
        options = {"num_ctx": self.window, "num_predict": limit, **options}
        return {"model": self._model, "truncate": False, "shift": False, "options": options}

    def _refused(self, wire: Wire, refusal: Refusal) -> SaysoError:
        reason = refusal.reason
        if "context length" in reason:
            return ContextOverflow(self.window)
        if "model" in reason and "not found" in reason:
            return SaysoError("unknown_model", f"Ollama has no model {self._model!r}. Run `ollama pull {self._model}`.")
        if refusal.status == 400 and re.search(r"\bthink(ing)?\b", reason.replace(self._model, "")):
            return _ThinkRefused("model_failed", f"Ollama could not run {self._model!r}: {reason}.")
        return wire.refused(refusal)


@asynccontextmanager
async def _own_wire(read_timeout_s: float) -> AsyncIterator[Wire]:
    """To the Ollama that OLLAMA_HOST names."""

    def refused(refusal: Refusal) -> SaysoError:
        return SaysoError("model_failed", f"Ollama failed: {refusal.reason}. See Ollama's log.")

    def lost(what: str) -> SaysoError:
        url, cure = client.base_url, "Start it with `ollama serve`, or set OLLAMA_HOST to where it runs."
        return SaysoError("ollama_unreachable", f"Ollama at {url.scheme}://{url.netloc.decode()} {what}. {cure}")

    async with http_client(ollama_address(), read_timeout_s=read_timeout_s) as client:
        yield Wire(client, refused, lost)


def _own(name: str, wire: Wire) -> Ollama:
    host = wire.client.base_url.host
    return Ollama(name, wire, is_loopback(host), f"Ollama ({host})")


async def _ready(model: Ollama, window: int) -> Ollama:
    await model.inspect(window)
    await model.try_continuing()
    return model


@asynccontextmanager
async def open_ollama(name: str, window: int) -> AsyncIterator[Ollama]:
    async with _own_wire(READ_TIMEOUT_S) as wire:
        yield await _ready(_own(name, wire), window)


async def served_by(endpoint: Endpoint, name: str, window: int) -> Ollama:
    return await _ready(Ollama(name, endpoint.wire, endpoint.local, endpoint.name), window)


async def goes_to(name: str) -> str | None:
    async with _own_wire(LIST_TIMEOUT_S) as wire:
        model = _own(name, wire)
        with suppress(SaysoError):
            await model.inspect()
    return None if model.local else model.where


async def list_models() -> list[ModelInfo]:
    """None if Ollama is not running."""
    with suppress(SaysoError):
        async with _own_wire(LIST_TIMEOUT_S) as wire:
            return await _list(wire, "Ollama", lambda title: _own(f"{OLLAMA}/{title}", wire))
    return []


async def listed_by(endpoint: Endpoint) -> list[ModelInfo]:
    wire, prefix = endpoint.wire, endpoint.connection.id
    return await _list(wire, endpoint.name, lambda title: Ollama(f"{prefix}/{title}", wire, endpoint.local, ""))


async def _list(wire: Wire, provider: str, model: Callable[[str], Ollama]) -> list[ModelInfo]:
    async def describe(tag: Json) -> ModelInfo | None:
        info = await model(tag["name"].removesuffix(":latest")).inspect()
        return info and info.model_copy(update={"bytes": tag["size"], "provider": provider})

    response = await wire.request("GET", "/api/tags", timeout=LIST_TIMEOUT_S)
    with wire.understanding():
        described = await asyncio.gather(*map(describe, response.json()["models"]), return_exceptions=True)
    return [info for info in described if isinstance(info, ModelInfo)]


async def pull(name: str) -> AsyncIterator[tuple[int, int]]:
    """The bytes so far, and of how many. Ollama itself goes on from where an earlier pull stopped."""
    layers: dict[str, Json] = {}
    async with _own_wire(READ_TIMEOUT_S) as wire:
        async with aclosing(wire.lines("/api/pull", {"model": name.partition("/")[2]})) as steps:
            async for step in steps:
                if step.get("status") == "success":
                    return
                layers[step.get("digest", "")] = step
                done, total = (sum(layer.get(key, 0) for layer in layers.values()) for key in ("completed", "total"))
                yield done, total
        raise wire.broke_off()


async def remove(name: str) -> None:
    async with _own_wire(READ_TIMEOUT_S) as wire:
        await wire.request("DELETE", "/api/delete", json={"model": name.partition("/")[2]})
