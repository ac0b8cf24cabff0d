"""The instructor's links from the download's ids to the gradebook's: ids.csv."""

from pathlib import Path

from ....engine.front.cli import save
from ....engine.model.errors import UsageError
from .entries import Student
from .sheets import Sheet, as_text, bare_id, id_key, read_bytes, read_sheet
from .workbooks import is_workbook

COLUMNS = ["download_id", "gradebook_id"]
# By link_key of the download's id: each gradebook_id, with any gradebook_name that confirms it.
Links = dict[str, dict[str, str]]


def link_key(id: str) -> str:
    """Return the same key for an id and for the cell that it becomes in a table."""
    return id_key(bare_id(as_text(bare_id(id))))


def read_links(path: Path) -> Links:
    """Read the links that are filled in. A team has a row for each member."""
    sheet, links = _link_sheet(path), Links()
    for cells in map(sheet.cells, sheet.body):
        if id := bare_id(cells.get("gradebook_id", "")):
            members = links.setdefault(link_key(cells.get("download_id", "")), {})
            members[id] = cells.get("gradebook_name", "")
    return links


def offer_links(path: Path, students: list[Student]) -> None:
    """Write a file of links to fill in, or add the missing students to the one that is there."""
    sheet = _link_sheet(path, may_be_new=True)
    listed = {link_key(row[sheet.column("download_id")]) for row in sheet.body}
    if missing := [student for student in students if link_key(student.id) not in listed]:
        _save_with(path, sheet, [{"download_id": student.id, "name": student.name} for student in missing])


def set_link(path: Path, download_id: str, name: str, members: dict[str, str]) -> None:
    """Replace a submission's links by these ids, each confirmed by its name in the gradebook."""
    sheet = _link_sheet(path, may_be_new=True)
    sheet.column("gradebook_name")
    index = sheet.column("download_id")
    sheet.rows[sheet.top + 1 :] = [row for row in sheet.body if link_key(row[index]) != link_key(download_id)]
    own = {"download_id": download_id, "name": name}
    _save_with(path, sheet, [own | {"gradebook_id": id, "gradebook_name": called} for id, called in members.items()])


def _link_sheet(path: Path, may_be_new: bool = False) -> Sheet:
    """Read a file of links, whose headings may have spaces for their underscores."""
    if may_be_new and not path.exists():
        return Sheet("", [[*COLUMNS, "name", "gradebook_name"]], 0)
    wanted = f"a file of links: no header row has {' and '.join(COLUMNS)}"
    sheet = read_sheet(path, lambda header, _: set(COLUMNS) <= {each.replace(" ", "_") for each in header}, wanted)
    sheet.header = [heading.replace(" ", "_") for heading in sheet.header]
    return sheet


def _save_with(path: Path, sheet: Sheet, more: list[dict[str, str]]) -> None:
    if path.exists() and is_workbook(read_bytes(path)):
        raise UsageError(f"'{path}' is a workbook, which saving would spoil. Add the link there yourself.")
    sheet.rows += [[as_text(cells.get(heading, "")) for heading in sheet.header] for cells in more]
    save(path, sheet.content())
