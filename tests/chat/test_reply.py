import asyncio

import pytest

from sayso.app import open_app
from sayso.chat.options import Options
from sayso.domain.chats import NewChat
from tests.support import send


@pytest.fixture
async def app(script, monkeypatch, no_leaked_tasks):
    monkeypatch.setenv("OLLAMA_HOST", script.address)
    async with open_app("ollama/scripted") as app:
        yield app


async def test_a_guess_has_no_side_effects_until_it_is_committed(app):
    conversation = app.desk.begin(NewChat(id="c"))
    with app.events.listen() as events:
        reply = app.replies.start(conversation, [conversation.compose([], "Hi")], Options())
        assert (await reply.finished()).text == "Hello there."
        assert events.empty()
        assert app.chats.page(5).chats == []
        reply.commit()
        assert not events.empty()
    assert [message.text for message in conversation.history()] == ["Hi", "Hello there."]
    reply.discard()
    assert [message.text for message in conversation.history()] == ["Hi"]


async def test_reasoning_and_odd_line_breaks_arrive_as_they_were(app, script):
    script.thinking, script.reply = "Let me see.", "One\u2028two\x85three"
    message = await send(app, "Hi").finished()
    assert [(part.type, part.text) for part in message.parts] == [("reasoning", "Let me see."), ("text", script.reply)]
    assert message.timings.tokens_per_second == 30


async def test_a_stream_that_breaks_off_fails_and_keeps_its_text(app, script):
    script.finishes = False
    await send(app, "Hi").finished()
    stored = app.desk.open("c").history()[1]
    assert (stored.status, stored.text, stored.problem.code) == ("failed", "Hello there.", "ollama_unreachable")


async def test_a_disk_that_fills_in_mid_reply_is_reported_to_the_page(app, script):
    script.reply = "x" * 100_000
    reply = send(app, "Hi")
    with app.database.transaction() as db:
        db.execute("PRAGMA max_page_count = 1")
    with app.events.listen() as events:
        await reply.finished()
        last = [events.get_nowait() for _ in range(events.qsize())][-1]
    assert "disk_full" in last
    assert script.reply in last


async def test_stop_keeps_the_partial_reply_and_hangs_up_on_the_model(app, script):
    script.reply, script.delay_s = "word " * 1000, 0.01
    begun = asyncio.Event()

    async def listen(_):
        begun.set()

    reply = send(app, "Hi", listen)
    await begun.wait()
    reply.stop()
    stored = app.desk.open("c").history()[1]
    assert stored.status == "stopped"
    assert stored.text.startswith("word")
    async with asyncio.timeout(10):
        while not script.hung_up:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
