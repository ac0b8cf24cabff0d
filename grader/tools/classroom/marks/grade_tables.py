"""grades.csv, and changes.csv."""

from collections.abc import Iterator
from decimal import Decimal

from ....engine.model.course import Course
from ....engine.report.harmless import harmless_line
from ..lms.sheets import csv_text, same_grade
from ..lms.words import shown, who
from .records import Final, Record


def grades_in(records: list[Record]) -> Iterator[tuple[str, str, Final, Record]]:
    """Yield the id, name and grade of each submission or grade for no work, and of each member who has their own."""
    taken = {record.id for record in records}
    for record in records:
        if record.student or record.final.text:
            yield record.id, record.name, record.final, record
        for member in record.postings:
            if member.final.text != record.final.text:
                yield f"{record.id}/{member.id}" if member.id in taken else member.id, member.name, member.final, record


def grades_csv(records: list[Record], course: Course, has_marks: bool) -> str:
    """Return the table. One who has no score has empty cells, never zeros."""
    tasks = [task.id for task in course.tasks]
    added = [*course.by_hand, "adjust", "days_late", "penalty", "final", "final_max"]
    later = [column for column in ("bonus", "work") if column not in course.by_hand]
    has_finals = has_marks or course.by_hand or course.percent_per_day
    rows: list[list[object]] = [["id", "name", "score", "max_score", "late", "notes", *tasks]]
    if has_finals:
        rows[0] += added + later
    for id, name, final, record in grades_in(records):
        summary = record.summary
        late = record.late if final.days_late is None else final.days_late > 0
        score, by_task = (summary.score, summary.scores) if summary else ("", [""] * len(tasks))
        rows.append([id, name, score, course.max_score, "yes" if late else "", notes_of(record), *by_task])
        if has_finals:
            points = [*map(final.by_hand.get, course.by_hand), final.adjust, final.days_late, final.penalty]
            rows[-1] += [*map(as_number, points), final.text, as_number(final.maximum)]
            rows[-1] += [as_number(final.bonus) if column == "bonus" else record.work for column in later]
    return csv_text(rows)


def as_number(points: Decimal | int | None) -> Decimal | None:
    """Return a number as it is to be written. As text, one below zero would be guarded like a formula."""
    return None if points is None else Decimal(shown(Decimal(points)))


def notes_of(record: Record) -> str:
    """Return all that there is to say of a record, the urgent first."""
    notes = ["Held."] if any(share.final.held for share in record.shares) else []
    notes += [concern.detail for concern in record.concerns] + (record.summary.notes if record.summary else [])
    if any(posting.name not in record.name for posting in record.postings):
        notes.append(f"Counts for {'; '.join(who(each.name, each.id) for each in record.postings)}.")
    return " ".join(dict.fromkeys(map(harmless_line, notes)))


def finals_in(records: list[Record]) -> dict[str, list[str]]:
    """Return each row's name and final grade, by id."""
    return {id: [name, final.text] for id, name, final, _ in grades_in(records)}


def changes_between(before: dict[str, list[str]], after: dict[str, list[str]]) -> list[tuple[str, str, str, str]]:
    """Return the id, the name and both grades of everyone whose grade differs between two runs."""
    changes = []
    for id, (name, _) in (before | after).items():
        old, new = (finals.get(id, ["", ""])[1] for finals in (before, after))
        if not same_grade(old, new):
            changes.append((id, name, old, new))
    return changes
