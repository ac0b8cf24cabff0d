"""From a record and the marks to its final grades, and the flags that no person has settled yet.

Nothing here reads the download, the gradebook or the assignment, so `grader mark` gets the same from a results folder.
"""

from dataclasses import replace
from itertools import zip_longest

from ...settings.scheme import Scheme
from ..lms.concerns import Concern, concern
from ..lms.freshness import handed_in_again
from ..lms.words import shown
from ..results.history import same_grade
from .final import TOTAL, final_of, held, team_final, unmarked
from .lateness import Lateness, lateness_of
from .records import Final, Line, Record, Share
from .table import Mark
from .whose_marks import Decided, Marks


def settled(record: Record, marks: Marks, scheme: Scheme) -> Record:
    """Return a copy of a record with these marks in it. Each member of a team has a final grade of their own."""
    record = replace(record, finals=[], late=False, concerns=[record.unmatched] if record.unmatched else [])
    shared = marks.decided(record, Share(record.shares[0].keys[:1], [])).mark
    for share, posting in zip_longest(record.shares, record.postings):
        decided = marks.decided(record, share)
        lateness = lateness_in(record, share, decided.mark, scheme)
        record.late |= lateness.late
        record.submitted, record.due = lateness.submitted, lateness.due
        final = final_of(record.summary, decided.mark, lateness.days, scheme)
        concerns = decided.concerns + idle_marks(record, share, decided.own, final)
        if record.summary and (names := unmarked(final, scheme)):
            whose = share.whose if decided.mark.by_hand != shared.by_hand else ""
            concerns.append(concern("unmarked", names=" or ".join(names), whose=whose, cure="mark"))
        if not final.overridden:  # an override is a person's last word on the work
            concerns += doubts(record, share, decided, lateness, final, scheme)
        concerns = unsettled(concerns, decided.mark)
        if any(each.blocking for each in concerns):
            final = held(final)
        if posting and posting.lines and posting.final.text == final.text:
            final.lines = [*(final.lines or [Line(TOTAL, f"{final.text} of {shown(final.maximum)}")]), *posting.lines]
        concerns += unsettled(from_the_gradebook(share, final), decided.mark)
        concerns += [decided.lapsed[each.word] for each in concerns if each.word in decided.lapsed]
        record.finals.append(final)
        record.concerns += concerns
    record.final = team_final(shared, record.finals) if record.student and record.student.is_team else record.finals[0]
    record.postings = [replace(each, final=final) for each, final in zip(record.postings, record.finals, strict=False)]
    record.concerns = list(dict.fromkeys(record.concerns))
    return record


def unsettled(concerns: list[Concern], mark: Mark) -> list[Concern]:
    """Return the concerns that a person has not accepted."""
    return [each for each in concerns if not (each.cure == "accept" and each.word in mark.accepted)]


def lateness_in(record: Record, share: Share, mark: Mark, scheme: Scheme) -> Lateness:
    """Return how late one person's work is."""
    if not record.student:
        return Lateness()
    if record.platform_deducts:
        return Lateness(record.student.late)
    return lateness_of(record.student, share.told, mark, scheme)


def doubts(
    record: Record, share: Share, decided: Decided, lateness: Lateness, final: Final, scheme: Scheme
) -> list[Concern]:
    """Return what is in doubt about the work, its time and its grade. A person can accept each, or override it."""
    if record.student and not record.summary:  # there is no grade to accept
        return share.found
    concerns, before = fall(record, share, final), share.handed
    if before and before.work == record.work and share.told and not concerns and not decided.mark.due:
        concerns = handed_in_again(before.time, share.told.time)
    concerns = share.found + concerns
    is_priced_by_hand = lateness.days is None and decided.own.adjust is not None
    if scheme.percent_per_day and not record.unmatched and not is_priced_by_hand:
        concerns += lateness.concerns
    if final.cut:
        concerns.append(concern("cut", whose=share.whose, cut=shown(final.cut), grade=final.text))
    return [replace(each, cure="accept") for each in concerns]


def fall(record: Record, share: Share, final: Final) -> list[Concern]:
    """Return a concern if a new hand-in would lower the grade that an earlier run handed back."""
    before = share.handed
    if not before or before.points is None or final.points is None:
        return []
    if final.points * before.maximum >= before.points * final.maximum:
        return []
    facts = {"whose": share.whose, "before": shown(before.points), "after": final.text}
    if record.work != before.work:
        return [concern("lower", **facts)]
    if final.penalty and before.time not in ("", record.time_of(share)):
        return [concern("resent", **facts)]
    return []


def idle_marks(record: Record, share: Share, own: Mark, final: Final) -> list[Concern]:
    """Return a concern for points that a person gave, and that do not count."""
    if final.overridden and (own.adjust or own.bonus):
        return [concern("idle_adjustment", whose=share.whose, cure="accept")]
    if own.points and not record.student and not final.overridden:
        return [concern("mark_for_no_work", columns=" and ".join(own.points), cure="accept")]
    return []


def from_the_gradebook(share: Share, final: Final) -> list[Concern]:
    """Return what is the matter with a person's cell. An override replaces whatever it holds."""
    concerns = [each for each in share.posted if not (final.overridden and each.kind in ("kept", "kept_late"))]
    before = share.handed
    is_withdrawn = before and before.overridden and share.cell and same_grade(share.cell, before.cell)
    concerns = [each if each.blocking else replace(each, cure="accept") for each in concerns]
    if is_withdrawn and not final.overridden and not final.text:
        concerns.append(concern("withdrawn", whose=share.whose, old=share.cell, cure="accept"))
    return concerns
