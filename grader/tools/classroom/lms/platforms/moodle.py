"""Moodle. A folder, or the front of a file's name, is Ada Quill_5512_assignsubmission_file_.

That is a participant or a team. The two are numbered apart, so a number alone proves nothing.
"""

import re
import unicodedata
from collections import defaultdict

from ..concerns import concern
from ..entries import Student
from ..gradebook import Column, Found, Gradebook, Row, State, Work, rows_under
from ..sheets import letters, number, tidy
from .plain import ByPattern

NAME = r"(?P<whose>(?P<name>.*?)(?:_(?P<id>\d+))?)_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
PARTICIPANT = re.compile(r"[^\d@]+\d+")  # "Participant 5512", in any language
STATES: dict[str, State] = {"no submission": "none", "draft": "draft", "reopened": "reopened"}
DROPPED = re.compile(r"""[\x00-\x1f&<>"`|':\\/]|(amp|lt|gt|quot|#0?39);""")  # "R&D" becomes "Ramp;D"
TIME = re.compile(r"-|(?=.*\d{4}).{,60}\d[:.h]\d\d.{,20}")  # in any language; "-" is no time yet
LATE = re.compile(r"(?:\d+ (?:year|day|hour|min|sec)s? ){,2}\blate\b")
MINUTES = {"year": 365 * 24 * 60, "day": 24 * 60, "hour": 60, "min": 1}


class Moodle(ByPattern):
    """Its download. Those in no team share the work of "Default group", which has no number."""

    name = "moodle"
    pattern = re.compile(NAME)
    feedback_step = (
        "Choose Upload multiple feedback files in a zip, and upload {file}. It needs the feedback type Feedback files."
    )

    def feedback_file(self, student: Student, page: bytes, text: str) -> tuple[str, bytes] | None:
        """Name the page by the participant's or the team's number, which is all that counts."""
        id = self.parts(student.entries[0])["id"]
        return (f"Participant_{id}_assignfeedback_file/feedback.html", page) if id else None


class Worksheet(Gradebook):
    """An assignment's grading worksheet, in any language."""

    platform = "moodle"
    known_by = [{"identifier", "grade"}]
    import_step = (
        "On the submissions page, choose Upload grading worksheet, and upload {file} (UTF-8, commas). "
        "Moodle skips any grade that has changed since you downloaded the worksheet: "
        "if a grade does not arrive, download the worksheet and grade again before you go on."
    )
    before_penalties = "In the assignment's settings, leave Grade penalties at No, or late work pays twice."
    has_one_column = reads_any_point = strips_comments = stops_at_maximum = True

    @classmethod
    def is_header(cls, header: list[str], below: list[str]) -> bool:
        """In another language, it is a row of words above a participant with a number."""
        is_words = sum(map(bool, header)) >= 5 and not any(re.search(r"\d", cell) for cell in header)
        is_above = is_words and any(map(number, below)) and PARTICIPANT.fullmatch(below[0])
        return bool(is_above) or super().is_header(header, below)

    def read(self) -> None:
        sheet = self.sheet
        self.rows = [row for row in self.rows_by(sheet.index("identifier") or 0) if row.id[-1].isdecimal()]
        if "grade" not in sheet.header:
            self.translate()
        if (grade := sheet.index("grade")) is None:
            return
        table = [sheet.cells(row.cells) for row in self.rows]
        for row, cells in zip(self.rows, table, strict=True):
            row.id, row.name = re.findall(r"\d+", row.label)[-1], cells.get("full name", row.name)
            row.work, row.locked = work_in(cells), tidy(cells.get("grade can be changed", "")) == "no"
        works = [row.work for row in self.rows if row.work]
        statuses = tidy(" ".join(cells.get("status", "") for cells in table))
        # Had the assignment a due date, missing work would be overdue.
        if "no submission" in statuses and "overdue" not in statuses and not any(w.late or w.dues for w in works):
            for work in works:
                work.minutes_late = []

        maximum = next((cells["maximum grade"] for cells in table if "maximum grade" in cells), "")
        refusal = "it is graded on a scale, not in points" if "scale" in sheet.header else ""
        self.columns = [Column(grade, self.headings[grade], maximum, refusal, sheet.index("feedback comments"))]
        shown = " ".join([maximum, *(row.cells[grade] for row in self.rows)])
        self.decimals = max(map(len, re.findall(r"[.,](\d{1,5})", shown)), default=0)
        self.changed_at = sheet.index("last modified (grade)")
        self.not_imported = sheet.indexes("online text")
        # Moodle quotes just the cells that hold a space, as no spreadsheet does.
        as_written = ",".join(f'"{cell}"' if " " in cell else cell for cell in sheet.rows[0])
        self.is_as_downloaded = '"' in as_written and sheet.start.startswith(as_written)
        if "full name" not in sheet.header:
            self.last_steps.append("Choose Reveal student identities. Until then no grade reaches the gradebook.")
        if any("workflow" in heading for heading in sheet.header):
            self.last_steps.append("Set the marking workflow state to Released. Until then students see no grade.")

    def translate(self) -> None:
        """Give English headings to the columns of another language, by their places.

        Any between the name and the grade may be the team's. After the maximum, the last with times is
        the grade's, and any with text is not to be imported.
        """
        columns = [{row.cells[index].strip() for row in self.rows} for index in range(len(self.sheet.header))]
        maxima = [index for index, cells in enumerate(columns) if index > 2 and len(cells) == 1 and number(*cells)]
        if maxima:
            is_blind = any(" - " in cell for cell in columns[1])  # then the status comes second
            header = ["identifier", "" if is_blind else "full name", *["group"] * (maxima[-1] - 3)]
            header += ["grade", "maximum grade"]
            for cells in columns[len(header) :]:
                header.append("last modified (grade)" if all(map(TIME.fullmatch, cells)) else "online text")
            self.sheet.header = header
            self.concerns.append(concern("not_english"))

    def match(self, students: list[Student]) -> dict[str, Found]:
        """Find a participant's row by number and name together, and a team's by its exact name."""
        groups, by_id = self.sheet.indexes("group"), rows_under(self.rows, lambda row: [row.id])
        teams = self.teams(groups, students)
        found: dict[str, Found] = {}
        for student in students:
            numbered = by_id.get(student.id, [])
            own = [row for row in numbered if is_named(row, student.name, groups)]
            namesakes = teams.get(team_key(student.name), {})
            if len(namesakes) + bool(own) > 1:
                names = [f"'{name}'" for name in namesakes] + [row.label for row in own]
                found[student.id] = concern("teams_alike", names=" and ".join(names))
            elif namesakes:
                [(student.name, members)] = namesakes.items()
                student.is_team = True
                members = [row for row in members if not row.work or row.work.state != "none"]
                found[student.id] = members or concern("team_unsure", why="each says that nothing was handed in")
            elif own:
                found[student.id] = own
                if own[0].name and "?" not in own[0].name:  # the folder's name has lost its signs
                    student.name = own[0].name
            elif numbered and not teams:
                found[student.id] = concern("other_name", id=numbered[0].label, name=student.name)
            else:
                found[student.id] = concern("not_on_roster", id=f"{student.id} or the team {student.name}")
        if 2 * sum(isinstance(rows, list) for rows in found.values()) < len(students):
            doubt = concern("team_unsure", why="most of the download does not fit this worksheet")
            found |= {each.id: doubt for each in students if each.is_team and isinstance(found[each.id], list)}
        return found

    def teams(self, columns: list[int], students: list[Student]) -> dict[str, dict[str, list[Row]]]:
        """Return each team's rows by its name, and the teams by the key of that name.

        Of some columns, theirs is the one that holds more of the download's names than any other.
        """
        wanted = {team_key(student.name) for student in students}
        hits = {index: len(wanted & {team_key(row.cells[index]) for row in self.rows}) for index in columns}
        best = [index for index in hits if hits[index] == max(hits.values())]
        teams: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            if len(best) == 1 and (name := row.cells[best[0]].strip()):
                teams[team_key(name)][name].append(row)
        return teams


def work_in(cells: dict[str, str]) -> Work | None:
    """Read what a row says of the work. A status is like "Draft (not submitted) - 3 days late"."""
    if not (status := tidy(cells.get("status", ""))):
        return None
    state: State = next((STATES[start] for start in STATES if status.startswith(start)), "submitted")
    extensions = re.findall(r"extension granted until: ?(.*?)(?: -(?: |$)|$)", status)
    dues = [due for due in (cells.get("due date", ""), *extensions) if due not in ("", "-")]
    late = match[0] if (match := LATE.search(status)) else ""
    minutes = minutes_in(late) if late or state == "submitted" else []
    return Work(state, late, cells.get("last modified (submission)", ""), dues, minutes)


def minutes_in(late: str) -> list[int]:
    """Return the least and the most minutes that "2 days 3 hours late", rounded down, can be."""
    if late == "late":
        return [1, MINUTES["year"]]
    least = sum(int(count) * MINUTES[unit] for count, unit in re.findall(r"(\d{1,4}) (year|day|hour|min)", late))
    smallest = MINUTES["day"] if "year" in late else MINUTES["hour"] if "day" in late else 1
    return [least, least + smallest - 1]


def is_named(row: Row, name: str, groups: list[int]) -> bool:
    """Return whether a folder has a participant's own or blind name, perhaps after a team's."""
    people = filter(None, [row.name, row.label.removesuffix(row.id)])
    fronts = ["", *(row.cells[index] for index in groups)]
    spellings = [letters(team_key(f"{front} {person}")) for person in people for front in fronts]
    as_excel_saves = name.encode("cp1252", "replace").decode("cp1252") if "?" in row.name else name
    return letters(team_key(as_excel_saves)) in spellings


def team_key(name: str) -> str:
    """Return a name less only what Moodle changes when it makes a folder's name of it."""
    name = unicodedata.normalize("NFC", name)
    while DROPPED.search(name):
        name = DROPPED.sub("", name)
    return " ".join(name.replace("_", " ").split())
