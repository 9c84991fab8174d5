"""Whole conversations on the state machine, with no clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.call.turn_taker import Action, Meaning, TurnTaker

A = Action


def speak(taker, ms, faded=False):
    return [action for _ in range(ms // 32) for action in taker.frame(0.95, faded)]


def hush(taker, ms):
    return [action for _ in range(ms // 32) for action in taker.frame(0.05, True)]


def say(taker, meaning=Meaning.WORDS, finished=1.0):
    """Speak, fall silent, and have the guess come back at once."""
    actions = speak(taker, 640) + hush(taker, 32) + taker.heard(meaning)
    return actions + (taker.judged(finished) if meaning is Meaning.WORDS else [])


def wait_for_commit(taker):
    while not (actions := hush(taker, 32)):
        waited = taker.quiet_ms + 32
    assert actions == [A.COMMIT]
    return waited


def answering(played_ms, **options):
    taker = TurnTaker(**options)
    taker.answer_began(repairable=True)
    taker.answer_played(played_ms)
    return taker


def wait_after(finished, **options):
    taker = TurnTaker(**options)
    assert say(taker, finished=finished) == [A.BEGIN, A.GUESS]
    return wait_for_commit(taker)


def test_the_wait_is_graded_by_how_finished_the_turn_seems():
    waits = [wait_after(finished) for finished in (1, 0.75, 0.5, 0.25, 0)]
    assert waits == sorted(set(waits))
    assert waits[0] < 300
    assert waits[-1] >= 1700


@pytest.mark.parametrize("finished", [0, 0.5, 1])
def test_settings_order_the_waits(finished):
    quick, natural, patient = (wait_after(finished, patience=name) for name in ("quick", "natural", "patient"))
    assert quick < natural < patient
    assert wait_after(finished, patience=4.0) == 4000


def test_someone_who_has_paused_gets_longer():
    taker = TurnTaker()
    say(taker, finished=0)
    assert hush(taker, 1200) == []
    assert say(taker, finished=0.99)[0] is A.DROP
    assert wait_for_commit(taker) > wait_after(0.99) + 200


def test_nothing_is_committed_before_the_guess_is_judged():
    taker = TurnTaker()
    assert speak(taker, 640) + hush(taker, 5000) + taker.heard(Meaning.WORDS) == [A.BEGIN, A.GUESS]
    assert taker.judged(1) == [A.COMMIT]


def test_a_fade_starts_the_guess_and_silence_keeps_it():
    taker = TurnTaker()
    speak(taker, 640)
    assert speak(taker, 64, faded=True) == [A.GUESS]
    assert taker.heard(Meaning.WORDS) + taker.judged(1) == []
    assert hush(taker, 320) == [A.COMMIT]


def test_soft_speech_is_not_a_fade():
    taker = TurnTaker()
    speak(taker, 640)
    assert speak(taker, 640, faded=True)[:2] == [A.GUESS, A.DROP]
    assert hush(taker, 32) == [A.GUESS]


def test_a_click_is_no_turn_and_a_noise_is_dismissed():
    taker = TurnTaker()
    assert speak(taker, 32) + hush(taker, 320) == []
    assert say(taker, Meaning.NOISE) + hush(taker, 3000) == [A.BEGIN, A.GUESS, A.DISMISS]


@pytest.mark.parametrize("meaning", [Meaning.NOD, Meaning.NOISE])
def test_a_false_alarm_pauses_and_resumes(meaning):
    taker = answering(3000)
    assert speak(taker, 64) == [A.PAUSE, A.BEGIN]
    assert say(taker, meaning) + hush(taker, 1000) == [A.GUESS, A.DISMISS, A.RESUME]


def test_okay_but_is_an_interruption():
    taker = answering(3000)
    say(taker, Meaning.NOD)
    assert hush(taker, 200) == []
    assert A.INTERRUPT in say(taker)


@pytest.mark.parametrize(("played_ms", "outcome"), [(0, A.REPAIR), (900, A.REPAIR), (2000, A.INTERRUPT)])
def test_words_over_an_answer(played_ms, outcome):
    taker = answering(played_ms)
    assert say(taker) + hush(taker, 2000) == [A.PAUSE, A.BEGIN, A.GUESS, outcome, A.COMMIT]


def test_a_long_interruption_stops_the_answer_before_it_ends():
    taker = answering(3000)
    assert speak(taker, 1000) == [A.PAUSE, A.BEGIN, A.PEEK]
    assert taker.heard(Meaning.WORDS) == [A.INTERRUPT]


def test_with_barge_in_off_only_a_silent_answer_gives_way():
    assert say(answering(500, barge_in=False)) == []
    assert A.REPAIR in say(answering(0, barge_in=False))
    pressed = answering(3000, barge_in=False)
    pressed.held_open = True
    assert A.INTERRUPT in say(pressed)


def test_a_nod_becomes_a_turn_if_the_client_cancels_the_answer():
    taker = answering(3000)
    say(taker, Meaning.NOD)
    assert taker.answer_ended() == [A.GUESS]


def test_push_to_talk_holds_the_turn_until_it_is_sent():
    taker = TurnTaker()
    taker.held_open = True
    assert say(taker) + hush(taker, 60_000) == [A.BEGIN, A.GUESS]
    assert taker.send_now() == [A.COMMIT]


def test_send_now_ends_a_turn_in_mid_word():
    taker = TurnTaker()
    speak(taker, 640)
    assert taker.send_now() + speak(taker, 320) + taker.heard(Meaning.WORDS) + taker.judged(0) == [A.GUESS, A.COMMIT]


STEPS = st.one_of(
    st.tuples(st.just("frames"), st.sampled_from([0.0, 0.55, 0.95]), st.booleans(), st.integers(1, 40)),
    st.tuples(st.just("read"), st.sampled_from(Meaning), st.floats(0, 1)),
    st.tuples(st.just("played"), st.integers(0, 4000)),
    st.tuples(st.sampled_from(["send_now", "answer_ended"])),
)


@given(st.lists(STEPS, max_size=40), st.booleans())
def test_any_conversation_keeps_the_rules(steps, barge_in):
    taker = TurnTaker(barge_in=barge_in)
    world = {"turn": False, "answer": None, "guess": None}

    def follow(actions):
        for action in actions:
            assert world["turn"] != (action in (A.PAUSE, A.BEGIN, A.RESUME))
            if action in (A.BEGIN, A.DISMISS, A.COMMIT):
                # Words are never thrown away, and only the latest guess is answered.
                assert (world["guess"] == "judged") == (action is A.COMMIT)
                assert world["guess"] != "words"
                world.update(turn=action is A.BEGIN, guess=None)
            if action is A.COMMIT:
                assert world["answer"] is None
                world["answer"] = "playing"
                taker.answer_began(repairable=True)
            elif action in (A.GUESS, A.DROP):
                world["guess"] = "reading" if action is A.GUESS else None
            elif action in (A.PAUSE, A.RESUME, A.INTERRUPT, A.REPAIR):
                # A cancelled answer is never resumed.
                assert world["answer"] == ("playing" if action is A.PAUSE else "paused")
                world["answer"] = {A.PAUSE: "paused", A.RESUME: "playing"}.get(action)

    def read(meaning, finished):
        if world["guess"] == "reading":
            world["guess"] = "words" if meaning is Meaning.WORDS else "other"
            follow(taker.heard(meaning))
            if world["turn"] and meaning is not Meaning.NOISE and not taker.over_answer:
                world["guess"] = "judged"
                follow(taker.judged(finished))

    for kind, *values in steps:
        if kind == "frames":
            for _ in range(values[2]):
                follow(taker.frame(values[0], values[1]))
        elif kind == "read":
            read(*values)
        elif kind == "played":
            taker.answer_played(values[0])
        else:
            world["answer"] = None if kind == "answer_ended" else world["answer"]
            follow(getattr(taker, kind)())
    for _ in range(100):
        follow(hush(taker, 32))
        read(Meaning.WORDS, 0)
    assert not world["turn"]
    assert world["answer"] != "paused"
