"""From the wire's sound to frames, each with its signs of speech."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import soxr

from sayso.call import tuning
from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples
from sayso.speech.echo import EchoFilter
from sayso.speech.vad import FRAME, FRAME_MS, VoiceDetector

_BLOCK = WIRE_RATE // 100
# Sound from either side of a block, so that the filter has settled. soxr's own stream would hold back 20 to 60 ms.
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
        self._detectors = VoiceDetector(), VoiceDetector()
        self.echo_heard = self._cancelling = False
        self._echoless_frames = 0
        self._unsampled: Samples = np.zeros(2 * _OVERLAP, np.float32)
        self._unframed: Samples = np.zeros((2, 0), np.float32)  # as it came, and with the echo removed
        self._levels_db: deque[float] = deque([_SILENCE_DB] * _PEAK_FRAMES, maxlen=_PEAK_FRAMES)
        self._floor_db = _SILENCE_DB
        self._quiet_frames, self._faded = 0, False

    def hear(self, samples: Samples) -> Iterator[Frame]:
        self._unsampled = np.concatenate([self._unsampled, samples])
        if size := (len(self._unsampled) - 2 * _OVERLAP) // _BLOCK * _BLOCK:
            window, self._unsampled = self._unsampled[: size + 2 * _OVERLAP], self._unsampled[size:]
            edge = _OVERLAP * EAR_RATE // WIRE_RATE
            resampled = soxr.resample(window, WIRE_RATE, EAR_RATE, "MQ")[edge:-edge]
            self._unframed = np.hstack([self._unframed, [resampled, self.echo.clean(resampled)]])
        while self._unframed.shape[1] >= FRAME:
            (raw, clean), self._unframed = self._unframed[:, :FRAME], self._unframed[:, FRAME:]
            frame, probability = self._choose(raw, clean)
            yield Frame(frame, probability, self._has_faded(frame, probability))

    def suspect_echo(self) -> None:
        self.echo_heard, self._echoless_frames = True, 0

    def _choose(self, raw: Samples, clean: Samples) -> tuple[Samples, float]:
        """The canceller also dulls a person who talks over an answer, so it is used only while there is an echo."""
        probability = self._detectors[0].speech_probability(raw)
        if not self.echo_heard and probability >= tuning.SPEECH / 2 and self.echo.hears_itself():
            self.suspect_echo()
        # Found during a pause, the echo is already over, and whoever is speaking should be heard as they are.
        self._cancelling = self.echo_heard and (self._cancelling or self.echo.playing)
        if not self._cancelling:
            return raw.copy(), probability
        if self.echo.playing:
            self._echoless_frames = 0 if probability >= tuning.SPEECH / 2 else self._echoless_frames + 1
            self.echo_heard = self._echoless_frames * FRAME_MS < tuning.NO_ECHO_MS
        return clean.copy(), self._detectors[1].speech_probability(clean)

    def _has_faded(self, frame: Samples, probability: float) -> bool:
        level_db = max(_SILENCE_DB, 10 * float(np.log10(np.square(frame).mean() + 1e-12)))
        self._levels_db.append(level_db)
        self._quiet_frames = self._quiet_frames + 1 if probability < tuning.SPEECH else 0
        if self._quiet_frames > 2 * _FLOOR_DELAY_FRAMES:
            self._floor_db += (self._levels_db[-_FLOOR_DELAY_FRAMES] - self._floor_db) / 3
        peak_db = max(self._levels_db)
        # In a room as loud as the voice, the level says nothing.
        near_floor = level_db < self._floor_db + tuning.NEAR_FLOOR_DB and level_db < peak_db - tuning.FADED_DB / 2
        self._faded = near_floor or level_db < peak_db - (tuning.STILL_FADED_DB if self._faded else tuning.FADED_DB)
        return self._faded
