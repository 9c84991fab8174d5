"""What a server's list of models says about each. Every vendor has names of its own for the same few facts."""

import re
from typing import Any

from sayso.domain.status import ModelInfo
from sayso.llm.endpoint import Endpoint
from sayso.runtime.wire import Json

LIST_TIMEOUT_S = 5
_WINDOWS = (
    "loaded_context_length", "meta.n_ctx", "max_model_len", "context_length", "context_window", "max_input_tokens",
    "max_context_length",
)  # fmt: skip
_NOT_FOR_CHAT = re.compile(r"embed|rerank|moderation|whisper|transcribe|\btts\b|dall-e|gpt-image|imagen", re.IGNORECASE)


async def list_models(endpoint: Endpoint) -> list[ModelInfo]:
    response = await endpoint.wire.request("GET", endpoint.preset.models_path, timeout=LIST_TIMEOUT_S)
    with endpoint.wire.understanding():
        listed = response.json()
        return [
            _describe(endpoint, item)
            for item in (listed if isinstance(listed, list) else listed["data"])
            if not _NOT_FOR_CHAT.search(f"{item['id']} {item.get('type')}")
            and _at(item, "capabilities.completion_chat") is not False
        ]


def _describe(endpoint: Endpoint, item: Json) -> ModelInfo:
    name = item["id"].removeprefix("models/")
    parameters, inputs = item.get("supported_parameters"), _at(item, "architecture.input_modalities")
    prices = [float(_at(item, f"pricing.{side}") or -1) * 1e6 for side in ("prompt", "completion")]
    return ModelInfo(
        name=f"{endpoint.connection.id}/{name}",
        title=name,
        provider=endpoint.name,
        local=endpoint.local,
        window=window if isinstance(window := _at(item, *_WINDOWS), int) and window > 0 else None,
        thinks="reasoning" in parameters
        if parameters
        else _at(item, "capabilities.reasoning", "capabilities.thinking.supported"),
        tools="tools" in parameters if parameters else _at(item, "capabilities.function_calling"),
        images="image" in inputs if inputs else _at(item, "capabilities.vision", "capabilities.image_input.supported"),
        sets_own_effort=_at(item, "capabilities.thinking.types.adaptive.supported") or False,
        input_price=prices[0] if min(prices) >= 0 else None,
        output_price=prices[1] if min(prices) >= 0 else None,
    )


def _at(item: Json, *paths: str) -> Any:
    """The value at the first of these dotted paths that has one."""
    for path in paths:
        value: Any = item
        for step in path.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        if value is not None:
            return value
    return None
