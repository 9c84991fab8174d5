import time
from itertools import accumulate, pairwise

from sayso.domain.messages import Gap


class Stopwatch:
    """Times the stages of one guess. It starts `silent_ms` after the speech seems to have ended."""

    def __init__(self, silent_ms: int = 0) -> None:
        self._silent_ms = silent_ms
        self._detected_at = self._recognised_at = time.monotonic()

    def recognised(self) -> None:
        self._recognised_at = time.monotonic()

    def gap(self, worded_at: float, voiced_at: float) -> Gap:
        """Call this as the first sound leaves."""
        ended_at = self._detected_at - self._silent_ms / 1000
        moments = [ended_at, self._detected_at, self._recognised_at, worded_at, voiced_at, time.monotonic()]
        marks = [round((moment - ended_at) * 1000) for moment in accumulate(moments, max)]
        detect, recognise, model, voice, hold = (later - earlier for earlier, later in pairwise(marks))
        return Gap(
            total_ms=marks[-1], detect_ms=detect, recognise_ms=recognise, model_ms=model, voice_ms=voice, hold_ms=hold
        )
