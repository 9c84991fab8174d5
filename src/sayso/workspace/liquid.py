"""python-liquid, with JavaScript's idea of false and with limits. It is slow to import, so that happens late."""

import sys
import time
from collections.abc import Callable, Mapping
from functools import wraps
from types import FrameType
from typing import Any

from liquid import Environment
from liquid.builtin.expressions import logical, primitive
from liquid.exceptions import LiquidError, TemplateNotFoundError

from sayso.domain.errors import SaysoError
from sayso.domain.messages import MAX_TEXT_CHARS

MAX_STEPS = 10_000
MAX_CPU_S = 0.5


class _Endless(BaseException):  # no `except Exception` in a filter may swallow it
    pass


class _Limited(Environment):
    loop_iteration_limit = MAX_STEPS
    local_namespace_limit = output_stream_limit = 4 * MAX_TEXT_CHARS
    logical_not_operator = logical_parentheses = True
    suppress_blank_control_flow_blocks = False


def _bounded(apply: Callable[..., Any], name: str) -> Callable[..., Any]:
    @wraps(apply)
    def bounded(value: Any, *arguments: Any, **named: Any) -> Any:
        # These two multiply, so their result is sized before it is made.
        copies = str(value).count(str(arguments[0])) if name == "replace" and arguments else 0
        copies = len(value) if name == "join" and isinstance(value, list) else copies
        if arguments and copies * len(str(arguments[-1])) > MAX_TEXT_CHARS:
            raise _Endless
        result = apply(value, *arguments, **named)
        if isinstance(result, str | list) and len(result) > MAX_TEXT_CHARS:
            raise _Endless
        return result

    return bounded


def _short_range(self: primitive.RangeLiteral, start: Any, stop: Any) -> range:
    if (numbers := _any_range(self, start, stop))[MAX_STEPS:]:
        raise _Endless
    return numbers


# The library has no hook for either of these.
_liquid_truthy, _any_range = logical.is_truthy, primitive.RangeLiteral._make_range
logical.is_truthy = lambda obj: _liquid_truthy(obj) and not (isinstance(obj, str | int | float) and not obj)
primitive.RangeLiteral._make_range = _short_range  # type: ignore[method-assign]

_environment = _Limited(strict_filters=False)
_environment.filters = {name: _bounded(apply, name) for name, apply in _environment.filters.items()}


def render(source: str, scope: Mapping[str, object], what: str) -> str:
    deadline, profiler = time.thread_time() + MAX_CPU_S, sys.getprofile()

    def watch(frame: FrameType, *_: object) -> None:
        # Raised inside someone's finaliser, it would be swallowed, and the watch would end.
        if time.thread_time() > deadline and frame.f_globals.get("__name__", "").startswith("liquid"):
            raise _Endless

    try:
        sys.setprofile(watch)  # the library's limits bound each loop, but not all of them together
        try:
            return _environment.from_string(source).render(scope)
        finally:
            sys.setprofile(profiler)
    except _Endless:
        limits = f"{MAX_STEPS:,} steps in a loop, {MAX_TEXT_CHARS:,} characters or {MAX_CPU_S} s"
        raise SaysoError("bad_template", f"{what} does too much: it goes past {limits}. Simplify it.") from None
    except Exception as error:  # filters pass on whatever Python raises
        token = getattr(error, "token", None)
        where = (
            f" on line {source.count(chr(10), 0, token.start_index) + 1}" if token and token.start_index >= 0 else ""
        )
        cause = error.message if isinstance(error, LiquidError) else "a filter cannot work with the value given to it"
        if isinstance(error, TemplateNotFoundError):
            cause = "it cannot include other files"
        raise SaysoError("bad_template", f"{what} has a fault{where}: {cause}.") from None
