"""Takes Sayso's own voice out of the microphone, with WebRTC's canceller. The browser's own one can leak."""

import numpy as np
from pywebrtc_audio import EchoCanceller

from sayso.speech.audio import WIRE_RATE, Samples

_BLOCK = WIRE_RATE // 100
# Each block's weight in the running powers: about the last two seconds of playback.
_SMOOTHING = 0.005


class EchoFilter:
    def __init__(self) -> None:
        self._canceller: EchoCanceller | None = None
        self._to_play: Samples = np.zeros(0, np.float32)
        self._pending: Samples = np.zeros(0, np.float32)
        self._raw_power = self._clean_power = 0.0

    @property
    def echo_heard(self) -> bool:
        """Whether most of what the microphone hears during playback is being removed."""
        return self._raw_power > 10 * self._clean_power

    def play(self, samples: Samples) -> None:
        """This sound has been sent, and plays after what was sent before."""
        self._canceller = self._canceller or EchoCanceller(WIRE_RATE)
        self._to_play = np.concatenate([self._to_play, samples])

    def drop(self) -> None:
        self._to_play = self._to_play[:0]

    def clean(self, heard: Samples) -> Samples:
        if not self._canceller:
            return heard
        heard = np.concatenate([self._pending, heard])
        size = len(heard) // _BLOCK * _BLOCK
        heard, self._pending = heard[:size], heard[size:]
        if not size:
            return heard
        played, self._to_play = self._to_play[:size], self._to_play[size:]
        clean = self._canceller.process(heard, np.pad(played, (0, size - len(played))))
        if len(played):
            weight = min(1.0, _SMOOTHING * size / _BLOCK)
            self._raw_power += (float(np.square(heard).mean()) - self._raw_power) * weight
            self._clean_power += (float(np.square(clean).mean()) - self._clean_power) * weight
        return clean
