"""What Sayso adds to a provider, and what switching models leaves behind: python -m bench.providers relay|switch"""

import json
import tempfile
import time
from statistics import median

import cyclopts
import httpx2
import psutil
from websockets.sync.client import connect

from sayso.domain.messages import new_id
from tests.provider import APIS, Answer, ScriptedProvider, ending, saying, text
from tests.support import TOKEN, Server, eventually, serving, text_of

cli = cyclopts.App(result_action="return_none")
TOKENS = 20_000


def reply_times(server: Server) -> tuple[float, float]:
    """From sending a message to its reply's first text on the event stream, and to its end, in ms."""
    headers = {"Authorization": f"Bearer {TOKEN}"}
    address = server.address.replace("http", "ws") + "/api/events"
    with connect(address, additional_headers=headers, proxy=None, max_size=None) as events:
        began, first = time.perf_counter(), 0.0
        server.type(new_id(), "Hi")
        while True:
            message = json.loads(events.recv()).get("message")
            if message and message["role"] == "assistant" and text_of(message):
                first = first or time.perf_counter()
                if message["status"] != "streaming":
                    return (first - began) * 1000, (time.perf_counter() - began) * 1000


@cli.command
def relay() -> None:
    """Against a scripted provider on loopback that answers at once."""
    with tempfile.TemporaryDirectory() as home, ScriptedProvider().running() as provider, serving(home) as server:
        server.set(auto_titles=False, talk_by="typing", setup_skipped=True)
        for api in APIS:
            server.send(
                "PUT", "providers", connection={"id": api, "name": api, "api": api, "address": provider.address}
            )
            server.set(model=f"{api}/m")
            time.sleep(2)
            provider.answers = [Answer([text(api, "First"), 0.1, *ending(api)])]
            direct = []
            with httpx2.Client(trust_env=False) as client:
                for _ in range(15):
                    began = time.perf_counter()
                    with client.stream("POST", provider.address, json={}) as response:
                        next(response.iter_bytes())
                        direct.append((time.perf_counter() - began) * 1000)
            added = median(reply_times(server)[0] for _ in range(15)) - median(direct)
            provider.answers = [saying(api, *[" word"] * TOKENS)]
            rate = TOKENS / median(reply_times(server)[1] for _ in range(3)) * 1000
            print(f"{api}: {added:.1f} ms added to the first token; {rate:,.0f} tokens a second")


@cli.command
def switch(*, recogniser: str = "whisper-tiny", voice: str = "en_US-john-medium") -> None:
    """Memory, children included, after 20 switches between the starter models and these, which must be downloaded."""
    with tempfile.TemporaryDirectory() as home, serving(home) as server:
        process = psutil.Process(server.choose_starter().process.pid)
        for number in range(21):
            other = number % 2
            wanted = (recogniser, voice) if other else ("whisper-base", "en_US-ljspeech-medium")
            server.set(recogniser=wanted[0], voices={"en": wanted[1]}, window=4096 * other)
            eventually(
                lambda wanted=wanted: set(wanted) < {m["name"] for m in server.get("/api/library") if m["loaded"]}
            )
            server.send(
                "POST",
                "chats",
                id=(chat := new_id()),
                assistant_id=server.assistant(model_settings={"max_tokens": 5})["id"],
            )
            server.talk(chat, "Hi")
            if number % 10 == 0:
                time.sleep(1)
                memory = sum(one.memory_info().rss for one in (process, *process.children()))
                print(f"after {number} switches: {memory / 1e6:.0f} MB")


if __name__ == "__main__":
    cli()
