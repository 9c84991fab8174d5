from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.domain.errors import SaysoError
from sayso.speech.pieces import Splitter, split


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ask Dr. Lee. He knows.", ["Ask Dr. Lee.", "He knows."]),
        ("It is 3.50 now. Or 3,000.", ["It is 3.50 now.", "Or 3,000."]),
        ("Fruit, e.g. apples. Good.", ["Fruit, for example apples.", "Good."]),
        ("See example.org today.", ["See example.org today."]),
        ("It was 1980. Ask me. Or no. Fine.", ["It was 1980.", "Ask me.", "Or no.", "Fine."]),
        ("Steps:\n1. Boil it.\n2. Eat it", ["Steps:", "1: Boil it.", "2: Eat it"]),
        ("你好。今天很好！こんにちは。", ["你好。", "今天很好！", "こんにちは。"]),
        ("नमस्ते। आप कैसे हैं?", ["नमस्ते।", "आप कैसे हैं?"]),
        ("¿Cómo estás? Muy bien.", ["¿Cómo estás?", "Muy bien."]),
        ("## A **bold** and _slim_ `snake_case`", ["A bold and slim snake case"]),
        ("- one\n* two\n> three\n---", ["one", "two", "three"]),
        ("Run:\n```sh\nrm -rf x. Now\n```\nDone.", ["Run:", "Done."]),
        ("Look:\n| a | b |\n|---|---|\n| 1 | 2 |\nThere.", ["Look:", "There."]),
        ("Read [the fine docs](https://a.example/b_(c)).", ["Read the fine docs."]),
        ("Go to https://www.example.org/a?b=1.", ["Go to example dot org."]),
        ("Great 👍🏽 job 👨‍👩‍👧❤️!", ["Great job !"]),
        ("Pay $3.50, $1, $0.99 or €1,200.", ["Pay 3 dollars 50, 1 dollar, 99 cents or 1,200 euros."]),
        ("It raised $2.5 million, then £3bn.", ["It raised 2.5 million dollars, then 3 billion pounds."]),
        ("Pay $5 today or $6", ["Pay 5 dollars today or 6 dollars"]),
        ("Salt & pepper<br> at 20°C, 2*3", ["Salt and pepper at 20°C, 2 times 3"]),
        ("So 2^10 or 2**3 if x<y", ["So 2 to the power of 10 or 2 to the power of 3 if x less than y"]),
        ("Press <Enter> now", ["Press Enter now"]),
        ("Say [[h@l'oU]] now.", ["Say h@l'oU now."]),
    ],
)
def test_what_is_said(text, said):
    assert [piece.words for piece in split(text)] == said


def test_a_text_with_nothing_to_say_is_refused():
    with pytest.raises(SaysoError, match="nothing to say"):
        split("```\ncode\n```\n🎉")


def test_pieces_start_short_and_grow():
    splitter = Splitter()
    sizes = [len(piece.words.split()) for piece in splitter.feed("word " * 100)]
    assert sizes[0] <= 4
    assert all(later > earlier for earlier, later in pairwise(sizes[:4]))


@pytest.mark.parametrize("text", ["Sure,", "Really?", "It is. ", "好。"])
def test_a_finished_piece_does_not_wait_for_the_next(text):
    assert [piece.words for piece in Splitter().feed(text)] == [text.strip()]


FRAGMENTS = st.sampled_from(
    [*" \n.,?!。|`*_[]()#$1é你", "```", "word", "Dr.", "e.g.", "3.50", "$5", " million", "https://a.org/x", "🙂", "1. "]
)


@given(st.lists(FRAGMENTS | st.text(max_size=4), max_size=60).map("".join), st.data())
def test_any_chunking_gives_the_same_pieces(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)))))
    whole, chunked = Splitter(), Splitter()
    pieces = [piece for a, b in pairwise([0, *cuts, len(text)]) for piece in chunked.feed(text[a:b])] + chunked.finish()
    assert pieces == whole.feed(text) + whole.finish()
    assert all(earlier.end == later.start for earlier, later in pairwise(pieces))


@given(st.lists(st.from_regex(r"[A-Za-z]{1,9}[.,?]?", fullmatch=True), min_size=1, max_size=80))
def test_no_plain_word_is_lost(plain):
    splitter = Splitter()
    pieces = splitter.feed(" ".join(plain)) + splitter.finish()
    assert " ".join(piece.words for piece in pieces).split() == [w if w.lower() != "vs." else "versus" for w in plain]
