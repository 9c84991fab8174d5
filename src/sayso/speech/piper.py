import json
from pathlib import Path

import numpy as np

from sayso.runtime.machine import this_machine
from sayso.speech.audio import Samples
from sayso.speech.voice import ESPEAK_NAMES, Voice
from sayso.speech.worker import Worker, onnx_session

# Piper would scale each piece to full loudness, which makes a short one jump out. One gain suits them all.
GAIN = 1.5
# Piper rounds each sound up to whole frames, so this much of its length does not follow its scale.
FIXED_SHARE = 0.25


def speakers(path: Path) -> dict[str, int]:
    """Empty for a voice of one speaker. `path` is its model, or the model's folder."""
    return dict(json.loads(_model(path).with_suffix(".onnx.json").read_bytes()).get("speaker_id_map") or {})


class Piper(Voice):
    def __init__(self, path: Path, worker: Worker, speaker: str = "") -> None:
        from piper import PiperConfig, PiperVoice

        self._worker, model = worker, _model(path)
        config = PiperConfig.from_dict(json.loads(model.with_suffix(".onnx.json").read_bytes()))
        self._piper = PiperVoice(onnx_session(model, this_machine().threads), config)
        self._speaker = speakers(path)[speaker] if speaker else None
        self._accent = config.espeak_voice
        self._render("Warming up the voice.", 1, None)

    async def synthesise(self, words: str, speed: float, language: str | None) -> tuple[Samples, int]:
        return await self._worker.run(self._render, words, speed, language), self._piper.config.sample_rate

    def _render(self, words: str, speed: float, language: str | None) -> Samples:
        from piper import SynthesisConfig

        # A voice reads another language by that language's rules, in its own accent.
        rules = ESPEAK_NAMES.get(language, language) if language else self._accent
        self._piper.config.espeak_voice = self._accent if self._accent[:2] == rules[:2] else rules
        stretch = (1 / speed - FIXED_SHARE) / (1 - FIXED_SHARE)
        config = SynthesisConfig(
            speaker_id=self._speaker, length_scale=self._piper.config.length_scale * stretch, normalize_audio=False
        )
        chunks = self._piper.synthesize(words.replace("[[", "[ ["), config)  # it would read [[…]] as phonemes
        sound: Samples = np.tanh(
            np.concatenate([np.zeros(0, np.float32), *(c.audio_float_array for c in chunks)]) * GAIN
        )
        return sound


def _model(path: Path) -> Path:
    return next(path.glob("*.onnx"), path / "voice.onnx") if path.is_dir() else path
