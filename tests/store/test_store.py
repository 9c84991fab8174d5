import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from sayso.domain import messages as m
from sayso.domain.chats import Chat
from sayso.domain.errors import SaysoError
from sayso.store.chats import Chats
from sayso.store.database import MIGRATIONS, Database
from sayso.store.messages import Messages
from sayso.store.settings import SettingsStore
from tests.store.filling import put


def test_every_kind_of_part_survives_a_restart(database, tmp_path):
    parts = [
        m.ReasoningPart(text="Hm\0'); DROP TABLE chats;--", provider_data={"signature": [1, None]}),
        m.TextPart(text="你好 🙂"),
        m.PastePart(text="a\nb"),
        m.AttachmentPart(blob="a", name="a.pdf", media_type="application/pdf"),
        m.AudioPart(blob="b", duration_ms=5),
        m.ToolCallPart(call_id="1", name="add", arguments="{}"),
        m.ToolResultPart(call_id="1", content=[m.TextPart(text="2")]),
    ]
    message = m.Message(chat_id="c", parent_id=None, role="assistant", parts=parts, heard_chars=0)
    Chats(database).save(Chat(id="c"))
    Messages(database).put(message, "Title")
    with closing(Database(tmp_path / "sayso.db")) as reopened:
        assert Messages(reopened).branch("c") == [message]


def test_pages_hold_every_chat_once_even_with_equal_times(database, monkeypatch):
    chats = Chats(database)
    for number in range(25):
        monkeypatch.setattr("time.time", lambda number=number: 1e9 + number // 4 / 3)
        put(database, "hi", chat_id=f"c_{number:02}")
    chats.save(chats.get("c_00").model_copy(update={"pinned": True}))
    page = chats.page(10)
    seen = list(page.chats)
    while page.next_cursor:
        page = chats.page(10, page.next_cursor)
        seen += page.chats
    assert [chat.id for chat in seen] == [f"c_{number:02}" for number in [0, *reversed(range(1, 25))]]


def test_a_full_disk_is_named_and_loses_nothing_stored(database):
    first = put(database, "first")
    with database.transaction() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(SaysoError, match=r"is full\. Free some space"):
        put(database, "x" * 1_000_000, first)
    assert Messages(database).branch("c") == [first]


def test_a_migration_is_backed_up_and_a_failed_one_changes_nothing(database, tmp_path):
    first = put(database, "first")
    later = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    version = len(list(later.iterdir()))
    (later / "9999.sql").write_text("DELETE FROM chats; NOT SQL;")
    with pytest.raises(SaysoError, match="syntax error"):
        Database(tmp_path / "sayso.db", later)
    assert Messages(database).branch("c") == [first]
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
    put(database, "private")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("sayso.db*")} == {0o600}
