"""The instructor's links from the download's ids to the gradebook's: ids.csv."""

from collections import defaultdict
from pathlib import Path

from ....engine.front.cli import save
from .entries import Student
from .sheets import Sheet, as_text, bare_id, csv_text, id_key, read_sheet

COLUMNS = ["download_id", "gradebook_id"]
Links = dict[str, list[str]]  # by link_key of the download's id


def link_key(id: str) -> str:
    """Return the same key for an id and for the cell that it becomes in a table."""
    return id_key(bare_id(as_text(id.strip())))


def read_links(path: Path) -> Links:
    """Read the links that are filled in. A team has a row for each member."""
    sheet = _link_sheet(path)
    source, target = map(_headings(sheet.header).index, COLUMNS)
    links = defaultdict(list)
    for row in sheet.body:
        if row[target].strip():
            links[link_key(bare_id(row[source]))].append(bare_id(row[target]))
    return dict(links)


def offer_links(path: Path, students: list[Student]) -> None:
    """Write a file of links to fill in, or add the missing students to the one that is there."""
    if not path.exists():
        save(path, "\ufeff" + csv_text([[*COLUMNS, "name"]]))
    sheet = _link_sheet(path)
    header = _headings(sheet.header)
    listed = {link_key(bare_id(row[header.index("download_id")])) for row in sheet.body}
    missing = [student for student in students if link_key(student.id) not in listed]
    for student in missing:
        cells = {"download_id": student.id, "name": student.name}
        sheet.rows.append([as_text(cells.get(heading, "")) for heading in header])
    if missing:
        save(path, sheet.content())


def _link_sheet(path: Path) -> Sheet:
    wanted = f"a file of links: no header row has {' and '.join(COLUMNS)}"
    return read_sheet(path, lambda header, _: set(COLUMNS) <= set(_headings(header)), wanted)


def _headings(header: list[str]) -> list[str]:
    return [heading.replace(" ", "_") for heading in header]
