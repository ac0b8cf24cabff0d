"""How a score becomes a final grade: the maximum, and what lateness costs.

A time with no zone is on the clocks of the course's `timezone`, never of this computer.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime, timedelta, timezone
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ...engine.model.course import Course
from ...engine.model.errors import UsageError

CENT = Decimal("0.01")


class TaskPoints(NamedTuple):
    """What one task is worth."""

    id: str
    points: float
    bonus: bool


@dataclass(frozen=True)
class Scheme:
    """Some of a course's fields, as plain data that a results folder can keep."""

    tasks: list[TaskPoints]
    title: str
    max_score: int | float
    by_hand: dict[str, float]
    timezone: str
    due: str
    percent_per_day: float
    grace_minutes: int
    most_percent: float

    @classmethod
    def of(cls, course: Course) -> "Scheme":
        """Return a course's scheme."""
        tasks = [TaskPoints(task.id, course.points_of(task), task.bonus) for task in course.tasks]
        return cls(tasks, *(getattr(course, each.name) for each in fields(cls)[1:]))

    @property
    def maximum(self) -> Decimal:
        """The points of the checks and those given by hand, together."""
        return Decimal(sum(Decimal(str(points)) for points in [self.max_score, *self.by_hand.values()]))

    def instant(self, time: datetime) -> datetime:
        """Return a time less its seconds, in UTC if it or the course names a zone."""
        if self.timezone and not time.tzinfo:
            time = time.replace(tzinfo=ZoneInfo(self.timezone))
        return (time.astimezone(timezone.utc) if time.tzinfo else time).replace(second=0, microsecond=0)

    def on_the_clock(self, time: datetime) -> datetime:
        """Return what the course's clocks show at a time, or with no `timezone` the time itself."""
        if self.timezone and time.tzinfo:
            return time.astimezone(ZoneInfo(self.timezone)).replace(tzinfo=None)
        return time

    def written(self, time: datetime) -> str:
        """Return a time as a message gives it."""
        return f"{self.on_the_clock(time):%Y-%m-%d %H:%M}"

    def latest_due(self, given: Iterable[datetime] = ()) -> datetime | None:
        """Return the latest of the course's due date and those that a platform gives a student."""
        dues = [*given, datetime.fromisoformat(self.due)] if self.due else given
        return max(dues, key=self.instant, default=None)

    def days_late(self, submitted: datetime, due: datetime) -> int:
        """Count the days begun since the due time. Work within the grace is on time."""
        handed_in = self.instant(submitted)
        if handed_in <= self.instant(due) + timedelta(minutes=self.grace_minutes):
            return 0
        start = self.on_the_clock(due)
        days = max(1, (self.on_the_clock(submitted) - start).days - 1)
        while handed_in > self.instant(start + timedelta(days)):
            days += 1
        return days

    def penalty_for(self, days: int) -> Decimal:
        """Return the points that so many days of lateness cost."""
        percent = min(days * Decimal(str(self.percent_per_day)), Decimal(str(self.most_percent)))
        return (self.maximum * percent / 100).quantize(CENT, ROUND_HALF_UP)


def require_zone(course: Course, for_due: bool = False) -> None:
    """Refuse a penalty, or with `for_due` even a due date, unless the course has a `timezone`."""
    if not course.timezone and (course.percent_per_day or (for_due and course.due)):
        raise UsageError(
            "Lateness cannot be judged without the course's time zone. "
            'Put a line such as timezone = "America/New_York" at the top of the config.'
        )


def late_by(days: int) -> str:
    """Return the name of a penalty."""
    return "Late by 1 day" if days == 1 else f"Late by {days} days"
