from contextlib import ExitStack

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from bench.browser import WATCH, find_chromium, launch
from sayso.speech.audio import WIRE_RATE, to_wav

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(tmp_path, speech):
    """Opens a server's page. The microphone says each text in turn, and is silent for each number of seconds."""
    if not find_chromium():
        pytest.skip("chromium is not on PATH")
    pages, errors = [], []

    def visit(server, *microphone, allow=True, init=""):
        recording = tmp_path / "microphone.wav" if microphone else None
        if recording:
            steps = [speech(step) if isinstance(step, str) else np.zeros(int(step * WIRE_RATE)) for step in microphone]
            sound = np.concatenate(steps)
            recording.write_bytes(to_wav([sound + np.random.default_rng(0).normal(0, 0.001 * sound.any(), len(sound))]))
        page = exits.enter_context(launch(playwright, recording, allow)).new_context().new_page()
        page.add_init_script(WATCH + init)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: request.url.startswith(server.address) or errors.append(request.url))
        page.goto(server.link)
        pages.append(page)
        return page

    with sync_playwright() as playwright, ExitStack() as exits:
        yield visit
        assert errors + [violation for page in pages for violation in page.evaluate("seen.violations")] == []
