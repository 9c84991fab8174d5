import asyncio
import base64
import json

import numpy as np
import pytest
from openai import AsyncOpenAI
from openai.types.realtime import RealtimeServerEvent
from pydantic import TypeAdapter

from bench.phone import SOUND, TRANSCRIPT
from sayso.speech.audio import WIRE_RATE, to_pcm
from tests.support import REAL_TIME, TOKEN, close_to, serving, text_of, words

pytestmark = REAL_TIME
OFFICIAL = TypeAdapter(RealtimeServerEvent)


@pytest.fixture(params=["embedded", "ollama"])
def real(request, home):
    if request.param == "embedded":
        yield request.getfixturevalue("server")
    else:
        request.getfixturevalue("starter")
        with serving(home, "--model", "ollama/smol", OLLAMA_HOST=request.getfixturevalue("ollama")) as server:
            yield server


async def until(connection, kind):
    """Events up to one of this kind, each checked against the official schema."""
    events = []
    while not events or events[-1].type != kind:
        data = json.loads(await connection.recv_bytes())
        if not data["type"].startswith("sayso."):
            events.append(OFFICIAL.validate_python(data))
            assert events[-1].type != "error", data
    return events


def typed(text):
    return {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}


async def test_the_official_client_holds_a_spoken_conversation(real, speech):
    chats_before = real.get("/api/chats")
    client = AsyncOpenAI(api_key=TOKEN, websocket_base_url=real.address.replace("http", "ws") + "/v1")
    async with client, client.realtime.connect(model="gpt-realtime") as connection:
        session = {"type": "realtime", "instructions": "Answer briefly.", "max_output_tokens": 12}
        await connection.session.update(session=session)
        assert (await until(connection, "session.updated"))[-1].session.instructions == "Answer briefly."
        prompt_sizes = []
        for question in ("What is the capital of France?", "Can you tell me more about it?"):
            pcm = to_pcm(np.pad(speech(question), WIRE_RATE // 2))
            for at in range(0, len(pcm), 4801):
                await connection.input_audio_buffer.append(audio=base64.b64encode(pcm[at : at + 4801]).decode())
            events = await until(connection, "response.done")
            response = events[-1].response
            assert [close_to(event.transcript, question) for event in events if event.type == TRANSCRIPT] == [True]
            assert sum(len(event.delta) for event in events if event.type == SOUND) > WIRE_RATE / 2
            said = "".join(event.delta for event in events if event.type == "response.output_audio_transcript.delta")
            assert said == response.output[0].content[0].transcript
            assert 0 < response.usage.output_tokens <= 12
            prompt_sizes.append(response.usage.input_tokens)
    assert prompt_sizes[1] > prompt_sizes[0] + 10
    assert real.get("/api/chats") == chats_before


async def test_manual_turns_and_text_replies(puppet, script, speech):
    client = AsyncOpenAI(api_key=TOKEN, websocket_base_url=puppet.address.replace("http", "ws") + "/v1")
    async with client, client.realtime.connect(model="any") as connection:
        await connection.session.update(session={"type": "realtime", "audio": {"input": {"turn_detection": None}}})
        await connection.session.update(session={"type": "realtime", "output_modalities": ["text"]})
        await connection.conversation.item.create(item=typed("Typed first."))
        await connection.input_audio_buffer.append(audio=base64.b64encode(to_pcm(speech("Good morning."))).decode())
        await connection.input_audio_buffer.commit()
        await connection.response.create(response={"instructions": "Just this once."})
        events = await until(connection, "response.done")
    assert "".join(event.delta for event in events if event.type == "response.output_text.delta") == script.reply
    assert SOUND not in {event.type for event in events}
    [request] = script.requests
    assert [words(turn["content"]) for turn in request["messages"]] == [
        words("Just this once."),
        words("Typed first. Good morning."),
    ]


async def test_a_saved_call_stores_its_timings(server, speech, chat):
    async with server.ring(chat, max_output_tokens=10) as phone:
        phone.say(speech("What is the capital of France?"))
        await phone.next("response.done")
    timings = server.settled(chat, 2)[1]["timings"]
    assert timings["gap"].pop("total_ms") == sum(timings["gap"].values()) > 0
    assert timings["first_token_ms"] > 0
    assert timings["tokens_per_second"] > 0


BAD_EVENTS = [
    ("not json", "JSON"),
    (b"\xff\x00", "JSON"),
    ("[]", "object"),
    ('{"type": "dance"}', "dance"),
    ('{"type": "input_audio_buffer.append"}', "audio"),
    ('{"type": "input_audio_buffer.append", "audio": "é!"}', "base64"),
    ('{"type": "session.update", "session": {"max_output_tokens": 0}}', "max_output_tokens"),
    ('{"type": "session.update", "session": {"audio": {"input": {"format": {"type": "audio/pcmu"}}}}}', "audio/pcm"),
    ('{"type": "conversation.item.truncate", "item_id": "x", "audio_end_ms": 1}', "latest reply"),
    (json.dumps({"type": "conversation.item.create", "item": typed(" ")}), "empty"),
    (json.dumps({"type": "conversation.item.create", "item": typed("\ud800")}), "JSON"),
    (json.dumps({"type": "input_audio_buffer.append", "audio": "A" * 16_000_000}), "15 MiB"),
]


async def test_bad_events_are_named_and_the_call_goes_on(puppet, chat):
    async with puppet.ring(chat, microphone=False) as phone:
        for count, (data, cause) in enumerate(BAD_EVENTS):
            await phone.socket.send(data)
            error = (await phone.until(lambda count=count: phone.all("error")[count:]))[0]["error"]
            assert cause in error["message"]
            assert error["type"] == "invalid_request_error"
        await phone.send("conversation.item.create", item=typed("Still there?"))
        await phone.send("response.create")
        await phone.next(SOUND)
    assert text_of(puppet.settled(chat, 2)[0]) == "Still there?"


async def test_a_failing_model_is_reported_and_the_words_are_kept(puppet, script, speech, chat):
    script.reply, script.finishes = "", False
    async with puppet.ring(chat) as phone:
        phone.say(speech("What is the capital of France?"))
        done = await phone.next("response.done")
    assert done["response"]["status"] == "failed"
    assert "ollama serve" in phone.all("error")[0]["error"]["message"]
    assert "France" in text_of((await asyncio.to_thread(puppet.settled, chat, 2))[0])
