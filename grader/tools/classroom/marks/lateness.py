"""How late one student's work is, from what the download, the gradebook, the config and --marks say."""

from datetime import datetime, timedelta
from typing import NamedTuple

from ...settings.late import days_late, instant, latest_due, on_the_clock, penalty_for
from ...settings.scheme import Scheme
from ...settings.times import read_time
from ..lms.concerns import Concern, concern
from ..lms.entries import Student
from ..lms.layout import Work
from .records import Record
from .table import Mark

HALF_A_YEAR = timedelta(days=183)
ODD = "is before the usual one, or over half a year from the work"
FOLDS = [(0, 0), (0, 1), (1, 0), (1, 1)]


class Lateness(NamedTuple):
    """By how many days work is late."""

    days: int | None = None  # None if it is not known
    doubt: Concern | None = None  # it matters only if lateness costs points


def lateness_of(student: Student, work: Work | None, mark: Mark, scheme: Scheme) -> Lateness:
    """Work out a student's lateness, and what contradicts it."""
    try:
        given = [] if mark.due or not work else [read_time(due) for due in work.dues]
        submitted = student.submitted or _time_in(work)
    except ValueError:
        return _unknown("a time in the gradebook cannot be read")
    times = [submitted, mark.due, *given, latest_due([], scheme)]
    if not scheme.timezone and len({time.tzinfo is None for time in times if time}) > 1:
        return _unknown("only some of its times name a zone, and the config names none")
    due = mark.due or latest_due(given, scheme)
    if not due and work and not work.late:
        return Lateness(0)
    if not submitted or not due:
        return _unknown("no due date is known. Set late.due" if submitted else "no time of handing in can be read")
    # A time with no zone may be either of two moments, in the hour when the clocks change.
    days, *others = {days_late(submitted.replace(fold=one), due.replace(fold=other), scheme) for one, other in FOLDS}
    if others:
        return _unknown("the clocks changed at that hour, so it could be either")
    if not (kind := _doubt(submitted, due, work, is_own=bool(mark.due), scheme=scheme)):
        return Lateness(days)
    handed_in, was_due = (f"{on_the_clock(time, scheme):%Y-%m-%d %H:%M}" for time in (submitted, due))
    said = f"says: {work.late}" if work and work.late else "does not call it late"
    return Lateness(days, concern(kind, days=days, said=said, why=ODD, submitted=handed_in, due=was_due))


def doubt_the_due_date(records: list[Record], scheme: Scheme) -> None:
    """Note it in each record if the course's due date makes a whole class late, and no platform bears that out."""
    work = [(record, record.student, record.shares[0].told) for record in records if record.student]
    are_late = (
        not (told and told.late) and lateness_of(student, told, Mark(), scheme).days for _, student, told in work
    )
    if scheme.percent_per_day and scheme.due and len(work) > 2 and all(are_late):
        for record, _, _ in work:
            record.found.append(concern("odd_due", due=scheme.due.replace("T", " "), why="makes every submission late"))


def _unknown(why: str) -> Lateness:
    return Lateness(None, concern("time_unknown", why=why))


def _doubt(submitted: datetime, due: datetime, work: Work | None, is_own: bool, scheme: Scheme) -> str:
    """Return the kind of concern if something contradicts a penalty. `is_own` says that --marks gave the due date."""
    handed_in = instant(submitted, scheme)
    penalty = penalty_for(days_late(submitted, due, scheme), scheme)
    # The due dates that the platform's word implies, latest first. It gives long times only to the hour.
    implied = [handed_in - timedelta(minutes=minutes) for minutes in work.minutes_late] if work else []
    theirs = [penalty_for(days_late(submitted, each, scheme), scheme) for each in implied]
    if theirs and not is_own:
        return "" if min(theirs) <= penalty <= max(theirs) else "lateness_differs"
    if usual := latest_due([], scheme):
        theirs.append(penalty_for(days_late(submitted, usual, scheme), scheme))
    is_early = bool(theirs) and penalty > max(theirs)  # an extension can only lower a penalty
    return "odd_due" if is_early or abs(instant(due, scheme) - handed_in) > HALF_A_YEAR else ""


def _time_in(work: Work | None) -> datetime | None:
    """Return when the work was handed in. For a reopened attempt, the gradebook has the time of reopening."""
    return read_time(work.time) if work and work.time not in ("", "-") and work.state != "reopened" else None
