"""Whisper on CTranslate2."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from sayso.runtime.machine import this_machine
from sayso.speech.audio import EAR_RATE, Samples
from sayso.speech.vad import silero
from sayso.speech.worker import Worker

# Whisper was trained on 30 s windows, and its encoder's cost grows faster than the window. A short window alone
# makes the decoder loop. Followed by the last frames of an encoded 30 s of silence, which tell it that the
# recording is over, it is as accurate as the full one at a fifth of the cost (see docs/performance.md).
QUICK_WINDOW_S = 6.5
SILENT_FRAMES = 300
# A transcript that loops or scores under this (mean log-probability) is worth doing again in a plain, longer window.
DOUBTFUL = -1.0
CAREFUL_WINDOW_S = 15.0
# Whisper finds words in any noise, but doubts them. Real words can score low too, so the score that makes it
# noise rises from BASELESS to DOUBTFUL as Whisper's chance of "no speech" crosses this range.
NO_SPEECH = (0.25, 0.6)
BASELESS = -2.8
TOKENS_PER_S = 8  # beyond any real speaker, so reaching it means a loop
CONTEXT_TOKENS = 160
_FRAMES_PER_S = 50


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


class Recogniser:
    def __init__(self, folder: Path, worker: Worker) -> None:
        from faster_whisper import WhisperModel
        from faster_whisper.tokenizer import Tokenizer

        self._worker = worker
        self._whisper = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=this_machine().threads)
        self._tokeniser = cache(partial(Tokenizer, self._whisper.hf_tokenizer, True, "transcribe"))
        self._full_stops = [
            number
            for token, number in self._whisper.hf_tokenizer.get_vocab().items()
            if re.fullmatch(r"""[%"')]?[.?!]["')]?""", token)
        ] + self._tokeniser("zh").encode("。")[-1:]
        self._silence: Samples | None = None

    async def warm(self) -> None:
        """Prepare for `listen`, which files have no need of."""
        if self._silence is None:
            await self._worker.run(silero)
            encoded = await self._worker.run(self._encode, np.zeros(1, np.float32), 30)
            self._silence = encoded[:, -SILENT_FRAMES:].copy()
            await self._worker.run(self._decode, self._silence, "", "en", 2)

    async def listen(
        self, speech: Samples, context: str = "", language: str = "en", careful: bool = False
    ) -> Transcript:
        """A few seconds of a call. `context` is text that came before, which guides spelling and punctuation."""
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
        """A recording of any length, in whichever language it is in, a passage at a time."""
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
        size = int(min(window_s, 30) * _FRAMES_PER_S) * (EAR_RATE // _FRAMES_PER_S)
        features = self._whisper.feature_extractor(np.pad(speech[:size], (0, max(0, size - len(speech)))), padding=0)
        return np.array(self._whisper.encode(features))

    def _decode(self, encoded: Samples, context: str, language: str, limit: int) -> Transcript:
        from ctranslate2 import StorageView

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
        closed = max((_softmax(np.array(step).ravel())[self._full_stops].sum() for step in steps), default=0)
        text = tokeniser.decode(tokens).strip()
        return Transcript(text, float(closed), result.scores[0], result.no_speech_prob, len(tokens) >= limit)


def _softmax(logits: Samples) -> Samples:
    weights: Samples = np.exp(logits - logits.max())
    return weights / np.float32(weights.sum())
