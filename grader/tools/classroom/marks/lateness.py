"""How late one student's work is, from what the download, the gradebook, the config and --marks say."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import product

from ....engine.model.course import Course
from ...settings.late import days_late, latest_due, on_the_clock, read_time
from ...settings.scheme import Scheme
from ..lms.concerns import Concern, concern
from ..lms.entries import Student
from ..lms.layout import Work
from .table import Mark


@dataclass
class Lateness:
    """Whether work is late, and by how much. Times are on the course's clocks."""

    late: bool = False
    days: int | None = None  # None if it is not known
    submitted: datetime | None = None
    due: datetime | None = None
    concerns: list[Concern] = field(default_factory=list)  # they matter only if lateness costs points


def lateness_of(student: Student, work: Work | None, mark: Mark, course: Course | Scheme) -> Lateness:
    """Work out a student's lateness. Where the times do not tell, the platform's own word marks it late."""
    unknown = Lateness(student.late or bool(work and work.late))
    try:
        given = [] if mark.due or not work else [read_time(due) for due in work.dues]
        due = mark.due or latest_due(given, course)
        submitted = student.submitted or _time_in(work)
    except ValueError:
        unknown.concerns.append(concern("time_unknown", why="a time in the gradebook cannot be read"))
        return unknown
    if not due and work and not work.late:
        return Lateness(days=0, submitted=submitted)
    if not submitted:
        unknown.concerns.append(concern("time_unknown", why="no time of handing in can be read"))
        return unknown
    unknown.submitted = on_the_clock(submitted, course)
    if not due:
        unknown.concerns.append(concern("due_unknown"))
        return unknown
    counts = {days_late(*times, course) for times in product(_readings(submitted), _readings(due))}
    if len(counts) > 1:
        unknown.concerns.append(concern("time_unknown", why="the clocks changed at that hour, so it could be either"))
        return unknown
    days = counts.pop()
    if not submitted.tzinfo and is_zone_in_doubt(due, course):
        at_its_offset = days_late(submitted.replace(tzinfo=due.tzinfo), due, course)
        if at_its_offset != days:
            unknown.late = at_its_offset > 0
            unknown.concerns.append(concern("zone_unknown"))
            return unknown
    found = Lateness(days > 0, days, unknown.submitted, on_the_clock(due, course))
    if days and work and not work.late and not (given or mark.due or student.submitted):
        found.concerns.append(concern("late_by_our_date"))
    return found


def is_zone_in_doubt(due: datetime, course: Course | Scheme) -> bool:
    """Return whether a due date names a zone, the course names none, and this computer is on UTC, as servers are."""
    return bool(not course.timezone and due.utcoffset() and not due.astimezone().utcoffset())


def _time_in(work: Work | None) -> datetime | None:
    """Return when the work was handed in. For a reopened attempt, the gradebook has the time of reopening."""
    return read_time(work.time) if work and work.time not in ("", "-") and work.state != "reopened" else None


def _readings(time: datetime) -> list[datetime]:
    """Return both moments that a time with no zone may be, which differ only in the hour when the clocks change."""
    return [time] if time.tzinfo else [time.replace(fold=0), time.replace(fold=1)]
