"""OpenAI's Chat Completions, as most servers speak it."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator

from sayso.domain.errors import SaysoError
from sayso.domain.messages import ReasoningPart, TextPart, Usage
from sayso.domain.status import ModelInfo
from sayso.llm.provider import FILTERED, Delta, Finish, Request, Turn
from sayso.runtime.wire import END_MARK, Json

PATH = "chat/completions"
OPTIONAL = (
    "temperature", "top_p", "presence_penalty", "frequency_penalty", "seed", "stop", "stream_options",
    "reasoning_effort", "chat_template_kwargs",
)  # fmt: skip


def body(request: Request, model: ModelInfo, template_switch: bool = False) -> Json:
    effort = request.settings.effort if request.think else "none"
    begun = [Turn(role="assistant", content=request.begun)] if request.begun else []
    fields: Json = {
        "messages": request.turns + begun,
        "max_tokens": request.max_tokens,
        "stream_options": {"include_usage": True},
        **request.settings.sampling(),
    }
    if template_switch:
        return fields | {
            "chat_template_kwargs": template_switches(request.think and not begun, request.settings.effort)
        }
    return fields | {"reasoning_effort": None if model.thinks is False else effort}


def template_switches(think: bool, effort: str | None = None) -> Json:
    return {"enable_thinking": think} | ({"reasoning_effort": effort} if effort else {})


async def read(chunks: AsyncIterator[Json]) -> AsyncGenerator[Delta]:
    reason, usage, writing_s = None, None, 0.0
    async for chunk in chunks:
        for choice in (chunk.get("choices") or [])[:1]:
            reason = choice.get("finish_reason") or reason
            for part in _parts(choice.get("delta") or choice.get("message") or {}):
                yield part
        if counts := chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage"):
            usage = Usage(
                input_tokens=counts.get("prompt_tokens") or 0, output_tokens=counts.get("completion_tokens") or 0
            )
        writing_s = chunk.get("timings", {}).get("predicted_ms", 0) / 1000 or writing_s
        if END_MARK in chunk:
            reason = reason or "stop"
    if reason in ("error", "insufficient_system_resource"):
        raise SaysoError("stream_failed", f"a reply that ended in {reason}")
    if reason == "content_filter":
        yield FILTERED
    if reason:
        yield Finish(usage, writing_s, reason == "length")


def _parts(delta: Json) -> Iterator[TextPart | ReasoningPart]:
    if text := delta.get("reasoning_content") or delta.get("reasoning") or delta.get("thinking"):
        yield ReasoningPart(text=text)
    content = delta.get("content") or delta.get("refusal") or []
    pieces: list[Json] = [{"text": content}] if isinstance(content, str) else content  # Mistral sends a list
    for piece in pieces:
        if thoughts := piece.get("thinking"):
            yield ReasoningPart(text="".join(thought.get("text", "") for thought in thoughts))
        elif text := piece.get("text"):
            yield TextPart(text=text)
