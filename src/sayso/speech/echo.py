"""Takes Sayso's own voice out of the microphone, with WebRTC's canceller. The browser's own one can leak."""

import time

import numpy as np
import soxr
from pywebrtc_audio import EchoCanceller

from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples

# A microphone that is this far behind the loudspeaker has stopped sending, and never heard the sound in between.
STALE_S = 0.5

# The microphone's last 400 ms is looked for in the last second played, which covers a delay of 600 ms.
_HEARD, _PLAYED = 6400, 16384
_SHORTEST = 2400  # with less than 150 ms of sound, chance matches are common
_RAMP = 320
_VOICE_BAND = slice(200 * _PLAYED // EAR_RATE, 5000 * _PLAYED // EAR_RATE)
# How far the best delay must stand out from shorter ones, in standard deviations. Other speech reaches about 8,
# and a reverberant room 12.
_STANDS_OUT = 9.5


class EchoFilter:
    def __init__(self) -> None:
        self._canceller: EchoCanceller | None = None
        self._to_play: Samples = np.zeros(0, np.float32)
        self._ends_at = 0.0
        self._heard: Samples = np.zeros(_HEARD, np.float32)
        self._played: Samples = np.zeros(_PLAYED, np.float32)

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
        # An abrupt edge would match any sudden sound.
        last = self._to_play[:_RAMP]
        self._to_play, self._ends_at = last * np.linspace(1, 0, len(last), dtype=np.float32), time.monotonic()

    def clean(self, heard: Samples) -> Samples:
        """`heard` is at EAR_RATE, in whole blocks of 10 ms."""
        self._heard = np.concatenate([self._heard, heard])[-_HEARD:]
        if not self._canceller:
            return heard
        self._skip_stale()
        played, self._to_play = self._to_play[: len(heard)], self._to_play[len(heard) :]
        played = np.pad(played, (0, len(heard) - len(played)))
        self._played = np.concatenate([self._played, played])[-_PLAYED:]
        return self._canceller.process(heard, played)

    def hears_itself(self) -> bool:
        """Whether the microphone holds a delayed copy of what was played, by the phase of their cross-spectrum."""
        enough = min(np.count_nonzero(self._played), np.count_nonzero(self._heard)) > _SHORTEST
        return bool(enough and self._likeness() > _STANDS_OUT)

    def _likeness(self) -> float:
        cross = np.fft.rfft(_faded(self._heard), _PLAYED).conj() * np.fft.rfft(_faded(self._played))
        phases = np.zeros_like(cross)
        phases[_VOICE_BAND] = np.exp(1j * np.angle(cross[_VOICE_BAND]))
        match = np.fft.irfft(phases)  # the delay falls as the index rises
        best = int(np.abs(match[: _PLAYED - _HEARD]).argmax())
        # Nothing arrives before an echo, whereas a chance match is surrounded by others nearly as good.
        return float(abs(match[best]) / match[best + 40 : best + 1000].std())

    def _skip_stale(self) -> None:
        left_s = self._ends_at - time.monotonic()
        if len(self._to_play) / EAR_RATE > left_s + STALE_S:
            self._to_play = self._to_play[max(0, len(self._to_play) - int(left_s * EAR_RATE)) :]


def _faded(sound: Samples) -> Samples:
    """Two abrupt edges would look like a copy of each other."""
    steps = np.arange(len(sound))
    ramp = np.minimum(np.minimum(steps, steps[::-1]) / _RAMP, 1)
    return np.asarray(sound * np.sin(ramp * np.pi / 2) ** 2, np.float32)
