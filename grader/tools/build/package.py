"""The lists of the grader's own files that go into the builds. What is not listed is not shipped."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...engine.assignment import GRADER
from ...engine.course import Course
from ..solution import solution_source

STUDENT_SIDE = [
    *("__init__.py", "answers.py", "calls.py", "compare.py", "plugin.py", "rubric.py"),
    *("engine/**/*.py", "engine/player/*.js", "engine/player/*.css", "engine/player/*.html"),
    *("checks/__init__.py", "checks/drawings.py", "checks/laws.py", "checks/scenes/*.py", "checks/scenes/*.js"),
]
EACH_PART = ["checks/test_{}.py", "checks/{}_*.py"]


def package_files(course: Course, patterns: list[str]) -> dict[str, bytes]:
    """Return the files under grader/ that match some patterns. A {} stands for each of the course's parts."""
    paths = {path for pattern in patterns for part in course.modules for path in GRADER.glob(pattern.format(part))}
    return {f"grader/{path.relative_to(GRADER).as_posix()}": text_of(path) for path in sorted(paths)}


def solution_files(course: Course, folder: str = "") -> dict[str, bytes]:
    """Return the solution of the course's parts."""
    return {
        f"{folder}{course.assignment.package}/{module}.py": solution_source(course.assignment, module).encode()
        for module in course.modules
    }


def stored_course(course: Course, hint_tables: dict[str, Any]) -> dict[str, bytes]:
    """Return the file that key.stored_key reads."""
    settings = asdict(course)
    del settings["assignment"]  # in a build it is the default one
    return {"grader/course.json": json.dumps({"course": settings, "hint_tables": hint_tables}).encode() + b"\n"}


def template(name: str) -> bytes:
    """Return one of the files that a build holds just as they are."""
    return text_of(Path(__file__).with_name("templates") / name)


def text_of(path: Path) -> bytes:
    """Return a text file with Unix line ends, however it was saved."""
    return path.read_bytes().replace(b"\r\n", b"\n")
