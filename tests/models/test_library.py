import hashlib
import os
import shutil
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from sayso.domain.errors import SaysoError
from sayso.models import catalogue
from sayso.models.library import Library
from sayso.runtime.machine import Machine
from tests.support import local_http

VOICE = catalogue.find("en_US-ljspeech-medium")
DATA = os.urandom(300_000)


@pytest.fixture
def hub(monkeypatch):
    hub = SimpleNamespace(status=200, cut_at=None, body=DATA, starts=[])

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send_response(206 if start else hub.status)
            self.send_header("ETag", f'"{hashlib.sha256(DATA).hexdigest()}"')
            self.send_header("Content-Length", str(len(DATA) - start))
            self.end_headers()
            return start

        def do_GET(self):
            hub.starts.append(start := self.do_HEAD())
            self.wfile.write(hub.body[start : hub.cut_at])

    with local_http(Handler) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        yield hub


async def install(folder, entry=VOICE):
    library = Library(folder)
    files, seen = library.describe(entry), []
    await library.install(entry, files, lambda: seen.append((files.state, files.done_bytes)))
    return seen


async def test_a_cut_off_download_goes_on_where_it_stopped(hub, tmp_path):
    hub.cut_at = 100_000
    with pytest.raises(SaysoError, match=r"cut off.*try again"):
        await install(tmp_path)
    assert not Library(tmp_path).has(VOICE)
    hub.cut_at = None
    seen = await install(tmp_path)
    assert hub.starts == [0, 100_000, 0]
    assert [file.read_bytes() for file in Library(tmp_path).path(VOICE.name, "voice").glob("en_*")] == [DATA, DATA]
    assert seen[-2:] == [("downloading", 2 * len(DATA)), ("installed", VOICE.download_bytes)]
    await install(tmp_path)
    assert len(hub.starts) == 3


async def test_a_damaged_download_is_thrown_away(hub, tmp_path):
    hub.body = DATA[::-1]
    with pytest.raises(SaysoError, match="damaged"):
        await install(tmp_path)
    hub.body = DATA
    await install(tmp_path)
    assert hub.starts == [0, 0, 0]


async def test_a_refusal_is_named(hub, tmp_path):
    hub.status = 403
    with pytest.raises(SaysoError, match="refused rhasspy/piper-voices"):
        await install(tmp_path)


async def test_a_full_disk_is_found_before_the_download(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10_000_000))
    with pytest.raises(SaysoError, match=r"needs 64 MB.*only 10 MB free"):
        await install(tmp_path)
    assert hub.starts == []


async def test_a_failed_conversion_installs_nothing(hub, tmp_path):
    entry = catalogue.find("smollm2-135m")
    with pytest.raises(SaysoError, match="Converting SmolLM2 135M failed"):
        await install(tmp_path, entry)
    assert not Library(tmp_path).has(entry)


@pytest.mark.parametrize(
    ("machine", "model"),
    [
        (Machine(24, 2, False), "qwen3-0.6b"),
        (Machine(3.8, 8, False), "qwen3-0.6b"),
        (Machine(7.6, 4, False), "qwen3-1.7b"),
        (Machine(16, 6, True), "qwen3-4b"),
    ],
)
def test_the_recommendation_follows_memory_and_speed(machine, model):
    choice = catalogue.preset("recommended", machine)
    assert choice.model == model
    assert all(catalogue.find(name).kind == kind for kind, name in choice)
