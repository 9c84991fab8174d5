import asyncio
import base64
import io
import json
import subprocess
import tarfile

import numpy as np
import pytest
import soxr

from bench.phone import SOUND
from sayso.app import open_app
from sayso.domain.errors import SaysoError
from sayso.models import catalogue, hub
from sayso.models.download import download
from sayso.models.gguf_files import weights_and_projector
from sayso.speech.audio import EAR_RATE, WIRE_RATE, decode, to_pcm, to_wav
from sayso.speech.pieces import split
from tests.provider import Answer, error
from tests.support import REAL_TIME, close_to, program, words

SENTENCE = "The train leaves in the morning."


@pytest.fixture(scope="session")
def kokoro(starter):
    """The small build of the model, and two voices from its makers' own package, since the hub here has none."""
    folder, repository = starter / ".test-kokoro", catalogue.find("kokoro").repository
    folder.mkdir(exist_ok=True)
    for file in ("tokenizer.json", "onnx/model_quantized.onnx"):
        if not (target := folder / file.rpartition("/")[2]).exists():
            asyncio.run(download(repository, file, target, lambda _: None))
    if not (folder / "ef_dora.bin").exists():
        subprocess.run([program("npm"), "pack", "kokoro-js@1.2.1"], cwd=folder, check=True, capture_output=True)
        with tarfile.open(folder / "kokoro-js-1.2.1.tgz") as package:
            for name in ("af_heart.bin", "ef_dora.bin"):
                (folder / name).write_bytes(package.extractfile(f"package/voices/{name}").read())
    return folder


@pytest.fixture
def own(home):
    (home / "models").mkdir(parents=True)
    return home / "models"


async def heard(app, voice, text=SENTENCE, language="en"):
    sound = np.concatenate([sound async for sound in (await app.voice.get(voice)).read(split(text))])
    return (await (await app.recogniser.get()).listen(soxr.resample(sound, WIRE_RATE, EAR_RATE), "", language)).text


def test_kokoro_speaks_each_voices_language_and_whisper_can_detect_it(kokoro):
    async def check():
        async with open_app() as app:
            app.change_settings({"model_folders": [str(kokoro)]})
            name = f"file:{kokoro}"
            voices = {voice.name: voice.language for voice in app.speech.voices()}
            assert (voices[f"{name}#af_heart"], voices[f"{name}#ef_dora"]) == ("en", "es")
            assert close_to(await heard(app, f"{name}#af_heart"), SENTENCE)
            spanish = "El tren sale por la mañana."
            assert close_to(await heard(app, f"{name}#ef_dora", spanish, "auto"), spanish)
            assert app.lineup.voice("es") == f"{name}#ef_dora"
            with pytest.raises(SaysoError, match="no speaker 'nobody'"):
                await app.voice.get(f"{name}#nobody")

    asyncio.run(check())


async def test_a_sherpa_folder_is_a_voice_in_the_language_of_its_files(starter, own):
    (folder := own / "vits-piper-mine").mkdir()
    model = starter / "en_US-ljspeech-medium" / "en_US-ljspeech-medium.onnx"
    (folder / "mine.onnx").symlink_to(model)
    config = json.loads(model.with_suffix(".onnx.json").read_bytes())
    (folder / "mine.onnx.json").write_text(json.dumps(config), "utf-8-sig")
    (folder / "MODEL_CARD").write_text("# Card\n* License: CC0\n")
    (folder / "other.onnx").write_bytes(b"not a voice")
    async with open_app() as app:
        [voice] = [voice for voice in app.speech.voices() if voice.name.startswith("file:")]
        assert (voice.title, voice.language, voice.licence) == ("mine", "en", "CC0")
        assert "morning" in await heard(app, voice.name)


async def test_the_default_voice_is_the_best_in_time_unless_one_is_picked(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_MODELS", str(tmp_path))
    medium, high, spanish = "en_US-ljspeech-medium", "en_GB-cori-high", "es_ES-davefx-medium"
    for name in (medium, high, spanish):
        (tmp_path / name).mkdir()
    async with open_app() as app:
        for times, best in (((50, 200), high), ((50, 400), medium), ((300, 900), medium)):
            app.change_settings({"voice_ms": dict(zip((medium, high), times, strict=True))})
            assert app.lineup.voice() == best
        app.change_settings({"voices": {"en": high}})
        assert (app.lineup.voice(), app.lineup.voice("es")) == (high, spanish)


async def test_pipers_catalogue_has_every_voice_that_set_up_names():
    names = {entry.name for entry in await hub.piper_voices()}
    assert len(names) > 100
    assert set(catalogue.VOICE_FOR.values()) < names


def test_a_projector_is_used_only_with_its_own_model(tmp_path):
    for name in ("Eye-Q4_K_M.gguf", "Eye-Q8_0.gguf", "mmproj-F16.gguf"):
        (tmp_path / name).touch()
    assert weights_and_projector(tmp_path / "Eye-Q8_0.gguf")[1].name == "mmproj-F16.gguf"
    (tmp_path / "Other-Q8_0.gguf").touch()
    assert weights_and_projector(tmp_path / "Eye-Q8_0.gguf")[1] is None


@REAL_TIME
async def test_a_call_through_a_remote_recogniser_and_voice(clean, provider, script, speech, chat):
    script.reply = "Yes."
    clean.send("PUT", "providers", connection={"id": "box", "name": "Box", "address": provider.address, "relays": True})
    clean.set(talk_by="call", recogniser="box/large", voices={"en": "box/kokoro#bella"}, vocabulary="Sayso")
    transcript, sound = Answer([b'{"text": " Is it raining?"}']), Answer([to_wav([speech("Yes.")], 22_050)])
    provider.answers = [transcript, sound, error(500, "Out of memory")]
    async with clean.ring(chat, sayso={"hold_open": True}, microphone=False) as phone:
        await phone.send(
            "input_audio_buffer.append", audio=base64.b64encode(to_pcm(speech("Raining")[:-7000])).decode()
        )
        await phone.send("sayso.send_now")
        await phone.next("response.done")
    assert (phone.transcripts, bool(phone.all(SOUND))) == (["Is it raining?"], True)
    heard, spoken = provider.requests[:2]
    assert all(value in heard.body for value in (b"large", b"Sayso"))
    assert len(decode(io.BytesIO(heard.body[heard.body.index(b"RIFF") :]), "")) > EAR_RATE / 4
    assert (spoken.body["model"], spoken.body["voice"], words(spoken.body["input"])) == ("kokoro", "bella", ["yes"])
    assert [to["what"] for to in clean.get(f"/api/chats/{chat}/destinations")] == ["recogniser", "voice"]
    assert "Box failed with HTTP 500" in clean.http.get("/api/speech?voice=box/kokoro&text=Hi").text
