"""The files that a run offers to be filled in: ids.csv and marks.csv. Nothing that a person has put in them is lost."""

from ...engine.front.cli import save
from .inputs import MARKS, Inputs
from .lms.links import offer_links
from .lms.sheets import csv_text
from .marks.people import People
from .marks.records import Record
from .marks.table import filled_cells
from .results.folder import LINKS
from .results.origin import command_line


def write_offers(inputs: Inputs, in_order: list[Record]) -> list[str]:
    """Write the files that there is a need to fill in, and return the lines that name them."""
    options = inputs.options
    lines, links, marks = [], options.out / LINKS, options.out / MARKS
    unmatched = [record.student for record in in_order if record.student and record.unmatched]
    if unmatched and options.ids:
        lines.append(f"The file of links is {options.ids}: give each of the others a download_id and a gradebook_id.")
    elif unmatched:
        offer_links(links, unmatched)
        lines.append(f"The file of links is {links}: fill in gradebook_id, and grade again with --ids {links}")
    if not inputs.ledger.origin.marks and (inputs.course.by_hand or any(record.final.held for record in in_order)):
        blank = blank_marks(in_order, inputs.marks.people, list(inputs.course.by_hand))
        if not marks.exists() or (not filled_cells(marks) and marks.read_bytes() != blank):
            save(marks, blank)
        lines.append(f"To mark beside the code: {command_line(['mark', str(options.out), '--marks', MARKS])}")
        lines.append(f"Or fill in the blank file {marks}, and grade again with --marks {marks}")
    return lines


def blank_marks(in_order: list[Record], people: People, hand_marks: list[str]) -> bytes:
    """Return a table with a row for each graded submission. A team with no id of its own has one for each member."""
    others = ["adjust", "override", "due", "comment", "bonus", "accept", "work"]
    header = ["id", "name", *hand_marks, *(name for name in others if name not in map(str.casefold, hand_marks))]
    rows = [header]
    for record in filter(lambda record: record.summary, in_order):
        author = people.by_key[record.shares[0].keys[0]]
        members = dict.fromkeys(people.by_key[share.keys[-1]] for share in record.shares)
        for person in [author] if people.clear_id(author) else members:
            cells = {"id": people.id_for(person), "name": person.names[0], "work": record.work}
            rows.append(["" if column in hand_marks else cells.get(column, "") for column in header])
    return ("\ufeff" + csv_text(rows)).encode()
