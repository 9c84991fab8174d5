"""The gap and its stages, one call a clip: python -m bench.gap CLIPS"""

import os
import time
from pathlib import Path
from typing import Any

import cyclopts
import numpy as np

from bench import clips
from bench.clips import Clip
from bench.phone import SOUND, Phone, ring

URL = "ws://127.0.0.1:8765/v1/realtime"


async def time_turn(phone: Phone, clip: Clip, listen_s: float = 0) -> dict[str, Any]:
    """Say a clip and wait for the answer to all of it, which is then cancelled."""
    began = phone.say(clip.sound)
    ended = began + clip.end_s
    created = await phone.next("response.created", after=ended - 0.05, timeout_s=clip.end_s + 15)
    first = await phone.next(SOUND, after=created["at"])
    await phone.until(lambda: time.monotonic() > first["at"] + listen_s, listen_s + 1)
    await phone.send("response.cancel")
    done = await phone.next("response.done", after=first["at"])
    cut_off = phone.all(SOUND, after=began)[0]["audible_at"] < ended
    stages = done["sayso"]["timings"]["gap"] or {}
    return {"gap_ms": round((first["audible_at"] - ended) * 1000), "cut_off": cut_off, **stages}


def summary(rows: list[dict[str, Any]]) -> str:
    whole = [row for row in rows if not row["cut_off"]]
    figures = [
        f"{name} {np.median(values):.0f} / {np.percentile(values, 90):.0f}"
        for name in whole[0]
        if name.endswith("_ms") and (values := [row[name] for row in whole if name in row])
    ]
    return f"{len(rows)} turns, {len(rows) - len(whole)} cut off; median / p90: {', '.join(figures)}"


async def main(
    folder: Path, /, *, url: str = URL, groups: str = "en_calls,en_commands,en_orders", eagerness: str = "auto"
) -> None:
    """The token is SAYSO_TOKEN. Eagerness high, medium and low are Quick, Natural and Patient."""
    rows = []
    audio = {"input": {"turn_detection": {"type": "semantic_vad", "eagerness": eagerness}}}
    for clip in clips.load(folder, groups.split(",")):
        async with ring(url, os.environ["SAYSO_TOKEN"], audio=audio) as phone:
            rows.append(await time_turn(phone, clip))
            print(*rows[-1].values(), phone.transcripts, sep="\t", flush=True)
    print(summary(rows))


if __name__ == "__main__":
    cyclopts.run(main)
