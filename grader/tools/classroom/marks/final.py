"""The final grade: the score, plus hand marks and adjustments, less the late penalty. An override replaces it."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from ...settings.late import CENT, late_by, penalty_for
from ...settings.scheme import Scheme
from ..lms.words import shown
from ..results.groups import Summary
from .records import Final, Line
from .table import Mark

TOTAL = "Final grade"
NOT_KNOWN = Line(TOTAL, "not known yet")


def final_of(summary: Summary | None, mark: Mark, days_late: int | None, scheme: Scheme) -> Final:
    """Add up a grade, and write its sum line by line. Empty work needs no hand mark."""
    by_hand = (dict.fromkeys(scheme.by_hand, Decimal(0)) if summary and summary.is_empty else {}) | mark.by_hand
    final = Final(
        maximum=scheme.maximum,
        comments=mark.comments,
        line_comments=mark.line_comments,
        by_hand=by_hand,
        adjust=mark.adjust or Decimal(0),
        bonus=mark.bonus or Decimal(0),
        days_late=days_late,
        penalty=penalty_for(days_late or 0, scheme),
    )
    if summary:
        final.lines = _terms(_exact(summary.score), final, scheme)
    if mark.override is not None:
        final.overridden, final.excused = True, mark.override == "EX"
        final.points = None if mark.override == "EX" else _rounded(mark.override)
        final.lines.append(Line(f"{TOTAL}, as set by staff", "Excused" if final.excused else _out_of(final)))
    elif summary and unmarked(final, scheme):
        final.lines.append(NOT_KNOWN)
    elif summary:
        _add_up(final, summary, scheme)
    return final


def unmarked(final: Final, scheme: Scheme) -> list[str]:
    """Return the hand marks that a grade still waits for."""
    return [] if final.overridden else [name for name in scheme.by_hand if name not in final.by_hand]


def held(final: Final) -> Final:
    """Return a grade as it stands until a person has settled it: the terms of its sum, and no total."""
    if not final.text:
        return final
    return replace(final, points=None, excused=False, held=final.text, lines=[*final.lines[:-1], NOT_KNOWN])


def team_final(shared: Mark, members: list[Final]) -> Final:
    """Return what a team's one page of feedback shows. It tells nothing that is one member's alone."""
    final = members[0]
    if any((member.text, member.lines) != (final.text, final.lines) for member in members):
        final = Final(None, final.maximum, lines=[Line(TOTAL, "Each member has their own: see the gradebook")])
    on_their_code = dict.fromkeys(comment for member in members for comment in member.line_comments)
    return replace(final, comments=shared.comments, line_comments=list(on_their_code))


def _add_up(final: Final, summary: Summary, scheme: Scheme) -> None:
    """Give a grade its total. Only a bonus, or the points of a bonus task, can take it past the maximum."""
    total = _exact(summary.score) + sum(final.by_hand.values()) + final.adjust + final.bonus - final.penalty
    earned = (_exact(score) for score, task in zip(summary.scores, scheme.tasks, strict=True) if task.bonus)
    highest = final.maximum + final.bonus + sum(earned)
    kept = min(max(total, Decimal(0)), highest)
    if kept != total:
        final.lines.append(Line(f"A grade stays between 0 and {shown(highest)}", _signed(kept - total)))
    final.points, final.cut = _rounded(kept), max(total - kept, Decimal(0))
    final.lines = [*final.lines, Line(TOTAL, _out_of(final))] if len(final.lines) > 1 else []


def _terms(score: Decimal, final: Final, scheme: Scheme) -> list[Line]:
    """Return the lines that are added up."""
    lines = [Line("Automatic score", f"{shown(score)} of {shown(_exact(scheme.max_score))}")]
    for name, most in scheme.by_hand.items():
        points = f"{shown(final.by_hand[name])} of {shown(_exact(most))}" if name in final.by_hand else "not marked"
        lines.append(Line(f"Marked by hand: {name}", points))
    if final.adjust:
        lines.append(Line("Adjustment", _signed(final.adjust)))
    if final.bonus:
        lines.append(Line("Bonus", _signed(final.bonus)))
    if final.penalty:
        lines.append(Line(late_by(final.days_late or 0), _signed(-final.penalty)))
    return lines


def _exact(points: float) -> Decimal:
    return Decimal(str(points))


def _rounded(points: Decimal) -> Decimal:
    return points.quantize(CENT, ROUND_HALF_UP)


def _signed(points: Decimal) -> str:
    return f"+{shown(points)}" if points > 0 else shown(points)


def _out_of(final: Final) -> str:
    return f"{final.text} of {shown(final.maximum)}"
