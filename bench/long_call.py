"""Whether a call stays quick and small: python -m bench.long_call turns|length|hour CLIPS"""

import asyncio
import base64
import os
import time
from itertools import cycle
from pathlib import Path

import cyclopts
import numpy as np
import psutil

from bench import clips
from bench.clips import Clip
from bench.gap import URL, time_turn
from bench.phone import PACKET, SOUND, ring
from sayso.speech.audio import WIRE_RATE, to_pcm

cli = cyclopts.App(result_action="return_none")
TOKEN = os.environ.get("SAYSO_TOKEN", "")
FILLER = "The committee met again on Tuesday and went through the plans for the new library, room by room. "


def questions(folder: Path) -> list[Clip]:
    """Turns that plainly end, so that the gap measures work and not patience."""
    return [
        clip
        for clip in clips.load(folder, ["en_calls"])
        if clip.text.split()[-1] in ("account", "appointment", "check", "replace") and clip.end_s < 3
    ]


def message(role: str, text: str) -> dict[str, object]:
    return {"type": "message", "role": role, "content": [{"type": "text", "text": text}]}


@cli.command
async def turns(folder: Path, /, *, url: str = URL, pasted: int = 0) -> None:
    """The same questions as turn 1 of new calls, and from turn 30 of a call whose every answer was interrupted.

    Every third turn, a passage of `pasted` sentences is typed in as well, to fill the window.
    """
    asked, late, early = questions(folder), [], []
    others = cycle(clips.load(folder, ["en_orders"]))
    async with ring(url, TOKEN) as phone:
        for number in range(1, 30):
            if pasted and number % 3 == 0:
                await phone.send("conversation.item.create", item=message("user", FILLER * pasted))
                await phone.send("conversation.item.create", item=message("assistant", "Noted."))
            clip = next(others)
            await phone.next(SOUND, after=phone.say(clip.sound) + clip.end_s, timeout_s=60)
            await asyncio.sleep(1.5)  # the next turn interrupts
        for clip in asked * 2:
            late.append(await time_turn(phone, clip, listen_s=2))
        await phone.send("response.create", response={"max_output_tokens": 1})
        last = await phone.next("response.done", after=time.monotonic())
        print("prompt tokens at the end:", last["response"]["usage"]["input_tokens"])
    for clip in asked * 2:
        async with ring(url, TOKEN) as phone:
            early.append(await time_turn(phone, clip))
    compare("turn 1", early, "turn 30 on", late)


@cli.command
async def length(folder: Path, /, *, url: str = URL) -> None:
    """The same questions alone, and at the end of 20 s of fluent speech. Pauses would earn the speaker patience."""
    short, long = [], []
    read = np.concatenate(
        [c.sound[int(c.start_s * WIRE_RATE) : int(c.end_s * WIRE_RATE)] for c in clips.load(folder, ["en_read"])]
    )
    frames = read[: len(read) // PACKET * PACKET].reshape(-1, PACKET)
    power = np.convolve(np.square(frames).mean(axis=1), np.ones(7), "same")
    read = frames[power > np.percentile(power, 25)].ravel()
    for number, clip in enumerate(questions(folder)):
        lead = read[number * 5 * WIRE_RATE :][: int((20 - clip.end_s) * WIRE_RATE)]
        sound = np.concatenate([lead, clip.sound[int(clip.start_s * WIRE_RATE) :]])
        joined = Clip(clip.name, "", sound, 0, len(lead) / WIRE_RATE + clip.end_s - clip.start_s)
        for rows, one in ((short, clip), (long, joined)):
            async with ring(url, TOKEN) as phone:
                rows.append(await time_turn(phone, one))
    compare("under 3 s", short, "20 s", long)


@cli.command
async def hour(folder: Path, pid: int, /, *, url: str = URL) -> None:
    """The memory of the server with this process id over an hour of audio, sent faster than it was spoken."""
    server, spoken = psutil.Process(pid), cycle(clips.load(folder, ["en_calls", "en_orders"]))
    noise = np.random.default_rng(0).normal(0, 0.001, 30 * WIRE_RATE).astype(np.float32)
    async with ring(url, TOKEN, max_output_tokens=20) as phone:
        before = server.cpu_times()
        await asyncio.sleep(10)
        after = server.cpu_times()
        print(f"silence: {(after.user + after.system - before.user - before.system) * 10:.1f} % of a core")
    async with ring(url, TOKEN, microphone=False, max_output_tokens=20) as phone:
        for half_minute in range(1, 121):
            sound, began = noise.copy(), time.monotonic()
            clip = next(spoken).sound
            sound[-len(clip) - 3 * WIRE_RATE : -3 * WIRE_RATE] += clip
            await phone.send("input_audio_buffer.append", audio=base64.b64encode(to_pcm(sound)).decode())
            await phone.next(SOUND, after=began)
            await phone.send("response.cancel")
            if half_minute % 20 == 0:
                print(f"minute {half_minute // 2}: {server.memory_info().rss / 1e6:.0f} MB", flush=True)


def compare(name_a: str, a: list[dict], name_b: str, b: list[dict]) -> None:
    for name, rows in ((name_a, a), (name_b, b)):
        print(
            name, {key: round(np.median([row[key] for row in rows if key in row])) for key in rows[0] if "_ms" in key}
        )
    print(f"ratio {np.median([row['gap_ms'] for row in b]) / np.median([row['gap_ms'] for row in a]):.2f}")


if __name__ == "__main__":
    cli()
