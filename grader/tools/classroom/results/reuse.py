"""Tell when an earlier grading still holds: nothing that it came from may have changed."""

import hashlib
import json
import os
import platform
import sys
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from ....engine.model.assignment import GRADER
from ....engine.model.course import Course
from ....engine.model.submission import Submission
from .folder import digest_of


def stamp_of_run(course: Course) -> str:
    """Return a digest of the kit, the assignment, the config and Python with its packages."""
    assignment = course.assignment
    folders = [GRADER, assignment.checks, assignment.staff, assignment.solution, assignment.handout]
    files = [(str(path.relative_to(folder)), digest_of(path)) for folder in folders for path in files_under(folder)]
    files += [(path.name, digest_of(path)) for path in sorted(assignment.folder.glob("*.py"))]
    packages = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    python = [sys.version, sys.platform, platform.release(), os.environ.get("GRADER_PORTABLE", ""), packages]
    return digest([files, course, python])


def stamp_of(submission: Submission, run: str) -> str:
    """Return a digest of one grading's inputs: all that is known of the work, and the run's own stamp."""
    return digest([submission, run])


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
