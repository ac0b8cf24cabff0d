"""What a results folder keeps between runs: an SQLite file, whose lock keeps a second run out."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from ....engine.model.errors import UsageError

STORE = ".grader-class.sqlite"
OPENING = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA synchronous = OFF;  -- or each student would wait for the disk
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, value TEXT);
    COMMIT;
"""


class Store:
    """JSON values by name. The system frees the lock when the process ends, however it ends."""

    def __init__(self, out: Path) -> None:
        self.out = out
        try:
            self.open()
        except sqlite3.DatabaseError:  # it is damaged: go on as in a folder that has none
            self.close()
            (out / STORE).unlink()
            self.open()

    def open(self) -> None:
        """Open the file, and hold it until close()."""
        with self.refusing():
            self.database = sqlite3.connect(self.out / STORE, timeout=0.2)
            self.database.executescript(OPENING)
            if self.database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Say why, if the block cannot write to the file."""
        try:
            yield
        except sqlite3.OperationalError as error:
            if str(error) != "database is locked":  # Python 3.10 gives no code for it
                raise UsageError(f"Cannot write {self.out / STORE}: {error}.") from None
            advice = "Wait for it to end, or choose another --out."
            raise UsageError(f"Another run is writing to '{self.out}'. {advice}") from None

    def get(self, name: str) -> Any:
        """Return the value of this name, or None."""
        row = self.database.execute("SELECT value FROM kept WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, values: dict[str, Any]) -> None:
        """Keep all of these values, or none. A value of None removes its name."""
        with self.refusing(), self.database:
            for name, value in values.items():
                self.database.execute("DELETE FROM kept WHERE name = ?", [name])
                if value is not None:
                    text = json.dumps(msgspec.to_builtins(value))
                    self.database.execute("INSERT INTO kept VALUES (?, ?)", [name, text])

    def names(self, *starts: str) -> list[str]:
        """Return the names that start in any of these ways."""
        rows = self.database.execute("SELECT name FROM kept")
        return [name for (name,) in rows if name.startswith(starts)]

    def close(self) -> None:
        """Let another run in."""
        self.database.close()


def recalled(out: Path, *starts: str) -> dict[str, Any]:
    """Return the values of the names that start in any of these ways. No store is begun."""
    if not (out / STORE).is_file():
        return {}
    with closing(Store(out)) as store:
        return {name: store.get(name) for name in store.names(*starts)}
