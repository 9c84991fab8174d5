"""Whisper on CTranslate2."""

import ctypes
import re
import sysconfig
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np

from sayso.runtime.machine import this_machine
from sayso.speech.audio import EAR_RATE, Samples
from sayso.speech.recogniser import AUTO, Recogniser, Transcript
from sayso.speech.vad import silero
from sayso.speech.worker import Worker

# Whisper was trained on 30 s windows, and its encoder's cost grows faster than the window. A short window alone
# makes the decoder loop. Followed by the last frames of an encoded 30 s of silence, which tell it that the
# recording is over, it is as accurate as the full one at a fifth of the cost (see docs/performance.md).
QUICK_WINDOW_S = 6.5
SILENT_FRAMES = 300
CAREFUL_WINDOW_S = 15.0
TOKENS_PER_S = 8  # beyond any real speaker, so reaching it means a loop
CONTEXT_TOKENS = 160
_FRAMES_PER_S = 50


class Whisper(Recogniser):
    def __init__(self, folder: Path, worker: Worker) -> None:
        from ctranslate2 import get_cuda_device_count

        self._worker = worker
        if get_cuda_device_count():
            # A card can be there with its libraries missing, which shows only when it is put to work.
            with suppress(RuntimeError, ValueError, OSError):
                _load_cuda_libraries()
                self._load(folder, "cuda")
                self._decode(self._encode(np.zeros(1, np.float32), 1), "", "en", 2)
                return
        self._load(folder, "cpu")

    def _load(self, folder: Path, device: str) -> None:
        from faster_whisper import WhisperModel
        from faster_whisper.tokenizer import Tokenizer

        self.device, precision = device.upper(), "int8" if device == "cpu" else "int8_float32"
        self._whisper = WhisperModel(str(folder), device, compute_type=precision, cpu_threads=this_machine().threads)
        self._multilingual = self._whisper.model.is_multilingual
        self._tokeniser = cache(partial(Tokenizer, self._whisper.hf_tokenizer, self._multilingual, "transcribe"))
        self._full_stops = [
            number
            for token, number in self._whisper.hf_tokenizer.get_vocab().items()
            if re.fullmatch(r"""[%"')]?[.?!]["')]?""", token)
        ] + self._tokeniser("zh").encode("。")[-1:]
        self._silence: Samples | None = None

    async def warm(self) -> None:
        if self._silence is None:
            await self._worker.run(silero)
            encoded = await self._worker.run(self._encode, np.zeros(1, np.float32), 30)
            self._silence = encoded[:, -SILENT_FRAMES:].copy()
            await self._worker.run(self._decode, self._silence, "", "en", 2)

    async def listen(
        self, speech: Samples, context: str = "", language: str = "en", careful: bool = False
    ) -> Transcript:
        await self.warm()
        assert self._silence is not None
        seconds = len(speech) / EAR_RATE
        limit = round(seconds * TOKENS_PER_S) + 8
        window_s = max(CAREFUL_WINDOW_S if careful else QUICK_WINDOW_S, seconds + 1)
        # Two steps, so that a dropped guess is given up between them.
        encoded = await self._worker.run(self._encode, speech, window_s)
        if not careful:
            encoded = np.concatenate([encoded, self._silence], axis=1)
        return await self._worker.run(self._decode, encoded, context, language, limit)

    async def transcribe(self, recording: Samples, context: str = "") -> AsyncIterator[str]:
        segments, _ = await self._worker.run(
            self._whisper.transcribe,
            recording,
            vad_filter=True,
            condition_on_previous_text=False,
            hotwords=context or None,
        )
        while segment := await self._worker.run(lambda: next(segments, None)):
            yield segment.text.strip()

    def _encode(self, speech: Samples, window_s: float) -> Samples:
        from ctranslate2 import StorageView

        size = int(min(window_s, 30) * _FRAMES_PER_S) * (EAR_RATE // _FRAMES_PER_S)
        features = self._whisper.feature_extractor(np.pad(speech[:size], (0, max(0, size - len(speech)))), padding=0)
        return np.array(
            self._whisper.model.encode(StorageView.from_array(np.ascontiguousarray(features[None])), to_cpu=True)
        )

    def _decode(self, encoded: Samples, context: str, language: str, limit: int) -> Transcript:
        from ctranslate2 import Device, StorageView

        if language == AUTO and self._multilingual:
            language = self._whisper.model.detect_language(StorageView.from_array(encoded))[0][0][0].strip("<|>")
        tokeniser = self._tokeniser(language)
        before = tokeniser.encode(f" {context}")[-CONTEXT_TOKENS:] if context else []
        prompt = self._whisper.get_prompt(tokeniser, before, without_timestamps=True)
        [result] = self._whisper.model.generate(
            StorageView.from_array(encoded),
            [prompt],
            beam_size=1,
            max_length=min(448, max(2 * limit, len(prompt) + limit)),  # it writes at most half of max_length
            suppress_tokens=[-1, *tokeniser.non_speech_tokens],
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=True,
        )
        tokens = result.sequences_ids[0]
        # The closing mark is the last token, or it lost to the end of the text one step later.
        steps = result.logits[0][max(0, len(tokens) - 1) :]
        closed = max(
            (_softmax(np.array(step.to_device(Device.cpu)).ravel())[self._full_stops].sum() for step in steps),
            default=0,
        )
        text = tokeniser.decode(tokens).strip()
        return Transcript(text, float(closed), result.scores[0], result.no_speech_prob, len(tokens) >= limit)


def _load_cuda_libraries() -> None:
    """pip puts them where the system's loader does not look."""
    for pattern in ("nvidia/cublas/*/*cublasLt*", "nvidia/cublas/*/*cublas[.6]*"):
        for library in Path(sysconfig.get_path("purelib")).glob(pattern):
            if library.parent.name != "include":
                ctypes.CDLL(str(library))


def _softmax(logits: Samples) -> Samples:
    weights: Samples = np.exp(logits - logits.max())
    return weights / np.float32(weights.sum())
