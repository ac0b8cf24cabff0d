"""List the files of a folder, without reading any or following a link out."""

import errno
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..model.errors import GraderFault, Refused
from ..model.note import Note

MB = 2**20
MACHINE_ERRORS = {errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM}
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
# Only these are left out, since `python -m venv .` makes the student's own folder the environment.
ENVIRONMENT_PARTS = {"bin", "etc", "include", "lib", "lib64", "library", "scripts", "share", "tools"}
ENVIRONMENT_PARTS |= ENVIRONMENT_MARKS
# The ending of each kind of file, with what browsers, editors and course platforms add to it.
ENDINGS = {
    "python": re.compile(r"(\.pyw?)+(( ?\(\d+\)|-\d+)?\.txt)?$", re.IGNORECASE),
    "notebook": re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE),
    "archive": re.compile(r"\.(zip|tgz|tar(( ?\(\d+\)|-\d+)?\.gz)?)$", re.IGNORECASE),
    "text": re.compile(r"\.txt$", re.IGNORECASE),
}


@dataclass(frozen=True)
class File:
    """A file that has not been read yet."""

    name: str  # its path inside the folder or archive, with "/"
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # the kind of Note that says why it must not be read
    path: Path | None = None  # where it is on disk, unless it is in an archive

    @cached_property
    def kind(self) -> str:
        """The first of ENDINGS that fits its name. With no ending at all, it is text."""
        kinds = (kind for kind, ending in ENDINGS.items() if ending.search(self.name[-255:]))
        return next(kinds, "other" if PurePosixPath(self.name).suffix else "text")

    def read(self) -> bytes:
        """Return its bytes, never more than its stated size."""
        if self.refusal:
            raise Refused(Note(self.refusal, file=self.name))
        with refused_on_error("damaged_file", self.name), self.open() as stream:
            return stream.read(self.size)


@contextmanager
def refused_on_error(kind: str, name: str) -> Iterator[None]:
    """Turn an error in reading a file into a refusal of this kind, unless the machine is at fault."""
    try:
        yield
    except (Refused, GraderFault):
        raise
    except Exception as error:  # each format, compression method and encryption has errors of its own
        if isinstance(error, OSError) and error.errno in MACHINE_ERRORS:
            raise GraderFault(f"This machine could not read '{name}': {error.strerror}.") from error
        raise Refused(Note(kind, file=name)) from error


def is_clutter(name: str) -> bool:
    """Return whether a file or folder of this name is hidden, a cache or installed packages."""
    return name in CLUTTER or (name.startswith(".") and name not in (".", ".."))


def files_at(path: Path) -> Iterator[File]:
    """List a single file as itself, or a folder and all below it, less clutter and environments."""
    if not path.is_dir():
        refusal = "" if path.is_file() else "special_file"
        yield File(path.name, path.stat().st_size, partial(io.FileIO, path), refusal, path)
        return
    root = path.resolve()
    waiting = [(root, "")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            with refused_on_error("unreadable_folder", prefix[:200] or "."):
                for entry in own_entries(folder):
                    name, path = prefix + entry.name, folder / entry.name
                    if points_out(entry, root):
                        yield File(name, 0, io.BytesIO, "link_out")
                    elif entry.is_dir(follow_symlinks=False):
                        waiting.append((path, f"{name}/"))
                    elif os.path.isfile(path):
                        yield File(name, entry.stat().st_size, partial(io.FileIO, path), path=path)
        except Refused:
            yield File(prefix[:200] or ".", 0, io.BytesIO, "unreadable_folder")


def own_entries(folder: Path) -> list[os.DirEntry[str]]:
    """Return what a folder holds, less clutter and the parts of a virtual environment."""
    entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    if any(entry.name in ENVIRONMENT_MARKS for entry in entries):
        entries = [entry for entry in entries if entry.name.lower() not in ENVIRONMENT_PARTS]
    return [entry for entry in entries if not is_clutter(entry.name)]


def points_out(entry: os.DirEntry[str], root: Path) -> bool:
    """Return whether an entry is a link, or on Windows a junction, to something outside a folder."""
    may_be_link = entry.is_symlink() or (os.name == "nt" and entry.is_dir())
    return may_be_link and not Path(os.path.realpath(entry.path)).is_relative_to(root)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file so that it is there whole or not at all, even if this process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if path.is_symlink() or (path.exists() and not path.is_file()):  # such as /dev/stdout
        path.write_bytes(data)
        return
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
