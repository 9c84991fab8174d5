import numpy as np
import pytest

from sayso.call.meaning import Situation, meaning_of
from sayso.call.patience import finishedness, hold_ms
from sayso.call.playback import Playback
from sayso.call.turn_taker import Meaning
from sayso.speech.pieces import split
from sayso.speech.recogniser import Transcript

OVER = Situation(over_answer=True)


@pytest.mark.parametrize("text", ["Yes.", "No.", "Stop.", "7", "Thank you.", "Bye.", "Okay.", "Thanks for watching!"])
def test_no_phrase_is_blocked(text):
    assert meaning_of(Transcript(text, score=-0.6), 0.9, Situation()) is Meaning.WORDS


@pytest.mark.parametrize("text", ["Okay.", "Mm-hmm.", "Uh-huh", "Yeah, yeah.", "Oh, I see.", "All right."])
def test_a_nod_is_an_answer_only_after_a_question(text):
    assert meaning_of(Transcript(text), 0.9, OVER) is Meaning.NOD
    assert meaning_of(Transcript(text), 0.9, Situation(True, after_question=True)) is Meaning.WORDS


@pytest.mark.parametrize("text", ["Stop.", "No.", "7", "Thank you.", "Okay, but why?", "Tuesday."])
def test_other_words_interrupt(text):
    assert meaning_of(Transcript(text, score=-0.6), 0.9, OVER) is Meaning.WORDS


def test_doubted_words_need_a_clear_voice():
    assert meaning_of(Transcript("Huh?", score=-1.5), 0.6, Situation()) is Meaning.NOISE
    assert meaning_of(Transcript("Pause", score=-1.5), 0.9, Situation()) is Meaning.WORDS
    assert meaning_of(Transcript("you you you", looped=True), 0.9, Situation()) is Meaning.NOISE


def test_a_single_word_that_goes_on_with_the_turn_is_not_lost():
    early = Situation(True, early=True, playing="Your address is on Main Street.")
    assert meaning_of(Transcript("Main.", score=-1.4), 0.9, early) is Meaning.WORDS
    assert meaning_of(Transcript("Kate", score=-1.4), 0.9, OVER) is Meaning.NOD


def test_its_own_words_are_an_echo():
    echoing = Situation(True, playing="The capital of France is Paris.")
    assert meaning_of(Transcript("capital of Frants"), 0.9, echoing) is Meaning.NOISE
    assert meaning_of(Transcript("What about Spain?"), 0.9, echoing) is Meaning.WORDS
    assert meaning_of(Transcript("Thank you."), 0.9, Situation(True, early=True, echo_heard=True)) is Meaning.NOD
    assert meaning_of(Transcript("Stop."), 0.9, Situation(True, early=True, echo_heard=True)) is Meaning.WORDS
    for text in ("Hold on.", "Espera.", "请告诉我明天的天气"):
        assert meaning_of(Transcript(text, score=-0.4), 0.9, Situation(True, echo_heard=True)) is Meaning.WORDS
    choice = Situation(True, after_question=True, playing="Red wine or white wine?")
    assert meaning_of(Transcript("White wine."), 0.9, choice) is Meaning.WORDS


def test_each_cue_lengthens_the_wait_alone():
    closed, open_ended = Transcript("It is locked.", closed=0.9), Transcript("It is locked", closed=0.1)
    assert 0.9 < finishedness(closed, 0.5) < finishedness(Transcript("Is it locked?", closed=0.9), None) == 1
    assert 0.9 > finishedness(closed, 0.01) > finishedness(closed, 0.0) == 0
    assert finishedness(open_ended, 0.5) < finishedness(closed, None) < 1
    assert finishedness(Transcript("It is locked.", closed=0.9, score=-0.9), 0.01) < finishedness(closed, 0.01)


@pytest.mark.parametrize("text", ["Yes.", "No.", "Stop.", "7.", "Thank you.", "Bye.", "11 a.m."])
def test_a_short_answer_is_not_kept_waiting_but_a_hum_is(text):
    assert hold_ms("natural", finishedness(Transcript(text, closed=0.7), 0.0), 0) < 400
    assert finishedness(Transcript("Um.", closed=0.7), 0.0) == 0


@pytest.mark.parametrize("text", ["My number is 0171.", "The code is four.", "Make it 9.30 a.m."])
@pytest.mark.parametrize("end_chance", [0.0, 0.9])
def test_a_number_may_have_more_to_come(text, end_chance):
    assert 1000 < hold_ms("natural", finishedness(Transcript(text, closed=0.9), end_chance), 0) < 1300


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Water the plants.", True),
        ("Hi. Please read me a poem", True),
        ("In the garden.", False),
        ("I saw a dog.", False),
    ],
)
def test_a_command_hands_over_the_turn_sooner(text, command):
    statement = finishedness(Transcript("It is very cold.", closed=0.7), 0.02)
    assert (finishedness(Transcript(text, closed=0.7), 0.02) > statement) == command


def test_a_clear_voice_saying_stop_is_never_noise():
    assert meaning_of(Transcript("Pause", score=-3.4), 0.95, Situation()) is Meaning.WORDS
    assert meaning_of(Transcript("Pause", score=-3.4), 0.6, Situation()) is Meaning.NOISE


def test_a_sentence_without_spaces_is_no_short_answer():
    assert finishedness(Transcript("我想知道明天的。", closed=0.7), 0.0) == 0


def test_a_sneeze_is_told_from_a_mumble():
    assert Transcript("Hey!", score=-1.8, no_speech=0.5).is_noise
    assert not Transcript("Resume", score=-1.8, no_speech=0.3).is_noise


def test_playback_follows_pauses_starvation_and_reports():
    text = "One two three four. Five six seven eight."
    playback = Playback()
    for piece in split(text):
        playback.add(piece, np.zeros(24_000, np.float32))
    playback.take(now=10)
    assert playback.position_ms(10.5) == 500
    assert playback.position_ms(12) == 1000
    playback.take(now=12)
    assert playback.position_ms(12.25) == 1250
    playback.report(1100, now=12.25)
    assert playback.position_ms(12.5) == 1350
    playback.drop_from(1500, now=13)
    assert playback.position_ms(20) == 1500
    assert len(playback.take(now=20).samples) == 12_000
    heard = [text[: playback.heard_chars(text, ms)].strip() for ms in (0, 450, 1450, 2000)]
    assert heard == ["", "One two", "One two three four. Five six", text]
