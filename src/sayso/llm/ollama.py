"""A model served by Ollama, through its native API: only that one can set the window."""

import asyncio
import json
import math
import os
import re
import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress

import httpx2

from sayso.domain.errors import SaysoError
from sayso.domain.messages import ReasoningPart, TextPart, Usage
from sayso.domain.status import ModelInfo
from sayso.llm.provider import MARK, READ_TIMEOUT_S, Caution, ContextOverflow, Delta, Finish, Provider, Request, Turn
from sayso.llm.wire import Json, Wire
from sayso.runtime.http import http_client, is_loopback

PREFIX = "ollama/"
# Ollama returns no probabilities when the end token is the likeliest. That takes about this much.
LIKELIEST = 0.5
LIST_TIMEOUT_S = 3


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
    def __init__(self, name: str, client: httpx2.AsyncClient) -> None:
        self.name, self._model = name, name.removeprefix(PREFIX)
        self._wire = Wire(client, self._refused, self._lost)
        self.thinks = self.chats = False
        self._stops: list[str] = []

    async def inspect(self, window: int = 0) -> None:
        shown = await self._wire.post("/api/show", {"model": self._model})
        self.local = is_loopback(self._wire.client.base_url.host) and not shown.get("remote_host")
        self.thinks = "thinking" in shown.get("capabilities", [])
        self.chats = "embedding" not in shown.get("capabilities", [])
        lengths = [value for key, value in shown.get("model_info", {}).items() if key.endswith(".context_length")]
        self.fit_window(window, min(lengths, default=sys.maxsize))
        with suppress(ValueError):
            self._stops = [
                json.loads(stop) for stop in re.findall(r'^stop +(".*")$', shown.get("parameters", ""), re.M)
            ]

    async def try_continuing(self) -> None:
        if self.local:
            # A reply can be written in two requests only if the template takes it up exactly where it stopped.
            question = [Turn(role="user", content="Hello")]
            begun = await self.render([*question, Turn(role="assistant", content=MARK)], think=False)
            self.continues = begun == await self.render(question, think=False) + MARK

    def can_rest(self, think: bool) -> bool:
        return self.continues and not (think and self.thinks)

    async def stream(self, request: Request) -> AsyncGenerator[Delta]:
        # Ollama's priority is not ours to lower. To free the cores, the first request is capped, and the
        # second goes out only when the reader comes back for more.
        rest = request.rest_after
        split = rest and rest < request.max_tokens and self.can_rest(request.think)
        limits = [rest, request.max_tokens - rest] if rest and split else [request.max_tokens]
        written, think = request.begun, request.think and not request.begun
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
                raise self._lost()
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

    def _chat(self, turns: list[Turn], think: bool, limit: int, **options: object) -> Json:
        return {**self._body(limit, **options), "messages": turns, **({"think": think} if self.thinks else {})}

    def _body(self, limit: int, **options: object) -> Json:
        # One window for every request, or the model is loaded again. Without the two flags Ollama drops text silently.
        options = {"num_ctx": self.window, "num_predict": limit, **options}
        return {"model": self._model, "truncate": False, "shift": False, "options": options}

    def _refused(self, reason: str) -> SaysoError:
        if "context length" in reason:
            return ContextOverflow(self.window)
        if "model" in reason and "not found" in reason:
            return SaysoError("unknown_model", f"Ollama has no model {self._model!r}. Run `ollama pull {self._model}`.")
        return SaysoError("model_failed", f"Ollama could not run {self._model!r}: {reason}. See Ollama's log.")

    def _lost(self) -> SaysoError:
        url = self._wire.client.base_url
        cure = "Start it with `ollama serve`, or set OLLAMA_HOST to where it runs."
        return SaysoError(
            "ollama_unreachable", f"Ollama is not answering at {url.scheme}://{url.netloc.decode()}. {cure}"
        )


@asynccontextmanager
async def open_ollama(name: str, window: int) -> AsyncIterator[Ollama]:
    async with http_client(ollama_address(), read_timeout_s=READ_TIMEOUT_S) as client:
        model = Ollama(name, client)
        await model.inspect(window)
        await model.try_continuing()
        yield model


async def list_models() -> list[ModelInfo]:
    """Those that can chat; none if Ollama is not running."""

    async def describe(tag: Json) -> ModelInfo | None:
        title = tag["name"].removesuffix(":latest")
        model = Ollama(PREFIX + title, client)
        await model.inspect()
        info = ModelInfo(name=model.name, title=title, bytes=tag["size"], thinks=model.thinks, local=model.local)
        return info if model.chats else None

    with suppress(SaysoError, httpx2.HTTPError, ValueError, LookupError, TypeError):
        async with http_client(ollama_address(), read_timeout_s=LIST_TIMEOUT_S) as client:
            tags = (await client.get("/api/tags")).json()["models"]
            described = await asyncio.gather(*map(describe, tags), return_exceptions=True)
            return [model for model in described if isinstance(model, ModelInfo)]
    return []
