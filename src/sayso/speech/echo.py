"""Takes Sayso's own voice out of the microphone, with WebRTC's canceller. The browser's own one can leak."""

import time

import numpy as np
import soxr
from pywebrtc_audio import EchoCanceller

from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples

# A microphone that is this far behind the loudspeaker has stopped sending, and never heard the sound in between.
STALE_S = 0.5


class EchoFilter:
    def __init__(self) -> None:
        self._canceller: EchoCanceller | None = None
        self._to_play: Samples = np.zeros(0, np.float32)
        self._ends_at = 0.0

    @property
    def playing(self) -> bool:
        return len(self._to_play) > 0

    def play(self, samples: Samples) -> None:
        """This sound has been sent at WIRE_RATE, and plays after what was sent before."""
        self._canceller = self._canceller or EchoCanceller(EAR_RATE)
        self._skip_stale()
        self._to_play = np.concatenate([self._to_play, soxr.resample(samples, WIRE_RATE, EAR_RATE, "MQ")])
        self._ends_at = max(self._ends_at, time.monotonic()) + len(samples) / WIRE_RATE

    def drop(self) -> None:
        self._to_play, self._ends_at = self._to_play[:0], 0.0

    def clean(self, heard: Samples) -> Samples:
        """`heard` is at EAR_RATE, in whole blocks of 10 ms."""
        if not self._canceller:
            return heard
        self._skip_stale()
        played, self._to_play = self._to_play[: len(heard)], self._to_play[len(heard) :]
        return self._canceller.process(heard, np.pad(played, (0, len(heard) - len(played))))

    def _skip_stale(self) -> None:
        left_s = self._ends_at - time.monotonic()
        if len(self._to_play) / EAR_RATE > left_s + STALE_S:
            self._to_play = self._to_play[max(0, len(self._to_play) - int(left_s * EAR_RATE)) :]
