"""Deleting that can be undone, and emptying that cannot."""

import sqlite3
import time
from collections.abc import Iterator

from sayso.domain.chats import MAIN, BinKind, Binned, Chat
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Message, excerpt, new_id
from sayso.store.blobs import Blobs
from sayso.store.chats import erase_chat
from sayso.store.database import Database
from sayso.store.messages import choose, choose_among_the_rest

_TABLES = ("workspaces", "assistants", "chats", "messages")
_LIVE_WORKSPACES = "(SELECT id FROM workspaces WHERE binned IS NULL)"
_DOOMED = "binned IS NOT NULL AND binned NOT IN (SELECT id FROM bin)"
_DOOMED_MESSAGE = f"(({_DOOMED}) OR chat_id IN (SELECT id FROM chats WHERE {_DOOMED}))"
_BLOBS = """SELECT atom FROM (SELECT parts FROM messages WHERE {} AND instr(parts, '"blob"')), json_tree(parts)
            WHERE key = 'blob'"""


class Bin:
    def __init__(self, database: Database, blobs: Blobs) -> None:
        self._database, self._blobs = database, blobs

    def entries(self) -> list[Binned]:
        with self._database.transaction() as db:
            return [Binned.model_validate(dict(row)) for row in db.execute("SELECT * FROM bin ORDER BY rowid DESC")]

    def add_chat(self, chat: Chat) -> Binned:
        with self._database.transaction() as db:
            return _add(db, "chat", chat.id, chat.title, chats="id = :target")

    def add_assistant(self, assistant_id: str, name: str) -> Binned:
        with self._database.transaction() as db:
            return _add(db, "assistant", assistant_id, name, assistants="id = :target")

    def add_workspace(self, kind: BinKind, workspace_id: str, name: str) -> Binned:
        """With all that is inside it."""
        inside = """(WITH RECURSIVE inside (member) AS (
                         SELECT :target UNION
                         SELECT id FROM inside JOIN workspaces ON json_extract(body, '$.parent_id') = member
                     ) SELECT member FROM inside)"""
        with self._database.transaction() as db:
            return _add(
                db,
                kind,
                workspace_id,
                name,
                workspaces=f"id IN {inside}",
                assistants=f"json_extract(body, '$.workspace_id') IN {inside}",
                chats=f"workspace_id IN {inside}",
            )

    def add_branch(self, message: Message) -> Binned:
        """The message and all that follows it."""
        below = """id IN (WITH RECURSIVE below (member) AS (
                              SELECT :target UNION ALL SELECT id FROM below JOIN messages ON parent_id = member
                          ) SELECT member FROM below)"""
        with self._database.transaction() as db:
            entry = _add(db, "branch", message.id, excerpt(message.content, 80), messages=below)
            choose_among_the_rest(db, message)
            return entry

    def restore(self, entry_id: str) -> None:
        with self._database.transaction() as db:
            _restore(db, entry_id)
            # What has lost its place comes back at the top, or in the main workspace.
            db.execute(
                f"""UPDATE workspaces SET body = json_set(body, '$.parent_id', NULL)
                    WHERE binned IS NULL AND json_extract(body, '$.parent_id') NOT IN {_LIVE_WORKSPACES}"""
            )
            db.execute(
                f"""UPDATE assistants SET body = json_set(body, '$.workspace_id', ?)
                    WHERE binned IS NULL AND json_extract(body, '$.workspace_id') NOT IN {_LIVE_WORKSPACES}""",
                (MAIN,),
            )
            db.execute(
                f"UPDATE chats SET workspace_id = ? WHERE binned IS NULL AND workspace_id NOT IN {_LIVE_WORKSPACES}",
                (MAIN,),
            )

    def condemn(self) -> list[str]:
        """Empty the bin, and say which chats that ends. `sweep` then removes what was in it."""
        with self._database.transaction() as db:
            db.execute("DELETE FROM bin")
            return [chat_id for (chat_id,) in db.execute(f"SELECT id FROM chats WHERE {_DOOMED}")]

    def sweep(self) -> Iterator[None]:
        """Remove every trace of what was condemned, in short steps. After a crash it goes on where it was."""
        with self._database.transaction() as db:
            if not any(db.execute(f"SELECT 1 FROM {table} WHERE {_DOOMED}").fetchone() for table in _TABLES):
                return
            chat_ids = [chat_id for (chat_id,) in db.execute(f"SELECT id FROM chats WHERE {_DOOMED}")]
            if files := {name for (name,) in db.execute(_BLOBS.format(_DOOMED_MESSAGE))}:
                files -= {name for (name,) in db.execute(_BLOBS.format(f"NOT {_DOOMED_MESSAGE}"))}
        for name in files:
            self._blobs.remove(name)
        for chat_id in chat_ids:
            with self._database.transaction() as db:
                erase_chat(db, chat_id)
            yield
        with self._database.transaction() as db:
            for table in ("messages", "assistants", "workspaces"):
                db.execute(f"DELETE FROM {table} WHERE {_DOOMED}")
        yield from self._scrub()

    def _scrub(self) -> Iterator[None]:
        """The index keeps a deleted message's grams until it is merged."""
        pages, merging = -200, True  # a negative count begins a merge of everything
        while merging:
            with self._database.transaction() as db:
                before = db.total_changes
                db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", (pages,))
                pages, merging = abs(pages), db.total_changes - before >= 2
            yield
        self._database.drop_old_copies()


def _add(db: sqlite3.Connection, kind: BinKind, target_id: str, title: str, **conditions: str) -> Binned:
    entry = Binned(id=new_id(), kind=kind, target_id=target_id, title=title, deleted_at=time.time())
    db.execute("INSERT INTO bin VALUES (:id, :kind, :target_id, :title, :deleted_at)", entry.model_dump())
    for table, condition in conditions.items():
        values = {"entry": entry.id, "target": target_id}
        db.execute(f"UPDATE {table} SET binned = :entry WHERE binned IS NULL AND {condition}", values)
    return entry


def _restore(db: sqlite3.Connection, entry_id: str) -> None:
    if not (entry := db.execute("DELETE FROM bin WHERE id = ? RETURNING *", (entry_id,)).fetchone()):
        raise SaysoError("not_found", "That is not in the bin any more.")
    for table in _TABLES:
        db.execute(f"UPDATE {table} SET binned = NULL WHERE binned = ?", (entry_id,))
    if entry["kind"] == "branch":  # it needs its chat, and what it grew from
        chat_id, *holders = db.execute(
            """SELECT chats.id, parent.binned, chats.binned FROM messages JOIN chats ON chats.id = messages.chat_id
               LEFT JOIN messages AS parent ON parent.id = messages.parent_id WHERE messages.id = ?""",
            (entry["target_id"],),
        ).fetchone()
        if holder := next(filter(None, holders), None):
            _restore(db, holder)
        choose(db, chat_id, entry["target_id"])
