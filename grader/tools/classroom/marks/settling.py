"""From a record and the marks to its final grades, and the flags that no person has settled.

Nothing here reads the download, the gradebook or the assignment, so `grader mark` runs it too.
"""

from dataclasses import replace

from ...settings.scheme import CENT, Scheme
from ..lms.concerns import Concern, concern
from ..lms.words import named, shown, who
from .final import NOT_KNOWN, TOTAL, final_of, out_of
from .lateness import lateness_of
from .records import Final, Record, Share
from .table import Mark
from .whose_marks import Marks


def settle(record: Record, marks: Marks) -> None:
    """Put the marks into a record. Each member of a team has a final grade of their own."""
    of_groups = Mark()
    for task, row in marks.group_rows(record):
        of_groups += replace(row.mark, comments=[f"On {task}: {each}" for each in row.mark.comments])
    posted = [share.final.text for share in record.shares]
    accepted = [_grade(record, share, of_groups, marks) for share in record.shares]
    waiting = named([who(share.name, share.id) for share in record.shares if share.is_held])
    for share, words, posted_grade in zip(record.shares, accepted, posted, strict=True):
        if waiting and not share.is_held:  # one row may set the grade of all, and they share feedback
            share.concerns += _unless(words, [concern("team_held", "accept", waiting=waiting)])
        final = share.final
        if share.is_held and final.text:
            final.held, final.points, final.excused = final.text, None, False
            final.lines[-1:] = [NOT_KNOWN]
        if share.lines and final.text == posted_grade:
            final.lines = (final.lines or [(TOTAL, out_of(final.text, final.maximum))]) + share.lines
        else:
            share.lines = []  # they lead to another grade
        share.concerns += _unless(words, [each for each in share.posted if _still_holds(each, final)])

    record.final = record.shares[0].final
    if record.student and record.student.is_team:
        shared = sum((row.mark for row in marks.rows[record.key]), of_groups)
        record.final = _team_final([share.final for share in record.shares], shared.comments)
    record.late = any(_is_late(record, share) for share in record.shares)
    concerns = [record.unmatched, *(each for share in record.shares for each in share.concerns)]
    record.concerns = list(dict.fromkeys(filter(None, concerns)))


def _grade(record: Record, share: Share, of_groups: Mark, marks: Marks) -> set[str]:
    """Give one person their grade and the doubts about it. Return the words of what is accepted."""
    scheme, student, whose = marks.ledger.scheme, record.student, share.whose
    own, concerns = _own_mark(record, share, marks)
    mark = of_groups + own
    days, doubt = lateness_of(student, share.told, mark.due, scheme) if student else (None, None)
    final = share.final = final_of(record.summary, mark, days, scheme)

    found = record.found + (record.summary.concerns if record.summary else [])
    doubts = found + _changed_work(record, share, mark, scheme)
    if share.told and share.told.state in ("draft", "reopened"):
        doubts.append(concern(share.told.state))
    is_priced_by_hand = days is None and own.adjust is not None and own.adjust <= 0
    if doubt and scheme.percent_per_day and not record.unmatched and not is_priced_by_hand:
        doubts.append(doubt)
    if final.cut:
        doubts.append(concern("cut", whose=whose, cut=shown(final.cut), grade=final.text))
    if own.points and not student:
        doubts.append(concern("idle", columns=" and ".join(own.points), whose="", why="they have no work"))

    if final.overridden:  # it is a person's last word on the work
        facts = {"columns": "adjustment or bonus", "why": "an override sets the grade"}
        doubts = [concern("idle", whose=whose, **facts)] if own.adjust or own.bonus else []
    elif record.summary and (names := [name for name in scheme.by_hand if name not in final.by_hand]):
        has_own_marks = any(row.mark.by_hand for row in marks.rows[share.keys[-1]])
        concerns.append(concern("unmarked", "mark", names=" or ".join(names), whose=whose if has_own_marks else ""))
    has_grade_to_accept = record.summary or final.overridden or not student
    concerns += [replace(each, cure="accept") for each in doubts] if has_grade_to_accept else found
    share.concerns = _unless(mark.accepted, concerns)
    return mark.accepted


def _own_mark(record: Record, share: Share, marks: Marks) -> tuple[Mark, list[Concern]]:
    """Add up the rows of one person and their team, and say what is in doubt about those rows."""
    rows = marks.rows_of(share)
    fresh = [row for row in rows if not marks.older_work(row, record)]
    present = sum((row.mark for row in fresh), Mark())
    own, concerns = Mark(), []
    for row in rows:
        mark, facts = row.mark, {"whose": share.whose, "place": row.place, "work": record.work}
        if row.work != record.work and marks.is_misnamed(row):  # a fingerprint bears out the id
            concerns.append(concern("misnamed", name=row.cells["name"][:100], **facts))
        if row not in fresh:
            if mark.line_comments:
                concerns.append(concern("older_comment", "confirm", **facts))
            unconfirmed = " and ".join(column for column in mark.points if column not in present.points)
            mark = replace(mark, accepted=set(), line_comments=[])
            if not unconfirmed or present.override is not None:  # a fresh row has taken its place
                mark = Mark(due=mark.due, comments=mark.comments)
            elif record.student or mark.override is not None:  # or else its points count for nothing
                concerns.append(concern("older_work", "confirm", columns=unconfirmed, **facts))
        own += mark
    extras = [(marks.key_of(row.id), row.mark.adjust, row.mark.bonus) for row in fresh]
    if any(extras.count(each) > 1 and any(each[1:]) for each in extras):
        concerns.append(concern("counted_twice", "accept", whose=share.whose))
    if marks.ledger.made_for.get(record.mending, record.work) != record.work and present.override is None:
        concerns.append(concern("older_mending", "accept"))
    return own, concerns


def _changed_work(record: Record, share: Share, mark: Mark, scheme: Scheme) -> list[Concern]:
    """Return a concern if a grade was handed back, and the work now earns less or has another time."""
    before, told, final = share.handed, share.told, share.final
    if not before or not record.student:
        return []
    is_same_worksheet = scheme.percent_per_day and told and told.saved == before.saved
    concerns = [concern("old_worksheet")] if is_same_worksheet and record.work != before.work else []
    old, new = before.points, final.points
    if old and before.maximum and new is not None and new * before.maximum < old * final.maximum:
        scaled = (old * final.maximum / before.maximum).quantize(CENT)  # as an override would give it
        facts = {"whose": share.whose, "before": shown(scaled), "after": final.text}
        if (before.work, before.mending) != (record.work, record.mending):
            return [*concerns, concern("lower", work=record.work, **facts)]
        if final.penalty and before.time not in ("", record.time_of(share)):
            return [concern("resent", **facts)]
    if told and share.has_moved_on and not mark.due:
        return [concern("old_download", time=told.time)]
    return concerns


def _unless(accepted: set[str], concerns: list[Concern]) -> list[Concern]:
    """Return those of some concerns that a person has not let stand."""
    return [each for each in concerns if not (each.cure == "accept" and each.word in accepted)]


def _still_holds(posted: Concern, final: Final) -> bool:
    """Return whether a concern about a cell outlasts the marks. An override replaces any cell."""
    if posted.kind == "withdrawn":
        return not final.overridden and not final.text
    return not (posted.kind == "kept" and final.overridden)


def _team_final(members: list[Final], comments: list[str]) -> Final:
    """Return what a team's one page of feedback shows: nothing that is one member's alone."""
    final = members[0]
    if any((member.text, member.lines) != (final.text, final.lines) for member in members):
        final = Final(None, final.maximum, lines=[(TOTAL, "Each member has their own: see the gradebook")])
    on_their_code = dict.fromkeys(each for member in members for each in member.line_comments)
    return replace(final, comments=comments, line_comments=list(on_their_code))


def _is_late(record: Record, share: Share) -> bool:
    """Return whether one person's work is late. If the times do not tell, the platform does."""
    if share.final.days_late is not None:
        return share.final.days_late > 0
    return bool(record.student and (record.student.late or (share.told and share.told.late)))
