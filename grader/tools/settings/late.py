"""Count the days that work is late, and price them. `grader class` and Gradescope share this.

A time with no zone is on the clocks of the course's `timezone`. This computer's own zone is never used.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from decimal import ROUND_HALF_UP, Decimal
from zoneinfo import ZoneInfo

from ...engine.model.errors import UsageError
from ...engine.model.settings import Settings
from .scheme import Scheme

CENT = Decimal("0.01")
DAY = timedelta(days=1)


def require_zone(course: Settings, for_due: bool = False) -> None:
    """Refuse a penalty, or with `for_due` even a due date, unless the course says by which clocks it goes."""
    if not course.timezone and (course.percent_per_day or (for_due and course.due)):
        raise UsageError(
            "Lateness cannot be judged without the course's time zone. "
            'Put a line such as timezone = "America/New_York" at the top of the config.'
        )


def instant(time: datetime, course: Scheme) -> datetime:
    """Return a time in UTC, less its seconds. Without a `timezone`, a time with no zone keeps none."""
    if course.timezone and not time.tzinfo:
        time = time.replace(tzinfo=ZoneInfo(course.timezone))
    return (time.astimezone(timezone.utc) if time.tzinfo else time).replace(second=0, microsecond=0)


def on_the_clock(time: datetime, course: Scheme) -> datetime:
    """Return what the course's clocks show at a time. Without a `timezone`, return it as it was written."""
    if course.timezone and time.tzinfo:
        return time.astimezone(ZoneInfo(course.timezone)).replace(tzinfo=None)
    return time


def latest_due(given: Iterable[datetime], course: Scheme) -> datetime | None:
    """Return the latest of the course's due date and those that a platform gives a student."""
    dues = [*given, datetime.fromisoformat(course.due)] if course.due else given
    return max(dues, key=lambda due: instant(due, course), default=None)


def days_late(submitted: datetime, due: datetime, course: Scheme) -> int:
    """Count the days begun since the due time, by the clock. Work within the grace is on time."""
    handed_in = instant(submitted, course)
    if handed_in <= instant(due, course) + timedelta(minutes=course.grace_minutes):
        return 0
    start = on_the_clock(due, course)
    days = max(1, (on_the_clock(submitted, course) - start).days - 1)
    while handed_in > instant(start + days * DAY, course):
        days += 1
    return days


def penalty_for(days: int, course: Scheme) -> Decimal:
    """Return the points that so many days of lateness cost."""
    percent = min(days * Decimal(str(course.percent_per_day)), Decimal(str(course.most_percent)))
    return (course.maximum * percent / 100).quantize(CENT, ROUND_HALF_UP)


def late_by(days: int) -> str:
    """Return the name of a penalty."""
    return "Late by 1 day" if days == 1 else f"Late by {days} days"
