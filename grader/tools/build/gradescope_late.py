"""Apply [late] on Gradescope, by the submission's own time and its students' own due dates."""

import json
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ...engine.model.course import Course
from ...engine.model.errors import GraderFault
from ..settings.scheme import Scheme, late_by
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
        dues = [(each.get("assignment") or {}).get("due_date") for each in [record, *(record.get("users") or [])]]
        due = scheme.latest_due(map(read_time, filter(None, dues)))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        due = None
    if not due and course.percent_per_day:
        raise GraderFault(f"{UNKNOWN} The late penalty is not known, so there is no score.")
    if not due:
        return Lateness(words=UNKNOWN)
    if not (days := scheme.days_late(submitted, due)):
        return Lateness()
    times = f"handed in {scheme.written(submitted)}, and due {scheme.written(due)}"
    words = f"{late_by(days)}: {times} ({course.timezone})."
    if penalty := scheme.penalty_for(days):
        words += f" The penalty, in points, is {penalty.normalize():f}."
    return Lateness(penalty, words)
