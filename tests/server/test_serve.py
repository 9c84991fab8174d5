import socket
import sys

import httpx2
import psutil
import pytest

from tests.support import eventually, sayso, serving, text_of


def test_a_typed_chat_is_listed_and_continued(puppet, script, chat):
    assert puppet.type(chat, "First <b>question</b>").status_code == 202
    puppet.settled(chat, 2)
    puppet.type(chat, "Second")
    puppet.settled(chat, 4)
    sent = [turn["content"] for turn in script.requests[-1]["messages"][1:]]
    assert sent == ["First <b>question</b>", script.reply, "Second"]
    assert [(c["id"], c["title"]) for c in puppet.get("/api/chats?limit=1")["chats"]] == [(chat, sent[0])]


def test_a_chat_takes_one_reply_at_a_time_and_it_can_be_stopped(puppet, script, chat):
    script.reply, script.delay_s = "word " * 1000, 0.05
    puppet.type(chat, "Go")
    assert puppet.type(chat, "Again").status_code == 409
    puppet.http.post(f"/api/chats/{chat}/stop")
    assert puppet.settled(chat, 2)[1]["status"] == "stopped"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "/api/chats/a/messages", b'{"text": " "}', 422, "empty"),
        ("POST", "/api/chats/a/messages", b'{"text": "\\ud800"}', 422, "unicode"),
        ("POST", "/api/chats/a/messages", b'{"text": "%s"}' % (b"x" * 1_000_001), 422, "1000000"),
        ("POST", "/api/chats/a/messages", b"{", 422, "JSON"),
        ("GET", "/api/chats?limit=0", None, 422, "limit"),
        ("GET", "/api/chats?cursor=x", None, 422, "cursor"),
        ("GET", "/api/chats/absent", None, 404, "no such chat"),
        ("GET", "/assets/..%2Findex.html", None, 404, "no route"),
        ("PATCH", "/api/settings", b'{"colour": 1}', 422, "colour"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_requests_name_the_cause(puppet, method, path, body, status, cause):
    response = puppet.http.request(method, path, content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]


def test_a_port_in_use(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = sayso("--no-browser", "--port", taken.getsockname()[1])
    assert done.returncode == 1
    assert "in use by another program. Choose another with --port" in done.stderr


def test_a_second_server_on_the_same_folder(home, tmp_path):
    with serving(home, SAYSO_MODELS=str(tmp_path)) as first:
        done = sayso("serve", "--no-browser", "--port", 0)
        assert first.get("/healthz")
    assert done.returncode == 1
    assert f"already running on {home} at {first.address}" in done.stderr


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_no_child_outlives_the_server_and_nothing_typed_is_lost(starter, home, how):
    with serving(home) as server:
        cookies = httpx2.get(server.link, trust_env=False).cookies
        server.type("a", "Write a very long story about a dragon.")
        eventually(lambda: text_of(server.messages("a")[1]))
        children = psutil.Process(server.process.pid).children(recursive=True)
        getattr(server.process, how)()
        assert server.process.wait(30) == 0 or how == "kill" or sys.platform == "win32"
    assert children

    def alive(child):
        try:
            return child.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    eventually(lambda: not any(map(alive, children)), 10)
    with serving(home) as server:
        messages = httpx2.get(f"{server.address}/api/chats/a", cookies=cookies, trust_env=False).json()["messages"]
    assert text_of(messages[0]) == "Write a very long story about a dragon."
    assert messages[1]["status"] != "streaming"


def test_a_part_that_is_switched_off_is_not_loaded(starter, script, home):
    with serving(home, "--model", "ollama/scripted", OLLAMA_HOST=script.address) as server:
        server.set(speak="never")
        eventually(lambda: server.states() == {"model": "ready", "recogniser": "ready", "voice": "idle"})
        server.set(speak="always", talk_by="typing")
        eventually(lambda: server.states() == {"model": "ready", "recogniser": "idle", "voice": "ready"})
