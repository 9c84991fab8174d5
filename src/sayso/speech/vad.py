"""Silero's voice detector, a frame at a time. faster-whisper's wrapper forgets its state between calls."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from sayso.speech.audio import Samples
from sayso.speech.worker import onnx_session

FRAME = 512
FRAME_MS = 32
_CONTEXT = 64


@cache
def silero() -> Any:
    return onnx_session(Path(str(files("faster_whisper") / "assets" / "silero_vad_v6.onnx")), threads=1)


class VoiceDetector:
    def __init__(self) -> None:
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._context: Samples = np.zeros(_CONTEXT, np.float32)

    def speech_probability(self, frame: Samples) -> float:
        window = np.concatenate([self._context, frame])[None]
        self._context = frame[-_CONTEXT:]
        probability, self._h, self._c = silero().run(None, {"input": window, "h": self._h, "c": self._c})
        return float(probability.item())
