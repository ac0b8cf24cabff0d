"""What a results folder remembers between runs: one hidden SQLite file, whose lock also keeps a second run out."""

import json
import sqlite3
from pathlib import Path
from typing import Any

import msgspec

from ....engine.model.errors import UsageError


class Store:
    """JSON values by name. The system frees the lock when the process ends, however it ends."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.database = self.locked()
        except sqlite3.OperationalError as error:
            raise UsageError(f"Cannot write {path}: {error}.") from None
        except sqlite3.DatabaseError:  # it is damaged: go on as in a folder that has none
            path.unlink()
            self.database = self.locked()

    def locked(self) -> sqlite3.Connection:
        """Open the file, and hold it until close()."""
        database = sqlite3.connect(self.path, timeout=0.2, isolation_level=None)
        try:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            database.execute("PRAGMA synchronous = OFF")  # or each student would wait for the disk
            database.execute("BEGIN EXCLUSIVE")
            database.execute("CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, value TEXT)")
            database.execute("COMMIT")
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
        except sqlite3.Error as error:
            database.close()
            if str(error) == "database is locked":  # Python 3.10 gives no code for it
                raise UsageError(
                    f"Another run is writing to '{self.path.parent}'. Wait for it to end, or choose another --out."
                ) from None
            raise
        return database

    def get(self, name: str) -> Any:
        """Return the value of this name, or None."""
        row = self.database.execute("SELECT value FROM kept WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, values: dict[str, Any]) -> None:
        """Keep all of these values, or none. A record is kept as its fields, and None removes a name."""
        try:
            with self.database:
                self.database.execute("BEGIN")
                for name, value in values.items():
                    self.database.execute("DELETE FROM kept WHERE name = ?", [name])
                    if value is not None:
                        text = json.dumps(msgspec.to_builtins(value))
                        self.database.execute("INSERT INTO kept VALUES (?, ?)", [name, text])
        except sqlite3.OperationalError as error:
            raise UsageError(f"Cannot write {self.path}: {error}.") from None

    def names(self, start: str) -> list[str]:
        """Return the names that start so."""
        return [name for (name,) in self.database.execute("SELECT name FROM kept") if name.startswith(start)]

    def close(self) -> None:
        """Let another run in."""
        self.database.close()
