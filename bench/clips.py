"""A folder of recordings, described by its manifest.jsonl."""

import json
from dataclasses import dataclass
from pathlib import Path

import soxr

from sayso.speech.audio import EAR_RATE, WIRE_RATE, Samples, read_audio


@dataclass(frozen=True)
class Clip:
    name: str
    text: str
    sound: Samples
    start_s: float
    end_s: float


def load(folder: Path, groups: list[str]) -> list[Clip]:
    clips = []
    for line in (folder / "manifest.jsonl").read_text("utf-8").splitlines():
        if (row := json.loads(line))["group"] in groups:
            sound = soxr.resample(read_audio(folder / row["file"]), EAR_RATE, WIRE_RATE)
            end_s = row.get("speech_end") or len(sound) / WIRE_RATE
            sound = sound[: int((end_s + 0.3) * WIRE_RATE)]
            clips.append(Clip(row["file"], row.get("text") or "", sound, row.get("speech_start") or 0, end_s))
    return clips
