"""A GGUF model run by llama.cpp in a child process."""

import asyncio
import math
import secrets
import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path

from sayso.domain.errors import SaysoError
from sayso.domain.status import ModelInfo
from sayso.llm.protocols import chat
from sayso.llm.provider import READ_TIMEOUT_S, ContextOverflow, Delta, Finish, Provider, Request, Turn
from sayso.models.gguf_files import weights_and_projector
from sayso.runtime.child import Child, child_process
from sayso.runtime.http import http_client
from sayso.runtime.machine import this_machine
from sayso.runtime.wire import Refusal, Wire

_ANY_MODEL = ModelInfo(name="", title="", local=True)


class Embedded(Provider):
    local = True
    continues = True

    def __init__(self, name: str, path: Path, window: int, longest: int) -> None:
        """`longest` is 0 if only the engine can tell."""
        self.name, self._unloaded = name, False
        self._path, self._projector = weights_and_projector(path)
        self.fit_window(window, longest or sys.maxsize)
        self._running: tuple[Child, Wire] | None = None
        self._exits = AsyncExitStack()
        self._lock = asyncio.Lock()
        self._first_tokens: dict[str, int] = {}

    async def wire(self) -> Wire:
        """The way to the engine, which is started again if it has died."""
        async with self._lock:
            if self._unloaded:
                raise SaysoError("model_died", f"{self.name} was unloaded to make room for another model. Try again.")
            if not self._running or self._running[0].process.returncode is not None:
                await self._stop()
                key = secrets.token_urlsafe()
                job = {"path": str(self._path), "key": key, "window": self.window, "threads": this_machine().threads}
                job["projector"] = str(self._projector or "")
                try:
                    child = await self._exits.enter_async_context(
                        child_process("sayso.llm.llama_server", job, what=f"Loading {self.name}")
                    )
                except SaysoError as error:
                    cure = f"If memory is not short, {self._path} is damaged or of a kind that this engine cannot run."
                    raise SaysoError("model_failed", f"{error} {cure}") from None
                client = http_client(
                    child.answer, read_timeout_s=READ_TIMEOUT_S, headers={"Authorization": f"Bearer {key}"}
                )
                self._running = child, Wire(await self._exits.enter_async_context(client), self._refused, self._lost)
            return self._running[1]

    async def stream(self, request: Request) -> AsyncGenerator[Delta]:
        body = {
            "temperature": 0.7,
            **chat.body(request, _ANY_MODEL, template_switch=True),
            "max_tokens": self.limit(request),
            "stream": True,
            "return_progress": True,  # writing progress is how the server notices a cancelled request
        }
        if budget := request.settings.thinking_budget:
            body["thinking_budget_tokens"] = budget
        wire, finished = await self.wire(), False
        async with aclosing(wire.lines("/v1/chat/completions", body)) as chunks, aclosing(chat.read(chunks)) as deltas:
            async for delta in deltas:
                finished |= isinstance(delta, Finish)
                yield delta
        if not finished:
            raise wire.broke_off()

    async def render(self, turns: list[Turn], think: bool) -> str:
        body = {"messages": turns, "chat_template_kwargs": chat.template_switches(think)}
        return str((await (await self.wire()).post("/apply-template", body))["prompt"])

    async def chance_of(self, closing: str, prompt: str) -> float:
        wire = await self.wire()
        if closing not in self._first_tokens:
            self._first_tokens[closing] = (await wire.post("/tokenize", {"content": closing}))["tokens"][0]
        body = {"prompt": prompt, "n_predict": 1, "n_probs": 20, "temperature": 0}
        steps = (await wire.post("/completion", body)).get("completion_probabilities", [])
        tokens = [token for step in steps[:1] for token in step["top_logprobs"]]
        return sum(math.exp(token["logprob"]) for token in tokens if token["id"] == self._first_tokens[closing])

    def _refused(self, refusal: Refusal) -> SaysoError:
        if "context size" in (reason := refusal.reason):
            return ContextOverflow(self.window)
        return SaysoError("model_failed", f"{self.name} could not answer: {reason}. Try again.")

    def _lost(self, _: str) -> SaysoError:
        return SaysoError(
            "model_died",
            f"The process running {self.name} stopped, perhaps for lack of memory. Your next message restarts it.",
        )

    async def close(self) -> None:
        self._unloaded = True
        await self._stop()

    async def _stop(self) -> None:
        self._running = None
        await self._exits.aclose()


@asynccontextmanager
async def open_embedded(name: str, path: Path, window: int, longest: int) -> AsyncIterator[Embedded]:
    model = Embedded(name, path, window, longest)
    try:
        wire = await model.wire()
        if not longest:
            model.fit_window(window, (await wire.request("GET", "/v1/models")).json()["data"][0]["meta"]["n_ctx_train"])
        yield model
    finally:
        await model.close()
