"""Decide which gradebook rows each submission belongs to. A person's name can refuse a match, but never make one."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .concerns import Concern, concern
from .downloads import Download
from .entries import Student
from .gradebook import Gradebook
from .layout import Row
from .links import Links, link_key
from .names import are_alike, is_same_name, names_differ
from .platforms.plain import Found
from .sheets import id_key, tidy
from .words import named, who

Index = dict[str, list[Row]]


@dataclass
class Matching:
    """The rows that take each submission's grade, and why the other submissions have none."""

    rows: dict[str, list[Row]] = field(default_factory=dict)  # by the download's id
    unmatched: dict[str, Concern] = field(default_factory=dict)
    absent: list[Row] = field(default_factory=list)  # those that no submission leads to
    concerns: list[Concern] = field(default_factory=list)  # about the two files as a whole


def match(download: Download, book: Gradebook, links: Links) -> Matching:
    """Match every submission. Where the instructor gave links, they replace what the ids would say."""
    by_ids = _by_ids(download, book)
    any_id = _index(book.rows, lambda row: row.ids)
    matching = Matching()
    for student in download.students:
        linked = links.get(link_key(student.id))
        found = _by_links(student, linked, any_id, book.rows) if linked else student.doubt or by_ids[student.id]
        if isinstance(found, Concern):
            matching.unmatched[student.id] = found
        else:
            matching.rows[student.id] = list(dict.fromkeys(found))
            _take_name(student, found)
    _drop_rivals(matching)
    taken = {row for rows in matching.rows.values() for row in rows}
    matching.absent = [row for row in book.rows if row not in taken]
    if len(matching.unmatched) > 1 and not taken and concern("no_shared_id") not in matching.unmatched.values():
        for id, why in matching.unmatched.items():
            matching.unmatched[id] = concern("other_gradebook", why=why.detail)
    titles = {tidy(student.title): student.title for student in download.students}
    if tidy(book.column.title) not in titles:
        others = [titles[tidy(column.title)] for column in book.layout.columns if tidy(column.title) in titles]
        matching.concerns += [concern("other_column", title=title, column=book.heading) for title in others if title]
    return matching


def _by_ids(download: Download, book: Gradebook) -> dict[str, Found]:
    """Find each submission's rows by its ids. Two platforms' own numbers meet only by chance, and are not compared."""
    platform, students = download.platform, download.students
    if platform is book.platform and (found := platform.match(students, book.layout)):
        return found
    own, shared = _index(book.rows, lambda row: [row.id]), _index(book.rows, lambda row: row.known_as)
    if platform is book.platform and platform.shares_ids:
        found = {student.id: _one_student([student.id], own) for student in students}
    else:
        index = _index_for_folders(students, own, shared) if platform.name == "plain" else shared
        found = {student.id: _one_student(student.known_as, index) for student in students}
    for student in students:
        rows = found[student.id]
        if platform.checks_names and isinstance(rows, list) and names_differ(student.name, rows[0].name):
            found[student.id] = concern("other_name", id=rows[0].id, name=student.name)
    return found


def _index_for_folders(students: list[Student], own: Index, shared: Index) -> Index:
    """Return the kind of id that more of the folders are named by, or both kinds if that does not tell."""
    ids = {id_key(id) for student in students for id in student.known_as}
    lead = len(ids & own.keys()) - len(ids & shared.keys())
    if lead:
        return own if lead > 0 else shared
    return {id: own.get(id, []) + shared.get(id, []) for id in ids}


def _one_student(ids: list[str], index: Index) -> Found:
    """Return the rows that one student's ids lead to."""
    rows = [row for id in ids for row in index.get(id_key(id), [])]
    if not ids:
        return concern("no_shared_id")
    if not rows:
        return concern("not_on_roster", id=" or ".join(ids))
    return concern("id_of_several", id=" or ".join(ids)) if len({row.id for row in rows}) > 1 else rows


def _by_links(student: Student, links: dict[str, str], index: Index, roster: list[Row]) -> Found:
    """Return the rows of everyone whom the instructor has linked to a submission, unless the names contradict it."""
    rows, is_confirmed = [], True
    for id, called in links.items():
        found = _one_student([id], index)
        if isinstance(found, Concern):
            return found
        rows += found
        is_confirmed &= is_same_name(called, found[0].name)
    if not is_confirmed and _contradicts(student.name, rows, roster):
        return concern("link_contradicted", name=student.name, linked=named([who(row.name, row.id) for row in rows]))
    return rows


def _contradicts(name: str, linked: list[Row], roster: list[Row]) -> bool:
    """Return whether a submission's name is not that of the one who is linked, or is that of someone who is not."""
    if not name or any(is_same_name(name, row.name) for row in linked):
        return False
    is_team = len({row.id for row in linked}) > 1  # which has a name of its own
    return (not is_team and names_differ(name, linked[0].name)) or any(is_same_name(name, row.name) for row in roster)


def _take_name(student: Student, rows: list[Row]) -> None:
    """Give a submission the gradebook's names, if it has none or one that is run together, as "quillada" is."""
    student.is_team |= len({row.id for row in rows}) > 1
    is_squeezed = " " not in student.name and are_alike(student.name, rows[0].name)
    if not student.name or (is_squeezed and not student.is_team):
        student.name = "; ".join(dict.fromkeys(row.name for row in rows if row.name))


def _drop_rivals(matching: Matching) -> None:
    """Give a row no grade if two submissions claim it."""
    claims = defaultdict(list)
    for id, rows in matching.rows.items():
        for row in rows:
            claims[row].append(id)
    for row, ids in claims.items():
        if len(ids) > 1:
            for id in ids:
                matching.rows.pop(id, None)
                matching.unmatched[id] = concern("rivals", count=len(ids), id=row.id)


def _index(rows: list[Row], ids_of: Callable[[Row], Iterable[str]]) -> Index:
    index = defaultdict(list)
    for row in rows:
        for id in set(map(id_key, ids_of(row))):
            index[id].append(row)
    return dict(index)
