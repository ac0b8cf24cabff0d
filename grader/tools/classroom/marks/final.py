"""The final grade: the score, plus hand marks and adjustments, less the late penalty. An override replaces it."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from ....engine.model.course import Course
from ...settings.late import CENT, final_maximum, late_by, penalty_for
from ..lms.words import shown
from .records import Final, Line
from .table import Mark

TOTAL = "Final grade"


def final_of(score: float | None, mark: Mark, days_late: int | None, course: Course) -> Final:
    """Add up a grade, and write its sum line by line."""
    maximum = final_maximum(course)
    final = Final(None, maximum, comments=mark.comments, by_hand=mark.by_hand, days_late=days_late)
    final.adjust, final.penalty = mark.adjust or Decimal(0), penalty_for(days_late or 0, course)
    if score is not None:
        final.lines = _terms(score, final, course)
    if mark.override is not None:
        final.overridden, final.excused = True, mark.override == "EX"
        final.points = None if mark.override == "EX" else _rounded(mark.override)
        final.lines.append(Line(f"{TOTAL}, as set by staff", "Excused" if final.excused else _out_of(final)))
    elif score is not None and unmarked(final, course):
        final.lines.append(Line(TOTAL, "not known yet"))
    elif score is not None:
        total = Decimal(str(score)) + sum(mark.by_hand.values()) + final.adjust - final.penalty
        kept = min(max(total, Decimal(0)), maximum)
        if kept != total:
            final.lines.append(Line(f"A grade stays between 0 and {shown(maximum)}", _signed(kept - total)))
        final.points = _rounded(kept)
        final.lines = [*final.lines, Line(TOTAL, _out_of(final))] if len(final.lines) > 1 else []
    return final


def unmarked(final: Final, course: Course) -> list[str]:
    """Return the hand marks that a grade still waits for."""
    return [] if final.overridden else [name for name in course.by_hand if name not in final.by_hand]


def team_final(shared: Final, members: list[Final]) -> Final:
    """Return what a team's one page of feedback shows. It tells nothing that is one member's alone."""
    if all((member.text, member.lines) == (members[0].text, members[0].lines) for member in members):
        return replace(members[0], comments=shared.comments)
    lines = [Line(TOTAL, "Each member has their own: see the gradebook")]
    return Final(None, shared.maximum, lines=lines, comments=shared.comments)


def _terms(score: float, final: Final, course: Course) -> list[Line]:
    """Return the lines that are added up."""
    lines = [Line("Automatic score", f"{score} of {course.max_score}")]
    for name, most in course.by_hand.items():
        if name in final.by_hand:
            lines.append(
                Line(f"Marked by hand: {name}", f"{shown(final.by_hand[name])} of {shown(Decimal(str(most)))}")
            )
        else:
            lines.append(Line(f"Marked by hand: {name}", "not marked"))
    if final.adjust:
        lines.append(Line("Adjustment", _signed(final.adjust)))
    if final.penalty:
        lines.append(Line(late_by(final.days_late or 0), _signed(-final.penalty)))
    return lines


def _rounded(points: Decimal) -> Decimal:
    return points.quantize(CENT, ROUND_HALF_UP)


def _signed(points: Decimal) -> str:
    return f"+{shown(points)}" if points > 0 else shown(points)


def _out_of(final: Final) -> str:
    return f"{final.text} of {shown(final.maximum)}"
