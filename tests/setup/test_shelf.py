"""The model manager, through the API and the terminal."""

import json
import shutil
import sys
import time
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import httpx2
import psutil
import pytest

from sayso.domain.messages import new_id
from tests.support import eventually, local_http, sayso, serving, text_of


@pytest.fixture
def hub(starter):
    """One repository, which holds a real GGUF beside others."""
    weights = (starter / "smollm2-135m" / "model.gguf").read_bytes()
    files = {"Tiny-F16.gguf": b"x" * 9, "Tiny-Q4_K_M.gguf": weights, "Tiny-BF16.gguf": b"y"}
    hub = SimpleNamespace(files=files, starts=[], stalls=False)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if "/acme/tiny/" in self.path else 404)
            self.end_headers()

        def do_GET(self):
            if "/acme/tiny/" not in self.path:
                return self.send_error(404)
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send_response(206 if start else 200)
            self.end_headers()
            if "/tree/" in self.path:
                tree = [{"type": "file", "path": name, "size": len(data)} for name, data in files.items()]
                return self.wfile.write(json.dumps(tree).encode())
            hub.starts.append(start)
            self.wfile.write(files[self.path.rpartition("/")[2]][start : 1_000_000 if hub.stalls else None])
            while hub.stalls:
                time.sleep(0.02)
            return None

    with local_http(Handler) as hub.address:
        yield hub
        hub.stalls = False


def shelved(server, name):
    return next((model for model in server.get("/api/library") if model["name"] == name), None)


def downloads(server):
    return [(download["state"], download["done_bytes"]) for download in server.get("/api/status")["downloads"]]


def test_a_gguf_from_the_hub_is_paused_resumed_used_and_removed(hub, home, tmp_path, chat):
    name, hub.stalls = "hf:acme/tiny", True
    with serving(home, HF_ENDPOINT=hub.address, SAYSO_MODELS=str(tmp_path / "models")) as server:
        server.set(setup_skipped=True, auto_titles=False, window=20_000)
        server.send("POST", "library/pull", name=name)
        eventually(lambda: downloads(server) == [("downloading", 1_000_000)])
        server.send("POST", "library/cancel", name=name)
        eventually(lambda: downloads(server) == [("paused", 1_000_000)])
        hub.stalls = False
        assert name in sayso("models", "list", SAYSO_MODELS=str(tmp_path / "models")).stdout
        server.send("POST", "library/pull", name=name)
        eventually(lambda: not downloads(server))
        assert hub.starts == [0, 1_000_000]

        server.set(model=name)
        server.send("POST", "chats", id=chat, assistant_id=server.assistant(model_settings={"max_tokens": 5})["id"])
        reply = server.talk(chat, "Hi")[1]
        assert (bool(text_of(reply)), reply["memory"]["window"]) == (True, 8192)
        assert [shelved(server, name)[fact] for fact in ("title", "loaded", "fits")] == ["Tiny-Q4_K_M", True, True]
        server.send("DELETE", f"library?name={name}")
        assert (shelved(server, name), server.get("/api/settings")["model"]) == (None, None)
        assert psutil.Process(server.process.pid).children() == []
        assert list((tmp_path / "models").glob("*/*")) == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("hf:acme/absent", "refused acme/absent"),
        ("hf:acme/tiny:Q2", "Tiny-F16.gguf, Tiny-Q4_K_M.gguf"),
        ("../elsewhere", "no model called"),
    ],
)
def test_a_bad_name_is_explained(hub, tmp_path, name, cause):
    done = sayso("models", "pull", name, HF_ENDPOINT=hub.address, SAYSO_MODELS=str(tmp_path))
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert "not on this machine" in sayso("models", "remove", name, SAYSO_MODELS=str(tmp_path)).stderr


def test_a_folder_that_is_no_model_is_never_removed(tmp_path):
    (tmp_path / "notes").mkdir()
    assert sayso("models", "remove", "notes", SAYSO_MODELS=str(tmp_path)).returncode == 1
    assert (tmp_path / "notes").exists()


def test_any_whisper_on_the_hub_is_converted_and_a_converted_folder_is_used_as_it_is(starter, tmp_path, home):
    wav, name = tmp_path / "a.wav", "hf:openai/whisper-tiny"
    assert sayso("say", "The train leaves in the morning.", "-o", wav).returncode == 0
    assert sayso("models", "pull", name).returncode == 0
    assert "morning" in sayso("transcribe", wav, "--model", name).stdout
    shutil.copytree(starter / "whisper-base", own := home / "models" / "My Whisper é")
    listed = {model["name"]: model["kind"] for model in json.loads(sayso("models", "list", "--json").stdout)}
    assert listed[name] == listed[f"file:{own}"] == "recogniser"
    assert "morning" in sayso("transcribe", wav, "--model", f"file:{own}").stdout
    assert "own folders" in sayso("models", "remove", f"file:{own}").stderr


def test_a_file_runs_only_from_the_users_folders_or_the_command_line(clean, starter, tmp_path):
    (folder := tmp_path / "LM Studio" / "publisher" / "repo").mkdir(parents=True)
    (file := folder / "Mine.gguf").symlink_to(starter / "smollm2-135m" / "model.gguf")
    assistant = clean.assistant(model=f"file:{file}", model_settings={"max_tokens": 5})["id"]

    def reply():
        clean.send("POST", "chats", id=(chat := new_id()), assistant_id=assistant)
        return clean.talk(chat, "Hi")[1]

    assert "not in your model folders" in reply()["problem"]["message"]
    assert "no folder at" in clean.refusal("PATCH", "settings", model_folders=[str(tmp_path / "absent")])
    clean.set(model_folders=[str(tmp_path / "LM Studio")])
    assert "Mine" in [model["title"] for model in clean.get("/api/models")["models"]]
    assert text_of(reply())
    (broken := tmp_path / "Broken.gguf").write_bytes(b"GGUF" + bytes(100))
    assert "Broken.gguf is damaged" in sayso("ask", "--model", broken, "Hi").stderr


def test_ollama_pulls(clean, script):
    clean.send("POST", "library/pull", name="ollama/new")
    eventually(lambda: shelved(clean, "ollama/new"))


def test_a_real_ollama_removes(ollama):
    httpx2.post(f"http://{ollama}/api/copy", json={"source": "smol", "destination": "spare"}, trust_env=False)
    assert "ollama/spare" in sayso("models", "list", OLLAMA_HOST=ollama).stdout
    assert sayso("models", "remove", "ollama/spare", OLLAMA_HOST=ollama).returncode == 0
    assert "ollama/spare" not in sayso("models", "list", OLLAMA_HOST=ollama).stdout


def test_idle_models_unload_and_come_back(clean, chat):
    eventually(lambda: clean.states()["model"] == "ready")
    clean.set(unload_after_min=0.001)
    eventually(lambda: set(clean.states().values()) == {"idle"})
    assert text_of(clean.talk(chat, "Hi")[1]) == "Hello there."


def test_set_up_fetches_only_what_is_needed(home, tmp_path, script):
    with serving(home, SAYSO_MODELS=str(tmp_path / "models"), OLLAMA_HOST=script.address) as server:

        def needs():
            return [model["name"] for model in server.get("/api/status")["presets"][1]["models"]]

        server.set(language="es", model="ollama/scripted")
        assert needs() == ["whisper-base", "es_ES-davefx-medium"]
        server.set(talk_by="typing")
        assert needs() == []


def test_the_doctor_times_each_stage_and_finds_an_idle_gpu_and_a_dead_provider(starter, clean, tmp_path, monkeypatch):
    if sys.platform != "win32":
        (fake := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GeForce RTX 4070, 12282'")
        fake.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    clean.set(talk_by="call")
    report = sayso("doctor")
    assert report.returncode == 0
    for finding in ("capital of France", "to its first token", "first words", "GB free"):
        assert finding in report.stdout
    assert sys.platform == "win32" or "RTX 4070, 12 GiB, idle" in report.stdout
    clean.send("PUT", "providers", connection={"id": "box", "name": "Box", "address": f"{clean.address}/none"})
    report = sayso("doctor")
    assert (report.returncode, "FAULT Box" in report.stdout) == (1, True)
