"""grades.csv, and changes.csv."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ....engine.model.course import Course
from ....engine.report.harmless import harmless_line
from ..lms.sheets import csv_text, number
from ..lms.words import shown, who
from .records import Final, Record

Change = tuple[str, str, str, str]  # id, name, before, after


class Grade(NamedTuple):
    """One row of grades.csv."""

    id: str
    name: str
    final: Final
    record: Record


def grades_in(records: list[Record]) -> Iterator[Grade]:
    """Yield each submission, each member whose grade is not their team's, and each grade given for no work."""
    taken = {record.id for record in records}
    for record in records:
        if record.student or record.final.text:
            yield Grade(record.id, record.name, record.final, record)
        for member in record.postings:
            if member.final.text != record.final.text:
                id = f"{record.id}/{member.id}" if member.id in taken else member.id
                yield Grade(id, member.name, member.final, record)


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
    return {grade.id: [grade.name, grade.final.text] for grade in grades_in(records)}


def changes_between(before: dict[str, list[str]] | None, after: dict[str, list[str]]) -> list[Change]:
    """Return each grade that differs from the last run's. A first run has none."""
    if before is None:
        return []
    changes = []
    for id, (name, _) in (before | after).items():
        old, new = (finals.get(id, ["", ""])[1] for finals in (before, after))
        if old != new and (number(old) is None or number(old) != number(new)):
            changes.append((id, name, old, new))
    return changes
