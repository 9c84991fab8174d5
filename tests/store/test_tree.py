from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from sayso.domain.messages import AudioPart, TextPart
from sayso.store.bin import Bin
from sayso.store.blobs import Blobs
from sayso.store.chats import Chats
from sayso.store.database import Database
from sayso.store.messages import Messages
from sayso.store.search import search
from tests.store.filling import put


def test_each_fork_remembers_its_choice(database):
    messages = Messages(database)
    root = put(database, "root")
    left = put(database, "left", root)
    first, second = put(database, "first", left), put(database, "second", left)
    messages.choose(first)
    right = put(database, "right", root)
    assert messages.branch("c") == [root, right]
    messages.choose(left)
    assert messages.branch("c") == [root, left, first]
    assert not messages.remove_leaf(left)
    assert messages.remove_leaf(first)
    assert messages.branch("c") == [root, left, second]
    assert Chats(database).get("c").title == "root"


_STEP = st.tuples(
    st.sampled_from(["add", "add", "add", "root", "choose", "bin", "restore", "empty"]), st.integers(0, 99)
)


@given(st.lists(_STEP, max_size=30))
def test_whatever_is_done_the_branch_is_whole_and_the_bin_loses_nothing(steps):
    with closing(Database(None)) as database:
        messages, bin = Messages(database), Bin(database, Blobs(None))
        made = {(first := put(database, "word")).id: first}
        for step, number in steps:
            live = [made[node.id] for node in messages.tree("c")]
            target, entries = live[number % len(live)] if live else None, bin.entries()
            if step in ("add", "root"):
                new = put(database, "word", target if step == "add" else None)
                made[new.id] = new
            elif step == "choose" and target:
                messages.choose(target)
                assert target in messages.branch("c")
            elif step == "bin" and target:
                bin.add_branch(target)
            elif step == "restore" and entries:
                bin.restore((entry := entries[number % len(entries)]).id)
                assert made[entry.target_id] in messages.branch("c")
            elif step == "empty":
                bin.condemn()
                list(bin.sweep())
                made = {message.id: message for message in live}
            nodes, branch = messages.tree("c"), messages.branch("c")
            ids = [None, *(message.id for message in branch)]
            assert [message.parent_id for message in branch] == ids[:-1]
            assert set(ids[1:]) <= {node.id for node in nodes} == {hit.message_id for hit in search(database, "word")}
            assert ids[-1] not in {node.parent_id for node in nodes}
        while entries := bin.entries():
            bin.restore(entries[-1].id)
        assert {node.id for node in messages.tree("c")} == set(made)


def test_a_chat_deeper_than_sqlite_recurses_can_be_switched_and_deleted(database, tmp_path):
    line = [put(database, "0")]
    for number in range(1500):
        line.append(put(database, str(number), line[-1]))
    put(database, "elsewhere", line[0])
    Messages(database).choose(line[-1])
    assert Messages(database).branch("c") == line
    (bin := Bin(database, Blobs(tmp_path))).add_branch(line[1])
    bin.condemn()
    list(bin.sweep())
    assert len(Messages(database).tree("c")) == 2


def test_emptying_leaves_no_trace_and_spares_what_others_use(database, tmp_path):
    blobs = Blobs(tmp_path / "files")
    own, shared = (AudioPart(blob=blobs.put(data), duration_ms=1) for data in (b"own", b"shared"))
    put(database, "kept", chat_id="kept", parts=[TextPart(text="kept"), shared])
    put(database, "zqxjvk", parts=[TextPart(text="zqxjvk 秘密文件"), own, shared])
    for number in range(40):
        put(database, f"more {number}", chat_id="kept")
    (bin := Bin(database, blobs)).add_chat(Chats(database).get("c"))
    assert bin.condemn() == ["c"]
    list(Bin(database, blobs).sweep())  # as after a crash between the two
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("sayso.db*"))
    assert b"kept" in stored
    assert [trace for trace in ("zqxj", "qxjv", "xjvk", "秘密", "密文") if trace.encode() in stored] == []
    assert [blobs.path(part.blob).exists() for part in (own, shared)] == [False, True]
