import asyncio
import json

import pytest

from sayso.app import open_app
from sayso.domain.assistants import Assistant
from sayso.domain.chats import ChatChanges, NewChat
from sayso.domain.errors import SaysoError
from sayso.domain.providers import Connection, ProviderPreset
from sayso.llm.connections import from_preset, presets
from tests.provider import APIS, Answer, ending, error, saying, text
from tests.support import free_port, sayso, send, text_of


@pytest.fixture
async def app(no_leaked_tasks, monkeypatch):
    monkeypatch.setattr("sayso.chat.reply.FIRST_RETRY_S", 0.01)
    async with open_app() as app:
        app.change_settings({"auto_titles": False, "model": "acme/m"})
        yield app


def connect(app, address, api="chat", key="secret-key", id="acme", **fields):
    known = next((one.revision for one in app.connections.all() if one.id == id), 0)
    return app.connections.save(Connection(id=id, name="Acme", api=api, address=address, revision=known, **fields), key)


def tune(app, **settings):
    app.assistants.save(Assistant(id="a", name="A", prompt="Be brief.", model_settings=settings))
    app.desk.begin(NewChat(id="c", assistant_id="a"))


async def ask(app, question="Hi"):
    return await send(app, question).finished()


@pytest.mark.parametrize("api", APIS)
async def test_a_conversation_with_llama_cpps_server(app, llama_server, api):
    connection = connect(app, llama_server, api, key="right-key", preset="llamacpp")
    tune(app, temperature=0, max_tokens=20)
    assert [(model.name, model.window) for model in await app.connections.test(connection, None)] == [
        ("acme/smol", 1024)
    ]
    app.change_settings({"model": "acme/smol"})
    assert "Paris" in (await ask(app, "What is the capital of France?")).text
    second = await ask(app, "And what is the capital of Italy?")
    assert ("Rome" in second.text, second.local, second.memory.window) == (True, True, 1024)
    assert 40 < second.usage.input_tokens < 120
    assert (await ask(app, "1 " * 900)).problem.code == "too_long"
    connect(app, llama_server, api, key="wrong-key", preset="llamacpp")
    assert "Acme refused the key (HTTP 401" in (await ask(app)).problem.message


@pytest.mark.parametrize(("api", "path"), [("ollama", ""), *((api, "/v1") for api in APIS)])
async def test_a_conversation_with_ollama_as_a_provider(app, ollama, api, path):
    connect(app, f"http://{ollama}{path}", api, key="")
    tune(app, temperature=0, max_tokens=20)
    app.change_settings({"model": next(m.name for m in await app.connections.offered() if "smol" in m.name)})
    assert "Paris" in (await ask(app, "What is the capital of France?")).text


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        (error(401, "Bad key secret-key"), "refused the key (HTTP 401: Bad key …)", 1),
        (error(404, "No m"), "no such model", 1),
        (error(429, "Slow down"), "limiting your use (HTTP 429: Slow down)", 3),
        (error(429, "Slow down", retry_after="3600"), "a wait of 3600 s", 1),
        (error(500, "Oops"), "HTTP 500: Oops", 3),
        (Answer([b"<html>Bad gateway</html>"], 502), "HTTP 502: Bad Gateway", 3),
        (Answer([b"<html>A web page</html>"]), "not the JSON", 1),
        (Answer(), "broke off", 3),
    ],
)
async def test_a_failure_before_any_output(app, provider, api, fault, cause, tries):
    connect(app, provider.address, api)
    provider.answers = [fault]
    problem = (await ask(app)).problem
    assert problem.message.startswith("Acme")
    assert cause in problem.message
    assert len(provider.requests) == tries


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ([], "broke off"),
        ([b"data: {not json\n\n"], "not the JSON"),
        ([{"type": "error", "error": {"message": "Overloaded"}}], "Overloaded"),
        ([1.5], "sent nothing for 1 s"),
    ],
)
async def test_a_failure_in_mid_reply_keeps_the_text_and_is_not_retried(app, provider, api, rest, cause):
    connect(app, provider.address, api, timeout_s=1)
    provider.answers = [Answer([text(api, "So far"), *rest])]
    await ask(app)
    stored = app.desk.open("c").history()[1]
    assert (stored.status, stored.text, len(provider.requests)) == ("failed", "So far", 1)
    assert stored.problem.message.startswith("Acme")
    assert cause in stored.problem.message


@pytest.mark.parametrize("api", APIS)
async def test_an_empty_reply_is_a_failure_and_a_retry_waits_as_told(app, provider, api):
    connect(app, provider.address, api)
    provider.answers = [error(429, "Wait", retry_after="0.3"), saying(api, "Fine"), saying(api)]
    assert (await ask(app)).text == "Fine"
    assert provider.requests[1].at - provider.requests[0].at >= 0.3
    assert "acme/m sent an empty reply" in (await ask(app)).problem.message


async def test_words_before_a_pause_are_shown_without_waiting_for_more(app, provider):
    connect(app, provider.address)
    provider.answers = [Answer([text("chat", "One"), 0.01, text("chat", " two"), 1.0, *ending("chat")])]
    with app.events.listen() as events:
        await ask(app)
        shown = [json.loads(events.get_nowait()).get("message") for _ in range(events.qsize())]
    assert "One two" in [text_of(message) for message in shown if message and message["status"] == "streaming"]


async def test_stop_hangs_up_during_reasoning(app, provider):
    connect(app, provider.address)
    provider.answers = [Answer([{"choices": [{"delta": {"reasoning_content": "Hm "}}]}, 0.01] * 1000)]
    reply = send(app, "Hi")
    async with asyncio.timeout(10):
        while not provider.hung_up:
            await asyncio.sleep(0.02)
            if reply.message.parts:
                reply.stop()
    assert (reply.message.status, reply.message.parts[0].type) == ("stopped", "reasoning")


@pytest.mark.parametrize(
    ("api", "event"),
    [
        *(("chat", {"choices": [{"delta": {name: "Hm"}}]}) for name in ("reasoning", "reasoning_content", "thinking")),
        ("chat", {"choices": [{"delta": {"content": [{"type": "thinking", "thinking": [{"text": "Hm"}]}]}}]}),
        ("chat", text("chat", "<think>Hm</think>\n\n")),
        ("chat", text("chat", "Hm</think>\n\n")),
        ("responses", {"type": "response.reasoning_summary_text.delta", "delta": "Hm"}),
        ("anthropic", {"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": "Hm"}}),
    ],
)
async def test_reasoning_goes_to_its_own_part_and_is_not_sent_again(app, provider, api, event):
    connect(app, provider.address, api)
    provider.answers = [Answer([event, text(api, "Yes"), *ending(api)])]
    for _ in range(2):
        assert [(part.type, part.text) for part in (await ask(app)).parts] == [("reasoning", "Hm"), ("text", "Yes")]
    assert "Hm" not in json.dumps(provider.requests[-1].body)


async def test_a_field_that_the_model_refuses_costs_one_try_and_is_reported(app, provider):
    connect(app, provider.address)
    tune(app, temperature=0.2, seed=1, effort="high", max_tokens=50)
    provider.answers = [
        error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        error(400, "Unsupported value: 'temperature' does not support 0.2"),
        saying("chat", "Fine"),
    ]
    await ask(app)
    assert (await ask(app)).warnings == ["acme/m does not take temperature, so that was left out."]
    body = provider.requests[-1].body
    assert (len(provider.requests), body["max_completion_tokens"], body["seed"], body["reasoning_effort"]) == (
        4,
        50,
        1,
        "high",
    )
    assert not body.keys() & {"temperature", "max_tokens"}


async def test_an_ollama_model_that_refuses_to_think_is_asked_once(script, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", script.address)
    script.refuses_think = True
    async with open_app("ollama/scripted") as app:
        app.change_settings({"auto_titles": False})
        assert [(await ask(app)).text for _ in range(2)] == ["Hello there."] * 2
    assert ["think" in request for request in script.requests] == [True, False, False]


async def test_what_each_protocol_is_asked(app, provider):
    tune(app, effort="low", stop=["END"])
    provider.models = [
        {"id": "m", "capabilities": {"thinking": {"supported": True, "types": {"adaptive": {"supported": True}}}}}
    ]
    for api in ("responses", "anthropic"):
        connect(app, provider.address, api)
        provider.answers = [saying(api, "Fine")]
        await ask(app)
    responses, anthropic = (request.body for request in provider.requests)
    assert (responses["store"], responses["reasoning"]["effort"]) == (False, "low")
    assert (anthropic["system"], anthropic["stop_sequences"]) == ("Be brief.", ["END"])
    assert (anthropic["thinking"]["type"], anthropic["output_config"]) == ("adaptive", {"effort": "low"})
    assert [provider.requests[1].headers[name] for name in ("x-api-key", "Authorization")] == ["secret-key", None]


async def test_lists_give_abilities_and_prices_give_a_cost(app, provider):
    router = {
        "context_length": 9000,
        "supported_parameters": ["tools"],
        "architecture": {"input_modalities": ["image"]},
    }
    provider.models = [
        {"id": "m", **router, "pricing": {"prompt": "0.000001", "completion": "0.00001"}},
        {"id": "models/n", "max_context_length": 7000, "capabilities": {"function_calling": False, "reasoning": True}},
        {"id": "text-embedding-3"},
    ]
    connect(app, provider.address)
    facts = [(m.name, m.window, m.images, m.tools, m.thinks) for m in await app.connections.offered()]
    assert facts == [("acme/m", 9000, True, True, False), ("acme/n", 7000, None, False, True)]
    provider.answers = [saying("chat", "Fine")]
    assert (await ask(app)).usage.cost == pytest.approx(0.0012)
    connect(app, provider.address, models=[{"name": "m", "input_price": 2, "window": 4000}])
    assert (await ask(app)).memory.window == 4000
    assert app.desk.open("c").cost() == pytest.approx(0.0012 + 0.0022)


async def test_a_key_goes_only_to_the_server_that_it_is_for(app, provider, monkeypatch, home):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-environment")
    provider.answers = [saying("chat", "Fine")]
    connect(app, provider.address, id="other")
    connect(app, f"http://127.0.0.1:{free_port()}/v1", preset="openai")
    connect(app, provider.address, key=None, preset="openai")
    await ask(app)
    assert provider.requests[0].headers["Authorization"] is provider.listed_with["Authorization"] is None
    assert app.connections.describe(from_preset(presets()["openai"])).key == "environment"
    assert not any(b"secret-key" in file.read_bytes() for file in home.glob("sayso.db*"))
    for name in ("acme", "other"):
        app.connections.delete(name)
    assert "secret-key" not in (home / "secrets.json").read_text()


def test_a_service_is_not_called_without_a_key_or_without_being_added(monkeypatch):
    monkeypatch.delenv("GROQ_API_KEY", raising=False)
    assert "Groq needs a key" in sayso("ask", "--model", "groq/any", "Hi").stderr
    assert "no provider called 'nobody'" in sayso("ask", "--model", "nobody/any", "Hi").stderr


async def test_a_local_chat_leaves_only_by_choice(app, provider):
    connect(app, provider.address)
    connect(app, provider.address, id="cloud", relays=True)
    provider.answers = [saying("chat", "Fine")]
    await ask(app, "Private")
    assert await app.destinations(app.desk.open("c").chat()) == []
    app.change_settings({"model": "cloud/m"})
    assert [(to.what, to.where) for to in await app.destinations(app.desk.open("c").chat())] == [("model", "Acme")]
    assert [(await ask(app)).problem.code for _ in range(2)] == ["would_leave"] * 2
    assert len(provider.requests) == 1
    app.desk.change("c", ChatChanges(model="cloud/m"))
    assert ((reply := await ask(app)).text, reply.local) == ("Fine", False)


async def test_a_model_picked_while_it_was_local_is_no_permission(app, provider):
    connect(app, provider.address)
    provider.answers = [saying("chat", "Fine")]
    app.desk.change(app.desk.begin(NewChat(id="c")).id, ChatChanges(model="acme/m"))
    await ask(app, "Private")
    connect(app, provider.address, relays=True)
    app.change_settings({"voices": {"en": "deleted/tts"}})
    assert (await ask(app)).problem.code == "would_leave"
    app.library.installed = lambda _: []
    with pytest.raises(SaysoError, match="No model on this machine"):
        await app.titles.rename(app.desk.open("c"))
    assert len(provider.requests) == 1
    assert [to.what for to in await app.destinations(app.desk.open("c").chat())] == ["model"]


async def test_odd_answers_and_addresses(app, provider):
    with pytest.raises(SaysoError, match="address of Acme cannot be used"):
        connect(app, "http://127.0.0.256/v1")
    connect(app, provider.address)
    provider.models = [{"id": "m", "context_length": "32k"}, {"id": "watts/chat"}]
    assert len(await app.connections.offered()) == 2
    failing = Answer([text("chat", "Half"), {"choices": [{"finish_reason": "error"}]}])
    provider.answers = [saying("chat", "🙂 a\ud83d", "\ude00"), failing]
    assert (await ask(app)).text == "🙂 a??"
    assert (await ask(app)).status == "failed"


async def test_a_mix_takes_the_first_route_that_knows_a_name_and_never_itself(app, provider):
    def mix(id, *routes, fallback=None):
        routes = [{"provider": provider_id, "names": names} for provider_id, names in routes]
        connect(app, "", "mix", None, id, routes=routes, fallback=fallback)

    connect(app, provider.address)
    mix("inner", ("embedded", {"small": "smollm2-135m"}))
    mix("outer", ("acme", {"best": "m"}), ("ollama", {"best": "x"}), ("inner", {"quick": "small"}), fallback="acme")
    resolved = [app.connections.resolve(f"outer/{name}") for name in ("best", "quick", "org/new")]
    assert resolved == ["acme/m", "smollm2-135m", "acme/org/new"]
    assert {"outer/best", "outer/quick"} < {model.name for model in await app.model.available()}
    with pytest.raises(SaysoError, match="no model called 'big', and no fallback"):
        app.connections.resolve("inner/big")
    with pytest.raises(SaysoError, match="inner → outer → inner"):
        mix("inner", fallback="outer")
    with pytest.raises(SaysoError, match="Take it out of that mix"):
        app.connections.delete("acme")


async def test_running_servers_are_found_and_services_are_not_looked_for(app, provider):
    usual = [
        ProviderPreset(id="vllm", name="Up", address=provider.address),
        ProviderPreset(id="llamacpp", name="Down", address=f"http://127.0.0.1:{free_port()}/v1"),
        ProviderPreset(id="compatible", name="No address"),
    ]
    assert [found.name for found in await app.connections.find_running(usual)] == ["Up"]
    connect(app, provider.address)
    assert await app.connections.find_running(usual) == []


def test_every_preset_makes_a_valid_connection():
    for preset in presets().values():
        connection = from_preset(preset.model_copy(update={"address": preset.address or preset.address_example}))
        assert connection.address.startswith("https://") == bool(preset.key_variable)
