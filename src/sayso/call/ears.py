"""From the wire's sound to frames, each with its signs of speech."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import soxr

from sayso.call import tuning
from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples
from sayso.speech.echo import EchoFilter
from sayso.speech.vad import FRAME, VoiceDetector

_WIRE_FRAME = FRAME * WIRE_RATE // EAR_RATE
# Sound from before the frame, so that the filter has settled. soxr's own stream would hold back 20 to 60 ms.
_OVERLAP = 96
_SILENCE_DB = -100.0
_PEAK_FRAMES = 30
# Silero is slow to call an onset, so the room's level is taken from this many frames back.
_FLOOR_DELAY_FRAMES = 4


class Frame(NamedTuple):
    samples: Samples
    probability: float
    faded: bool


class Ears:
    def __init__(self) -> None:
        self.echo = EchoFilter()
        self._detector = VoiceDetector()
        self._pending: Samples = np.zeros(2 * _OVERLAP, np.float32)
        self._levels_db: deque[float] = deque([_SILENCE_DB] * _PEAK_FRAMES, maxlen=_PEAK_FRAMES)
        self._floor_db = _SILENCE_DB
        self._quiet_frames = 0

    def hear(self, samples: Samples) -> Iterator[Frame]:
        self._pending = np.concatenate([self._pending, self.echo.clean(samples)])
        while len(self._pending) >= (size := _WIRE_FRAME + 2 * _OVERLAP):
            window, self._pending = self._pending[:size], self._pending[_WIRE_FRAME:]
            frame = soxr.resample(window, WIRE_RATE, EAR_RATE, "MQ")[_OVERLAP * EAR_RATE // WIRE_RATE :][:FRAME]
            probability = self._detector.speech_probability(frame)
            yield Frame(frame, probability, self._has_faded(frame, probability))

    def _has_faded(self, frame: Samples, probability: float) -> bool:
        level_db = max(_SILENCE_DB, 10 * float(np.log10(np.square(frame).mean() + 1e-12)))
        self._levels_db.append(level_db)
        self._quiet_frames = self._quiet_frames + 1 if probability < tuning.SPEECH else 0
        if self._quiet_frames > 2 * _FLOOR_DELAY_FRAMES:
            self._floor_db += (self._levels_db[-_FLOOR_DELAY_FRAMES] - self._floor_db) / 3
        peak_db = max(self._levels_db)
        # In a room as loud as the voice, the level says nothing.
        near_floor = level_db < self._floor_db + tuning.NEAR_FLOOR_DB and level_db < peak_db - tuning.FADED_DB / 2
        return near_floor or level_db < peak_db - tuning.FADED_DB
