"""Find each submission's rows of the gradebook. A name can refuse a match, but never make one."""

from collections import defaultdict

from .concerns import Concern, concern
from .downloads import PLAIN, Download
from .entries import Student
from .gradebook import Found, Gradebook, Index, Row, rows_under
from .links import Links, link_key
from .names import ALIKE, contradicts, is_same_name, likeness
from .sheets import id_key, tidy
from .words import named, who


def match(download: Download, book: Gradebook, links: Links) -> dict[str, Found]:
    """Return each submission's rows, or why it has none, by its id. A link wins over the ids."""
    found, claims = _by_ids(download, book), defaultdict(list)
    any_id = rows_under(book.rows, lambda row: [id.lstrip("0") for id in row.ids])  # Excel's 007
    any_id |= rows_under(book.rows, lambda row: row.ids)
    for student in download.students:
        if linked := links.get(link_key(student.id)):
            found[student.id] = _by_links(student, linked, any_id, book.rows)
        elif student.doubt:
            found[student.id] = student.doubt
        if isinstance(rows := found[student.id], list):
            _take_name(student, rows)
            for row in rows:
                claims[row].append(student.id)
    for row, ids in claims.items():
        if len(ids) > 1:
            found |= dict.fromkeys(ids, concern("rivals", count=len(ids), id=row.id))
    titles = {tidy(student.title) for student in download.students}
    for column in book.columns:
        if tidy(column.title) in titles - {""} and tidy(book.column.title) not in titles:
            book.concerns.append(concern("other_column", title=column.title.strip(), column=book.heading))
    return found


def _by_ids(download: Download, book: Gradebook) -> dict[str, Found]:
    """Find each submission's rows by its ids. Two platforms' own numbers are never compared."""
    platform, students = download.platform, download.students
    is_own = platform.name == book.platform and platform.shares_ids
    if is_own and (found := book.match(students)):
        return found
    own, shared = rows_under(book.rows, lambda row: [row.id]), rows_under(book.rows, lambda row: row.known_as)
    index = own if is_own else _for_folders(students, own, shared) if platform is PLAIN else shared
    found = {student.id: _one_student([student.id] if is_own else student.known_as, index) for student in students}
    for student in students:
        rows, everyone = found[student.id], (row.name for row in book.rows)
        if platform.checks_names and isinstance(rows, list) and contradicts(student.name, [rows[0].name], everyone):
            found[student.id] = concern("other_name", id=rows[0].id, name=student.name)
    return found


def _for_folders(students: list[Student], own: Index, shared: Index) -> Index:
    """Return the kind of id that more folders are named by, or both kinds if they tie."""
    ids = {id_key(id) for student in students for id in student.known_as}
    if lead := len(ids & own.keys()) - len(ids & shared.keys()):
        return own if lead > 0 else shared
    return {id: own.get(id, []) + shared.get(id, []) for id in ids}


def _one_student(ids: list[str], index: Index) -> Found:
    """Return the rows that one student's ids lead to."""
    rows = list(dict.fromkeys(row for id in ids for row in index.get(id_key(id), [])))
    if not ids:
        return concern("no_shared_id")
    if not rows:
        return concern("not_on_roster", id=" or ".join(ids))
    return concern("id_of_several", id=" or ".join(ids)) if len({row.id for row in rows}) > 1 else rows


def _by_links(student: Student, links: dict[str, str], index: Index, roster: list[Row]) -> Found:
    """Return the rows that are linked to a submission, unless the names contradict the link."""
    rows, is_confirmed = [], True
    for id, called in links.items():
        found = _one_student([id], index)
        if isinstance(found, Concern):
            return found
        rows += found
        is_confirmed &= is_same_name(called, found[0].name)
    if student.name and len({row.id for row in rows}) == 1:
        is_doubtful = contradicts(student.name, [rows[0].name], (row.name for row in roster))
    else:  # a team or a folder may be called anything, but for the name or the id of someone else
        meant = {row for row in roster if is_same_name(student.name or student.id, row.name)}
        meant.update(row for id in student.known_as for row in index.get(id_key(id), []))
        is_doubtful = bool(meant) and meant.isdisjoint(rows)
    if is_doubtful and not is_confirmed:
        linked = named([who(row.name, row.id) for row in rows])
        return concern("link_contradicted", name=student.name or student.id, linked=linked)
    return list(dict.fromkeys(rows))


def _take_name(student: Student, rows: list[Row]) -> None:
    """Give a submission the gradebook's name, if its own is missing or like "quillada"."""
    student.is_team |= len({row.id for row in rows}) > 1
    is_squeezed = " " not in student.name and likeness(student.name, rows[0].name) >= ALIKE
    if not student.name or (is_squeezed and not student.is_team):
        student.name = "; ".join(dict.fromkeys(row.name for row in rows if row.name))
