from typing import Generic, TypeVar

from sayso.domain.assistants import Assistant
from sayso.domain.errors import SaysoError
from sayso.domain.providers import Connection
from sayso.domain.workspaces import Workspace
from sayso.store.database import Database

R = TypeVar("R", Assistant, Workspace, Connection)


class Records(Generic[R]):
    """Assistants, workspaces or connections: each is saved whole, and only over the copy that was edited."""

    def __init__(self, database: Database, kind: type[R]) -> None:
        self._database = database
        self._kind: type[R] = kind
        self._noun = kind.__name__.lower()

    def all(self) -> list[R]:
        with self._database.transaction() as db:
            rows = db.execute(f"SELECT body FROM {self._noun}s WHERE binned IS NULL").fetchall()
        return sorted((self._kind.model_validate_json(body) for (body,) in rows), key=lambda one: one.name.casefold())

    def find(self, record_id: str | None) -> R | None:
        with self._database.transaction() as db:
            row = db.execute(f"SELECT body FROM {self._noun}s WHERE id = ? AND binned IS NULL", (record_id,)).fetchone()
        return self._kind.model_validate_json(row["body"]) if row else None

    def get(self, record_id: str) -> R:
        if not (record := self.find(record_id)):
            raise SaysoError("not_found", f"There is no such {self._noun}. If it was deleted, look in the bin.")
        return record

    def remove(self, record_id: str) -> None:
        with self._database.transaction() as db:
            db.execute(f"DELETE FROM {self._noun}s WHERE id = ?", (record_id,))

    def save(self, *records: R) -> list[R]:
        """All of them, or none."""
        saved = [record.model_copy(update={"revision": record.revision + 1}) for record in records]
        with self._database.transaction() as db:
            for record in saved:
                if not db.execute(
                    f"""INSERT INTO {self._noun}s (id, body) VALUES (:id, :body) ON CONFLICT DO UPDATE SET body = :body
                        WHERE binned IS NULL AND json_extract(body, '$.revision') = :revision - 1""",
                    {"id": record.id, "body": record.model_dump_json(), "revision": record.revision},
                ).rowcount:
                    if record.revision == 1:
                        raise SaysoError(
                            "taken", f"Another {self._noun} has the id {record.id}. Give this one another."
                        )
                    cause = "was changed or deleted elsewhere, perhaps in another tab, while you were editing"
                    raise SaysoError("conflict", f"This {self._noun} {cause}. Your changes are not saved yet.")
        return saved
