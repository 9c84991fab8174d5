import asyncio
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import httpx2
import numpy as np
import pytest
from hypothesis import settings

from sayso.domain.messages import new_id
from sayso.models import catalogue
from sayso.models.download import download
from sayso.runtime.folders import models_folder
from sayso.speech.audio import WIRE_RATE
from sayso.speech.pieces import split
from sayso.speech.piper import Piper
from sayso.speech.worker import Worker
from tests.provider import ScriptedProvider
from tests.support import ScriptedOllama, eventually, free_port, program, sayso, serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

# ChatML, which leaves a last assistant message open so that it can be continued.
MODELFILE = """FROM {folder}
PARAMETER stop <|im_end|>
TEMPLATE \"\"\"{template}\"\"\"
"""
TEMPLATE = (
    '{{ $role := "" }}{{ range .Messages }}{{ if $role }}<|im_end|>\n{{ end }}{{ $role = .Role }}'
    '<|im_start|>{{ .Role }}\n{{ .Content }}{{ end }}{{ if ne $role "assistant" }}<|im_end|>\n'
    "<|im_start|>assistant\n{{ end }}"
)


def answers(url):
    with suppress(httpx2.HTTPError):
        return httpx2.get(url, trust_env=False).is_success


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that lacks a program")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # Recordings of people are not part of the project, so their absence is no fault of the machine.
    if report.skipped and item.config.getoption("--no-skips") and "recordings" not in str(report.longrepr):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own data."""
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SAYSO_TOKEN", raising=False)
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")  # and not one that the developer has running
    return tmp_path / "home"


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """The folder with the real starter models, which are downloaded once a machine."""
    done = sayso("setup", "--preset", "starter", SAYSO_HOME=str(tmp_path_factory.mktemp("setup")))
    assert done.returncode == 0, done.stderr
    return models_folder()


@pytest.fixture(scope="session")
def speech(starter):
    """Text as Piper says it, the same each time."""
    voice = Piper(starter / "en_US-ljspeech-medium", Worker())
    voice._piper.config.noise_scale = voice._piper.config.noise_w_scale = 0

    @cache
    def speech(text):
        with ThreadPoolExecutor(1) as apart:  # the test may have an event loop of its own
            sounds = [apart.submit(asyncio.run, voice.speak(piece)).result() for piece in split(text)]
        return np.concatenate([np.zeros(WIRE_RATE // 10, np.float32), *sounds])

    return speech


@pytest.fixture(scope="session")
def server(starter, tmp_path_factory):
    """A server on the real starter models."""
    with serving(tmp_path_factory.mktemp("server")) as server:
        yield server.choose_starter()


@pytest.fixture(scope="session")
def _scripted():
    with ScriptedOllama().running() as script:
        yield script


@pytest.fixture
def script(_scripted):
    _scripted.reset()
    return _scripted


@pytest.fixture(scope="session")
def _puppet(starter, _scripted, tmp_path_factory):
    home = tmp_path_factory.mktemp("puppet")
    with serving(home, "--model", "ollama/scripted", OLLAMA_HOST=_scripted.address) as server:
        yield server.choose_starter()


@pytest.fixture
def puppet(_puppet, script):
    """A server with real ears and a real voice, whose model follows `script`."""
    defaults = _puppet.get("/api/settings")
    del defaults["choice"]
    yield _puppet
    _puppet.set(**defaults)


@pytest.fixture
def clean(starter, script, home):
    """A server with a data folder of its own, whose model follows `script`."""
    with serving(home, "--model", "ollama/scripted", OLLAMA_HOST=script.address) as server:
        server.set(talk_by="typing")  # it starts sooner without ears and a voice
        yield server.choose_starter()


@pytest.fixture
def chat():
    return new_id()


@pytest.fixture(scope="session")
def smol_source():
    """SmolLM2 as the hub has it."""
    entry = catalogue.find("smollm2-135m")
    folder = models_folder() / ".test-source"
    folder.mkdir(exist_ok=True)
    for file in entry.files:
        if not (folder / file).exists():
            asyncio.run(download(entry.repository, file, folder / file, lambda _: None))
    return folder


@pytest.fixture(scope="session")
def ollama(request, tmp_path_factory):
    """The address of a real Ollama, with its own conversion of SmolLM2 as `smol`."""
    binary, folder = program("ollama"), tmp_path_factory.mktemp("ollama")
    source = request.getfixturevalue("smol_source")
    host = f"127.0.0.1:{free_port()}"
    environment = os.environ | {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(folder), "OLLAMA_NO_CLOUD": "1"}
    (folder / "Modelfile").write_text(MODELFILE.format(folder=source, template=TEMPLATE))

    with subprocess.Popen(
        [binary, "serve"], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as p:
        try:
            eventually(lambda: answers(f"http://{host}"))
            create = [binary, "create", "smol", "-q", "q8_0", "-f", folder / "Modelfile"]
            subprocess.run(create, env=environment, check=True, capture_output=True)
            yield host
        finally:
            p.terminate()


@pytest.fixture(scope="session")
def llama_server(starter):
    """The address of llama.cpp's own server, which wants the key `right-key`."""
    port, model = free_port(), starter / "smollm2-135m" / "model.gguf"
    command = [
        program("llama-server"),
        "-m",
        model,
        "-a",
        "smol",
        "-c",
        "1024",
        "--port",
        str(port),
        "--api-key",
        "right-key",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: answers(f"http://127.0.0.1:{port}/health"))
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


@pytest.fixture
def provider():
    with ScriptedProvider().running() as provider:
        yield provider


@pytest.fixture
async def no_leaked_tasks():
    before = asyncio.all_tasks()
    yield
    assert asyncio.all_tasks() - before - {asyncio.current_task()} == set()
