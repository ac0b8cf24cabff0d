"""List the files of a folder or a zip alike, without unpacking anything or following a link out."""

import io
import os
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from ..errors import Refused

MB = 2**20
MOST_ENTRIES = 50_000  # of any kind, in one submission
MOST_INNER_ZIP = 100 * MB  # a zip inside a zip is held in memory
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
# Only these are left out, since `python -m venv .` makes the student's own folder the environment.
ENVIRONMENT_PARTS = ENVIRONMENT_MARKS | {
    "bin",
    "etc",
    "include",
    "lib",
    "lib64",
    "library",
    "scripts",
    "share",
    "tools",
}


@dataclass(frozen=True)
class File:
    """A file that has not been read yet."""

    name: str  # its path inside the folder or zip, with "/"
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # why it must not be read
    path: Path | None = None  # where it is on disk, unless it is in a zip

    def read(self) -> bytes:
        """Return its bytes, never more than its stated size."""
        if self.refusal:
            raise Refused(f"'{self.name}' was not read: {self.refusal}.")
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except Exception as error:  # each compression method, and encryption, has an error of its own
            raise Refused(f"'{self.name}' cannot be read: it is damaged, locked or encrypted.") from error


def is_clutter(name: str) -> bool:
    """Return whether a file or folder of this name is hidden, a cache or installed packages."""
    return name in CLUTTER or (name.startswith(".") and name not in (".", ".."))


def files_at(path: Path) -> Iterator[File]:
    """List a folder, or a single file as itself."""
    if path.is_dir():
        return files_in_folder(path)
    refusal = "" if path.is_file() else "it is not an ordinary file"
    return iter([File(path.name, path.stat().st_size, partial(io.FileIO, path), refusal, path)])


def files_in_folder(root: Path, most: int = MOST_ENTRIES) -> Iterator[File]:
    """List a folder and all below it, less clutter and virtual environments."""
    root = root.resolve()
    waiting = [(root, "")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            raise Refused(f"The folder '{prefix[:200] or '.'}' cannot be read: {error.strerror}.") from error
        if any(entry.name in ENVIRONMENT_MARKS for entry in entries):
            entries = [entry for entry in entries if entry.name.lower() not in ENVIRONMENT_PARTS]
        most -= len(entries)
        if most < 0:
            raise Refused("It holds too many files. Hand in only your own.")
        for entry in entries:
            if is_clutter(entry.name):
                continue
            name, path = prefix + entry.name, folder / entry.name
            if not entry.is_file(follow_symlinks=False) and not Path(os.path.realpath(path)).is_relative_to(root):
                yield File(name, 0, io.BytesIO, "it is a link that points out of the submission")
            elif entry.is_dir(follow_symlinks=False):
                waiting.append((path, f"{name}/"))
            elif os.path.isfile(path):
                yield File(name, entry.stat().st_size, partial(io.FileIO, path), path=path)


def files_in_zip(file: File, most: int = MOST_ENTRIES) -> Iterator[File]:
    """List a zip, less clutter and virtual environments. It stays open while any of its Files is kept."""
    if file.path is None and file.size > MOST_INNER_ZIP:
        raise Refused(f"'{file.name}' is larger than {MOST_INNER_ZIP // MB} MB.")
    try:
        archive = zipfile.ZipFile(file.path or io.BytesIO(file.read()))
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Refused(f"'{file.name}' is a damaged zip, or not a zip.") from error
    if len(archive.infolist()) > most:
        raise Refused(f"'{file.name}' holds more than {most:,} files.")
    entries = [(info.filename.replace("\\", "/"), info) for info in archive.infolist()]
    marks = [f"/{name}".lower().partition(f"/{mark}") for name, _ in entries for mark in ENVIRONMENT_MARKS]
    environments = {folder for folder, mark, _ in marks if mark}
    for name, info in sorted(entries, key=lambda entry: entry[0]):
        steps = name.split("/")
        if not steps[-1] or any(map(is_clutter, steps)) or in_environment(steps, environments):
            continue
        refusal = ""
        if ".." in steps or PureWindowsPath(name).anchor:
            refusal = "its path points out of the zip"
        elif stat.S_ISLNK(info.external_attr >> 16):
            refusal = "it is a link"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "it is packed by an unusual method"  # zipfile cannot bound what the others unpack to
        yield File(name.removeprefix("./"), info.file_size, partial(archive.open, info), refusal)


def in_environment(steps: list[str], environments: set[str]) -> bool:
    """Return whether a path in a zip is a part of the environment in one of these folders."""
    parts = (depth for depth, step in enumerate(steps[:20]) if step.lower() in ENVIRONMENT_PARTS)
    return any("/".join(["", *steps[:depth]]).lower() in environments for depth in parts)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file so that it is there whole or not at all, even if this process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if path.is_symlink() or (path.exists() and not path.is_file()):  # such as /dev/stdout
        path.write_bytes(data)
        return
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(data)
    draft.replace(path)
