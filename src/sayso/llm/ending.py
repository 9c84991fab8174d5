"""Reading ahead, and asking the model whether a user's message is over: one request does both."""

from dataclasses import dataclass
from statistics import fmean

from sayso.llm.provider import MARK, Provider, Turn

_WHOLE = ("What is the capital of France?", "How do I boil an egg?", "Tell me a joke.")
_CUT = ("I would like to", "Let me give you some background first.")


@dataclass(frozen=True)
class OpenTurn:
    """A prompt that stops inside the user's next message."""

    provider: Provider
    opening: str
    closing: str

    async def chance_of_end(self, text: str) -> float | None:
        chance = await self.provider.chance_of(self.closing, self.opening + text)
        return chance if self.provider.judges_endings else None


async def open_turn(provider: Provider, turns: list[Turn], think: bool) -> OpenTurn | None:
    """`turns` end in a user's message that ends in MARK."""
    opening, _, closing = (await provider.render(turns, think)).rpartition(MARK)
    return OpenTurn(provider, opening, closing) if opening and closing else None


async def calibrate(provider: Provider) -> None:
    """Warm the model, and learn whether it can tell a finished message from a cut one.

    Many chat models were never trained on the user's side, and would make every turn wait.
    """
    if turn := await open_turn(provider, [Turn(role="user", content=MARK)], think=False):
        whole, cut = [
            fmean([await provider.chance_of(turn.closing, turn.opening + text) for text in texts])
            for texts in (_WHOLE, _CUT)
        ]
        provider.judges_endings = whole > 0.25 and cut < 0.02
