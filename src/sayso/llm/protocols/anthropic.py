"""Anthropic's Messages."""

from collections.abc import AsyncGenerator, AsyncIterator

from sayso.domain.messages import ReasoningPart, TextPart, Usage
from sayso.domain.status import ModelInfo
from sayso.llm.provider import FILTERED, Delta, Finish, Request, Turn
from sayso.runtime.wire import Json

PATH = "messages"
OPTIONAL = ("temperature", "top_p", "stop_sequences", "thinking", "output_config")
# A cap is required. This one suits every model that is on offer, and leaves room to reason.
MAX_TOKENS = 16_000
BUDGETS = {"low": 1024, "medium": 4096, "high": 16_000}


def body(request: Request, model: ModelInfo, template_switch: bool = False) -> Json:
    settings, turns = request.settings, [turn for turn in request.turns if turn["role"] != "system"]
    if turns and turns[0]["role"] == "assistant":  # the user must speak first
        turns.insert(0, Turn(role="user", content="Begin."))
    fields: Json = {
        "system": "\n\n".join(turn["content"] for turn in request.turns if turn["role"] == "system") or None,
        "messages": turns,
        "max_tokens": request.max_tokens or MAX_TOKENS,
        "stop_sequences": settings.stop or None,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
    }
    if model.thinks is False:
        return fields
    if not request.think:
        return fields | {"thinking": {"type": "disabled"}}
    if model.sets_own_effort and not settings.thinking_budget:
        effort = settings.effort and {"effort": settings.effort}
        return fields | {"thinking": {"type": "adaptive", "display": "summarized"}, "output_config": effort}
    if budget := settings.thinking_budget or BUDGETS.get(settings.effort or ""):
        thinking = {"type": "enabled", "budget_tokens": budget}
        return fields | {"thinking": thinking, "max_tokens": fields["max_tokens"] + budget}
    return fields


async def read(chunks: AsyncIterator[Json]) -> AsyncGenerator[Delta]:
    counts: Json = {}
    reason = None
    async for event in chunks:
        delta = event.get("delta") or {}
        if text := delta.get("thinking"):
            yield ReasoningPart(text=text)
        if text := delta.get("text"):
            yield TextPart(text=text)
        reason = delta.get("stop_reason") or reason
        counts |= {k: v for k, v in (event.get("message", event).get("usage") or {}).items() if isinstance(v, int)}
        if event.get("type") == "message_stop":
            if reason == "refusal":
                yield FILTERED
            read_tokens = sum(count for name, count in counts.items() if name.endswith("input_tokens"))
            usage = Usage(input_tokens=read_tokens, output_tokens=counts.get("output_tokens", 0))
            yield Finish(usage, 0, reason in ("max_tokens", "model_context_window_exceeded"))
