"""Digests, which tell when a mark or a stored grading still holds: nothing that it was made for may have changed."""

import hashlib
import json
import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ....engine.intake.archives import ARCHIVE_ENDING
from ....engine.intake.contents import MOST_FILES, Contents
from ....engine.intake.files import MB, File
from ....engine.model.assignment import GRADER
from ....engine.model.course import Course
from ....engine.model.errors import Refused
from ..lms.entries import Student
from .folder import digest_of

FINGERPRINT = re.compile(r"w[\da-f]{7}|none")  # it starts with a letter, or a spreadsheet might take it for a number
MOST_READ = 50 * MB  # of one student's files, from the smallest up. The rest count by their sizes.
DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|pyc|zip|tar|t?gz|rar|7z)$", re.IGNORECASE)  # it may hold work


def files_of(student: Student, course: Course) -> list[File]:
    """Return a student's files, with what an archive holds in place of the archive if it can be read."""
    files = list(islice(student.files(), MOST_FILES))
    if any(ARCHIVE_ENDING.search(file.name[-255:]) for file in files):
        with suppress(Refused):
            inner = Contents(files, course)
            return [
                each for each in inner.files if each.name in inner.unread or not ARCHIVE_ENDING.search(each.name[-255:])
            ]
    return files


def fingerprint(files: list[File]) -> str:
    """Return a short name for the bytes of a student's files. Their names, order and dates do not count.

    Files of marks hold these, so the same work must keep its fingerprint in every later version of the kit.
    """
    digests, total = [], 0
    own = [file for file in files if not file.name.lower().endswith(("thumbs.db", "desktop.ini"))]  # Windows adds those
    for file in sorted(own, key=lambda file: file.size):
        digest, total = str(file.size), total + file.size
        if total <= MOST_READ:
            with suppress(Refused):
                digest = hashlib.sha256(file.read()).hexdigest()
        digests.append(digest)
    return "w" + hashlib.sha256(" ".join(sorted(digests)).encode()).hexdigest()[:7]


def stamp_of_run(course: Course) -> str:
    """Return a digest of the kit, the assignment, the config and Python with its packages."""
    assignment = course.assignment
    folders = [GRADER, assignment.checks, assignment.staff, assignment.solution, assignment.handout]
    files = [(str(path.relative_to(folder)), digest_of(path)) for folder in folders for path in files_under(folder)]
    files += [(path.name, digest_of(path)) for path in sorted(assignment.folder.glob("*.py"))]
    packages = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    python = [sys.version, sys.platform, platform.release(), os.environ.get("GRADER_PORTABLE", ""), packages]
    return digest([files, course, python])


def files_under(folder: Path) -> Iterator[Path]:
    """Yield a folder's files in a fixed order, less hidden ones and Python's caches."""
    for place, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name != "__pycache__" and not name.startswith("."))
        yield from (Path(place, name) for name in sorted(names) if not name.startswith("."))


def digest(value: Any) -> str:
    """Return the SHA-256 of a value and of every field within it."""
    return hashlib.sha256(json.dumps(value, default=as_json).encode()).hexdigest()


def as_json(value: Any) -> Any:
    """Return something that JSON can hold, and that differs whenever this value does."""
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, Path) or callable(value):  # a file counts by its bytes, and a function by its file
        return None
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return getattr(value, "__dict__", None) or repr(value)
