"""The instructor's links from the download's ids to the gradebook's: ids.csv."""

from pathlib import Path

from ....engine.front.cli import save
from .entries import Student
from .sheets import Sheet, as_text, bare_id, id_key, read_sheet

COLUMNS = ["download_id", "gradebook_id"]
# By link_key of the download's id: each gradebook_id, with the gradebook_name that confirms it, if any.
Links = dict[str, dict[str, str]]


def link_key(id: str) -> str:
    """Return the same key for an id and for the cell that it becomes in a table."""
    return id_key(bare_id(as_text(id.strip())))


def read_links(path: Path) -> Links:
    """Read the links that are filled in. A team has a row for each member."""
    sheet, links = _link_sheet(path), Links()
    for row in sheet.body:
        cells = sheet.cells(row)
        if id := bare_id(cells.get("gradebook_id", "")):
            links.setdefault(_key_in(sheet, row), {})[id] = cells.get("gradebook_name", "")
    return links


def offer_links(path: Path, students: list[Student]) -> None:
    """Write a file of links to fill in, or add the missing students to the one that is there."""
    sheet = _link_sheet(path) if path.exists() else _new_sheet()
    listed = {_key_in(sheet, row) for row in sheet.body}
    if missing := [student for student in students if link_key(student.id) not in listed]:
        _save_with(path, sheet, [{"download_id": student.id, "name": student.name} for student in missing])


def set_link(path: Path, download_id: str, name: str, members: dict[str, str]) -> None:
    """Link a submission to these ids, each confirmed by its name in the gradebook, in place of its earlier links."""
    sheet = _link_sheet(path) if path.exists() else _new_sheet()
    sheet.rows[sheet.top + 1 :] = [row for row in sheet.body if _key_in(sheet, row) != link_key(download_id)]
    sheet.column("gradebook_name")
    own = {"download_id": download_id, "name": name}
    _save_with(path, sheet, [own | {"gradebook_id": id, "gradebook_name": called} for id, called in members.items()])


def _link_sheet(path: Path) -> Sheet:
    """Read a file of links, whose headings may have spaces for their underscores."""
    wanted = f"a file of links: no header row has {' and '.join(COLUMNS)}"
    sheet = read_sheet(path, lambda header, _: set(COLUMNS) <= {each.replace(" ", "_") for each in header}, wanted)
    sheet.header = [heading.replace(" ", "_") for heading in sheet.header]
    return sheet


def _new_sheet() -> Sheet:
    return Sheet("", [[*COLUMNS, "name", "gradebook_name"]], 0, encoding="utf-8-sig")


def _save_with(path: Path, sheet: Sheet, more: list[dict[str, str]]) -> None:
    sheet.rows += [[as_text(cells.get(heading, "")) for heading in sheet.header] for cells in more]
    save(path, sheet.content())


def _key_in(sheet: Sheet, row: list[str]) -> str:
    return link_key(bare_id(sheet.cells(row).get("download_id", "")))
