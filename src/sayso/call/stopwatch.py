import time
from itertools import accumulate, pairwise

from sayso.call import tuning
from sayso.domain.messages import Gap
from sayso.speech.vad import FRAME_MS


class Stopwatch:
    """Times the stages of one guess. It is started when the detector reports silence."""

    def __init__(self) -> None:
        self._detected_at = self._recognised_at = time.monotonic()

    def recognised(self) -> None:
        self._recognised_at = time.monotonic()

    def gap(self, worded_at: float, voiced_at: float) -> Gap:
        """Call this as the first sound leaves."""
        ended_at = self._detected_at - (FRAME_MS + tuning.DETECTOR_LAG_MS) / 1000
        moments = [ended_at, self._detected_at, self._recognised_at, worded_at, voiced_at, time.monotonic()]
        marks = [round((moment - ended_at) * 1000) for moment in accumulate(moments, max)]
        detect, recognise, model, voice, hold = (later - earlier for earlier, later in pairwise(marks))
        return Gap(
            total_ms=marks[-1], detect_ms=detect, recognise_ms=recognise, model_ms=model, voice_ms=voice, hold_ms=hold
        )
