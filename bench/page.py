"""The page in a real Chromium: python -m bench.page start|call"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cyclopts
import numpy as np
from playwright.sync_api import sync_playwright

from bench import clips
from bench.browser import WATCH, launch
from sayso.speech.audio import WIRE_RATE, to_wav

cli = cyclopts.App(result_action="return_none")
SAYSO = [sys.executable, "-m", "sayso"]


@contextmanager
def sayso() -> Iterator[str]:
    """A new server, and its sign-in link."""
    with subprocess.Popen([*SAYSO, "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


@cli.command
def start() -> None:
    """From the command to a page that takes typing, in a browser that is already open."""
    seconds = []
    with sync_playwright() as playwright, launch(playwright, None) as browser:
        for _ in range(7):
            with browser.new_page() as page:
                began = time.monotonic()
                with sayso() as link:
                    page.goto(link)
                    page.get_by_role("textbox").fill("Hello")
                    seconds.append(time.monotonic() - began)
    print(f"median {np.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


@cli.command
def call(folder: Path, /) -> None:
    """The gap, and how soon the sound pauses, from the fake microphone's file to the page's audio graph."""
    gaps, pauses, recording = [], [], Path(os.environ["SAYSO_HOME"], "microphone.wav")
    openers = clips.load(folder, ["en_orders"])
    with sayso() as link, sync_playwright() as playwright:
        for opener, clip in zip(openers, clips.load(folder, ["en_calls"])[::2], strict=False):
            lead = np.concatenate([np.zeros(WIRE_RATE), opener.sound, np.zeros(2 * WIRE_RATE)])
            sound = np.concatenate([lead, clip.sound, np.zeros(WIRE_RATE)])
            recording.write_bytes(to_wav([sound + np.random.default_rng(0).normal(0, 0.001, len(sound))]))
            with launch(playwright, recording) as browser:
                page = browser.new_page()
                page.add_init_script(WATCH)
                page.goto(link)
                page.get_by_text("Ready", exact=True).wait_for()
                page.wait_for_timeout(1000 if gaps else 4000)
                page.get_by_role("button", name="Call").click()
                page.wait_for_timeout(1000 * len(sound) / WIRE_RATE)
                zero, sounds, stops = page.evaluate("[seen.microphoneAt, seen.sounds.map((s) => s.at), seen.stops]")
            ended, began = zero + 1000 * (1 + opener.end_s), zero + 1000 * (len(lead) / WIRE_RATE + clip.start_s)
            gaps += [round(at - ended) for at in sounds if at > ended][:1]
            pauses += [round(at - began) for at in stops if at > began - 100][:1]
    print(f"gap: median {np.median(gaps):.0f} ms of {gaps}\npause: median {np.median(pauses):.0f} ms of {pauses}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SAYSO_HOME"]:
        subprocess.run([*SAYSO, "setup", "--preset", "starter"], check=True, capture_output=True)
        cli()
