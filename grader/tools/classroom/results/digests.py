"""Digests, which tell whether what a mark or a stored grading was made for has changed."""

import hashlib
import json
import os
import platform
import sys
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from ....engine.intake.contents import Contents
from ....engine.intake.files import MB, File
from ....engine.model.assignment import GRADER
from ....engine.model.course import Course
from ....engine.model.errors import Refused

MOST_READ = 50 * MB  # of one student's files, from the smallest up. The rest count by their sizes.
ADDED_BY_WINDOWS = ("thumbs.db", "desktop.ini")


def unpacked(files: list[File], course: Course) -> list[File]:
    """Return a student's files, with its contents in place of each archive that can be read."""
    if any(file.kind == "archive" for file in files):
        with suppress(Refused):
            inner = Contents(files, course)
            return [each for each in inner.files if each.name in inner.unread or each.kind != "archive"]
    return files


def fingerprint(files: list[File]) -> str:
    """Return a short name for the bytes of some files, whatever their names, order and dates.

    Files of marks hold these, so they must never change. The letter keeps one text in a spreadsheet.
    """
    digests, total = [], 0
    own = [file for file in files if not file.name.lower().endswith(ADDED_BY_WINDOWS)]
    for file in sorted(own, key=lambda file: file.size):
        digest, total = str(file.size), total + file.size
        if total <= MOST_READ:
            with suppress(Refused):
                digest = hashlib.sha256(file.read()).hexdigest()
        digests.append(digest)
    return "w" + hashlib.sha256(" ".join(sorted(digests)).encode()).hexdigest()[:7]


def stamp_of_run(course: Course) -> str:
    """Return a digest of the kit, the assignment, the config and Python with its packages."""
    own = course.assignment
    files = {path.name: digest_of(path) for path in own.folder.glob("*.py")}
    tops = [GRADER, own.checks, own.staff, own.solution, own.handout, own.content / "starter"]
    for number, top in enumerate(tops):
        for place, folders, names in os.walk(top, followlinks=True):
            folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
            paths = [Path(place, name) for name in names if not name.startswith(".")]
            files |= {f"{number}/{path.relative_to(top)}": digest_of(path) for path in paths}
    packages = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    system = [sys.version, sys.platform, platform.release(), os.environ.get("GRADER_PORTABLE", "")]
    return digest([sorted(files.items()), course, packages, system])


def digest_of(path: Path) -> str:
    """Return the SHA-256 of a file, or "" if there is none to read."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return ""


def digest(value: Any) -> str:
    """Return the SHA-256 of a value and of every field within it."""
    return hashlib.sha256(json.dumps(value, default=as_json).encode()).hexdigest()


def as_json(value: Any) -> Any:
    """Return something that JSON can hold, and that differs whenever this value does."""
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, Path) or callable(value):
        return None  # a file counts by its bytes, and a function by its file
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return getattr(value, "__dict__", None) or repr(value)
