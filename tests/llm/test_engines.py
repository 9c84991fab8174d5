"""Both real engines, held to the same promises."""

import asyncio
from contextlib import aclosing

import psutil
import pytest

from sayso.app import open_app
from sayso.chat.options import Options
from sayso.domain.assistants import ModelSettings
from sayso.domain.chats import NewChat
from sayso.domain.messages import TextPart
from sayso.llm.ending import open_turn
from sayso.llm.ollama import ollama_address
from sayso.llm.provider import MARK, Request
from tests.support import free_port, send

QUESTION = "What is the capital of France?"


@pytest.fixture(params=["smollm2-135m", "ollama/smol"])
def name(request, starter, monkeypatch):
    if request.param.startswith("ollama"):
        monkeypatch.setenv("OLLAMA_HOST", request.getfixturevalue("ollama"))
    return request.param


async def ask(app, *texts, max_tokens=12, resumes=None, **settings):
    conversation, history = app.desk.begin(NewChat(id="c")), []
    for at, text in enumerate(texts):
        history.append(conversation.compose(history, text, role=("user", "assistant")[at % 2]))
    options = Options(max_tokens=max_tokens, settings=ModelSettings(**settings))
    return await app.replies.start(conversation, history, options, resumes=resumes).finished()


@pytest.mark.flaky(reruns=2)  # the model samples, and now and then ends a story in a few words
async def test_it_streams_to_its_limit_across_a_rest(name):
    async with open_app(name) as app:
        model = await app.model.get()
        turns = [{"role": "user", "content": "Write a long story about a dragon, in many paragraphs."}]
        async with aclosing(model.stream(Request(turns, 16, think=False, rest_after=5))) as stream:
            *deltas, finish = [delta async for delta in stream]
    assert model.can_rest(think=False) == name.startswith("ollama")
    assert len(deltas) > 8
    assert all(isinstance(delta, TextPart) for delta in deltas)
    assert (finish.usage.output_tokens, finish.hit_limit) == (16, True)


async def test_a_reply_is_taken_up_where_it_stopped_and_settings_reach_the_engine(name):
    async with open_app(name) as app:
        whole = await ask(app, QUESTION, max_tokens=7, temperature=0)
        half = await ask(app, QUESTION, max_tokens=3, temperature=0)
        assert whole.text.startswith(half.text)
        assert whole.memory.tokens == half.memory.tokens + 4 == half.usage.input_tokens + 7
        assert (await ask(app, QUESTION, max_tokens=4, temperature=0, resumes=half)).text == whole.text
        assert (await ask(app, QUESTION, temperature=0, stop=["Paris"])).text.strip() == "The capital of France is"
        _, one, same, other = [(await ask(app, "Tell a story.", temperature=2, seed=n)).text for n in (0, 1, 1, 2)]
        assert one == same != other


async def test_it_is_listed_and_names_a_chat(name):
    async with open_app(name) as app:
        assert name in [model.name for model in (await app.available()).models]
        app.change_settings({"auto_titles": False})
        reply = send(app, "How do I bake sourdough bread at home?")
        while len(reply.message.text) < 150 and not reply.task.done():  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        reply.stop()
        assert "sourdough" in (await app.titles.rename(app.desk.open("c"))).title.lower()


async def test_it_tells_a_finished_message_from_a_cut_one(name):
    async with open_app(name, for_calls=True) as app:
        turns = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": MARK}]
        turn = await open_turn(await app.model.get(), turns, think=False)
        assert await turn.chance_of_end("How tall is Mount Everest?") > 0.2
        assert await turn.chance_of_end("Hello, my name is Anna.") < 0.05


async def test_too_long_a_message_is_refused_and_too_long_a_history_is_trimmed(name):
    dense = "1 " * 4500  # two tokens for every two bytes, far more than the estimate
    async with open_app(name) as app:
        refused = await ask(app, dense)
        trimmed = await ask(app, dense, "Noted.", QUESTION)
    assert (refused.status, refused.problem.code) == ("failed", "too_long")
    assert trimmed.problem is None
    assert trimmed.usage.input_tokens < 100


@pytest.mark.flaky(reruns=2)
async def test_a_killed_model_process_is_reported_and_restarted(starter):
    async with open_app("smollm2-135m") as app:
        await app.model.get()
        child = app.model.slot.loaded._running[0].process

        async def kill(_):
            if child.returncode is None:
                psutil.Process(child.pid).kill()
                await child.wait()

        died = await send(app, "Write a long story about a dragon.", kill).finished()
        assert (died.status, died.problem.code) == ("failed", "model_died")
        assert app.desk.open("c").history()[1].text
        assert (await ask(app, QUESTION)).text


async def test_the_embedded_port_needs_its_key(starter):
    async with open_app("smollm2-135m") as app:
        client = (await (await app.model.get()).wire()).client
        response = await client.post("/completion", json={"prompt": "Hi"}, headers={"Authorization": "Bearer no"})
    assert response.status_code == 401


async def test_a_missing_ollama_model_names_the_cure(ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama)
    async with open_app("ollama/absent") as app:
        assert "ollama pull absent" in (await ask(app, QUESTION)).problem.message


async def test_ollama_not_running_names_the_cure_and_keeps_the_question(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")
    async with open_app("ollama/smol") as app:
        await asyncio.wait_for(send(app, QUESTION).finished(), 30)
        question, reply = app.desk.open("c").history()
    assert question.text == QUESTION
    assert "ollama serve" in reply.problem.message


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("box", "http://box:11434"),
        ("box:80", "http://box"),
        ("[::1]:9000", "http://[::1]:9000"),
        ("https://box/ollama/", "https://box/ollama"),
    ],
)
def test_ollama_host(monkeypatch, given, address):
    monkeypatch.setenv("OLLAMA_HOST", given)
    assert ollama_address() == address
