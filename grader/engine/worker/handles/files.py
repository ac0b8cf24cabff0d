"""Keep the judge's folder and the worker's alike, so that each reads what the other has written."""

from contextlib import suppress
from importlib.machinery import all_suffixes
from io import FileIO
from os import mkdir, rmdir, scandir, unlink  # by name, since a test may patch `os`
from time import time_ns

from . import UNPATCHED

__builtins__ = UNPATCHED
MOST_FILES = 200
MOST_BYTES = 2**20  # of one
JUST_NOW = 50_000_000  # nanoseconds, within which a file may change and keep its time
FOLDER = "/"  # in place of a folder's content
CODE = (*all_suffixes(), ".pyw", ".pth")
Changes = dict[str, str | None]  # each file's bytes as Latin-1 after a dot, or None if it is gone


class Files:
    """One side's folder. What is in it at the start is not sent."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.known: dict[str, tuple[object, str]] = {}  # by name: the time and size, and the content
        self.changes()

    def changes(self) -> Changes:
        """Return what has happened to the folder since it was last looked at."""
        before, self.known, waiting = self.known, {}, [""]
        while waiting and len(self.known) < MOST_FILES:
            folder = waiting.pop()
            with suppress(OSError):
                for entry in scandir(f"{self.top}/{folder}".rstrip("/")):
                    name = folder + entry.name
                    if entry.is_dir(follow_symlinks=False):
                        self.known[name] = None, FOLDER
                        waiting.append(f"{name}/")
                    elif entry.is_file(follow_symlinks=False) and not name.endswith(CODE):
                        status = entry.stat()
                        stamp = (status.st_mtime_ns, status.st_size)
                        is_same = name in before and before[name][0] == stamp
                        is_new = time_ns() - stamp[0] < JUST_NOW
                        self.known[name] = before[name] if is_same else (None if is_new else stamp, read(entry.path))
        changed: Changes = dict.fromkeys(sorted(before.keys() - self.known.keys(), reverse=True))
        return changed | {name: text for name, (_, text) in self.known.items() if text != before.get(name, (0, 0))[1]}

    def whole(self, names: list[str]) -> Changes:
        """Return some files, and the folders that they lie in, as if they were new."""
        paths = [f"{name}/" for name in names]
        return {name: text for name, (_, text) in self.known.items() if any(p.startswith(f"{name}/") for p in paths)}

    def take(self, changes: Changes) -> None:
        """Make the other side's changes here. No name leads out of the folder, or to a file that Python would run."""
        for name, text in changes.items():
            is_plain = all(piece.strip(". ") and not {*piece} & {*"\\:\0"} for piece in name.split("/"))
            if not is_plain or name.rstrip(". ").lower().endswith(CODE) or len(self.known) > MOST_FILES:
                continue
            path = f"{self.top}/{name}"
            with suppress(OSError):
                if text is None:
                    (rmdir if self.known.pop(name, (0, 0))[1] == FOLDER else unlink)(path)
                    continue
                if text == FOLDER:
                    mkdir(path)
                else:
                    with FileIO(path, "w") as file:
                        file.write(text[1:].encode("latin-1"))
                self.known[name] = None, text


def read(path: str) -> str:
    """Return the start of a file, as Changes holds it."""
    with FileIO(path) as file:
        return "." + file.read(MOST_BYTES).decode("latin-1")
