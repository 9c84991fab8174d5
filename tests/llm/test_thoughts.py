from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.llm.provider import Retract
from sayso.llm.thoughts import Sorter


def sort(chunks, expected=False):
    sorter, parts = Sorter(expected), {"reasoning": "", "text": ""}
    for delta in [*(delta for chunk in chunks for delta in sorter.feed(chunk)), *sorter.finish(False)]:
        if isinstance(delta, Retract):
            parts = {"reasoning": "", "text": ""}
        else:
            parts[delta.type] += delta.text
    return parts["reasoning"], parts["text"]


@pytest.mark.parametrize(
    ("stream", "reasoning"),
    [
        ("\n<think>Hm</think>\n\nYes", "Hm"),
        ("<think>Is `</think>` a tag?</think>Yes", "Is `</think>` a tag?"),
        ("Hm\n</think>\n\nYes", "Hm\n"),
        ("Hm</think>\nYes", "Hm"),
    ],
)
def test_reasoning_is_taken_out(stream, reasoning):
    assert sort(stream) == sort([stream]) == sort(stream, expected=True) == (reasoning, "Yes")


@pytest.mark.parametrize(
    "stream",
    [
        "Use `<think>` and `</think>`\n",
        "```\n</think>\n```",
        "Close it with </think> there",
        "A <think>x</think>\n",
        "<b>",
        "a <",
        "<thi",
    ],
)
def test_a_quoted_tag_stays_text(stream):
    assert sort(stream) == ("", stream)


def test_a_model_that_is_known_to_open_in_thought_says_nothing_until_it_has_thought():
    assert [delta.type for delta in Sorter(expected=True).feed("Let me see")] == ["reasoning"]
    assert sort(["It did not think"], expected=True) == ("", "It did not think")


@given(
    st.lists(st.sampled_from(["<think>", "</think>", "`", "```", "\n", " ", "a", "<", "</"]), max_size=10), st.data()
)
def test_any_chunking_gives_the_same_parts(pieces, data):
    stream, expected = "".join(pieces), data.draw(st.booleans())
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=6)))
    chunks = [stream[start:end] for start, end in pairwise([0, *cuts, len(stream)])]
    assert sort(chunks, expected) == sort([stream], expected) == sort(stream, expected)
