"""Keep the judge's folder and the worker's alike, so that each reads what the other has written."""

from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import all_suffixes
from io import FileIO
from itertools import accumulate, islice
from json import dumps
from os import mkdir, rmdir, scandir, stat, unlink  # by name, since a test may patch `os`
from time import time_ns

from . import UNPATCHED

__builtins__ = UNPATCHED
MOST_FILES = 200
MOST_BYTES = 2**20  # of one
JUST_NOW = 50_000_000  # nanoseconds, within which a file may change and keep its time
CODE = (*all_suffixes(), ".pyw", ".pth")
Changes = dict[str, str | None]  # each file's bytes as Latin-1, or None if it is gone


class Files:
    """One side's folder. What is in it at the start is not sent. A folder's name ends with a slash."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.known: dict[str, str] = {}  # as both sides have them
        self.stamps: dict[str, object] = {}  # the time and size of each file when it was read
        self.withheld: list[str] = []  # the test's data files, which may hold its answers
        self.changes()

    def changes(self) -> Changes:
        """Return what has happened to the folder since it was last looked at."""
        before = self.known
        self.known = dict(islice(self.contents(""), MOST_FILES))
        gone = dict.fromkeys(sorted(before.keys() - self.known.keys(), reverse=True))
        return gone | {name: text for name, text in self.known.items() if text != before.get(name)}

    def contents(self, folder: str) -> Iterator[tuple[str, str]]:
        """Yield the name and the text of everything below a folder."""
        with suppress(OSError):
            for entry in list(scandir(f"{self.top}/{folder}".rstrip("/"))):
                name = folder + entry.name
                if entry.is_dir(follow_symlinks=False):
                    yield f"{name}/", ""
                    yield from self.contents(f"{name}/")
                elif entry.is_file(follow_symlinks=False) and not name.endswith(CODE):
                    yield name, self.text_of(name)

    def text_of(self, name: str) -> str:
        """Return the start of a file. It is read again only if it may have changed."""
        status = stat(f"{self.top}/{name}")
        stamp = status.st_mtime_ns, status.st_size
        if name in self.known and self.stamps.get(name) == stamp:
            return self.known[name]
        self.stamps[name] = stamp if time_ns() - status.st_mtime_ns > JUST_NOW else None
        with FileIO(f"{self.top}/{name}") as file:
            return file.read(MOST_BYTES).decode("latin-1")

    def release(self, wire: object) -> None:
        """Count a withheld file as new, if a text in some JSON ends with its path or its folder's."""
        for name in list(self.withheld):
            said = dumps(wire, ensure_ascii=False).replace("\\\\", "/").replace('/"', '"')
            paths = list(accumulate(name.split("/"), "{}/{}".format))
            if any(f'{path}"' in said for path in paths):
                self.withheld.remove(name)
                self.known = {key: self.known[key] for key in self.known if key.rstrip("/") not in paths}

    def take(self, changes: Changes) -> None:
        """Make the other side's changes here."""
        for name, text in changes.items():
            if not is_harmless(name.removesuffix("/")) or len(self.known) > MOST_FILES:
                continue
            path, is_folder = f"{self.top}/{name}", name.endswith("/")
            with suppress(OSError):
                if text is None:
                    self.known.pop(name, None)
                    (rmdir if is_folder else unlink)(path)
                    continue
                if is_folder:
                    mkdir(path)
                else:
                    with FileIO(path, "w") as file:
                        file.write(text.encode("latin-1"))
                self.known[name] = text


def is_harmless(name: str) -> bool:
    """Return whether a name leads neither out of the folder nor to a file that Python would run."""
    is_inside = all(piece.strip(". ") for piece in name.split("/")) and not {*name} & {*"\\:\0"}
    return is_inside and not name.rstrip(". ").lower().endswith(CODE)
