from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.domain.errors import SaysoError
from sayso.domain.messages import PastePart, ReasoningPart, TextPart
from sayso.store.database import Database
from sayso.store.grams import fold
from sayso.store.messages import Messages
from sayso.store.search import search, terms_of
from tests.store.filling import put

FINDS = [
    ("用户", "请告诉用户数据库的位置", "用户"),
    ("户", "请告诉用户数据库的位置", "户"),
    ("db", "We moved to MongoDB.", "DB"),
    ("cafe", "Meet at the Café.", "Café"),
    ("café", "A cafe\u0301 nearby", "cafe\u0301"),
    ("CAFÉ", "the cafe", "cafe"),
    ("नमस्ते", "आपको नमस्ते कहा", "नमस्ते"),
    ('"', 'He said "no', '"'),
    ("a-b", "Compute a-b first", "a-b"),
    ("NEAR(", "Use NEAR(a b)", "NEAR("),
    ("c++", "Written in C++ too", "C++"),
    ("50%", "about 50% off", "50%"),
    ("strasse", "Die Straße ist lang", "Straße"),
    ("don't", "I don’t know", "don’t"),
    ("한국", "저는 한국어를 배워요", "한국"),
    ("привет", "ПРИВЕТ, мир", "ПРИВЕТ"),
    ("🙂", "fine🙂ok", "🙂"),
    ('"green tea"', "Some green\n tea", "green tea"),
]


def found(database, query):
    return [hit.message_id for hit in search(database, query)]


@pytest.mark.parametrize(("query", "text", "marked"), FINDS)
def test_any_script_and_any_sign_is_found_and_marked(database, query, text, marked):
    put(database, "Tea that is green, नमक, a b, near")
    message = put(database, "ﬁller… " * 40 + text + " more" * 60)
    [hit] = search(database, query)
    assert hit.message_id == message.id
    assert [hit.snippet[start:end] for start, end in hit.marks] == [marked]
    assert len(hit.snippet) < 220


_TEXT = st.text(alphabet='abAé用户 \n"*-(_\0\ue022ि', max_size=24) | st.text(max_size=8)


@given(st.lists(_TEXT, max_size=6), _TEXT, st.integers(0, 12), st.integers(1, 7))
def test_the_index_agrees_with_reading_everything(texts, other, start, size):
    with closing(Database(None)) as database:
        messages = [put(database, text) for text in texts]
        pieces = [text[start : start + size] for text in texts]
        for query in [other, *pieces, *(f'"{piece}"' for piece in pieces)]:
            terms = terms_of(query)
            holding = [m.id for m in messages if terms and all(t in " ".join(fold(m.text).split()) for t in terms)]
            assert found(database, query) == holding[::-1]


def test_the_index_follows_edits_and_the_end_of_a_reply(database):
    message = put(database, "first draft", status="streaming")
    assert found(database, "draft") == []
    Messages(database).stop_abandoned_replies()
    assert found(database, "draft") == [message.id]
    message.status = "done"
    message.parts = [ReasoningPart(text="hidden"), PastePart(text="pasted"), TextPart(text="second go")]
    Messages(database).update(message)
    assert [len(found(database, query)) for query in ("draft", "hidden", "go pasted")] == [0, 0, 1]


def test_a_message_too_varied_to_index_is_found_all_the_same(database):
    text = "".join(chr(0x4E00 + number * 7 % 20_000) for number in range(150_000))
    message = put(database, f"… {text} a Café")
    [hit] = search(database, "cafe")
    assert (hit.message_id, hit.snippet[slice(*hit.marks[0])]) == (message.id, "Café")
    assert found(database, "absent") == []


def test_an_endless_query_is_refused(database):
    with pytest.raises(SaysoError, match="up to 1,000 characters"):
        found(database, "x" * 1001)
    assert found(database, "".join(map(chr, range(0x4E00, 0x4E00 + 1000)))) == []
