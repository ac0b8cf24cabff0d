"""A course's choices: which parts, their points, the seed and the limits."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ...calls import Shape
from ...rubric import Part, Task
from .assignment import Assignment, load_assignment
from .errors import UsageError
from .limits import Limits

FOR_STUDENTS = ("title", "parts", "show_generated", "show_hints", "refunds", "rescue", "python", "points", "limits")


@dataclass(frozen=True)
class Course:
    """Everything that course.toml can say, with the defaults."""

    assignment: Assignment
    title: str
    parts: tuple[str, ...]
    seed: int = 0
    show_generated: bool = True
    show_hints: bool = True
    refunds: bool = True
    rescue: bool = True
    python: str = ""  # the official run's version, such as "3.12"
    points: dict[str, int] = field(default_factory=dict)
    limits: Limits = Limits()
    visibility: str = "visible"
    column: str = ""
    timezone: str = ""  # such as "America/New_York"; if empty, this computer's
    due: str = ""  # in ISO form
    percent_per_day: float = 0
    grace_minutes: int = 0
    most_percent: float = 100
    by_hand: dict[str, float] = field(default_factory=dict)  # the most points that a person gives, by name

    @classmethod
    def of(cls, assignment: Assignment | None = None) -> "Course":
        """Return the course that takes an assignment as it comes."""
        assignment = assignment or load_assignment()
        return cls(assignment, assignment.title, tuple(assignment.graded or assignment.parts))

    def for_students(self) -> "Course":
        """Return the course with only those settings that students' own runs need. The others are the staff's."""
        return replace(Course.of(self.assignment), **{name: getattr(self, name) for name in FOR_STUDENTS})

    def part(self, name: str) -> Part:
        """Return a part of the assignment."""
        return self.assignment.part(name)

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        """The classes that the checks build or expect, by name."""
        checks = [check for task in self.uses for check in task.checks]
        return {name: shape for check in checks for name, shape in check.shapes.items()}

    @cached_property
    def modules(self) -> list[str]:
        """The files that students write: the graded parts, and any that those need."""
        needed = {*self.parts, *(need for name in self.parts for need in self.part(name).needs)}
        return [name for name in self.assignment.parts if name in needed]

    @cached_property
    def tasks(self) -> list[Task]:
        """The graded tasks."""
        return [task for name in self.parts for task in self.part(name).tasks]

    def points_of(self, task: Task) -> int:
        """Return what a task is worth in this course."""
        default = sum(check.points for check in task.checks)
        return self.points.get(task.id, default) if task.part.name in self.parts else 0

    @cached_property
    def max_score(self) -> int:
        """The points of all the graded tasks."""
        return sum(map(self.points_of, self.tasks))

    @cached_property
    def uses(self) -> dict[Task, list[Task]]:
        """The tasks that each may call: every earlier part's, its constructor, and what it lists.

        Each comes after all that it may call itself, which is also the order to run them in.
        """

        def within_part(task: Task) -> list[Task]:
            ids = {*task.uses, task.id.replace(f".{task.name}", ".__init__")} - {task.id}
            return [each for used in task.part.tasks if used.id in ids for each in (*within_part(used), used)]

        uses: dict[Task, list[Task]] = {}
        earlier: list[Task] = []
        for part in map(self.part, self.modules):
            uses |= {task: list(dict.fromkeys(earlier + within_part(task))) for task in part.tasks}
            earlier = list(dict.fromkeys(each for task in uses for each in (*uses[task], task)))
        return uses

    def choose(self, ids: list[str]) -> list[Task]:
        """Return the graded tasks that have these ids, or all of them for no ids."""
        known = [task.id for task in self.tasks]
        for id in ids:
            if id not in known:
                raise UsageError(f"No task {id!r} in {', '.join(self.parts)}. The tasks are {', '.join(known)}.")
        return [task for task in self.tasks if task.id in ids or not ids]
