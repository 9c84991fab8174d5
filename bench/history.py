"""Speed with years of chats: python -m bench.history fill|server|page HOME"""

import gzip
import json
import random
import time
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from pydoc_data.topics import topics
from statistics import median

import cyclopts
from playwright.sync_api import Page, sync_playwright

from bench.browser import launch
from sayso.domain.chats import Chat
from sayso.domain.messages import Message, TextPart, new_id
from sayso.store.chats import Chats
from sayso.store.database import FILE_NAME, Database
from sayso.store.messages import row_of
from tests.support import ScriptedOllama, sayso, serving

cli = cyclopts.App(result_action="return_none")
QUERIES = [
    *[
        "e",
        "db",
        "zq",
        "the",
        "cafe",
        "function",
        "international",
        "the and for not",
        '"of the class"',
        '"class the of"',
    ],
    *["用", "用户", "数据库", "龘龘", "नमस्ते", '"', "a-b", "NEAR(", "absentword"],
]
MARKDOWN = (
    "\n\n## Steps\n\n1. **First** this\n2. Then `that`\n\n```python\nfor item in items:\n    print(item * 2)\n```"
)
# Counts the frames that were missed, at 60 a second.
FRAMES = "window.frames_ = []; (function tick(now) { frames_.push(now); requestAnimationFrame(tick) })(0)"
MISSED = "frames_.slice(2).reduce((sum, at, i) => sum + Math.max(0, Math.round((at - frames_[i + 1]) / 16.67) - 1), 0)"


@cli.command
def fill(home: Path, /, *, chats: int = 10_000) -> None:
    """Chats of 20 messages, and one of 2,000. The English is Python's own manual, with rare made-up words mixed in."""
    chance = random.Random(0)
    english = " ".join(topics.values()).split()
    rare = ["".join(chance.choices("etaoinshrdlucmfwypvbgk", k=chance.randint(4, 10))) for _ in range(100_000)]
    rare += ["café", "MongoDB", "नमस्ते", "international"] * 20
    hanzi = ["的", "是", "用户", "数据库", *map(chr, range(0x4E00, 0x5A00))]
    weights = list(accumulate(1 / rank for rank in range(1, len(hanzi) + 1)))

    def text(words: int, chinese: bool) -> str:
        if chinese:
            return "，".join("".join(chance.choices(hanzi, cum_weights=weights, k=10)) for _ in range(words // 6 + 1))
        start = chance.randrange(len(english) - words)
        return " ".join(english[start : start + words] + chance.choices(rare, k=words // 30 + 1))

    home.mkdir(parents=True)
    with closing(Database(home / FILE_NAME)) as database:
        for number in range(chats + 1):
            long, chinese = number == chats, number % 10 == 1
            at = time.time() - (chats - number) * 9000
            chat = Chat(id="long" if long else new_id(), title=text(4, chinese), titled_by="user", updated_at=at)
            Chats(database).save(chat)
            ids = [new_id() for _ in range(2000 if long else 20)]
            with database.transaction() as db:
                for place, (parent_id, message_id) in enumerate(zip([None, *ids], ids, strict=False)):
                    reply = place % 2
                    said = text(chance.randint(20, 250) if reply else chance.randint(4, 40), chinese)
                    parts = [TextPart(text=said + MARKDOWN * (place % 4 == 3))]
                    role = "assistant" if reply else "user"
                    row = row_of(Message(id=message_id, chat_id=chat.id, parent_id=parent_id, role=role, parts=parts))
                    db.execute(f"INSERT INTO messages ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
                    db.execute("UPDATE messages SET chosen_child_id = ? WHERE id = ?", (message_id, parent_id))
                db.execute("UPDATE chats SET chosen_root_id = ? WHERE id = ?", (ids[0], chat.id))
    print(f"{(home / FILE_NAME).stat().st_size / 1e6:.0f} MB")


def timed(name: str, work: Callable[[], object], times: int = 9) -> None:
    spent = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spent.append((time.perf_counter() - began) * 1000)
    print(f"{name}: {median(spent):.1f} ms (first {spent[0]:.1f})")


@cli.command
def server(home: Path, /) -> None:
    """Starting, listing and searching, over HTTP and in the terminal."""
    for _ in range(3):
        began = time.perf_counter()
        with serving(home) as running:
            running.get("/api/chats")
            print(f"command to chat list: {time.perf_counter() - began:.2f} s")
    with (
        ScriptedOllama().running() as script,
        serving(home, "--model", "ollama/scripted", OLLAMA_HOST=script.address) as up,
    ):
        up.choose_starter()
        time.sleep(5)  # the models have loaded
        for path in ("/api/chats", "/api/chats?workspace=main", "/api/chats?q=zq", "/api/chats/long"):
            timed(path, lambda path=path: up.http.get(path).raise_for_status())
        for query in QUERIES:
            hits = len(up.http.get("/api/search", params={"q": query}).json())
            timed(f"search {query} ({hits} hits)", lambda query=query: up.http.get("/api/search", params={"q": query}))
        timed("a turn in an empty chat", lambda: up.talk(new_id(), "Hello"))
        timed("a turn in the long chat", lambda: up.talk("long", "Hello"))
    for command in (["chats", "--json"], ["show", "long", "--json"], ["search", "cafe", "--json"]):
        timed(
            f"sayso {' '.join(command)}",
            lambda command=command: json.loads(sayso(*command, SAYSO_HOME=str(home)).stdout),
            3,
        )


@cli.command
def page(home: Path, /) -> None:
    """The first load, painting the long chat, and frames missed while typing and streaming."""
    with (
        ScriptedOllama().running() as script,
        serving(home, "--model", "ollama/scripted", OLLAMA_HOST=script.address) as running,
        sync_playwright() as playwright,
        launch(playwright, None) as browser,
    ):
        running.choose_starter()
        time.sleep(5)
        tab, responses = browser.new_page(), []
        tab.on("response", lambda response: response.ok and responses.append(response))
        tab.goto(running.link, wait_until="networkidle")
        print(
            f"first load: {sum(len(gzip.compress(response.body(), 3)) for response in responses) / 1000:.0f} kB gzipped"
        )
        print("painting the long chat, ms:", [round(_paint(tab, running.address)) for _ in range(7)])
        script.reply, script.delay_s = ("Some plain words go here. " * 10 + MARKDOWN + "\n\n") * 4, 0.02
        for path in ["/new", "/chat/long"] * 4:
            tab.goto(running.address + path, wait_until="networkidle")
            print(path, "frames missed typing, streaming:", *_missed_frames(tab))


def _paint(tab: Page, address: str) -> float:
    """From a click in the list, with nothing of the chat cached, to the frame after its last message shows."""
    tab.goto(f"{address}/new", wait_until="networkidle")
    return tab.evaluate(
        """async () => {
            const began = performance.now(), frame = () => new Promise(requestAnimationFrame);
            document.querySelector("a[href='/chat/long']").click();
            const shown = () => {
                const [last, end] = [[...document.querySelectorAll("article")].at(-1), document.querySelector(".tail")];
                const box = last?.checkVisibility({ visibilityProperty: true }) && last.getBoundingClientRect();
                return box && box.bottom < innerHeight && end.getBoundingClientRect().top - box.bottom < 5;
            };
            while (!shown()) await frame();
            await frame();
            return performance.now() - began;
        }"""
    )


def _missed_frames(tab: Page) -> tuple[int, int]:
    tab.evaluate(FRAMES)
    tab.get_by_role("textbox").press_sequentially("Please tell me more about all of that. " * 2, delay=40)
    typing = tab.evaluate(MISSED)
    tab.evaluate("frames_.length = 0")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("[aria-busy=true]")
    tab.evaluate(
        """async () => {
            while (document.querySelector("[aria-busy=true]")) await new Promise((go) => setTimeout(go, 200));
        }"""
    )
    return typing, tab.evaluate(MISSED)


if __name__ == "__main__":
    cli()
