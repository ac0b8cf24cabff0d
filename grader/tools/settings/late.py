"""Read a date, count the days that work is late, and price them. `grader class` and Gradescope share this.

A time with no zone is on the clocks of the course's `timezone`, or else of this computer.
"""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone, tzinfo
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from zoneinfo import ZoneInfo

from ...engine.model.course import Course
from .scheme import Scheme

CENT = Decimal("0.01")
DAY = timedelta(days=1)
TIME_WANTED = 'a date and a time, such as "2026-03-04 23:59" or "4 Mar 2026 11:59pm"'


@lru_cache(maxsize=256)
def read_time(text: str) -> datetime:
    """Return the time that a text gives. If it gives none or could give two, a ValueError says what it must be."""
    from dateutil.parser import parse

    # The two readings agree only if the text leaves nothing to assume, and its numbers have one possible order.
    day_first = not re.match(r"\D*\d{4}", text)
    readings = [(datetime(2000, 1, 1, 0), False, False), (datetime(2004, 3, 2, 1), day_first, True)]
    try:
        one, other = (
            parse(text, default=default, dayfirst=day, yearfirst=year, tzinfos=offset_only)
            for default, day, year in readings
        )
    except (ValueError, OverflowError):
        raise ValueError(f"{TIME_WANTED}, with any zone as a number such as -05:00") from None
    if (one.day, one.month) == (other.month, other.day) and one.day != one.month:
        raise ValueError(f"{TIME_WANTED}, in which the day and the month cannot be swapped")
    if one != other or not 1971 <= one.year <= 2999:
        raise ValueError(f"{TIME_WANTED}, with no part left out and the year in full")
    if re.search(r"(gmt|utc|z)\s*[-+]", text, re.IGNORECASE):  # "UTC+1" is east to some, west to others
        raise ValueError(f"{TIME_WANTED}, with any zone as a number such as -05:00")
    return one


def offset_only(name: str | None, offset: int | None) -> tzinfo | None:
    """Return the zone that is written as an offset. A name such as CST means several, and is refused."""
    if name and offset is None:
        raise ValueError(name)
    return None if offset is None else timezone(timedelta(seconds=offset))


def zone_of(course: Course | Scheme) -> tzinfo | None:
    """Return the course's zone. None is this computer's."""
    return ZoneInfo(course.timezone) if course.timezone else None


def instant(time: datetime, course: Course | Scheme) -> datetime:
    """Return a time in UTC, less its seconds."""
    placed = time if time.tzinfo else time.replace(tzinfo=zone_of(course))
    return placed.astimezone(timezone.utc).replace(second=0, microsecond=0)


def on_the_clock(time: datetime, course: Course | Scheme) -> datetime:
    """Return what the course's clocks show at a time."""
    return time.astimezone(zone_of(course)).replace(tzinfo=None) if time.tzinfo else time


def latest_due(given: Iterable[datetime], course: Course | Scheme) -> datetime | None:
    """Return the latest of the course's due date and those that a platform gives a student."""
    dues = [*given, datetime.fromisoformat(course.due)] if course.due else given
    return max(dues, key=lambda due: instant(due, course), default=None)


def days_late(submitted: datetime, due: datetime, course: Course | Scheme) -> int:
    """Count the days begun since the due time, by the clock. Work within the grace is on time."""
    handed_in = instant(submitted, course)
    if handed_in <= instant(due, course) + timedelta(minutes=course.grace_minutes):
        return 0
    start = on_the_clock(due, course)
    days = max(1, (on_the_clock(submitted, course) - start).days - 1)
    while handed_in > instant(start + days * DAY, course):
        days += 1
    return days


def final_maximum(course: Course | Scheme) -> Decimal:
    """Return the points of the checks and those given by hand, together."""
    return sum((Decimal(str(most)) for most in course.by_hand.values()), Decimal(str(course.max_score)))


def penalty_for(days: int, course: Course | Scheme) -> Decimal:
    """Return the points that so many days of lateness cost."""
    percent = min(days * Decimal(str(course.percent_per_day)), Decimal(str(course.most_percent)))
    return (final_maximum(course) * percent / 100).quantize(CENT, ROUND_HALF_UP)


def late_by(days: int) -> str:
    """Return the name of a penalty."""
    return "Late by 1 day" if days == 1 else f"Late by {days} days"
