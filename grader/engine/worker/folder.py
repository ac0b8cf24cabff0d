"""The folder that student code works in. Each case finds it the same: the given files, and the case's own."""

import os
from contextlib import suppress

from .scratch import remove
from .values import CHARACTERS_A_PART, MOST_PARTS

MOST_FILES = 50  # that are sent back for one call
MOST_BYTES = 2 * MOST_PARTS * CHARACTERS_A_PART  # of all of them


class Folder:
    """The scratch folder, which is the working folder when this is made."""

    def __init__(self, given: dict[str, str], beside: set[str]) -> None:
        """`given` are the assignment's files, as Latin-1. Modules may look for them in the folders `beside` too."""
        self.top, self.beside = os.getcwd(), sorted(beside - {""})
        self.given = {name: text.encode("latin-1") for name, text in given.items() if not name.endswith(".py")}
        self.kept: set[str] = set()  # what was there after the imports
        self.files: dict[str, bytes] = {}
        # Nothing makes a file without an audit event, so under a guard, code that only computes is spared a look.
        self.is_guarded = self.is_untouched = False
        self.lay_out({})
        self.keep()

    def keep(self) -> None:
        """Let all that is there now stay, since an import may make a file that its functions need."""
        if not self.is_untouched:
            self.kept = set(self.paths())

    def reset(self, own: dict[str, str]) -> None:
        """Undo what calls have done to the folder, and add a case's own files."""
        if self.is_untouched and not (own or self.files):
            return
        with suppress(OSError):
            os.chdir(self.top)
            for path in sorted(set(self.paths()) - self.kept):
                if os.path.isdir(path) and not os.path.islink(path):
                    remove(path)
                with suppress(OSError):
                    os.unlink(path)
        self.lay_out({name: text.encode(errors="replace") for name, text in own.items()})
        self.is_untouched = self.is_guarded

    def lay_out(self, own: dict[str, bytes]) -> None:
        """Write the given files and some others, unless they are as they should be."""
        self.files = self.given | own
        for folder in ["", *(each for each in self.beside if self.given or os.path.isdir(each))]:
            for name, data in self.files.items():
                path = os.path.join(folder, name)
                with suppress(OSError, ValueError):  # a folder's name is the student's, so it must not stop the worker
                    if self.read(path, len(data) + 1) != data:
                        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
                        with open(path, "wb") as file:
                            file.write(data)

    def written(self, wanted: list[str]) -> dict[str, str | None]:
        """Return the text of the wanted files and of those that a call has changed, and None for any that is gone."""
        copies = {f"{folder}/{name}" for folder in self.beside for name in self.files}
        made = sorted(set(self.paths()) - self.kept - copies)
        texts: dict[str, str | None] = {}
        room = MOST_BYTES
        for name in dict.fromkeys([*wanted, *self.files, *made]):
            before = self.files.get(name)
            data = self.read(name, max(room, len(before or b"") + 1))
            if (name in wanted or data != before) and len(texts) < MOST_FILES:
                texts[name] = None if data is None else data[:room].decode(errors="replace")
                room = max(0, room - len(data or b""))
        return texts

    def read(self, name: str, most: int) -> bytes | None:
        """Return the start of an ordinary file, or None if there is no such file."""
        path = os.path.join(self.top, name)
        with suppress(OSError):
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    return file.read(most)
        return None

    def paths(self) -> list[str]:
        """Return what lies in the folder, as far down as a course's files do."""
        found, waiting = [], [""]
        while waiting:
            folder = waiting.pop()
            with suppress(OSError):
                for entry in os.scandir(os.path.join(self.top, folder) if folder else self.top):
                    found.append(folder + entry.name)
                    if entry.is_dir(follow_symlinks=False) and folder.count("/") < 8:
                        waiting.append(f"{found[-1]}/")
        return found
