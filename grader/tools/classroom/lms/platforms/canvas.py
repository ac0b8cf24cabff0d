"""Canvas. A file is named quillada_LATE_4821_99310_work.py: the student or group, the user's id and the file's."""

import gzip
import io
import json
import re
import tarfile
from typing import NamedTuple

from .....engine.intake.files import MB
from ..concerns import concern
from ..entries import Entry, Student
from ..layout import Column, Layout, rows_of
from ..sheets import Sheet, letters, number, tidy
from .plain import LONGEST_NAME, Feedback, Platform, Roster, zip_of

FILE = r"_(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"  # text and link entries have no id
AFTER_NAME = re.compile(rf"(?<!_LATE)(?<!_late)(?=_(?P<late>LATE_|late_)*(?P<id>\d+){FILE})")
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{{5}}){FILE}")
IDENTITY = ["student", "lastname", "firstname", "id", "sis user id", "sis login id", "integration id", "root account"]
TEST_NAMES = ("student, test", "test student")


class Reading(NamedTuple):
    """One way to read a file's name. There are several if a group's name or the file's own holds numbers."""

    name: str
    late: bool
    id: str
    file_id: str
    file: str

    @property
    def has_usual_ids(self) -> bool:
        """Whether both numbers are as long as a site's ids usually are. A site has more files than users."""
        return 4 <= len(self.id) <= len(self.file_id or self.id)


class Canvas(Platform):
    """Canvas, and its gradebook."""

    name = "canvas"
    deducts = True
    import_step = (
        "In Grades, choose Import, and upload {file}. Read the preview before you save: "
        "an assignment that is shown as Complete/Incomplete takes any score above 0 as complete."
    )
    excusal = "EX"
    not_assigned = "n/a"
    reads_any_point = row_sets_team = writes_zeros = True
    takes_byte_order_mark = False
    feedback_step = (
        "On the assignment's page, choose Re-Upload Submissions, and upload {file}. Each upload adds a comment."
    )

    def named(self, entries: list[Entry]) -> list[Entry]:
        """Return the entries that are named as Canvas names them."""
        return [entry for entry in entries if readings_of(entry)]

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Read a download, which holds only each student's latest attempt."""
        found: dict[tuple[str, str], Student] = {}
        for entry in entries:
            readings = readings_of(entry)
            reading, is_sure = best_of(readings, roster)
            student = found.setdefault((reading.name, reading.id), Student(reading.id, reading.name, []))
            student.entries.append(entry.renamed(reading.file))
            student.originals.append(entry)
            student.late |= reading.late
            student.is_real = reading.id in roster or reading.name not in ("studenttest", "teststudent")
            if not is_sure:
                ids = " or ".join(f"user {each.id}" for each in readings)
                student.doubt = concern("two_readings", file=entry.name, ids=ids)
        return list(found.values())

    def is_header(self, header: list[str], below: list[str]) -> bool:
        """Return whether a row is the header of an export."""
        return "id" in header and ("student" in header or "lastname" in header)

    def layout(self, sheet: Sheet) -> Layout:
        """Read an export. The rows of maxima and posting policies have no ID."""
        header, id = sheet.header, sheet.header.index("id")
        possible = [row for row in sheet.body if "points possible" in map(tidy, row)]
        possible += [row for row in sheet.body[:2] if not row[id].strip() and any(map(number, row))]  # in any language
        maxima = possible[0] if possible else [""] * len(header)
        columns = []
        for index, heading in enumerate(sheet.rows[sheet.top]):
            titled = re.fullmatch(r"(.*)\(\d+\)", heading.strip(), re.DOTALL)
            if titled or number(maxima[index]):
                columns.append(Column(index, titled[1] if titled else heading, maxima[index]))
        rows = rows_of(sheet, [row for row in sheet.body if row[id].strip()], id)
        # The test student has a login, and no id from the institution.
        rows = [row for row in rows if tidy(row.name) not in TEST_NAMES or len(row.known_as) > 1]
        others = [index for index, heading in enumerate(header) if heading not in (*IDENTITY, "section")]
        return Layout(rows, columns, not_imported=others)

    def feedback_file(self, student: Student, feedback: Feedback) -> tuple[str, bytes] | None:
        """Answer one of a student's files in its own format, since Canvas shows the answer under that file's name."""
        for endings in [(".zip",), (".tar", ".tgz", ".gz"), (".py",), (".ipynb",)]:
            for entry in student.originals:
                if entry.name.lower().endswith(endings):
                    return name_for_upload(entry, student), answer_to(entry, feedback)
        return None


def readings_of(entry: Entry) -> list[Reading]:
    """Return every way to read an entry's name, from left to right."""
    if entry.inside or len(entry.name) > LONGEST_NAME:  # Canvas makes no folders
        return []
    anonymous = ANONYMOUS.fullmatch(entry.name)
    return [
        Reading(entry.name[: match.start()], bool(match["late"]), match["id"], match["file_id"] or "", match["file"])
        for match in ([anonymous] if anonymous else AFTER_NAME.finditer(entry.name))
    ]


def best_of(readings: list[Reading], roster: Roster) -> tuple[Reading, bool]:
    """Return the likeliest reading, and whether the gradebook leaves it the only one."""
    likely = [reading for reading in readings if reading.has_usual_ids] or readings
    listed = [reading for reading in readings if reading.id in roster]
    fitting = [each for each in listed if each in likely or letters(each.name) == letters(roster[each.id])]
    return (fitting or likely)[0], len(fitting) == 1 or not listed


def name_for_upload(entry: Entry, student: Student) -> str:
    """Return a file's name, changed only where Canvas would misread it.

    It takes the first two numbers between underscores for the ids, and a last piece "link..." for a link's entry.
    """
    front = next(each.name for each in readings_of(entry) if student.id == each.id)
    rest = re.sub(r"_(link[^_]*)$", r"_my\1", entry.name.removeprefix(front))
    return re.sub(r"(?<![^_])(\d+)(?![^_])", r"no\1", front) + rest


def answer_to(entry: Entry, feedback: Feedback) -> bytes:
    """Return the feedback in the format of a student's file: a page in an archive, or else the report as text."""
    ending, page = entry.name.lower().rpartition(".")[2], feedback.page.encode()
    if ending == "zip":
        return zip_of([("feedback.html", page)])
    if ending == "ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": feedback.text}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
    if ending == "py":  # their own code comes first, so that line numbers still hold
        comments = [f"# {line}".rstrip() for line in feedback.text.splitlines()]
        return "\n".join([*re.split(r"\r\n?|\n", entry.text(MB)), "", *comments, ""]).encode()
    data, member = io.BytesIO(), tarfile.TarInfo("feedback.html")
    member.size = len(page)
    with tarfile.TarFile(fileobj=data, mode="w") as archive:
        archive.addfile(member, io.BytesIO(page))
    return data.getvalue() if ending == "tar" else gzip.compress(data.getvalue(), mtime=0)
