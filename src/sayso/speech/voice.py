"""What every voice does with the sound that its engine makes."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator

import numpy as np
import soxr

from sayso.speech.audio import WIRE_RATE, Samples
from sayso.speech.pieces import Piece

SILENT = 0.006
EDGE_MS = 8
LEAD_IN_MS = 200  # players swallow the start of a file
PAUSE_MS = {"word": 20, "clause": 130, "sentence": 280}
ESPEAK_NAMES = {"en": "en-us", "zh": "cmn"}


class Voice(ABC):
    @abstractmethod
    async def synthesise(self, words: str, speed: float, language: str | None) -> tuple[Samples, int]:
        """The sound, and its rate."""

    async def speak(self, piece: Piece, speed: float = 1, language: str | None = None) -> Samples:
        """One piece at WIRE_RATE: it starts at once, and ends in the pause that suits its ending."""
        # A comma keeps the voice up where the sentence goes on.
        sound, rate = await self.synthesise(piece.words + "," * (piece.ending == "word"), speed, language)
        if not len(loud := np.flatnonzero(np.abs(sound) > SILENT)):
            return sound[:0]
        edge, pause = rate * EDGE_MS // 1000, int(rate * PAUSE_MS[piece.ending] / speed / 1000)
        sound = np.pad(sound[max(0, loud[0] - edge) : loud[-1] + edge], (0, pause))
        return np.asarray(soxr.resample(sound, rate, WIRE_RATE), np.float32)

    async def read(self, pieces: list[Piece], speed: float = 1, language: str | None = None) -> AsyncIterator[Samples]:
        """A whole text, for a file or a player."""
        lead_in = WIRE_RATE * LEAD_IN_MS // 1000
        for piece in pieces:
            if len(sound := await self.speak(piece, speed, language)):
                yield np.pad(sound, (lead_in, 0))
                lead_in = 0
