"""The part of a course that makes a final grade of a score. It is plain data, so a results folder can keep it."""

from dataclasses import dataclass, fields
from decimal import Decimal
from typing import NamedTuple

from ...engine.model.course import Course


class TaskPoints(NamedTuple):
    """What one task is worth."""

    id: str
    points: float
    bonus: bool


@dataclass(frozen=True)
class Scheme:
    """Each field is the course's of the same name."""

    tasks: list[TaskPoints]
    title: str
    max_score: int | float
    by_hand: dict[str, float]
    timezone: str
    due: str
    percent_per_day: float
    grace_minutes: int
    most_percent: float

    @property
    def maximum(self) -> Decimal:
        """The points of the checks and those given by hand, together."""
        return sum(Decimal(str(points)) for points in self.by_hand.values()) + Decimal(str(self.max_score))

    @classmethod
    def of(cls, course: Course) -> "Scheme":
        """Return a course's scheme."""
        tasks = [TaskPoints(task.id, course.points_of(task), task.bonus) for task in course.tasks]
        return cls(tasks, **{each.name: getattr(course, each.name) for each in fields(cls) if each.name != "tasks"})
