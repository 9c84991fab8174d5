"""Sound as mono float32 samples, and the ways in and out of that form."""

import io
import wave
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from sayso.domain.errors import SaysoError, file_error

Samples = NDArray[np.float32]

EAR_RATE = 16_000  # what Whisper and Silero take
WIRE_RATE = 24_000  # what the Realtime protocol carries


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)


def to_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def to_wav(sounds: Iterable[Samples], rate: int = WIRE_RATE) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        for sound in sounds:
            wav.writeframes(to_pcm(sound))
    return buffer.getvalue()


def quietest_cut(samples: Samples, earliest: int, latest: int) -> int:
    """The middle of the quietest 160 ms, which is a gap between words far more often than one inside a word."""
    size, energy = EAR_RATE * 160 // 1000, np.cumsum(np.square(samples[earliest:latest], dtype=np.float64))
    return earliest + int(np.argmin(energy[size:] - energy[:-size])) + size // 2


def to_mp3(samples: Samples, rate: int) -> bytes:
    """The one compressed format that every browser plays and every program opens."""
    import av

    buffer = io.BytesIO()
    with av.open(buffer, "w", format="mp3") as container:
        stream = container.add_stream("mp3", rate=rate, layout="mono", bit_rate=48_000)
        frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def read_audio(path: Path) -> Samples:
    try:
        with path.open("rb") as file:
            return decode(file, str(path))
    except OSError as error:
        raise file_error(error, path) from error


def decode(file: BinaryIO, name: str, rate: int = EAR_RATE) -> Samples:
    """The first sound track of any audio or video file."""
    import av
    from faster_whisper.audio import decode_audio

    cure = "Give a recording such as a WAV, MP3, M4A, FLAC or Ogg file."
    try:
        samples: Samples = decode_audio(file, sampling_rate=rate)
    except (av.FFmpegError, OSError, IndexError, ValueError):
        raise SaysoError("bad_audio", f"{name} is empty, damaged or not audio. {cure}") from None
    if not len(samples):
        raise SaysoError("bad_audio", f"{name} holds no sound. {cure}")
    return samples
