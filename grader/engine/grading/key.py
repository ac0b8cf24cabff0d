"""What the judge needs beyond the checks themselves. Students get this public key; tools/key/ adds to it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...answers import Answers, Failure
from ...rubric import Case, Check, Task
from ..advice.hints import HintTable
from ..model.course import Course
from ..model.note import Note
from ..running.student_code import StudentCode
from .loans import Loan

RunCheck = Callable[[Check, Answers], Failure | None]  # has pytest decide one check


@dataclass
class Key:
    """The written cases alone, stored hints, and no second runs."""

    course: Course
    hint_tables: dict[str, HintTable] = field(default_factory=dict)
    public: bool = True
    diagnoses: bool = False  # whether to find each task's mistake for staff, even if the course shows no hints
    gives_clues: bool = True  # whether a failing task is run again, for a pointer and a trace

    def prepare(self, checks: list[Check]) -> None:
        """Get these checks ready: an answer for each written case, and the generated cases."""

    def prove(self, checks: list[Check], run_check: RunCheck) -> None:
        """Raise UsageError unless the solution passes these checks. For a download, its build has seen to that."""
        self.prepare(checks)

    def generated(self, check: Check) -> list[Case]:
        """Return a check's generated cases."""
        return []

    def smaller(self, check: Check, case: Case) -> list[Case]:
        """Return cases that are smaller than one, for a student to be shown."""
        return []

    def hint_table(self, task: Task) -> HintTable:
        """Return what tells a task's known mistakes apart."""
        return self.hint_tables[task.id]

    def reference(self) -> StudentCode | None:
        """Return the solution's code, if this key has it."""
        return None

    def doubts(self, code: StudentCode, passed: list[Task]) -> list[Note]:
        """Return a note on each passed task that only seems to be right, for a person to look at."""
        return []

    def lend(self, code: StudentCode, task: Task, loan: Loan) -> StudentCode:
        """Return a student's code with a loan from the reference in it, for a second run of one task."""
        raise RuntimeError("Only the official run has the reference to lend.")
