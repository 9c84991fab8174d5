import wave
from http.server import BaseHTTPRequestHandler

import av
import numpy as np
import pytest
import soxr

from sayso.speech.audio import WIRE_RATE, to_wav
from tests.support import free_port, local_http, sayso, words

SENTENCE = "The weather in London is very nice today."


def test_what_is_said_can_be_transcribed(starter, tmp_path):
    assert sayso("say", f"**{SENTENCE}**", "-o", tmp_path / "ü x.wav").returncode == 0
    with wave.open(str(tmp_path / "ü x.wav")) as wav:
        assert 1 < wav.getnframes() / wav.getframerate() < 5
    assert len(set(words(SENTENCE)) & set(words(sayso("transcribe", tmp_path / "ü x.wav").stdout))) >= 5


@pytest.mark.parametrize(("name", "codec", "rate"), [("a.m4a", "aac", 44_100), ("a.wav", "pcm_mulaw", 8000)])
def test_files_as_people_save_them(speech, tmp_path, name, codec, rate):
    sound = soxr.resample(speech(SENTENCE), WIRE_RATE, rate)
    with av.open(tmp_path / name, "w") as file:
        stream = file.add_stream(codec, rate=rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.stack([0 * sound, sound]), format="fltp", layout="stereo")
        frame.sample_rate = rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    assert words(sayso("transcribe", tmp_path / name).stdout) == words(SENTENCE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty, damaged"),
        (b"RIFF and then nonsense" * 50, "damaged"),
        (to_wav([]), "no sound"),
        (None, "Cannot use"),
    ],
    ids=["empty", "broken", "header only", "missing"],
)
def test_bad_audio_files(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    done = sayso("transcribe", tmp_path / "a.wav")
    assert done.returncode == 1
    assert cause in done.stderr


def test_silence_gives_no_invented_words(starter, tmp_path):
    (tmp_path / "a.wav").write_bytes(to_wav([np.zeros(5 * WIRE_RATE, np.float32)]))
    done = sayso("transcribe", tmp_path / "a.wav")
    assert (done.returncode, done.stdout) == (0, "")
    assert "No speech" in done.stderr


def test_ask_on_the_embedded_model_needs_no_network(starter):
    done = sayso("ask", "What is the capital of France?", HF_ENDPOINT=f"http://127.0.0.1:{free_port()}")
    assert done.returncode == 0
    assert done.stdout.strip()


@pytest.mark.parametrize(
    ("arguments", "stdin", "sent"),
    [
        (["Hi"], b"", "Hi"),
        ([], "What’s 20°C?".encode(), "What’s 20°C?"),
        ([], "¿Qué tal?\n".encode(), "¿Qué tal?"),
        (["Sum up:"], "Un café".encode("utf-16"), "Sum up:\n\nUn café"),
        (["Sum up:"], "Un café".encode("utf-8-sig"), "Sum up:\n\nUn café"),
    ],
)
def test_ask_takes_standard_input_and_needs_no_other_model(script, tmp_path, arguments, stdin, sent):
    environment = {"OLLAMA_HOST": script.address, "SAYSO_MODELS": str(tmp_path / "none")}
    done = sayso("ask", "--model", "ollama/scripted", *arguments, stdin=stdin, **environment)
    assert done.stdout.strip() == script.reply
    assert script.requests[0]["messages"][-1]["content"] == sent


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask"], "no question"),
        (["ask", "Hi"], "sayso setup"),
        (["ask", "--model", "gpt", "Hi"], "Choose one of"),
        (["say", " ", "-o", "a.wav"], "empty"),
        (["say", "Hi", "-o", "a.mp3"], "WAV"),
    ],
)
def test_mistakes_name_the_cure(tmp_path, arguments, cause):
    done = sayso(*arguments, SAYSO_MODELS=str(tmp_path))
    assert done.returncode == 1
    assert cause in done.stderr


def test_a_refused_preset_offers_the_starter(tmp_path):
    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    with local_http(Refuse) as address:
        done = sayso("setup", HF_ENDPOINT=address, SAYSO_MODELS=str(tmp_path))
    assert done.returncode == 1
    assert "refused" in done.stderr
    assert "sayso setup --preset starter" in done.stderr
