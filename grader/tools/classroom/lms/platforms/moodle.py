"""Moodle. A folder, or the front of a file's name, is Ada Quill_5512_assignsubmission_file_.

The name and the number are a participant's or a team's. The two are counted apart, so a number alone proves nothing.
"""

import re
import unicodedata
from collections import defaultdict

from ..concerns import concern
from ..entries import Entry, Student
from ..layout import Column, Layout, Row, State, Work, rows_of
from ..sheets import Sheet, letters, number, tidy
from .plain import ByPattern, Feedback, Found, Roster, grouped, student_with

NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
PARTICIPANT = re.compile(r"[^\d@]+\d+")  # "Participant 5512", in any language
STATES: dict[str, State] = {"no submission": "none", "draft": "draft", "reopened": "reopened"}
DROPPED = re.compile(r"""[\x00-\x1f&<>"`|':\\/]|(amp|lt|gt|quot|#0?39);""")  # "R&D" becomes "Ramp;D"
TIME = re.compile(r"-|(?=.*\d{4}).{,60}\d[:.h]\d\d.{,20}")  # in any language; "-" is no time yet
LATE = re.compile(r"(?:\d+ (?:year|day|hour|min|sec)s? ){,2}\blate\b", re.IGNORECASE)
MINUTES = {"year": 365 * 24 * 60, "day": 24 * 60, "hour": 60, "min": 1}


class Moodle(ByPattern):
    """Moodle's assignments, and their grading worksheet."""

    name = "moodle"
    patterns = [NAME]
    import_step = (
        "On the submissions page, choose Upload grading worksheet, and upload {file} (UTF-8, commas). "
        "Moodle skips any grade that has changed since you downloaded the worksheet: "
        "if a grade does not arrive, download the worksheet and grade again before you go on."
    )
    before_penalties = "In the assignment's settings, leave Grade penalties at No, or late work pays twice."
    has_one_column = reads_any_point = strips_comments = stops_at_maximum = True
    feedback_step = (
        "Choose Upload multiple feedback files in a zip, and upload {file}. It needs the feedback type Feedback files."
    )

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Read a download. Those who are in no team share the work of "Default group", which has no number."""
        groups = [(own[0][0], own) for own in grouped(self.matches(entries), "name", "id")]
        return [student_with(first["id"] or first["name"], first["name"], own) for first, own in groups]

    def is_header(self, header: list[str], below: list[str]) -> bool:
        """Return whether a row is the header of a grading worksheet, in any language."""
        if "identifier" in header and "grade" in header:
            return True
        worded = sum(map(bool, header)) >= 5 and not any(re.search(r"\d", cell) for cell in header)
        return bool(worded and below and PARTICIPANT.fullmatch(below[0]) and any(map(number, below)))

    def layout(self, sheet: Sheet) -> Layout:
        """Read a grading worksheet."""
        header = sheet.header
        id = header.index("identifier") if "identifier" in header else 0
        rows = rows_of(sheet, [cells for cells in sheet.body if re.search(r"\d\s*$", cells[id])], id)
        for row in rows:
            row.id = re.findall(r"\d+", row.label)[-1]
        found = english_layout(sheet, rows) if "grade" in header else translated_layout(sheet, rows)
        for column in found.columns:
            shown = [column.maximum, *(row.cells[column.index].strip() for row in rows)]
            column.decimals = max(map(len, re.findall(r"[.,](\d+)", " ".join(shown))), default=0)
        # Moodle quotes just the cells that hold a space, as no spreadsheet does.
        as_written = ",".join(f'"{cell}"' if " " in cell else cell for cell in sheet.rows[0])
        found.is_as_downloaded = '"' in as_written and sheet.start.startswith(as_written)
        return found

    def match(self, students: list[Student], layout: Layout) -> dict[str, Found]:
        """Find each submission's rows: a participant's by number and name together, and a team's by its exact name."""
        by_id = defaultdict(list)
        for row in layout.rows:
            by_id[row.id].append(row)
        teams = teams_in(layout, students)
        found: dict[str, Found] = {}
        for student in students:
            own = [row for row in by_id[student.id] if is_named(row, student.name, layout)]
            namesakes = teams.get(team_key(student.name), {})
            if len(namesakes) + bool(own) > 1:
                names = [f"'{name}'" for name in namesakes] + [row.label for row in own]
                found[student.id] = concern("teams_alike", names=" and ".join(names))
            elif namesakes:
                student.name, members = next(iter(namesakes.items()))
                student.is_team = True
                members = [row for row in members if not row.work or row.work.state != "none"]
                found[student.id] = members or concern("team_unsure", why="each says that nothing was handed in")
            elif own:
                found[student.id] = own
                if own[0].name and "?" not in own[0].name:  # the folder's name has lost its signs
                    student.name = own[0].name
            elif by_id[student.id] and not teams:
                found[student.id] = concern("other_name", id=by_id[student.id][0].label, name=student.name)
            else:
                found[student.id] = concern("not_on_roster", id=f"{student.id} or the team {student.name}")
        if 2 * sum(isinstance(rows, list) for rows in found.values()) < len(students):
            doubt = concern("team_unsure", why="most of the download does not fit this worksheet")
            found |= {each.id: doubt for each in students if each.is_team and isinstance(found[each.id], list)}
        return found

    def feedback_file(self, student: Student, feedback: Feedback) -> tuple[str, bytes] | None:
        """Name a page for the participant or the team that has this number. The name before it is ignored."""
        id = self.matches(student.originals)[0][0]["id"]
        return (f"Participant_{id}_assignfeedback_file/feedback.html", feedback.page.encode()) if id else None


def english_layout(sheet: Sheet, rows: list[Row]) -> Layout:
    """Read a worksheet by its headings."""
    header, maximum = sheet.header, ""
    for row in rows:
        cells = sheet.cells(row.cells)
        row.work, row.locked = work_in(cells), tidy(cells.get("grade can be changed", "")) == "no"
        maximum = maximum or cells.get("maximum grade", "")
    works = [row.work for row in rows if row.work]
    statuses = tidy(" ".join(sheet.cells(row.cells).get("status", "") for row in rows))
    # Had the assignment a due date, missing work would be overdue.
    if "no submission" in statuses and "overdue" not in statuses and not any(each.late or each.dues for each in works):
        for work in works:
            work.minutes_late = []
    refusal = "it is graded on a scale, not in points" if "scale" in header else ""
    comments = header.index("feedback comments") if "feedback comments" in header else None
    found = Layout(rows, [Column(header.index("grade"), "Grade", maximum, refusal, comments)])
    found.changed_at = header.index("last modified (grade)") if "last modified (grade)" in header else None
    found.not_imported = [index for index, heading in enumerate(header) if heading == "online text"]
    found.teams = [index for index, heading in enumerate(header) if heading == "group"]
    if "full name" not in header:
        found.last_steps.append("Choose Reveal student identities. Until then no grade reaches the gradebook.")
    if any("workflow" in heading for heading in header):
        found.last_steps.append("Set the marking workflow state to Released. Until then students see no grade.")
    return found


def translated_layout(sheet: Sheet, rows: list[Row]) -> Layout:
    """Read a worksheet by the places of its columns: the name comes second, and the grade just before the maximum."""
    is_blind = any(" - " in row.cells[1] for row in rows)  # then the status comes second
    if not is_blind:
        for row in rows:
            row.name = row.cells[1].strip()
    for index in range(len(sheet.header) - 1, 1, -1):
        cells = {row.cells[index] for row in rows}
        if len(cells) == 1 and number(maximum := cells.pop()):
            column = Column(index - 1, sheet.rows[sheet.top][index - 1], maximum)
            found = Layout(rows, [column], teams=list(range(2, column.index)), concerns=[concern("not_english")])
            after = range(index + 1, len(sheet.header))
            times = [each for each in after if all(TIME.fullmatch(row.cells[each].strip()) for row in rows)]
            if times:  # the last is the grade's. Comments may be among the rest, and would be overwritten
                found.changed_at, found.not_imported = times[-1], [each for each in after if each not in times]
            return found
    return Layout(rows, [])


def work_in(cells: dict[str, str]) -> Work | None:
    """Read what a row says of the work, from a status such as "Draft (not submitted) - 3 days late"."""
    status = " ".join(cells.get("status", "").split())
    if not status:
        return None
    states = [state for start, state in STATES.items() if tidy(status).startswith(start)]
    extensions = re.findall(r"extension granted until: ?(.*?)(?: -(?: |$)|$)", status, re.IGNORECASE)
    dues = [due for due in (cells.get("due date", ""), *extensions) if due not in ("", "-")]
    late = "".join(LATE.findall(status)[:1]).lower()
    time = cells.get("last modified (submission)", "")
    return Work(states[0] if states else "submitted", late, time, dues, [] if states and not late else minutes_in(late))


def minutes_in(late: str) -> list[int]:
    """Return the least and the most minutes that "2 days 3 hours late" can be. Moodle gives two units, rounded down."""
    if late == "late":
        return [1, MINUTES["year"]]
    least = sum(int(count) * MINUTES[unit] for count, unit in re.findall(r"(\d{1,4}) (year|day|hour|min)", late))
    smallest = MINUTES["day"] if "year" in late else MINUTES["hour"] if "day" in late else 1
    return [least, least + smallest - 1]


def is_named(row: Row, name: str, layout: Layout) -> bool:
    """Return whether a folder's name is a participant's: their own or the blind one, in old versions after a team's."""
    people = filter(None, [row.name, row.label.removesuffix(row.id)])
    fronts = ["", *(row.cells[index] for index in layout.teams)]
    spellings = [letters(team_key(f"{front} {person}")) for person in people for front in fronts]
    as_excel_saves = name.encode("cp1252", "replace").decode("cp1252") if "?" in row.name else name
    return letters(team_key(as_excel_saves)) in spellings


def teams_in(layout: Layout, students: list[Student]) -> dict[str, dict[str, list[Row]]]:
    """Return each team's rows by its name, and the teams by the key of that name.

    In another language the column is unknown: it is the one that holds more of the download's names than any other.
    """
    wanted = {team_key(student.name) for student in students}
    hits = {index: len(wanted & {team_key(row.cells[index]) for row in layout.rows}) for index in layout.teams}
    best = [index for index in hits if hits[index] == max(hits.values())]
    teams: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    if len(best) == 1:
        for row in layout.rows:
            if name := row.cells[best[0]].strip():
                teams[team_key(name)][name].append(row)
    return teams


def team_key(name: str) -> str:
    """Return a name less only what Moodle changes when it makes a folder's name of it."""
    name = unicodedata.normalize("NFC", name)
    while DROPPED.search(name):
        name = DROPPED.sub("", name)
    return " ".join(name.replace("_", " ").split())
