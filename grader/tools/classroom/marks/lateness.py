"""How late one student's work is, from what the download, the gradebook, the config and --marks say."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import product

from ....engine.model.course import Course
from ...settings.late import days_late, instant, latest_due, on_the_clock, penalty_for
from ...settings.scheme import Scheme
from ...settings.times import read_time
from ..lms.concerns import Concern, concern
from ..lms.entries import Student
from ..lms.layout import Work
from .table import Mark

HALF_A_YEAR = timedelta(days=183)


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

    def unknown(kind: str, submitted: datetime | None = None, why: str = "") -> Lateness:
        is_late = student.late or bool(work and work.late)
        return Lateness(is_late, None, submitted and on_the_clock(submitted, course), None, [concern(kind, why=why)])

    try:
        given = [] if mark.due or not work else [read_time(due) for due in work.dues]
        submitted = student.submitted or _time_in(work)
    except ValueError:
        return unknown("time_unknown", why="a time in the gradebook cannot be read")
    times = [submitted, mark.due, *given, latest_due([], course)]
    if not course.timezone and len({time.tzinfo is None for time in times if time}) > 1:
        return unknown("time_unknown", submitted, "only some of its times name a zone, and the config names none")
    due = mark.due or latest_due(given, course)
    if not due and work and not work.late:
        return Lateness(days=0, submitted=submitted)
    if not submitted:
        return unknown("time_unknown", why="no time of handing in can be read")
    if not due:
        return unknown("due_unknown", submitted)
    counts = {days_late(*times, course) for times in product(_readings(submitted), _readings(due))}
    if len(counts) > 1:
        return unknown("time_unknown", submitted, "the clocks changed at that hour, so it could be either")
    days = counts.pop()
    found = Lateness(days > 0, days, on_the_clock(submitted, course), on_the_clock(due, course))
    if kind := _doubt(submitted, due, work, is_own=bool(mark.due), course=course):
        facts = {"submitted": f"{found.submitted:%Y-%m-%d %H:%M}", "due": f"{found.due:%Y-%m-%d %H:%M}"}
        found.concerns.append(concern(kind, days=days, said=work.late or "not late" if work else "", **facts))
    return found


def _doubt(submitted: datetime, due: datetime, work: Work | None, is_own: bool, course: Course | Scheme) -> str:
    """Return the kind of concern if something contradicts a penalty. `is_own` says that --marks gave the due date."""
    handed_in = instant(submitted, course)
    penalty = penalty_for(days_late(submitted, due, course), course)
    # The due dates that the platform's word implies, latest first. It gives long times only to the hour.
    implied = [handed_in - timedelta(minutes=minutes) for minutes in work.minutes_late] if work else []
    theirs = [penalty_for(days_late(submitted, each, course), course) for each in implied]
    if theirs and not is_own:
        return "" if min(theirs) <= penalty <= max(theirs) else "lateness_differs"
    if usual := latest_due([], course):
        theirs.append(penalty_for(days_late(submitted, usual, course), course))
    is_early = bool(theirs) and penalty > max(theirs)  # an extension can only lower a penalty
    return "odd_due" if is_early or abs(instant(due, course) - handed_in) > HALF_A_YEAR else ""


def _time_in(work: Work | None) -> datetime | None:
    """Return when the work was handed in. For a reopened attempt, the gradebook has the time of reopening."""
    return read_time(work.time) if work and work.time not in ("", "-") and work.state != "reopened" else None


def _readings(time: datetime) -> list[datetime]:
    """Return both moments that a time with no zone may be, which differ only in the hour when the clocks change."""
    return [time] if time.tzinfo else [time.replace(fold=0), time.replace(fold=1)]
