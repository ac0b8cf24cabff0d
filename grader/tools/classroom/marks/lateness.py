"""How late one student's work is, by the download, the gradebook, the config and --marks."""

from datetime import datetime, timedelta
from decimal import Decimal
from itertools import product

from ...settings.scheme import Scheme
from ...settings.times import read_time
from ..lms.concerns import Concern, concern
from ..lms.entries import Student
from ..lms.gradebook import Work
from .records import Record

HALF_A_YEAR = timedelta(days=183)
ODD = "is before the usual one, or over half a year from the work"
# The days, if they are known, and a doubt, which matters only if lateness costs points.
Lateness = tuple[int | None, Concern | None]


def lateness_of(student: Student, work: Work | None, own_due: datetime | None, scheme: Scheme) -> Lateness:
    """Work out a student's lateness, and what contradicts it. `own_due` is from --marks."""
    submitted = student.submitted
    try:
        given = [read_time(due) for due in work.dues] if work and not own_due else []
        # A reopened attempt has the time of its reopening.
        if work and work.time not in ("", "-") and work.state != "reopened":
            submitted = submitted or read_time(work.time)
    except ValueError:
        return _unknown("a time in the gradebook cannot be read")
    times = filter(None, [submitted, own_due, *given, scheme.latest_due()])
    if not scheme.timezone and len({time.tzinfo is None for time in times}) > 1:
        return _unknown("only some of its times name a zone, and the config names none")
    due = own_due or scheme.latest_due(given)
    if not due and work and not work.late:
        return 0, None
    if not submitted or not due:
        return _unknown("no due date is known. Set late.due" if submitted else "no time of handing in can be read")
    # A time with no zone may be either of two moments, in the hour when the clocks change.
    folds = product((0, 1), (0, 1))
    days, *others = {scheme.days_late(submitted.replace(fold=one), due.replace(fold=other)) for one, other in folds}
    if others:
        return _unknown("the clocks changed at that hour, so it could be either")
    if not (kind := _doubt(submitted, due, work, scheme, is_own=bool(own_due))):
        return days, None
    said = f"says: {work.late}" if work and work.late else "does not call it late"
    facts = {"submitted": scheme.written(submitted), "due": scheme.written(due)}
    return days, concern(kind, days=days, said=said, why=ODD, **facts)


def _unknown(why: str) -> Lateness:
    return None, concern("time_unknown", why=why)


def _doubt(submitted: datetime, due: datetime, work: Work | None, scheme: Scheme, is_own: bool) -> str:
    """Return a kind of concern if the platform, or the usual date, contradicts a due date."""

    def penalty(by: datetime) -> Decimal:
        return scheme.penalty_for(scheme.days_late(submitted, by))

    handed_in = scheme.instant(submitted)
    theirs = [penalty(handed_in - timedelta(minutes=each)) for each in work.minutes_late] if work else []
    if theirs and not is_own:
        return "" if min(theirs) <= penalty(due) <= max(theirs) else "lateness_differs"
    if usual := scheme.latest_due():
        theirs.append(penalty(usual))
    is_early = theirs and penalty(due) > max(theirs)  # an extension can only lower a penalty
    return "odd_due" if is_early or abs(scheme.instant(due) - handed_in) > HALF_A_YEAR else ""


def doubt_the_due_date(records: list[Record], scheme: Scheme) -> None:
    """Flag a due date that makes a whole class late, when the platform calls nobody late."""
    with_work = [record for record in records if record.student]
    if not scheme.percent_per_day or not scheme.due or len(with_work) < 3:
        return
    for record in with_work:
        assert record.student
        told = record.shares[0].told
        days, _ = lateness_of(record.student, told, None, scheme)
        if not days or (told and told.late):
            return
    doubt = concern("odd_due", due=scheme.due.replace("T", " "), why="makes every submission late")
    for record in with_work:
        record.found.append(doubt)
