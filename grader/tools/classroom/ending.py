"""The lines that end a run: what was done, who needs a person, and last what to upload."""

from pathlib import Path

from ...engine.report.harmless import harmless_line
from .lms.words import MOST_NAMED, named, who
from .marks.records import Share
from .pages.overview import Cause, ClassOverview
from .results.folder import CHANGES, GRADEBOOK, GRADES, PAGE

LONGEST = 5000  # characters of a line


def ending(overview: ClassOverview, out: Path, notices: list[str]) -> str:
    """Return the text, with no control code of anybody's in it."""
    blocks = [done(overview, out), replaced(overview), needs_a_person(overview.causes), overview.warnings + notices]
    if overview.steps:
        is_held = any(cause.blocking for cause in overview.causes)
        heading = "To hand back what is ready, in this order:" if is_held else "To hand back, in this order:"
        blocks.append([heading, *(f"  {number}. {step}" for number, step in enumerate(overview.steps, 1))])
    return "\n\n".join("\n".join(harmless_line(line, LONGEST) for line in block) for block in blocks if block)


def done(overview: ClassOverview, out: Path) -> list[str]:
    """Say how the class did, and where the results are."""
    lines = [overview.headline, f"Class page: {out / PAGE}", f"Grades:     {out / GRADES}"]
    if overview.column:
        rows = [posting for record in overview.records for posting in record.postings]
        filled = sum(posting.is_uploaded for posting in rows)
        lines.append(f"Gradebook:  {out / GRADEBOOK}, with {filled:,} rows filled in '{overview.column}'")
    if overview.changes:
        lines.append(f"Changes:    {out / CHANGES}, with {len(overview.changes):,} since the last run")
    return lines


def replaced(overview: ClassOverview) -> list[str]:
    """List each grade of the gradebook that gives way to another. Those that a person may have given are all named."""
    postings, lines = overview.postings(), []
    if updated := postings.get("updated"):
        lines.append(f"Updated from an earlier run: {named([before_and_after(each) for each in updated])}")
    if others := postings.get("replaced"):
        lines += ["Replaced in the gradebook:", *(f"  - {before_and_after(each)}" for each in others)]
    return lines


def before_and_after(posting: Share) -> str:
    """Return whose cell changes, and how."""
    return f"{who(posting.name, posting.id)}: '{posting.before}' becomes {posting.after}"


def needs_a_person(causes: list[Cause]) -> list[str]:
    """List each cause, those whom it concerns, and its next step."""
    if not causes:
        return ["Nobody needs a person."]
    lines = ["Needs a person:"]
    for cause in causes:
        cases = []
        for concern, records in cause.alike():
            names = named([who(record.name, record.id) for record in records])
            cases.append(f"  - {names}: {concern.detail}" if names else f"  - {concern.detail}")
        if len(cases) > MOST_NAMED:
            cases[MOST_NAMED:] = [f"  - and {len(cases) - MOST_NAMED:,} more, on the class page"]
        count = f"{len(cause.cases):,}, held" if cause.blocking else f"{len(cause.cases):,}"
        lines += [f"{cause.cause} ({count})", *cases, f"    Next: {cause.step}"]
    return lines
