"""What the judge needs beyond the checks themselves. Students get this public key; staff/key.py adds to it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .course import Course, Limits
from .hints import Clinic
from .rubric import Case, Check, Task
from .student import Student

STORED = Path(__file__).with_name("course.json")  # written into the students' download by its build


@dataclass
class Key:
    """The written cases alone, stored hints, and no second runs."""

    course: Course
    clinics: dict[str, Any] = field(default_factory=dict)
    public: bool = True

    def prepare(self, checks: list[Check]) -> None:
        """Get the generated cases of these checks ready."""

    def generated(self, check: Check) -> list[Case]:
        """Return a check's generated cases."""
        return []

    def clinic(self, task: Task) -> Clinic:
        """Return what tells a task's known mistakes apart."""
        return Clinic.from_json(task, self.clinics[task.id])

    def lend(self, student: Student, task: Task, broken: list[Task], whole: set[str]) -> Student:
        """Return the student with the reference's version of some broken tasks, and of some whole modules."""
        raise RuntimeError("Only the official run has the reference to lend.")


def stored_key() -> Key:
    """Return the key that came with the students' download."""
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    settings = stored["course"] | {"parts": tuple(stored["course"]["parts"])}
    return Key(Course(**settings | {"limits": Limits(**settings["limits"])}), stored["clinics"])
