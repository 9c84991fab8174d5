"""The tree of each chat. Every fork points at its chosen child, which is never one in the bin."""

import json
import sqlite3
import time

from pydantic import TypeAdapter
from pydantic_core import from_json

from sayso.domain.chats import Node
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Message, excerpt
from sayso.store.database import Database
from sayso.store.grams import searchable

_COLUMNS = ("id", "chat_id", "parent_id", "role", "status", "created_at")
_MESSAGES = TypeAdapter(list[Message])
_FIELDS = ", ".join([*_COLUMNS, "parts", "details"])
_ANCESTORS = """WITH RECURSIVE line (member, next) AS (
                    SELECT id, parent_id FROM messages WHERE id = :id
                    UNION ALL SELECT id, parent_id FROM line JOIN messages ON id = next)"""


class Messages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def exists(self, message_id: str) -> bool:
        with self._database.transaction() as db:
            return db.execute("SELECT 1 FROM messages WHERE id = ?", (message_id,)).fetchone() is not None

    def is_current(self, message: Message) -> bool:
        with self._database.transaction() as db:
            query = "SELECT 1 FROM messages WHERE id = ? AND json_extract(details, '$.edition') = ?"
            return db.execute(query, (message.id, message.edition)).fetchone() is not None

    def get(self, chat_id: str, message_id: str) -> Message:
        query = f"SELECT {_FIELDS} FROM messages WHERE id = :id AND +chat_id = :chat AND binned IS NULL"
        if not (found := self._read(query, id=message_id, chat=chat_id)):
            raise _gone()
        return found[0]

    def branch(self, chat_id: str) -> list[Message]:
        """The messages along the chosen child of every fork."""
        return self._read(
            f"""WITH RECURSIVE line (member) AS (
                    SELECT chosen_root_id FROM chats WHERE id = :id
                    UNION ALL SELECT chosen_child_id FROM line JOIN messages ON id = member
                ) SELECT {_FIELDS} FROM line CROSS JOIN messages ON id = member""",
            id=chat_id,
        )

    def line_to(self, message_id: str | None) -> list[Message]:
        """From the chat's beginning to this message, whichever branch is shown."""
        query = f"{_ANCESTORS} SELECT {_FIELDS} FROM line CROSS JOIN messages ON id = member"
        return self._read(query, id=message_id)[::-1]

    def forks(self, chat_id: str) -> list[list[str]]:
        """Every set of siblings, oldest first."""
        children: dict[str | None, list[str]] = {}
        with self._database.transaction() as db:
            query = "SELECT parent_id, id FROM messages WHERE chat_id = ? AND binned IS NULL ORDER BY +number"
            for parent_id, message_id in db.execute(query, (chat_id,)):
                children.setdefault(parent_id, []).append(message_id)
        return [siblings for siblings in children.values() if len(siblings) > 1]

    def has_siblings(self, message: Message) -> bool:
        with self._database.transaction() as db:
            query = "SELECT count(*) > 1 FROM messages WHERE chat_id = ? AND parent_id IS ? AND binned IS NULL"
            return bool(db.execute(query, (message.chat_id, message.parent_id)).fetchone()[0])

    def tree(self, chat_id: str) -> list[Node]:
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT id, parent_id, role, parts FROM messages WHERE chat_id = ? AND binned IS NULL ORDER BY +number",
                (chat_id,),
            )
            return [Node.model_validate({**row, "snippet": excerpt(searchable(row["parts"]), 120)}) for row in rows]

    def answered_locally_at(self, chat_id: str) -> float:
        """When the latest reply, on any branch, was written, if that was on this machine. Else 0."""
        with self._database.transaction() as db:
            row = db.execute(
                """SELECT json_extract(details, '$.local') AS local, created_at FROM messages
                   WHERE chat_id = ? AND local IS NOT NULL ORDER BY +number DESC LIMIT 1""",
                (chat_id,),
            ).fetchone()
        return float(row["created_at"]) if row and row["local"] else 0

    def cost(self, chat_id: str) -> float | None:
        with self._database.transaction() as db:
            query = "SELECT sum(json_extract(details, '$.usage.cost')) FROM messages WHERE chat_id = ?"
            return db.execute(query, (chat_id,)).fetchone()[0]  # type: ignore[no-any-return]

    def branch_revision(self, chat_id: str) -> int | None:
        """A cheap way to tell that a copy of the branch is out of date."""
        with self._database.transaction() as db:
            row = db.execute("SELECT branch_revision FROM chats WHERE id = ?", (chat_id,)).fetchone()
        return int(row[0]) if row else None

    def put(self, message: Message, title: str) -> None:
        """Store a message and make it its parent's chosen child. A chat's first message names it."""
        with self._database.transaction() as db:
            live = "SELECT 1 FROM messages WHERE id = ? AND binned IS NULL"
            if message.parent_id and not db.execute(live, (message.parent_id,)).fetchone():
                raise _gone()
            db.execute(
                """UPDATE chats SET updated_at = :now, title = iif(
                       titled_by = 'first_words' AND coalesce(chosen_root_id, :message) = :message, :title, title
                   ) WHERE id = :id""",
                {"id": message.chat_id, "title": title, "now": time.time(), "message": message.id},
            )
            if not db.execute(
                """INSERT INTO messages (id, chat_id, parent_id, role, status, created_at, parts, details)
                   VALUES (:id, :chat_id, :parent_id, :role, :status, :created_at, :parts, :details)
                   ON CONFLICT DO UPDATE SET status = :status, parts = :parts, details = :details
                   WHERE binned IS NULL""",
                row_of(message),
            ).rowcount:
                raise _gone()
            _point(db, message.chat_id, message.parent_id, message.id)

    def update(self, message: Message, *, edited: bool = False) -> None:
        with self._database.transaction() as db:
            db.execute(
                "UPDATE messages SET status = :status, parts = :parts, details = :details WHERE id = :id",
                row_of(message),
            )
            if edited:
                _revise(db, message.chat_id)

    def choose(self, message: Message) -> None:
        with self._database.transaction() as db:
            choose(db, message.chat_id, message.id)

    def remove_leaf(self, message: Message) -> bool:
        with self._database.transaction() as db:
            leaf = "id = :id AND NOT EXISTS (SELECT 1 FROM messages WHERE parent_id = :id)"
            if removed := db.execute(f"DELETE FROM messages WHERE {leaf}", {"id": message.id}).rowcount > 0:
                choose_among_the_rest(db, message)
            return removed

    def stop_abandoned_replies(self) -> None:
        """Replies that were being written when the last server was killed."""
        with self._database.transaction() as db:
            db.execute("UPDATE messages SET status = 'stopped' WHERE status = 'streaming'")

    def _read(self, query: str, **values: object) -> list[Message]:
        with self._database.transaction() as db:
            rows = db.execute(query, values).fetchall()
        return _MESSAGES.validate_python(
            [{**row, "parts": from_json(row["parts"]), **from_json(row["details"])} for row in rows]
        )


def choose(db: sqlite3.Connection, chat_id: str, message_id: str) -> None:
    """Show the branch through this message. The forks below it keep their choices."""
    turns = db.execute(
        f"""{_ANCESTORS} SELECT next, member FROM line LEFT JOIN messages ON id = next
            WHERE chosen_child_id IS NOT member""",
        {"id": message_id},
    )
    for parent_id, child_id in turns.fetchall():
        _point(db, chat_id, parent_id, child_id)


def choose_among_the_rest(db: sqlite3.Connection, gone: Message) -> None:
    """If the fork had chosen the message that has gone, it takes the newest sibling."""
    row = db.execute(
        """SELECT id FROM messages WHERE chat_id = :chat AND parent_id IS :parent AND binned IS NULL
           ORDER BY id IN (SELECT chosen_child_id FROM messages WHERE id = :parent
                           UNION SELECT chosen_root_id FROM chats WHERE id = :chat) IS TRUE DESC, number DESC""",
        {"chat": gone.chat_id, "parent": gone.parent_id},
    ).fetchone()
    _point(db, gone.chat_id, gone.parent_id, row["id"] if row else None)


def _point(db: sqlite3.Connection, chat_id: str, parent_id: str | None, child_id: str | None) -> None:
    if parent_id:
        db.execute("UPDATE messages SET chosen_child_id = ? WHERE id = ?", (child_id, parent_id))
    else:
        db.execute("UPDATE chats SET chosen_root_id = ? WHERE id = ?", (child_id, chat_id))
    _revise(db, chat_id)


def _revise(db: sqlite3.Connection, chat_id: str) -> None:
    db.execute("UPDATE chats SET branch_revision = branch_revision + 1 WHERE id = ?", (chat_id,))


def row_of(message: Message) -> dict[str, object]:
    details = message.model_dump(mode="json", exclude_none=True)
    row = {name: details.pop(name, None) for name in _COLUMNS}
    parts = details.pop("parts")
    return {**row, "parts": json.dumps(parts, ensure_ascii=False), "details": json.dumps(details, ensure_ascii=False)}


def _gone() -> SaysoError:
    return SaysoError("not_found", "That message is not in this chat any more. It may be in the bin.")
