"""The list of chats. What is said in them is in `messages`."""

import json
import sqlite3
import time

from sayso.domain.chats import Chat, ChatPage
from sayso.domain.errors import SaysoError
from sayso.store.database import Database
from sayso.store.search import terms_of

_COLUMNS = {"id", "workspace_id", "title", "titled_by", "pinned", "created_at", "updated_at"}
UNUSED_S = 7 * 86400


class Chats:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, limit: int, cursor: str | None = None, workspace_id: str | None = None, query: str = "") -> ChatPage:
        """Pinned chats first, then by their latest message. With a `query`, those whose title matches."""
        try:
            pinned, updated_at, chat_id = (cursor or "2_0_").split("_", 2)
            values: list[object] = [float(pinned), float(updated_at), chat_id]
        except ValueError:
            raise SaysoError("invalid_input", "Unknown cursor. Pass the next_cursor of the page before.") from None
        conditions = ["binned IS NULL", "title != ''", "(pinned, updated_at, id) < (?, ?, ?)"]
        if workspace_id:
            conditions.append("workspace_id = ?")
            values.append(workspace_id)
        for term in terms_of(query):
            conditions.append("instr(fold(title), ?)")
            values.append(term)
        with self._database.transaction() as db:
            rows = db.execute(
                f"""SELECT * FROM chats WHERE {" AND ".join(conditions)}
                    ORDER BY pinned DESC, updated_at DESC, id DESC LIMIT ?""",
                (*values, limit + 1),
            ).fetchall()
        chats = [chat_of(row) for row in rows[:limit]]
        last = chats[-1] if len(rows) > limit else None
        return ChatPage(chats=chats, next_cursor=last and f"{last.pinned:d}_{last.updated_at!r}_{last.id}")

    def find(self, chat_id: str) -> Chat | None:
        """A chat in the bin is neither there nor free to be made anew, so that is an error."""
        with self._database.transaction() as db:
            row = db.execute("SELECT * FROM chats WHERE id = ?", (chat_id,)).fetchone()
        if row and row["binned"]:
            raise SaysoError("in_bin", "This chat is in the bin. Restore it from there to go on with it.")
        return chat_of(row) if row else None

    def get(self, chat_id: str) -> Chat:
        if not (chat := self.find(chat_id)):
            raise SaysoError("not_found", "There is no such chat. Pick one from the list.")
        return chat

    def save(self, chat: Chat) -> None:
        with self._database.transaction() as db:
            db.execute(
                """INSERT INTO chats (id, workspace_id, title, titled_by, pinned, created_at, updated_at, details)
                   VALUES (:id, :workspace_id, :title, :titled_by, :pinned, :created_at, :updated_at, :details)
                   ON CONFLICT DO UPDATE SET workspace_id = :workspace_id, title = :title, titled_by = :titled_by,
                       pinned = :pinned, created_at = :created_at, updated_at = :updated_at, details = :details""",
                {**chat.model_dump(include=_COLUMNS), "details": chat.model_dump_json(exclude=_COLUMNS)},
            )

    def forget_unused(self) -> None:
        """Chats that were opened, and in which nothing was ever said."""
        with self._database.transaction() as db:
            unused = "chosen_root_id IS NULL AND title = '' AND updated_at < ?"
            db.execute(f"DELETE FROM chats WHERE {unused}", (time.time() - UNUSED_S,))

    def erase(self, chat_id: str) -> None:
        with self._database.transaction() as db:
            erase_chat(db, chat_id)


def erase_chat(db: sqlite3.Connection, chat_id: str) -> None:
    db.execute("DELETE FROM messages WHERE chat_id = ?", (chat_id,))
    db.execute("DELETE FROM chats WHERE id = ?", (chat_id,))


def chat_of(row: sqlite3.Row) -> Chat:
    return Chat.model_validate({name: row[name] for name in _COLUMNS} | json.loads(row["details"]))
