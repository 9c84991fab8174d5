"""Helpers that tests share: a real server in its own process, and a scripted stand-in for Ollama's faults."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import jiwer
import pytest

from bench.phone import ring
from sayso.domain.chats import NewChat
from sayso.domain.messages import new_id

TOKEN = "test-token"
# Real speech played in real time: a stalled machine can turn a repair into an interruption.
REAL_TIME = pytest.mark.flaky(reruns=2)
SAYSO = [sys.executable, "-m", "sayso"]
SHARED_SPEECH = Path(__file__).parents[2] / "shared" / "voicebench" / "speech"


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    pytest.skip(f"{names[0]} is not on PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def words(text):
    return re.findall(r"[\w']+", text.lower())


def close_to(heard, said):
    """Whisper may get one word wrong, depending on where the frames happen to fall."""
    errors = jiwer.process_words(" ".join(words(said)), " ".join(words(heard)))
    return errors.substitutions + errors.deletions + errors.insertions <= 1


def sayso(*arguments, stdin=b"", **environment):
    done = subprocess.run(
        [*SAYSO, *map(str, arguments)], input=stdin, capture_output=True, env=os.environ | environment
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
    assert "Traceback" not in done.stderr
    return done


@dataclass
class Server:
    process: subprocess.Popen
    link: str
    address: str
    http: httpx2.Client

    def ring(self, chat=None, **options):
        return ring(
            self.address.replace("http", "ws") + "/v1/realtime" + f"?chat={chat}" * bool(chat), TOKEN, **options
        )

    def get(self, path):
        return self.http.get(path).raise_for_status().json()

    def messages(self, chat):
        return self.http.get(f"/api/chats/{chat}").json().get("messages", [])

    def settled(self, chat, count):
        """The chat's messages, once there are that many and none is being written."""

        def ready():
            messages = self.messages(chat)
            return len(messages) == count and messages[-1]["status"] != "streaming" and messages

        return eventually(ready)

    def type(self, chat, text):
        return self.http.post(f"/api/chats/{chat}/messages", json={"text": text})

    def send(self, method, path, **body):
        response = self.http.request(method, f"/api/{path}", json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def refusal(self, method, path, **body):
        response = self.http.request(method, f"/api/{path}", json=body or None)
        assert 400 <= response.status_code < 500, response.text
        return response.json()["error"]["message"]

    def talk(self, chat, text, **fields):
        """Type a message, and return the branch once the reply has ended."""
        self.send("POST", f"chats/{chat}/messages", text=text, **fields)
        return self.rested(chat)

    def rested(self, chat):
        return eventually(lambda: (messages := self.messages(chat))[-1]["status"] != "streaming" and messages)

    def texts(self, chat):
        return [text_of(message) for message in self.rested(chat)]

    def assistant(self, name="Tutor", **fields):
        return self.send("PUT", "assistants", id=new_id(), name=name, **fields)

    def workspace(self, name="Work", **fields):
        return self.send("PUT", "workspaces", id=new_id(), name=name, **fields)

    def set(self, **settings):
        self.http.patch("/api/settings", json=settings).raise_for_status()

    def states(self):
        return {engine["kind"]: engine["state"] for engine in self.get("/api/status")["engines"]}

    def choose_starter(self):
        self.http.post("/api/setup", json={"preset": "starter"}).raise_for_status()
        self.set(auto_titles=False)  # their requests would come in among the ones that a test looks at
        eventually(lambda: not self.get("/api/status")["needs_setup"])
        return self


def send(app, text, listener=None):
    """Type into the chat "c" of an app in this process."""
    conversation = app.desk.begin(NewChat(id="c"))
    return app.desk.answer(conversation, app.desk.question(conversation, text), listener=listener)


def text_of(message):
    return "".join(part["text"] for part in message["parts"] if part["type"] == "text")


@contextmanager
def serving(home, *arguments, port=0, **environment):
    command = [*SAYSO, "serve", "--no-browser", "--port", str(port), *arguments]
    no_ollama = f"127.0.0.1:{free_port()}"  # and not one that the developer has running
    environment = os.environ | {"SAYSO_HOME": str(home), "SAYSO_TOKEN": TOKEN, "OLLAMA_HOST": no_ollama} | environment
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment, text=True) as process,
    ):
        try:
            link = re.search(r"http://\S+", process.stdout.readline())[0]
            address = link.partition("/signin")[0]
            headers = {"Authorization": f"Bearer {TOKEN}"}
            with httpx2.Client(base_url=address, headers=headers, trust_env=False, timeout=60) as http:
                yield Server(process, link, address, http)
        finally:
            process.terminate()
            process.wait(30)
            log.seek(0)
            complaints = log.read().decode()
            sys.stderr.write(complaints)
        assert "Traceback" not in complaints


@contextmanager
def local_http(handler):
    quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), quiet) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class ScriptedOllama:
    """Says what a test needs, at the pace it needs. It hides its template, so Sayso asks it only for replies."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.reply, self.thinking, self.delay_s, self.finishes = "Hello there.", "", 0, True
        self.shown = {"capabilities": ["completion", "thinking"]}
        self.requests, self.hung_up = [], 0
        self.models, self.failures, self.warning = ["scripted", "other"], 0, None
        self.refuses_think = False

    @contextmanager
    def running(self):
        script = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.end_headers()
                tags = [{"name": f"{name}:latest", "size": 1000} for name in script.models]
                self.wfile.write(json.dumps({"models": tags}).encode())

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if script.refuses_think and body.get("think"):
                    script.requests.append(body)
                    self.send_response(400)
                    self.end_headers()
                    self.wfile.write(b'{"error": "\\"scripted\\" does not support thinking"}')
                    return
                self.send_response(200)
                self.end_headers()
                try:
                    for item in script.answer(self.path, body):
                        self.wfile.write(json.dumps(item, ensure_ascii=False).encode() + b"\n")
                except OSError:
                    script.hung_up += 1

        with local_http(Handler) as self.address:
            yield self

    def answer(self, path, body):
        if path == "/api/pull":
            yield from ({"digest": "a", "total": 1000, "completed": done} for done in (0, 1000))
            self.models.append(body["model"])
            yield {"status": "success"}
            return
        if body["model"] not in self.models:
            yield {"error": f"model '{body['model']}' not found"}
            return
        if path == "/api/show" or body.get("_debug_render_only"):
            yield self.shown
            return
        self.requests.append(body)
        if self.failures:
            self.failures -= 1
            yield {"error": "out of memory"}
            return
        if self.warning:
            yield {"warning": self.warning}
        if self.thinking and body.get("think"):
            yield {"message": {"thinking": self.thinking}}
        tokens = re.findall(r"\s*\S+", self.reply)
        for token in tokens:
            time.sleep(self.delay_s)
            yield {"message": {"content": token}}
        if self.finishes:
            read = sum(len(message["content"].split()) for message in body["messages"])
            counts = {"prompt_eval_count": read, "eval_count": len(tokens), "eval_duration": 10**8}
            yield {"done": True, "done_reason": "stop", **counts}

    @property
    def prompt(self):
        """The turns of the latest request."""
        return [(message["role"], message["content"]) for message in self.requests[-1]["messages"]]
