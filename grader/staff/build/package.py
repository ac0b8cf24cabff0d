"""The lists of the grader's own files that go into the builds. What is not listed is not shipped."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...course import Course
from ..kit import PACKAGE, solution_source

STUDENT_SIDE = """
    __init__.py answers.py calls.py cli.py compare.py course.py debugging.py errors.py faults.py files.py hints.py
    judge.py key.py plugin.py referee.py rubric.py scoring.py slips.py student.py submission.py
    checks/__init__.py checks/laws.py
    report/__init__.py report/github.py report/harmless.py report/model.py report/text.py
    worker/*.py play/*.py play/*.js play/*.css play/*.html
""".split()  # noqa: SIM905
EACH_PART = ["checks/test_{}.py", "checks/{}_*.py"]


def package_files(course: Course, patterns: list[str]) -> dict[str, bytes]:
    """Return the files under grader/ that match some patterns. A {} stands for each of the course's parts."""
    paths = {path for pattern in patterns for part in course.modules for path in PACKAGE.glob(pattern.format(part))}
    return {f"grader/{path.relative_to(PACKAGE).as_posix()}": text_of(path) for path in sorted(paths)}


def solution_files(course: Course, folder: str = "") -> dict[str, bytes]:
    """Return the solution of the course's parts."""
    return {f"{folder}collisions/{module}.py": solution_source(module).encode() for module in course.modules}


def stored_course(course: Course, clinics: dict[str, Any]) -> dict[str, bytes]:
    """Return the file that key.stored_key reads."""
    return {"grader/course.json": json.dumps({"course": asdict(course), "clinics": clinics}).encode() + b"\n"}


def template(name: str) -> bytes:
    """Return one of the files that a build holds just as they are."""
    return text_of(Path(__file__).with_name("templates") / name)


def text_of(path: Path) -> bytes:
    """Return a text file with Unix line ends, however it was saved."""
    return path.read_bytes().replace(b"\r\n", b"\n")
