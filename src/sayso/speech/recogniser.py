"""What a recogniser gives."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass

import numpy as np

from sayso.speech.audio import Samples

AUTO = "auto"
# A transcript that loops or scores under this (mean log-probability) is worth doing again in a plain, longer window.
DOUBTFUL = -1.0
# Whisper finds words in any noise, but doubts them. Real words can score low too, so the score that makes it
# noise rises from BASELESS to DOUBTFUL as Whisper's chance of "no speech" crosses this range.
NO_SPEECH = (0.25, 0.6)
BASELESS = -2.8


@dataclass(frozen=True)
class Transcript:
    text: str
    # How sure Whisper was that the last sentence is closed. It hears intonation as well as words.
    closed: float = 0.0
    score: float = 0.0
    no_speech: float = 0.0
    looped: bool = False

    @property
    def doubtful(self) -> bool:
        return self.looped or self.score < DOUBTFUL

    @property
    def word_count(self) -> int:
        # Chinese and Japanese have no spaces, and about two characters a word.
        pieces = re.findall(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\s\u3040-\u30ff\u4e00-\u9fff]+", self.text)
        return sum(any(map(str.isalnum, piece)) for piece in pieces)

    @property
    def unmarked(self) -> bool:
        return self.text.islower() and not any(mark in self.text for mark in ".,?!")

    @property
    def is_noise(self) -> bool:
        doubted = self.score < float(np.interp(self.no_speech, NO_SPEECH, (BASELESS, DOUBTFUL)))
        return doubted or self.looped or not any(char.isalnum() for char in self.text)


class Recogniser(ABC):
    local = True
    device = "its server"

    async def warm(self) -> None:  # noqa: B027
        """Prepare for `listen`, which files have no need of."""

    @abstractmethod
    async def listen(
        self, speech: Samples, context: str = "", language: str = "en", careful: bool = False
    ) -> Transcript:
        """A few seconds of a call. `context` is text that came before, which guides spelling and punctuation."""

    @abstractmethod
    def transcribe(self, recording: Samples, context: str = "") -> AsyncIterator[str]:
        """A recording of any length, in whichever language it is in, a passage at a time."""
