import json
from collections.abc import Mapping

from pydantic import ValidationError

from sayso.domain.errors import invalid
from sayso.domain.settings import KEPT_ON_RESET, Settings
from sayso.store.database import Database


class SettingsStore:
    """Only changed settings are stored, so the others follow their defaults."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self) -> Settings:
        with self._database.transaction() as db:
            return Settings.model_validate(
                {name: json.loads(value) for name, value in db.execute("SELECT * FROM settings")}
            )

    def change(self, changes: Mapping[str, object]) -> Settings:
        try:
            checked = Settings.model_validate(changes).model_dump(mode="json", exclude_unset=True)
        except ValidationError as error:
            raise invalid(error, "setting") from None
        with self._database.transaction() as db:
            db.executemany("REPLACE INTO settings VALUES (?, ?)", [(k, json.dumps(v)) for k, v in checked.items()])
        return self.read()

    def reset(self) -> Settings:
        with self._database.transaction() as db:
            changed = {name for (name,) in db.execute("SELECT name FROM settings")}
            db.executemany("DELETE FROM settings WHERE name = ?", [(name,) for name in changed - set(KEPT_ON_RESET)])
        return self.read()
