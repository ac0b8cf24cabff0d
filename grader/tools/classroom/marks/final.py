"""The final grade: the score, plus hand marks and adjustments, less the late penalty."""

from decimal import ROUND_HALF_UP, Decimal

from ...settings.scheme import CENT, Scheme, late_by
from ..lms.words import shown
from ..results.summary import Summary
from .records import Final, Line
from .table import Mark

TOTAL, ZERO = "Final grade", Decimal(0)
NOT_KNOWN = (TOTAL, "not known yet")


def final_of(summary: Summary | None, mark: Mark, days_late: int | None, scheme: Scheme) -> Final:
    """Add up a grade, and write its sum line by line. An override replaces the total."""
    unasked = dict.fromkeys(scheme.by_hand, ZERO) if summary and summary.is_empty else {}
    final = Final(
        maximum=scheme.maximum,
        comments=mark.comments,
        line_comments=mark.line_comments,
        by_hand=unasked | mark.by_hand,  # empty work needs no hand mark
        adjust=mark.adjust or ZERO,
        bonus=mark.bonus or ZERO,
        days_late=days_late,
        penalty=scheme.penalty_for(days_late or 0),
    )
    if summary:
        final.lines = _terms(summary, final, scheme)
    if mark.override is not None:
        final.overridden, final.excused = True, mark.override == "EX"
        final.points = None if mark.override == "EX" else mark.override.quantize(CENT, ROUND_HALF_UP)
        total = "Excused" if final.excused else out_of(final.text, final.maximum)
        final.lines.append((f"{TOTAL}, as set by staff", total))
    elif summary and final.by_hand.keys() < scheme.by_hand.keys():
        final.lines.append(NOT_KNOWN)
    elif summary:
        _add_up(final, summary, scheme)
    return final


def _terms(summary: Summary, final: Final, scheme: Scheme) -> list[Line]:
    """Return the lines that are added up."""
    lines = [("Automatic score", out_of(summary.score, scheme.max_score))]
    for name, most in scheme.by_hand.items():
        points = out_of(final.by_hand[name], most) if name in final.by_hand else "not marked"
        lines.append((f"Marked by hand: {name}", points))
    others = {"Adjustment": final.adjust, "Bonus": final.bonus, late_by(final.days_late or 0): -final.penalty}
    return lines + [(label, f"{points.normalize():+f}") for label, points in others.items() if points]


def _add_up(final: Final, summary: Summary, scheme: Scheme) -> None:
    """Give a grade its total. Only a bonus, or a bonus task, can take it past the maximum."""
    by_people = sum(final.by_hand.values()) + final.adjust + final.bonus
    total = Decimal(str(summary.score)) + by_people - final.penalty
    tasks = zip(summary.scores, scheme.tasks, strict=True)
    earned = sum(Decimal(str(score)) for score, task in tasks if task.bonus)
    highest = final.maximum + final.bonus + earned
    kept = min(max(total, ZERO), highest)
    if kept != total:
        final.lines.append((f"A grade stays between 0 and {shown(highest)}", f"{(kept - total).normalize():+f}"))
    final.points, final.cut = kept.quantize(CENT, ROUND_HALF_UP), max(total - kept, ZERO)
    final.lines = [*final.lines, (TOTAL, out_of(final.text, final.maximum))] if final.lines[1:] else []


def out_of(points: Decimal | float | str, most: Decimal | float) -> str:
    """Return words such as "7.5 of 10"."""
    return f"{shown(Decimal(str(points)))} of {shown(Decimal(str(most)))}"
