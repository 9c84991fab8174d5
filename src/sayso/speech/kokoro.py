import json
from pathlib import Path

import numpy as np

from sayso.runtime.machine import this_machine
from sayso.speech.audio import Samples
from sayso.speech.voice import Voice
from sayso.speech.worker import Worker, onnx_session

RATE = 24_000
MAX_PHONEMES = 500
STYLE_SIZE = 256
FAVOURITE = "af_heart"
# A speaker's first letter gives its language, and the rules by which eSpeak reads that.
_LANGUAGES = {
    "a": ("en", "en-us"), "b": ("en", "en"), "e": ("es", "es"), "f": ("fr", "fr"), "h": ("hi", "hi"),
    "i": ("it", "it"), "j": ("ja", "ja"), "p": ("pt", "pt-br"), "z": ("zh", "cmn"),
}  # fmt: skip


def speakers(folder: Path) -> dict[str, Path]:
    """Its best speaker comes first."""
    files = sorted(folder.glob("**/[a-z][fm]_*.bin"), key=lambda file: (file.stem != FAVOURITE, file.stem))
    return {file.stem: file for file in files if file.stem[0] in _LANGUAGES}


def language_of(speaker: str) -> str:
    return _LANGUAGES[speaker[0]][0]


class Kokoro(Voice):
    def __init__(self, folder: Path, worker: Worker, speaker: str = "") -> None:
        from piper.phonemize_espeak import EspeakPhonemizer

        self._worker, self._speaker = worker, speaker or next(iter(speakers(folder)))
        # One style for each length of text.
        self._styles = np.fromfile(speakers(folder)[self._speaker], np.float32).reshape(-1, 1, STYLE_SIZE)
        self._ids: dict[str, int] = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        self._session = onnx_session(min(folder.glob("**/*.onnx")), this_machine().threads)
        self._phonemiser = EspeakPhonemizer()
        self._render("Hello.", 1)

    async def synthesise(self, words: str, speed: float, language: str | None) -> tuple[Samples, int]:
        return await self._worker.run(self._render, words, speed), RATE

    def _render(self, words: str, speed: float) -> Samples:
        sentences = self._phonemiser.phonemize(_LANGUAGES[self._speaker[0]][1], words)
        ids = [self._ids[sound] for sentence in sentences for sound in (*sentence, " ") if sound in self._ids][:-1]
        sounds: list[Samples] = [np.zeros(0, np.float32)]
        for start in range(0, len(ids), MAX_PHONEMES):
            part = ids[start : start + MAX_PHONEMES]
            inputs = {
                "input_ids": np.array([[0, *part, 0]], np.int64),
                "style": self._styles[len(part)],
                "speed": np.array([speed], np.float32),
            }
            sounds.append(self._session.run(None, inputs)[0].ravel())
        return np.concatenate(sounds)
