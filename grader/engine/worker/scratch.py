"""Measure and clear a worker's scratch folder, whatever student code has made of it."""

import errno
import os
import sys
from contextlib import suppress
from typing import NamedTuple

MOST_SCRATCH_FILES = 10_000  # folders included
DEEPEST = 100  # folders that are measured; each costs as much as its path is long


class Use(NamedTuple):
    """What some files take of a disk."""

    size: int
    files: int


def use_of(top: str) -> Use:
    """Add up a folder, as far as the limit on files. One that is too deep or shut to be measured is past that."""
    size = files = 0
    waiting = [(top, 0)]
    while waiting and files <= MOST_SCRATCH_FILES:
        folder, depth = waiting.pop()
        try:
            for entry in list(os.scandir(folder)):
                with suppress(FileNotFoundError):
                    size, files = size + size_of(entry.stat(follow_symlinks=False)), files + 1
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append((entry.path, depth + 1))
        except OSError as error:
            if error.errno in (errno.EACCES, errno.ENAMETOOLONG) and sys.platform != "win32":
                return Use(size, MOST_SCRATCH_FILES + 1)
        if depth > DEEPEST:
            return Use(size, MOST_SCRATCH_FILES + 1)
    return Use(size, files)


def size_of(status: os.stat_result) -> int:
    """Return a file's length, or the space that is set aside for it if that is more."""
    return max(status.st_size, getattr(status, "st_blocks", 0) * 512)


def remove(top: str) -> None:
    """Remove a folder, as far as it can be."""
    empty(top)
    with suppress(OSError):
        os.rmdir(top)


def empty(top: str) -> None:
    """Remove all that a folder holds. Deep folders are first moved up to it, so no path or recursion grows long."""
    if os.path.islink(top) or not os.path.isdir(top):
        return
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError):
            os.chmod(folder, os.stat(folder).st_mode | 0o700)
            for entry in list(os.scandir(folder)):
                with suppress(OSError):
                    if not remove_entry(entry):
                        os.chmod(entry.path, 0o700)
                        moved = os.path.join(top, os.urandom(8).hex())
                        os.rename(entry.path, moved)
                        waiting.append(moved)
            if folder != top:
                os.rmdir(folder)


def remove_entry(entry: os.DirEntry[str]) -> bool:
    """Remove a file, a link or an empty folder. Return False for a folder that holds something."""
    if entry.is_dir(follow_symlinks=False):
        with suppress(OSError):
            os.rmdir(entry.path)  # on Windows this also removes a junction, and not what it leads to
        return not os.path.lexists(entry.path)
    if sys.platform == "win32" and not entry.is_symlink():
        os.chmod(entry.path, 0o600)  # or a read-only file stays
    os.unlink(entry.path)
    return True
