"""The tables that a run writes: the grades, what has changed, and a blank file of marks."""

from collections.abc import Iterator
from decimal import Decimal

from ....engine.report.harmless import harmless_line
from ..lms.sheets import csv_text, same_grade
from ..lms.words import shown, who
from .ledger import Ledger
from .records import Final, Record
from .table import FIELDS
from .whose_marks import Marks

Finals = dict[str, list[str]]  # each row's name and final grade, by id


def grades_in(records: list[Record]) -> Iterator[tuple[str, str, Final, Record]]:
    """Yield the id, name and grade of each record that has work or a grade, and of odd members."""
    taken = {record.id for record in records}
    for record in records:
        if record.student or record.final.text:
            yield record.id, record.name, record.final, record
        for member in record.postings:
            if member.final.text != record.final.text:
                id = f"{record.id}/{member.id}" if member.id in taken else member.id
                yield id, member.name, member.final, record


def grades_csv(ledger: Ledger, has_marks: bool) -> str:
    """Return the table. One who has no score has empty cells, never zeros."""
    scheme, tasks = ledger.scheme, [task.id for task in ledger.scheme.tasks]
    later = [column for column in ("bonus", "work") if column not in scheme.by_hand]
    header = ["id", "name", "score", "max_score", "late", "notes", *tasks]
    if has_marks or scheme.by_hand or scheme.percent_per_day:
        header += [*scheme.by_hand, "adjust", "days_late", "penalty", "final", "final_max", *later]
    rows: list[list[object]] = []
    for id, name, final, record in grades_in(ledger.records):
        summary = record.summary
        late = record.late if final.days_late is None else final.days_late > 0
        score, by_task = (summary.score, summary.scores) if summary else ("", [""] * len(tasks))
        points = [*map(final.by_hand.get, scheme.by_hand), final.adjust, final.days_late, final.penalty]
        row = [id, name, score, scheme.max_score, "yes" if late else "", notes_of(record), *by_task]
        row += [*map(as_number, points), final.text, as_number(final.maximum)]
        row += [as_number(final.bonus) if column == "bonus" else record.work for column in later]
        rows.append(row[: len(header)])
    return csv_text([header, *rows])


def as_number(points: Decimal | int | None) -> Decimal | None:
    """Return a number as it is to be written. As text, -2 would be guarded like a formula."""
    return None if points is None else Decimal(shown(Decimal(points)))


def notes_of(record: Record) -> str:
    """Return all that there is to say of a record, the urgent first."""
    notes = ["Held."] if any(share.final.held for share in record.shares) else []
    notes += [concern.detail for concern in record.concerns]
    notes += record.summary.notes if record.summary else []
    if any(posting.name not in record.name for posting in record.postings):
        notes.append(f"Counts for {'; '.join(who(each.name, each.id) for each in record.postings)}.")
    return " ".join(dict.fromkeys(map(harmless_line, notes)))


def changes_between(before: Finals, after: Finals) -> Iterator[tuple[str, str, str, str]]:
    """Yield the id, the name and both grades of everyone whose grade differs between two runs."""
    for id, (name, _) in (before | after).items():
        old, new = (finals.get(id, ["", ""])[1] for finals in (before, after))
        if not same_grade(old, new):
            yield id, name, old, new


def blank_marks(marks: Marks, records: list[Record]) -> bytes:
    """Return a table with a row for each graded record. A team with no clear id has its members'."""
    people, by_hand = marks.people, marks.ledger.scheme.by_hand
    others = [name for name in (*FIELDS, "accept", "work") if name not in map(str.casefold, by_hand)]
    rows = [["id", "name", *by_hand, *others]]
    for record in filter(lambda record: record.summary, records):
        author = people.by_key[record.key]
        members = dict.fromkeys(people.by_key[share.keys[-1]] for share in record.shares)
        for person in [author] if people.clear_id(author) else members:
            cells = {"id": people.id_for(person), "name": person.names[0], "work": record.work}
            rows.append(["" if column in by_hand else cells.get(column, "") for column in rows[0]])
    return csv_text(rows).encode("utf-8-sig")
