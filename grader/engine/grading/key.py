"""What the judge needs beyond the checks themselves. Students get this public key; tools/answer_key.py adds to it."""

import json
from dataclasses import dataclass, field
from typing import Any

from ...rubric import Case, Check, Task
from ..model.assignment import GRADER, load_assignment
from ..model.course import Course
from ..model.limits import Limits
from ..running.student_code import StudentCode
from .hints import HintTable
from .loans import Loan

STORED = GRADER / "course.json"  # written into the students' download by its build


@dataclass
class Key:
    """The written cases alone, stored hints, and no second runs."""

    course: Course
    hint_tables: dict[str, Any] = field(default_factory=dict)
    public: bool = True
    diagnoses: bool = False  # whether to find each task's mistake for staff, even if the course shows no hints

    def prepare(self, checks: list[Check]) -> None:
        """Get the generated cases of these checks ready."""

    def generated(self, check: Check) -> list[Case]:
        """Return a check's generated cases."""
        return []

    def hint_table(self, task: Task) -> HintTable:
        """Return what tells a task's known mistakes apart."""
        return HintTable.from_json(self.hint_tables[task.id], self.course.shapes)

    def reference(self) -> StudentCode | None:
        """Return the solution's code, if this key has it."""
        return None

    def lend(self, code: StudentCode, task: Task, loan: Loan) -> StudentCode:
        """Return a student's code with a loan from the reference in it, for a second run of one task."""
        raise RuntimeError("Only the official run has the reference to lend.")


def stored_key() -> Key:
    """Return the key that came with the students' download."""
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    settings = stored["course"] | {"parts": tuple(stored["course"]["parts"])}
    return Key(Course(load_assignment(), **settings | {"limits": Limits(**settings["limits"])}), stored["hint_tables"])
