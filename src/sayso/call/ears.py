"""From the wire's sound to frames, each with its chance of being speech."""

from collections.abc import Iterator

import numpy as np
import soxr

from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples
from sayso.speech.vad import FRAME, VoiceDetector

_WIRE_FRAME = FRAME * WIRE_RATE // EAR_RATE
# Sound from before the frame, so that the filter has settled. soxr's own stream would hold back 20 to 60 ms.
_OVERLAP = 96


class Ears:
    def __init__(self) -> None:
        self._detector = VoiceDetector()
        self._pending: Samples = np.zeros(2 * _OVERLAP, np.float32)

    def hear(self, samples: Samples) -> Iterator[tuple[Samples, float]]:
        self._pending = np.concatenate([self._pending, samples])
        while len(self._pending) >= (size := _WIRE_FRAME + 2 * _OVERLAP):
            window, self._pending = self._pending[:size], self._pending[_WIRE_FRAME:]
            frame = soxr.resample(window, WIRE_RATE, EAR_RATE, "MQ")[_OVERLAP * EAR_RATE // WIRE_RATE :][:FRAME]
            yield frame, self._detector.speech_probability(frame)
