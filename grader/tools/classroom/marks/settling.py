"""From a record and the marks to its final grades, and the flags that no person has settled yet.

Nothing here reads the download, the gradebook or the assignment, so `grader mark` gets the same from a results folder.
"""

from dataclasses import replace

from ...settings.late import CENT
from ...settings.scheme import Scheme
from ..lms.concerns import Concern, concern
from ..lms.words import named, shown, who
from .final import TOTAL, final_of, held, team_final, unmarked
from .lateness import Lateness, lateness_of
from .records import Final, Line, Record, Share
from .table import Mark
from .whose_marks import Decided, Marks


def settled(record: Record, marks: Marks, scheme: Scheme) -> Record:
    """Return a copy of a record with these marks in it. Each member of a team has a final grade of their own."""
    shared = marks.decided(record, Share("", "", record.shares[0].keys[:1])).mark
    decisions = [marks.decided(record, share) for share in record.shares]
    shares = [graded(record, *each, shared, scheme) for each in zip(record.shares, decisions, strict=True)]
    waiting = named([who(share.name, share.id) for share in shares if share.is_held])
    for share, posted, decided in zip(shares, record.shares, decisions, strict=True):
        if waiting and not share.is_held:  # one member's row may set the grade of all, and they share their feedback
            share.concerns += decided.unsettled([concern("team_held", waiting=waiting, cure="accept")])
        final = share.final = held(share.final) if share.is_held else share.final
        if share.lines and final.text == posted.final.text:
            final.lines = [*(final.lines or [Line(TOTAL, f"{final.text} of {shown(final.maximum)}")]), *share.lines]
        share.concerns += decided.unsettled([each for each in share.posted if still_holds(each, final)])
    finals = [share.final for share in shares]
    concerns = [record.unmatched, *(each for share in shares for each in share.concerns)]
    return replace(
        record,
        shares=shares,
        final=team_final(shared, finals) if record.student and record.student.is_team else finals[0],
        late=any(is_late(record, share) for share in shares),
        concerns=list(dict.fromkeys(filter(None, concerns))),
    )


def graded(record: Record, share: Share, decided: Decided, shared: Mark, scheme: Scheme) -> Share:
    """Return a copy of one person's share, with their grade and all that is in doubt about it."""
    mark, own, student = decided.mark, decided.own, record.student
    lateness = lateness_of(student, share.told, mark, scheme) if student else Lateness()
    final = final_of(record.summary, mark, lateness.days, scheme)
    concerns = decided.concerns + idle_marks(record, share, own, final)
    if record.summary and (names := unmarked(final, scheme)):
        whose = share.whose if mark.by_hand != shared.by_hand else ""
        concerns.append(concern("unmarked", names=" or ".join(names), whose=whose, cure="mark"))

    doubts = record.found + changed_work(record, share, final, mark, scheme)
    if share.told and share.told.state in ("draft", "reopened"):
        doubts.append(concern(share.told.state))
    is_priced_by_hand = lateness.days is None and own.adjust is not None and own.adjust <= 0
    if lateness.doubt and scheme.percent_per_day and not record.unmatched and not is_priced_by_hand:
        doubts.append(lateness.doubt)
    if final.cut:
        concerns.append(concern("cut", whose=share.whose, cut=shown(final.cut), grade=final.text, cure="accept"))
    if not final.overridden:  # an override is a person's last word on the work
        can_accept = record.summary or not student  # or else there is no grade to let stand
        concerns += [replace(each, cure="accept") for each in doubts] if can_accept else record.found
    return replace(share, final=final, concerns=decided.unsettled(concerns))


def changed_work(record: Record, share: Share, final: Final, mark: Mark, scheme: Scheme) -> list[Concern]:
    """Return a concern if a grade was handed back, and the work would now earn less, or does not fit its time."""
    before, told = share.handed, share.told
    if not before or not record.student:
        return []
    is_same_worksheet = scheme.percent_per_day and told and told.saved == before.saved
    concerns = [concern("old_worksheet")] if is_same_worksheet and record.work != before.work else []
    old, new = before.points, final.points
    if old and before.maximum and new is not None and new * before.maximum < old * final.maximum:
        scaled = (old * final.maximum / before.maximum).quantize(CENT)  # as an override would have to give it
        facts = {"whose": share.whose, "before": shown(scaled), "after": final.text}
        if (before.work, before.mending) != (record.work, record.mending):
            return [*concerns, concern("lower", work=record.work, **facts)]
        if final.penalty and before.time not in ("", record.time_of(share)):
            return [concern("resent", **facts)]
    return [concern("old_download", time=told.time)] if told and share.has_moved_on and not mark.due else concerns


def idle_marks(record: Record, share: Share, own: Mark, final: Final) -> list[Concern]:
    """Return a concern for points that a person gave, and that do not count."""
    if final.overridden and (own.adjust or own.bonus):
        return [
            concern(
                "idle",
                columns="adjustment or bonus",
                whose=share.whose,
                why="an override sets the grade",
                cure="accept",
            )
        ]
    if own.points and not record.student and not final.overridden:
        return [concern("idle", columns=" and ".join(own.points), whose="", why="they have no work", cure="accept")]
    return []


def still_holds(posted: Concern, final: Final) -> bool:
    """Return whether a concern about a cell outlasts the marks. An override replaces whatever the cell holds."""
    if posted.kind == "withdrawn":
        return not final.overridden and not final.text
    return not (posted.kind == "kept" and final.overridden)


def is_late(record: Record, share: Share) -> bool:
    """Return whether one person's work is late. Where the times do not tell, the platform's own word does."""
    if share.final.days_late is not None:
        return share.final.days_late > 0
    return bool(record.student and (record.student.late or (share.told and share.told.late)))
