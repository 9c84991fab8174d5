"""A GGUF model run by llama.cpp in a child process."""

import asyncio
import math
import secrets
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path

from sayso.domain.errors import SaysoError
from sayso.domain.messages import ReasoningPart, TextPart, Usage
from sayso.llm.provider import READ_TIMEOUT_S, ContextOverflow, Delta, Finish, Provider, Request, Turn
from sayso.llm.wire import Json, Wire
from sayso.runtime.child import Child, child_process
from sayso.runtime.http import http_client
from sayso.runtime.machine import this_machine


class Embedded(Provider):
    local = True
    continues = True

    def __init__(self, name: str, path: Path, window: int, longest: int) -> None:
        self.name, self._path, self._unloaded = name, path, False
        self.fit_window(window, longest)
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
                try:
                    child = await self._exits.enter_async_context(
                        child_process("sayso.llm.llama_server", job, what=f"Loading {self.name}")
                    )
                except SaysoError as error:
                    cure = f"If memory is not short, delete {self._path.parent} and run `sayso setup` again."
                    raise SaysoError("model_failed", f"{error} {cure}") from None
                client = http_client(
                    child.answer, read_timeout_s=READ_TIMEOUT_S, headers={"Authorization": f"Bearer {key}"}
                )
                self._running = child, Wire(await self._exits.enter_async_context(client), self._refused, self._lost)
            return self._running[1]

    async def stream(self, request: Request) -> AsyncGenerator[Delta]:
        begun = [Turn(role="assistant", content=request.begun)] if request.begun else []
        body = {
            **_chat(request.turns + begun, request.think and not begun),
            "max_tokens": request.max_tokens,
            "temperature": 0.7,
            **request.settings.sampling(),
            "stream": True,
            "stream_options": {"include_usage": True},
            "return_progress": True,  # writing progress is how the server notices a cancelled request
        }
        reason = None
        async with aclosing((await self.wire()).lines("/v1/chat/completions", body)) as chunks:
            async for chunk in chunks:
                for choice in chunk["choices"]:
                    reason = choice["finish_reason"]
                    if text := choice["delta"].get("reasoning_content"):
                        yield ReasoningPart(text=text)
                    if text := choice["delta"].get("content"):
                        yield TextPart(text=text)
                if counts := chunk.get("usage"):
                    usage = Usage(input_tokens=counts["prompt_tokens"], output_tokens=counts["completion_tokens"])
                    yield Finish(usage, chunk["timings"]["predicted_ms"] / 1000, reason == "length")
                    return
        raise self._lost()

    async def render(self, turns: list[Turn], think: bool) -> str:
        return str((await (await self.wire()).post("/apply-template", _chat(turns, think)))["prompt"])

    async def chance_of(self, closing: str, prompt: str) -> float:
        wire = await self.wire()
        if closing not in self._first_tokens:
            self._first_tokens[closing] = (await wire.post("/tokenize", {"content": closing}))["tokens"][0]
        body = {"prompt": prompt, "n_predict": 1, "n_probs": 20, "temperature": 0}
        steps = (await wire.post("/completion", body)).get("completion_probabilities", [])
        tokens = [token for step in steps[:1] for token in step["top_logprobs"]]
        return sum(math.exp(token["logprob"]) for token in tokens if token["id"] == self._first_tokens[closing])

    def _refused(self, reason: str) -> SaysoError:
        if "context size" in reason:
            return ContextOverflow(self.window)
        return SaysoError("model_failed", f"{self.name} could not answer: {reason}. Try again.")

    def _lost(self) -> SaysoError:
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


def _chat(turns: list[Turn], think: bool) -> Json:
    return {"messages": turns, "chat_template_kwargs": {"enable_thinking": think}}


@asynccontextmanager
async def open_embedded(name: str, folder: Path, window: int, longest: int) -> AsyncIterator[Embedded]:
    model = Embedded(name, next(folder.glob("*.gguf"), folder / "model.gguf"), window, longest)
    try:
        await model.wire()
        yield model
    finally:
        await model.close()
