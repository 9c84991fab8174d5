from hypothesis import given
from hypothesis import strategies as st

from sayso.chat.prompt import prompt_turns
from sayso.domain.messages import Message, ReasoningPart, TextPart


def message(role, text, **fields):
    return Message(chat_id="c", parent_id=None, role=role, parts=[TextPart(text=text)], **fields)


def chat(sizes):
    return [message(("user", "assistant")[at % 2], f"{at}:" + "x" * size) for at, size in enumerate(sizes)]


def test_the_model_reads_only_what_was_said_and_heard():
    answer = message("assistant", "One two three", heard_chars=7)
    answer.parts.insert(0, ReasoningPart(text="Hm."))
    history = [message("user", "A"), answer, message("user", "B"), message("assistant", "Unheard", heard_chars=0)]
    turns = prompt_turns("Be brief.", [*history, message("user", "C")], 1000)
    assert [turn["content"] for turn in turns] == ["Be brief.", "A", "One two", "B\n\nC"]


@given(st.lists(st.integers(0, 2900), min_size=1, max_size=41).filter(lambda sizes: len(sizes) % 2))
def test_history_fits_and_the_question_is_never_cut(sizes):
    history = chat(sizes)
    _, *turns = prompt_turns("Be brief.", history, 2000)
    assert [turn["content"] for turn in turns] == [m.text for m in history[-len(turns) :]]
    assert len(turns) >= min(3, len(history))
    assert turns[0]["role"] == "user"
    assert sum(len(turn["content"]) for turn in turns[:-1]) <= 2000 * 3


def test_a_pasted_document_is_remembered_and_an_oversized_one_does_not_block_the_chat():
    history = [*chat([20_000, 10]), message("user", "y" * 100_000), message("user", "Sum it up.")]
    assert [turn["content"] for turn in prompt_turns("", history, 8192)] == [history[at].text for at in (0, 1, 3)]


def test_a_prompt_never_ends_in_the_assistants_turn():
    assert prompt_turns("", chat([5, 5]), 1000)[-1]["role"] == "user"


def test_the_beginning_rarely_changes():
    history = chat([150] * 201)
    beginnings = {prompt_turns("", history[:end], 4096)[0]["content"] for end in range(1, 202, 2)}
    assert 2 < len(beginnings) < 12
