"""Real speech through real ears, over the socket. The model is scripted, so that the timing is the test's."""

import asyncio
import base64
import time

import jiwer
import numpy as np
import pytest

from bench import clips
from bench.phone import SOUND, SPEECH_STARTED, TRANSCRIPT
from sayso.app import open_app
from sayso.call import events
from sayso.call.call import Call
from sayso.domain.chats import NewChat
from sayso.speech.audio import WIRE_RATE, to_pcm
from tests.support import REAL_TIME, SHARED_SPEECH, close_to, eventually, text_of, words

pytestmark = REAL_TIME
QUESTION = "What is the capital of France?"
LONG = (
    "Paris is the capital of France, and it lies on the river Seine. People have lived there for thousands of years. "
    "Today it is known for its museums, its food and its wide streets. Many visitors climb the tower at sunset."
)
MANUAL = {"input": {"turn_detection": None}}


def silence(seconds):
    return np.zeros(int(seconds * WIRE_RATE), np.float32)


async def append(phone, sound):
    await phone.send("input_audio_buffer.append", audio=base64.b64encode(to_pcm(sound)).decode())


async def into_answer(phone, speech, seconds):
    phone.say(speech(QUESTION))
    await phone.next(SOUND)
    await asyncio.sleep(seconds)
    return time.monotonic()


async def test_an_interruption_stops_the_model_and_leaves_only_what_was_heard(puppet, script, speech, chat):
    script.reply, script.delay_s = LONG * 5, 0.05
    async with puppet.ring(chat) as phone:
        now = await into_answer(phone, speech, 2)
        phone.say(speech("Please tell me about Spain instead."))
        started = await phone.next(SPEECH_STARTED, after=now)
        done = await phone.next("response.done")
        await phone.next(SOUND, after=done["at"])
    first = done["response"]["output"][0]
    assert done["response"]["status_details"]["reason"] == "turn_detected"
    assert first["id"] not in {event["item_id"] for event in phone.all(SOUND, after=started["at"])}
    assert words(phone.transcripts[1])[:5] == words("Please tell me about Spain")
    answer = puppet.settled(chat, 4)[1]
    heard = text_of(answer)[: answer["heard_chars"]]
    assert heard.startswith("Paris is the capital")
    assert len(heard) < len(text_of(answer)) < len(script.reply)
    assert script.requests[-1]["messages"][-2] == {"role": "assistant", "content": heard}
    assert script.hung_up


async def test_okay_pauses_the_answer_and_it_goes_on_from_there(puppet, script, speech, chat):
    script.reply = LONG
    async with puppet.ring(chat) as phone:
        now = await into_answer(phone, speech, 2)
        phone.say(speech("Okay."))
        started = await phone.next(SPEECH_STARTED, after=now)
        # As a plain Realtime client does.
        item_id = phone.all(SOUND)[0]["item_id"]
        await phone.send("conversation.item.truncate", item_id=item_id, content_index=0, audio_end_ms=2100)
        resumed = await phone.next(SOUND, after=started["at"])
    assert resumed["item_id"] == item_id
    assert resumed["sayso"]["start_ms"] == 1900
    assert len(phone.transcripts) == 1


async def test_yes_answers_a_question_that_was_just_asked(puppet, script, speech):
    script.reply = f"I can tell you a lot. Would you like to hear it? {LONG}"
    async with puppet.ring() as phone:
        phone.say(speech(QUESTION))
        first = await phone.next(SOUND)
        after_question = await phone.until(lambda: [e for e in phone.all(SOUND) if e["sayso"]["text_start"] >= 47])
        await asyncio.sleep(first["at"] + after_question[0]["sayso"]["start_ms"] / 1000 - 0.2 - time.monotonic())
        phone.say(speech("Okay."))
        await phone.until(lambda: len(phone.transcripts) == 2)
    assert words(phone.transcripts[1]) in (["okay"], ["ok"])


async def test_going_on_at_once_repairs_the_turn(puppet, script, speech, chat):
    script.reply = LONG
    async with puppet.ring(chat) as phone:
        now = await into_answer(phone, speech, 0)
        phone.say(speech("And how many people live there?"))
        await phone.next(TRANSCRIPT, after=now)
    assert [close_to(text, f"{QUESTION} And how many people live there?") for text in phone.transcripts] == [True]
    assert phone.all("conversation.item.deleted")[0]["item_id"] == phone.all(SOUND)[0]["item_id"]
    assert text_of(puppet.settled(chat, 2)[0]) == phone.transcripts[0]
    assert [turn["role"] for turn in script.requests[-1]["messages"]] == ["system", "user"]


async def test_an_early_stop_interrupts_and_does_not_join_the_question(puppet, script, speech):
    script.reply = LONG
    async with puppet.ring() as phone:
        await into_answer(phone, speech, 0.5)
        phone.say(speech("Stop."))
        await phone.until(lambda: len(phone.transcripts) == 2)
    assert words(phone.transcripts[1]) == ["stop"]


async def test_a_repair_never_cuts_off_a_message_from_another_tab(puppet, script, speech, chat):
    script.reply = LONG
    async with puppet.ring(chat) as phone:
        await into_answer(phone, speech, 0.2)
        phone.say(speech("And how many people live there?"))
        puppet.type(chat, "From another tab.").raise_for_status()
        await phone.until(lambda: len(phone.transcripts) == 2)
    assert text_of(puppet.settled(chat, 6)[2]) == "From another tab."


async def test_a_text_reply_that_has_been_read_for_a_while_is_kept(puppet, script, speech, chat):
    script.reply, script.delay_s = LONG * 5, 0.05
    async with puppet.ring(chat, output_modalities=["text"]) as phone:
        phone.say(speech(QUESTION))
        await phone.next("response.output_text.delta")
        await asyncio.sleep(2)
        phone.say(speech("Please tell me about Spain instead."))
        await phone.until(lambda: len(phone.transcripts) == 2)
    assert text_of(puppet.settled(chat, 4)[1]).startswith("Paris")


async def test_with_barge_in_off_it_talks_on(puppet, script, speech):
    script.reply = LONG[:112]
    puppet.set(barge_in=False)
    async with puppet.ring() as phone:
        await into_answer(phone, speech, 0.5)
        phone.say(speech("Stop talking now."))
        assert (await phone.next("response.done"))["response"]["status"] == "completed"
    assert len(phone.all(SPEECH_STARTED)) == 1


def room(delay_ms, gain_db, ring=None):
    if ring is None:
        ring = np.random.default_rng(0).normal(size=7200) * np.exp(-np.arange(7200) / 1000)
        ring[0] = 20
    ring = ring[max(0, np.argmax(np.abs(ring)) - 24) :]
    return np.concatenate([silence(delay_ms / 1000), ring / np.linalg.norm(ring) * 10 ** (gain_db / 20)])


@pytest.mark.parametrize(("delay_ms", "gain_db", "measured"), [(60, -10, False), (250, -15, True)])
async def test_it_does_not_answer_its_own_echo_but_does_hear_a_person(
    puppet, script, speech, delay_ms, gain_db, measured
):
    if measured and not SHARED_SPEECH.is_dir():
        pytest.skip("the shared recordings are absent")
    script.reply = LONG[:112]
    ring = clips.load(SHARED_SPEECH, ["rir"])[0].sound if measured else None
    async with puppet.ring(room=room(delay_ms, gain_db, ring)) as phone:
        phone.say(speech(QUESTION))
        done = await phone.next("response.done")
        await asyncio.sleep(2)
        assert done["response"]["status"] == "completed"
        assert len(phone.transcripts) == 1
        phone.say(speech("Can you say that again?"))
        await phone.next(SOUND, after=done["at"])
        await asyncio.sleep(2)
        phone.say(speech("Wait, what about the weather in London?"))
        await phone.until(lambda: len(phone.transcripts) == 3)
    assert "london" in words(phone.transcripts[2])


@pytest.mark.parametrize(
    ("text", "gain", "forms"),
    [
        ("Yes.", 1, ["yes"]),
        ("Seven.", 1, ["7", "seven"]),
        ("Thank you.", 1, ["thank you"]),
        (QUESTION, 0.06, [QUESTION]),
    ],
)
async def test_short_and_quiet_speech_is_heard(puppet, speech, text, gain, forms):
    async with puppet.ring() as phone:
        phone.say(speech(text) * gain)
        await phone.next(SOUND)
    assert words(phone.transcripts[0]) in [words(form) for form in forms]


async def test_noises_make_no_turn(puppet):
    rng, seconds = np.random.default_rng(0), np.arange(2 * WIRE_RATE) / WIRE_RATE
    door = rng.normal(0, 0.5, len(seconds)) * np.exp(-seconds * 12)
    typing = rng.normal(0, 0.3, len(seconds)) * np.exp(-(seconds % 0.17) * 200)
    music = sum(np.sin(2 * np.pi * pitch * seconds) for pitch in (220, 277, 330)) * np.exp(-(seconds % 0.5) * 4) / 6
    async with puppet.ring(microphone=False, audio=MANUAL) as phone:
        await append(phone, np.concatenate([silence(2), door, typing, music, silence(1)]))
        await phone.send("input_audio_buffer.commit", event_id="mine")
        error = (await phone.next("error"))["error"]
    assert (error["code"], error["event_id"]) == ("input_audio_buffer_commit_empty", "mine")
    assert not phone.transcripts


async def test_a_three_minute_monologue_is_all_transcribed(puppet, speech):
    passage = speech(LONG)
    repeats = int(180 * WIRE_RATE / len(passage)) + 1
    async with puppet.ring(microphone=False, audio=MANUAL) as phone:
        for _ in range(repeats):
            await append(phone, passage)
        await phone.send("input_audio_buffer.commit")
        heard = (await phone.next(TRANSCRIPT, timeout_s=100))["transcript"]
    assert jiwer.wer(" ".join(words(LONG) * repeats), " ".join(words(heard))) < 0.1
    assert not phone.all("response.created")


async def test_push_to_talk_outlasts_a_pause_and_shows_captions(puppet, speech):
    async with puppet.ring(sayso={"hold_open": True, "captions": True}) as phone:
        phone.say(np.concatenate([speech(QUESTION), silence(2)]))
        await phone.until(lambda: any("France" in e["text"] for e in phone.all("sayso.partial_transcript")))
        await asyncio.sleep(2)
        assert not phone.transcripts
        await phone.send("sayso.send_now")
        await phone.next(SOUND)


async def test_a_client_that_stops_sending_is_answered(puppet, speech):
    async with puppet.ring(microphone=False) as phone:
        await append(phone, speech(QUESTION)[: -WIRE_RATE // 4])
        await phone.next(SOUND)


async def test_hanging_up_in_mid_sentence_keeps_the_words(puppet, speech, chat):
    async with puppet.ring(chat, microphone=False) as phone:
        await append(phone, speech(QUESTION)[: -WIRE_RATE // 4])
    assert words(text_of(puppet.settled(chat, 1)[0])) == words(QUESTION)


async def test_calls_ask_for_short_replies_and_think_only_on_request(puppet, script, speech):
    script.thinking = "Secret musing."
    for think in (False, True):
        puppet.set(think_in_calls=think)
        async with puppet.ring() as phone:
            phone.say(speech(QUESTION))
            await phone.next("response.done")
        assert script.requests[-1]["think"] is think
        assert "short, plain" in script.requests[-1]["messages"][0]["content"]
        assert "".join(event["delta"] for event in phone.all("response.output_audio_transcript.delta")) == script.reply


@pytest.mark.parametrize("keep", [False, True])
async def test_replies_keep_their_sound_and_the_user_only_by_choice(puppet, speech, chat, keep):
    puppet.set(keep_recordings=keep)
    async with puppet.ring(chat) as phone:
        phone.say(speech(QUESTION))
        await phone.next("response.done")
    eventually(lambda: [len(message["parts"]) for message in puppet.messages(chat)] == [1 + keep, 2])
    part = puppet.messages(chat)[1]["parts"][1]
    assert part["duration_ms"] == pytest.approx(1000 * sum(event["seconds"] for event in phone.all(SOUND)), abs=5)
    assert puppet.http.get(f"/api/audio/{part['blob']}").headers["content-type"] == "audio/mpeg"


async def test_the_word_list_primes_spelling(puppet, speech):
    puppet.set(vocabulary="Kathryn, Jaxon")
    async with puppet.ring() as phone:
        phone.say(speech("Please call Catherine and Jackson."))
        assert "Kathryn" in (await phone.next(TRANSCRIPT))["transcript"]


@pytest.mark.parametrize("hang_up_on", [events.SpeechStarted, events.Heard, events.AnswerSound])
async def test_a_call_leaves_no_task(starter, script, speech, monkeypatch, no_leaked_tasks, hang_up_on):
    monkeypatch.setenv("OLLAMA_HOST", script.address)
    script.reply, script.delay_s = LONG, 0.05
    async with open_app("ollama/scripted") as app:
        app.change_settings({"auto_titles": False})  # a title is the app's task, and rightly outlives the call
        before, reached = asyncio.all_tasks(), asyncio.Event()
        call = Call(
            app.desk.begin(NewChat(id="a")),
            app.engines,
            app.blobs,
            lambda e: isinstance(e, hang_up_on) and reached.set(),
        )
        await call.hear(speech(QUESTION))
        await reached.wait()
        await call.close()
        await asyncio.sleep(0.2)  # a cancelled reply closes its connection
        assert asyncio.all_tasks() == before


async def test_a_remote_model_gets_only_finished_turns(starter, script, speech, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", script.address)
    script.shown = {"remote_host": "https://models.example"}
    async with open_app("ollama/scripted", for_calls=True) as app:
        call = Call(app.desk.begin(NewChat(id="a")), app.engines, None, lambda _: None)
        call.options = type(call.options)(held_open=True)
        await call.hear(np.concatenate([speech(QUESTION), silence(1)]))
        await asyncio.sleep(1.5)
        assert script.requests == []
        await call.end_turn(answer=True)
        await asyncio.to_thread(eventually, lambda: script.requests)
        await call.close()
