"""OpenAI's Responses."""

from collections.abc import AsyncGenerator, AsyncIterator

from sayso.domain.errors import SaysoError
from sayso.domain.messages import ReasoningPart, TextPart, Usage
from sayso.domain.status import ModelInfo
from sayso.llm.provider import FILTERED, Delta, Finish, Request, Turn
from sayso.runtime.wire import Json

PATH = "responses"
OPTIONAL = ("temperature", "top_p", "reasoning")
FEWEST_TOKENS = 16  # it refuses a smaller cap


def body(request: Request, model: ModelInfo, template_switch: bool = False) -> Json:
    settings = request.settings
    reasoning = {"summary": "auto"} | ({"effort": settings.effort} if settings.effort else {})
    return {
        "input": [_item(turn) for turn in request.turns],
        "max_output_tokens": request.max_tokens and max(request.max_tokens, FEWEST_TOKENS),
        "store": False,  # by default the provider would keep the chat
        "temperature": settings.temperature,
        "top_p": settings.top_p,
        "reasoning": None if model.thinks is False else reasoning if request.think else {"effort": "none"},
    }


def _item(turn: Turn) -> Json:
    kind = "output_text" if turn["role"] == "assistant" else "input_text"
    return {"type": "message", "role": turn["role"], "content": [{"type": kind, "text": turn["content"]}]}


async def read(chunks: AsyncIterator[Json]) -> AsyncGenerator[Delta]:
    async for event in chunks:
        match event.get("type", "").removeprefix("response."):
            case "output_text.delta" | "refusal.delta":
                yield TextPart(text=event["delta"])
            case "reasoning_summary_text.delta" | "reasoning_text.delta":
                yield ReasoningPart(text=event["delta"])
            case "reasoning_summary_part.done":
                yield ReasoningPart(text="\n\n")
            case "failed":
                raise SaysoError("stream_failed", event["response"]["error"]["message"])
            case "completed" | "incomplete":
                counts = event["response"].get("usage")
                reason = (event["response"].get("incomplete_details") or {}).get("reason")
                if reason == "content_filter":
                    yield FILTERED
                usage = counts and Usage(input_tokens=counts["input_tokens"], output_tokens=counts["output_tokens"])
                yield Finish(usage, 0, reason == "max_output_tokens")
