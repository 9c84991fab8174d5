"""Piper."""

import json
from collections.abc import AsyncIterator
from pathlib import Path

import numpy as np
import soxr

from sayso.runtime.machine import this_machine
from sayso.speech.audio import WIRE_RATE, Samples
from sayso.speech.pieces import Piece
from sayso.speech.worker import Worker, onnx_session

# Piper would scale each piece to full loudness, which makes a short one jump out. One gain suits them all.
GAIN = 1.5
# Piper rounds each sound up to whole frames, so this much of its length does not follow its scale.
FIXED_SHARE = 0.25
SILENT = 0.006
EDGE_MS = 8
LEAD_IN_MS = 200  # players swallow the start of a file
PAUSE_MS = {"word": 20, "clause": 130, "sentence": 280}
_ESPEAK_NAMES = {"en": "en-us", "zh": "cmn"}


class Voice:
    def __init__(self, folder: Path, worker: Worker) -> None:
        from piper import PiperConfig, PiperVoice

        self._worker = worker
        [model] = folder.glob("*.onnx")
        config = PiperConfig.from_dict(json.loads(model.with_suffix(".onnx.json").read_bytes()))
        self._piper = PiperVoice(onnx_session(model, this_machine().threads), config)
        self._accent = config.espeak_voice
        self._render(Piece("Warming up the voice.", 0, 0, "sentence"), 1)

    async def speak(self, piece: Piece, speed: float = 1, language: str | None = None) -> Samples:
        """One piece at WIRE_RATE: it starts at once, and ends in the pause that suits its ending."""
        return await self._worker.run(self._render, piece, speed, language)

    async def read(self, pieces: list[Piece], speed: float = 1, language: str | None = None) -> AsyncIterator[Samples]:
        """A whole text, for a file or a player."""
        lead_in = WIRE_RATE * LEAD_IN_MS // 1000
        for piece in pieces:
            if len(sound := await self.speak(piece, speed, language)):
                yield np.pad(sound, (lead_in, 0))
                lead_in = 0

    def _render(self, piece: Piece, speed: float, language: str | None = None) -> Samples:
        from piper import SynthesisConfig

        # A voice reads another language by that language's rules, in its own accent.
        foreign = language and not self._accent.startswith(language)
        self._piper.config.espeak_voice = (
            _ESPEAK_NAMES.get(language, language) if language and foreign else self._accent
        )
        # A comma keeps the voice up where the sentence goes on. Piper would read [[…]] as phonemes.
        words = piece.words.replace("[[", "[ [") + ("," if piece.ending == "word" else "")
        stretch = (1 / speed - FIXED_SHARE) / (1 - FIXED_SHARE)
        config = SynthesisConfig(length_scale=self._piper.config.length_scale * stretch, normalize_audio=False)
        chunks = [chunk.audio_float_array for chunk in self._piper.synthesize(words, config)]
        sound: Samples = np.tanh(np.concatenate([np.zeros(0, np.float32), *chunks]) * GAIN)
        if not len(loud := np.flatnonzero(np.abs(sound) > SILENT)):
            return sound[:0]
        rate = self._piper.config.sample_rate
        edge = rate * EDGE_MS // 1000
        sound = np.pad(
            sound[max(0, loud[0] - edge) : loud[-1] + edge], (0, int(rate * PAUSE_MS[piece.ending] / speed / 1000))
        )
        return np.asarray(soxr.resample(sound, rate, WIRE_RATE), np.float32)
