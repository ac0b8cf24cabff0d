"""A course's choices: which parts, their points, the seed and the limits."""

from dataclasses import dataclass, field
from functools import cached_property

from .errors import UsageError
from .rubric import PART_NAMES, Part, Task, part_named


@dataclass(frozen=True)
class Limits:
    """The [limits] of course.toml."""

    cpu_seconds: float = 2
    simulation_cpu_seconds: float = 10
    memory_mb: int = 512
    processes: int = 48
    scratch_file_mb: float = 10
    output_kb: float = 4
    files: int = 200
    file_mb: float = 1
    folder_depth: int = 8
    submission_mb: float = 20
    students: int = 5000

    def seconds(self, part: Part) -> float:
        """Return the CPU time for one import, or one check's calls."""
        return self.simulation_cpu_seconds if part.simulates else self.cpu_seconds


@dataclass(frozen=True)
class Course:
    """Everything that course.toml can say, with the defaults."""

    title: str = "Elastic collisions"
    parts: tuple[str, ...] = ("twod", "ball")
    seed: int = 0
    show_generated: bool = True
    show_hints: bool = True
    refunds: bool = True
    points: dict[str, int] = field(default_factory=dict)
    limits: Limits = Limits()
    visibility: str = "visible"
    column: str = ""

    @cached_property
    def modules(self) -> list[str]:
        """The files that students write: the graded parts, and any that those need."""
        needed = {*self.parts, *(need for name in self.parts for need in part_named(name).needs)}
        return [name for name in PART_NAMES if name in needed]

    @cached_property
    def tasks(self) -> list[Task]:
        """The graded tasks."""
        return [task for name in self.parts for task in part_named(name).tasks]

    def points_of(self, task: Task) -> int:
        """Return what a task is worth in this course."""
        default = sum(check.points for check in task.checks)
        return self.points.get(task.id, default) if task.part.name in self.parts else 0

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
        for part in map(part_named, self.modules):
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
