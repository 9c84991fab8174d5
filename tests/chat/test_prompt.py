from hypothesis import given
from hypothesis import strategies as st

from sayso.chat.options import Options
from sayso.chat.prompt import build_prompt
from sayso.domain.messages import Message, ReasoningPart, TextPart


def message(role, text, **fields):
    return Message(chat_id="c", parent_id=None, role=role, parts=[TextPart(text=text)], **fields)


def prompt_turns(instructions, history, window, **options):
    return build_prompt(Options(instructions, **options), history, window).turns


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


@given(st.lists(st.integers(0, 5000), min_size=1, max_size=41).filter(lambda sizes: len(sizes) % 2))
def test_the_memory_names_exactly_what_was_not_sent(sizes):
    history = chat(sizes)
    prompt = build_prompt(Options(""), history, 2000)
    ids = [message.id for message in history]
    remembered = history[ids.index(prompt.memory.first_id or ids[0]) :]
    assert [m.text for m in remembered if m.id not in prompt.memory.skipped_ids] == [t["content"] for t in prompt.turns]


def test_long_instructions_leave_less_room_for_history():
    turns = prompt_turns("i" * 5000, chat([400] * 41), 2000)
    assert 3 < len(turns) < 8


def test_a_history_limit_counts_the_new_message_and_begins_with_a_question():
    history = chat([1] * 7)
    assert [len(prompt_turns("", history, 1000, history_limit=limit)) for limit in (1, 2, 3, 99)] == [1, 1, 3, 7]
