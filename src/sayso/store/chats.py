import json
import sqlite3
import time

from sayso.domain.errors import SaysoError
from sayso.domain.messages import Chat, Data, Message
from sayso.store.database import Database

_COLUMNS = ("id", "chat_id", "parent_id", "role", "status", "created_at")


class ChatPage(Data):
    chats: list[Chat]
    next_cursor: str | None


class Chats:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, limit: int, cursor: str | None = None) -> ChatPage:
        """Chats by their latest message, newest first."""
        updated_at, _, chat_id = (cursor or "inf_").partition("_")
        try:
            before = float(updated_at), chat_id
        except ValueError:
            raise SaysoError("invalid_input", "Unknown cursor. Pass the next_cursor of the page before.") from None
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT * FROM chats WHERE (updated_at, id) < (?, ?) ORDER BY updated_at DESC, id DESC LIMIT ?",
                (*before, limit + 1),
            ).fetchall()
        chats = [Chat.model_validate(dict(row)) for row in rows[:limit]]
        more = len(rows) > limit
        return ChatPage(chats=chats, next_cursor=f"{chats[-1].updated_at!r}_{chats[-1].id}" if more else None)

    def find(self, chat_id: str) -> Chat | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT * FROM chats WHERE id = ?", (chat_id,)).fetchone()
        return Chat.model_validate(dict(row)) if row else None

    def message(self, message_id: str) -> Message | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT * FROM messages WHERE id = ?", (message_id,)).fetchone()
        return _message(row) if row else None

    def branch(self, chat_id: str) -> list[Message]:
        """The messages along the chosen child of every fork."""
        with self._database.transaction() as db:
            rows = db.execute(
                """WITH RECURSIVE branch AS (
                       SELECT messages.*, 0 AS depth FROM chats JOIN messages ON messages.id = chosen_root_id
                       WHERE chats.id = ?
                       UNION ALL
                       SELECT messages.*, depth + 1 FROM branch JOIN messages ON messages.id = branch.chosen_child_id
                   ) SELECT * FROM branch ORDER BY depth""",
                (chat_id,),
            ).fetchall()
        return [_message(row) for row in rows]

    def put(self, message: Message, title: str) -> Chat:
        """Store a message and make it its parent's chosen child. A chat's first message makes it and names it."""
        with self._database.transaction() as db:
            chat = db.execute(
                """INSERT INTO chats (id, title, created_at, updated_at) VALUES (:id, :title, :now, :now)
                   ON CONFLICT DO UPDATE SET updated_at = :now, title = iif(chosen_root_id = :message, :title, title)
                   RETURNING *""",
                {"id": message.chat_id, "title": title, "now": time.time(), "message": message.id},
            ).fetchone()
            db.execute(
                """INSERT INTO messages (id, chat_id, parent_id, role, status, created_at, parts, details)
                   VALUES (:id, :chat_id, :parent_id, :role, :status, :created_at, :parts, :details)
                   ON CONFLICT DO UPDATE SET status = :status, parts = :parts, details = :details""",
                _row(message),
            )
            if message.parent_id:
                db.execute("UPDATE messages SET chosen_child_id = ? WHERE id = ?", (message.id, message.parent_id))
            else:
                db.execute("UPDATE chats SET chosen_root_id = ? WHERE id = ?", (message.id, message.chat_id))
        return Chat.model_validate(dict(chat))

    def update(self, message: Message) -> None:
        with self._database.transaction() as db:
            db.execute(
                "UPDATE messages SET status = :status, parts = :parts, details = :details WHERE id = :id", _row(message)
            )

    def remove_leaf(self, message_id: str) -> bool:
        with self._database.transaction() as db:
            leaf = "id = :id AND NOT EXISTS (SELECT 1 FROM messages WHERE parent_id = :id)"
            return db.execute(f"DELETE FROM messages WHERE {leaf}", {"id": message_id}).rowcount > 0

    def stop_abandoned_replies(self) -> None:
        """Replies that were being written when the last server was killed."""
        with self._database.transaction() as db:
            db.execute("UPDATE messages SET status = 'stopped' WHERE status = 'streaming'")


def _row(message: Message) -> dict[str, object]:
    details = message.model_dump(mode="json", exclude_none=True)
    row = {name: details.pop(name, None) for name in _COLUMNS}
    parts = details.pop("parts")
    return {**row, "parts": json.dumps(parts, ensure_ascii=False), "details": json.dumps(details, ensure_ascii=False)}


def _message(row: sqlite3.Row) -> Message:
    columns = {name: row[name] for name in _COLUMNS}
    return Message.model_validate({**columns, "parts": json.loads(row["parts"]), **json.loads(row["details"])})
