import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from sayso.domain import messages as m
from sayso.domain.errors import SaysoError
from sayso.store.chats import Chats
from sayso.store.database import MIGRATIONS, Database
from sayso.store.settings import SettingsStore


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "sayso.db")) as database:
        yield database


def put(chats, text, parent=None, chat_id="c"):
    message = m.Message(chat_id=chat_id, parent_id=parent and parent.id, role="user", parts=[m.TextPart(text=text)])
    chats.put(message, text[:10])
    return message


def test_every_kind_of_part_survives_a_restart(database, tmp_path):
    parts = [
        m.ReasoningPart(text="Hm\0'); DROP TABLE chats;--", provider_data={"signature": [1, None]}),
        m.TextPart(text="你好 🙂"),
        m.AttachmentPart(blob="a", name="a.pdf", media_type="application/pdf"),
        m.AudioPart(blob="b", duration_ms=5),
        m.ToolCallPart(call_id="1", name="add", arguments="{}"),
        m.ToolResultPart(call_id="1", content=[m.TextPart(text="2")]),
    ]
    message = m.Message(chat_id="c", parent_id=None, role="assistant", parts=parts, heard_chars=0)
    Chats(database).put(message, "Title")
    with closing(Database(tmp_path / "sayso.db")) as reopened:
        assert Chats(reopened).branch("c") == [message]


def test_each_fork_remembers_its_choice(database):
    chats = Chats(database)
    root = put(chats, "root")
    left = put(chats, "left", root)
    leaf = put(chats, "leaf", left)
    right = put(chats, "right", root)
    assert chats.branch("c") == [root, right]
    chats.put(left, "")
    assert chats.branch("c") == [root, left, leaf]
    assert not chats.remove_leaf(left.id)
    assert chats.remove_leaf(leaf.id)
    assert chats.branch("c") == [root, left]
    assert chats.find("c").title == "root"


def test_pages_hold_every_chat_once_even_with_equal_times(database, monkeypatch):
    chats = Chats(database)
    for number in range(25):
        monkeypatch.setattr("time.time", lambda number=number: 1e9 + number // 4 / 3)
        put(chats, "hi", chat_id=f"c_{number:02}")
    page = chats.page(10)
    seen = list(page.chats)
    while page.next_cursor:
        page = chats.page(10, page.next_cursor)
        seen += page.chats
    assert [chat.id for chat in seen] == [f"c_{number:02}" for number in reversed(range(25))]


def test_a_full_disk_is_named_and_loses_nothing_stored(database):
    chats = Chats(database)
    first = put(chats, "first")
    with database.transaction() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(SaysoError, match=r"is full\. Free some space"):
        put(chats, "x" * 100_000, first)
    assert chats.branch("c") == [first]


def test_a_migration_is_backed_up_and_a_failed_one_changes_nothing(database, tmp_path):
    first = put(Chats(database), "first")
    later = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    version = len(list(later.iterdir()))
    (later / "9999.sql").write_text("DELETE FROM chats; NOT SQL;")
    with pytest.raises(SaysoError, match="syntax error"):
        Database(tmp_path / "sayso.db", later)
    assert Chats(database).branch("c") == [first]
    (later / "9999.sql").write_text("CREATE TABLE more (x);")
    Database(tmp_path / "sayso.db", later).close()
    with closing(sqlite3.connect(tmp_path / f"sayso.v{version}.backup")) as backup:
        assert backup.execute("SELECT id FROM messages").fetchall() == [(first.id,)]
    with pytest.raises(SaysoError, match="newer Sayso"):
        Database(tmp_path / "sayso.db")


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "sayso.db").write_text("not a database " * 100)
    with pytest.raises(SaysoError, match="not a database"):
        Database(path)
    assert path.read_text() == "not a database " * 100


def test_settings_are_checked_and_kept(database):
    store = SettingsStore(database)
    store.change({"patience": 2.5})
    with pytest.raises(SaysoError, match="voice_speed"):
        store.change({"barge_in": False, "voice_speed": 9})
    assert (store.read().patience, store.read().barge_in) == (2.5, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows protects the profile folder instead")
def test_only_the_owner_can_read_it(database, tmp_path):
    put(Chats(database), "private")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("sayso.db*")} == {0o600}
