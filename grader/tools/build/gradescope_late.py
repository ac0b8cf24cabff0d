"""Apply [late] on Gradescope, by the submission's own time and its students' own due dates."""

import json
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ...engine.model.course import Course
from ...engine.model.errors import GraderFault
from ..settings.late import days_late, late_by, latest_due, on_the_clock, penalty_for
from ..settings.scheme import Scheme
from ..settings.times import read_time

UNKNOWN = "The time of this work or its due date could not be read."


class Lateness(NamedTuple):
    """What lateness costs, and what the student is told."""

    penalty: Decimal = Decimal(0)
    words: str = ""


def lateness_of(metadata: Path, course: Course) -> Lateness:
    """Read submission_metadata.json. A group has the latest of its members' due dates."""
    if not course.percent_per_day and not course.due:
        return Lateness()
    scheme = Scheme.of(course)
    try:
        record = json.loads(metadata.read_bytes())
        submitted = read_time(record["created_at"])
        assignments = [each.get("assignment") or {} for each in [record, *(record.get("users") or [])]]
        due = latest_due([read_time(each["due_date"]) for each in assignments if each.get("due_date")], scheme)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        due = None
    if not due and course.percent_per_day:
        raise GraderFault(f"{UNKNOWN} The late penalty is not known, so there is no score.")
    if not due:
        return Lateness(words=UNKNOWN)
    days = days_late(submitted, due, scheme)
    if not days:
        return Lateness()
    times = [f"{on_the_clock(time, scheme):%Y-%m-%d %H:%M}" for time in (submitted, due)]
    words = f"{late_by(days)}: handed in {times[0]}, and due {times[1]} ({course.timezone})."
    if penalty := penalty_for(days, scheme):
        words += f" The penalty, in points, is {penalty.normalize():f}."
    return Lateness(penalty, words)
