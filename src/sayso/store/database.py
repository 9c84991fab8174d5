import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from sayso.domain.errors import SaysoError, disk_full, file_error
from sayso.store.grams import fold, grams

FILE_NAME = "sayso.db"
MIGRATIONS = Path(__file__).with_name("migrations")


class Database:
    """One SQLite file at the newest format, or with no path a database in memory."""

    def __init__(self, path: Path | None, migrations: Path = MIGRATIONS) -> None:
        self._path = path
        with self._explained():
            if path:
                path.touch(mode=0o600)  # SQLite gives its side files the same permissions
            self._db = sqlite3.connect(path or ":memory:", timeout=10)
            try:
                self._db.row_factory = sqlite3.Row
                for function in (fold, grams):
                    self._db.create_function(function.__name__, 1, function, deterministic=True)
                self._prepare(sorted(migrations.glob("*.sql")))
            except BaseException:
                self._db.close()
                raise

    def _prepare(self, scripts: list[Path]) -> None:
        if self._version() > len(scripts):
            raise SaysoError("newer_format", f"{self._path} was written by a newer Sayso. Upgrade Sayso to open it.")
        if not self._path:
            self._migrate(scripts)
        elif self._version() < len(scripts):
            with FileLock(self._path.with_suffix(".migration.lock")):
                self._db.execute("PRAGMA journal_mode = WAL")
                self._migrate(scripts)
        # With WAL, NORMAL survives a killed process and keeps disk flushes out of a call.
        self._db.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        # What is deleted is overwritten, and nothing spills into a temporary file.
        self._db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")

    def _version(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self, scripts: list[Path]) -> None:
        for version in range(self._version(), len(scripts)):
            if self._path and version:
                backup = self._path.with_suffix(f".v{version}.backup")
                backup.touch(mode=0o600)
                with closing(sqlite3.connect(backup)) as copy:
                    self._db.backup(copy)
            script = scripts[version].read_text("utf-8")
            with self._db:
                self._db.executescript(f"BEGIN; {script}\nPRAGMA user_version = {version + 1};")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), self._db:
            yield self._db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise file_error(error, self._path) from error
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise disk_full(self._path) from error
            cure = "Check the disk's free space and the file, or set SAYSO_HOME to another folder."
            raise SaysoError("database_error", f"Cannot use {self._path}: {error}. {cure}") from error

    def check(self) -> None:
        with self.transaction() as db:
            if (finding := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(finding)

    def drop_old_copies(self) -> None:
        """Deleted rows live on in the log, and in the backups made before upgrades."""
        with self.transaction() as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            for backup in self._path.parent.glob(f"{self._path.stem}.v*.backup") if self._path else []:
                backup.unlink()

    def close(self) -> None:
        self._db.close()
