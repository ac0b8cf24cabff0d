"""Decide which gradebook rows each submission belongs to: by id, and never by a student's name."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...engine.cli import save
from .downloads import Download
from .entries import Student
from .gradebook import Gradebook
from .layout import Row
from .sheets import Sheet, as_text, bare_id, csv_text, id_key, read_sheet

LINK_COLUMNS = ["download_id", "gradebook_id"]
Index = dict[str, list[Row]]


@dataclass
class Matching:
    """The rows that take each submission's score, and why the other submissions have none."""

    rows: dict[str, list[Row]] = field(default_factory=dict)  # by the download's id
    unmatched: dict[str, str] = field(default_factory=dict)


def match(download: Download, gradebook: Gradebook, links: dict[str, list[str]]) -> Matching:
    """Match every submission. Where the instructor gave links, they replace what the ids would say."""
    own = _index(gradebook.rows, lambda row: [row.id])
    shared = _index(gradebook.rows, lambda row: row.known_as)
    either = _index(gradebook.rows, lambda row: [row.id, *row.known_as])
    by_own_id = _same_ids(download, gradebook, own, shared)
    groups = {}
    if download.platform == gradebook.platform.name:
        groups = gradebook.platform.teams(download.students, gradebook.rows, gradebook.column.index)
    matching = Matching()
    for student in download.students:
        if ids := links.get(id_key(bare_id(student.id))):
            found = {id: either.get(id_key(id), []) for id in ids}
        elif student.id in groups:
            found = {row.id: [row] for row in groups[student.id]} or {f"of the group {student.name}": []}
        elif by_own_id:
            found = {student.id: own.get(id_key(student.id), [])}
        else:
            rows = [row for id in student.known_as for row in shared.get(id_key(id), [])]
            found = {" or ".join(student.known_as): rows}
        if problem := _problem(found):
            matching.unmatched[student.id] = problem
        else:
            matching.rows[student.id] = list(dict.fromkeys(row for rows in found.values() for row in rows))
    _drop_rivals(matching)
    return matching


def _same_ids(download: Download, gradebook: Gradebook, own: Index, shared: Index) -> bool:
    """Return whether the download uses the gradebook's own ids. Two platforms' numbers may meet by chance."""
    if download.platform == "plain":
        ids = {id_key(student.id) for student in download.students}
        return len(ids & own.keys()) > len(ids & shared.keys())
    return download.platform == gradebook.platform.name and gradebook.platform.shares_ids


def _problem(found: dict[str, list[Row]]) -> str | None:
    for id, rows in found.items():
        if not id:
            return "Not matched: the download and the gradebook share no id."
        if not rows:
            return f"Not on the roster: no row of the gradebook has the id {id}."
        if len({row.id for row in rows}) > 1:
            return f"Not matched: more than one student in the gradebook has the id {id}."
    return None


def _drop_rivals(matching: Matching) -> None:
    """Give a row no score if two submissions claim it."""
    claims = defaultdict(list)
    for id, rows in matching.rows.items():
        for row in rows:
            claims[row].append(id)
    for row, ids in claims.items():
        for id in ids if len(ids) > 1 else []:
            matching.rows.pop(id, None)
            matching.unmatched[id] = f"Not matched: {len(ids)} submissions lead to the gradebook's {row.id}."


def _index(rows: list[Row], ids_of: Callable[[Row], Iterable[str]]) -> Index:
    index = defaultdict(list)
    for row in rows:
        for id in set(map(id_key, ids_of(row))):
            index[id].append(row)
    return dict(index)


def read_links(path: Path) -> dict[str, list[str]]:
    """Read the instructor's links from download ids to gradebook ids. A group has a row for each member."""
    sheet = _link_sheet(path)
    source, target = map(_headings(sheet.header).index, LINK_COLUMNS)
    links = defaultdict(list)
    for row in sheet.body:
        if row[target].strip():
            links[id_key(bare_id(row[source]))].append(bare_id(row[target]))
    return dict(links)


def offer_links(path: Path, students: list[Student]) -> None:
    """Write a file of links to fill in, or add the missing students to the one that is there."""
    if not path.exists():
        save(path, "\ufeff" + csv_text([[*LINK_COLUMNS, "name"]]))
    sheet = _link_sheet(path)
    header = _headings(sheet.header)
    listed = {id_key(bare_id(row[header.index("download_id")])) for row in sheet.body}
    for student in students:
        if id_key(bare_id(student.id)) not in listed:
            cells = {"download_id": student.id, "name": student.name}
            sheet.rows.append([as_text(cells.get(heading, "")) for heading in header])
    save(path, sheet.text())


def _link_sheet(path: Path) -> Sheet:
    wanted = f"a file of links: no header row has {' and '.join(LINK_COLUMNS)}"
    return read_sheet(path, lambda header, _: set(LINK_COLUMNS) <= set(_headings(header)), wanted)


def _headings(header: list[str]) -> list[str]:
    return [heading.replace(" ", "_") for heading in header]
