"""A course: an assignment and its settings, and so the tasks that are graded, their points and their order."""

from dataclasses import dataclass, fields
from functools import cached_property

from ...calls import Shape
from ...rubric import Part, Task, total
from .assignment import Assignment
from .errors import UsageError
from .settings import Settings


@dataclass(frozen=True)
class Course(Settings):
    """An assignment, as one course has set it."""

    assignment: Assignment

    @classmethod
    def of(cls, assignment: Assignment) -> "Course":
        """Return the course that takes an assignment as it comes."""
        return cls(assignment, title=assignment.title, parts=tuple(assignment.graded or assignment.parts))

    def for_students(self) -> "Course":
        """Return the course with only those settings that students' own runs need."""
        known = [each.name for each in fields(Settings) if not each.metadata.get("secret")]
        return Course(self.assignment, **{name: getattr(self, name) for name in known})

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

    def points_of(self, task: Task) -> float:
        """Return what a task is worth in this course."""
        default = total([check.points for check in task.checks])
        return self.points.get(task.id, default) if task.part.name in self.parts else 0

    @cached_property
    def max_score(self) -> float:
        """The points of all the graded tasks, less the bonus ones."""
        return total([self.points_of(task) for task in self.tasks if not task.bonus])

    @cached_property
    def uses(self) -> dict[Task, list[Task]]:
        """The tasks that each may call: every earlier part's, its constructor, and what it lists.

        Each comes after all that it may call itself, which is also the order to run them in.
        """

        def within_part(task: Task) -> list[Task]:
            ids = {*task.uses, f"{task.target.cls}.__init__"} - {task.id}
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
