"""Canvas. A file is named quillada_LATE_4821_99310_work.py, with the user's id and the file's.

A name can be read in several ways if a group's name, or the file's own, holds numbers.
"""

import gzip
import io
import json
import re
import tarfile
from dataclasses import replace

from .....engine.intake.files import MB
from ..concerns import Concern, concern
from ..entries import Entry, Student
from ..gradebook import Column, Gradebook
from ..sheets import letters, number, tidy
from .plain import LONGEST_NAME, Platform, Roster, zip_of

FILE = r"_(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"  # text and links have no id
AFTER_NAME = re.compile(rf"(?<!_LATE)(?<!_late)(?=_(?P<late>LATE_|late_)*(?P<id>\d+){FILE})")
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{{5}}){FILE}")
IDENTITY = ["student", "lastname", "firstname", "id", "sis user id", "sis login id"]
IDENTITY += ["integration id", "root account", "section"]
TEST_NAMES = ("student, test", "test student", "studenttest", "teststudent")


class Canvas(Platform):
    """Its download, which holds only each student's latest attempt."""

    name = "canvas"
    deducts = True
    feedback_step = (
        "On the assignment's page, choose Re-Upload Submissions, and upload {file}. Each upload adds a comment."
    )

    def named(self, entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if readings_of(entry)]

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        found: dict[tuple[str, str], Student] = {}
        for entry in entries:
            reading, doubt = best_reading(entry, roster)
            id, name = reading["id"], name_in(reading)
            if id in roster or name not in TEST_NAMES:
                student = found.setdefault((id, name), Student(id, name, []))
                student.entries.append(replace(entry, own_name=reading["file"]))
                student.late |= bool(reading["late"])
                student.doubt = doubt or student.doubt
        return list(found.values())

    def feedback_file(self, student: Student, page: bytes, text: str) -> tuple[str, bytes] | None:
        """Answer one of a student's files in its format, since Canvas keeps the file's name."""
        for endings in [(".zip",), (".tar", ".tgz", ".gz"), (".py",), (".ipynb",)]:
            for entry in student.entries:
                if entry.name.lower().endswith(endings):
                    return name_for_upload(entry, student), answer_to(entry, page, text)
        return None


class CanvasGrades(Gradebook):
    """Its export. The rows of maxima and of posting policies have no ID."""

    platform = "canvas"
    known_by = [{"id", "student"}, {"id", "lastname"}]
    import_step = (
        "In Grades, choose Import, and upload {file}. Read the preview before you save: "
        "an assignment that is shown as Complete/Incomplete takes any score above 0 as complete."
    )
    excusal = "EX"
    not_assigned = "n/a"
    reads_any_point = row_sets_team = has_late_policy = True
    takes_byte_order_mark = False

    def read(self) -> None:
        header, body, id = self.sheet.header, self.sheet.body, self.sheet.header.index("id")
        possible = [row for row in body if "points possible" in map(tidy, row)]
        # In another language, it is a row near the top with numbers and no ID.
        possible += [row for row in body[:2] if not row[id].strip() and any(map(number, row))]
        maxima = possible[0] if possible else [""] * len(header)
        for index, heading in enumerate(self.headings):
            titled = re.fullmatch(r"(.*)\(\d+\)", heading.strip(), re.DOTALL)
            if titled or number(maxima[index]):
                self.columns.append(Column(index, titled[1] if titled else heading, maxima[index]))
            if header[index] not in IDENTITY:
                self.not_imported.append(index)
        # The test student has a login, and no id from the institution.
        self.rows = [row for row in self.rows_by(id) if tidy(row.name) not in TEST_NAMES or row.known_as[1:]]


def readings_of(entry: Entry) -> list[re.Match[str]]:
    """Return every way to read a file's name, from left to right."""
    if entry.inside or len(entry.name) > LONGEST_NAME:  # Canvas makes no folders
        return []
    anonymous = ANONYMOUS.fullmatch(entry.name)
    return [anonymous] if anonymous else list(AFTER_NAME.finditer(entry.name))


def best_reading(entry: Entry, roster: Roster) -> tuple[re.Match[str], Concern | None]:
    """Return the likeliest reading of a file's name, and a doubt if the gradebook fits another."""
    readings = readings_of(entry)
    # Ids usually have four digits or more, and a site has more files than users.
    usual = [each for each in readings if 4 <= len(each["id"]) <= len(each["file_id"] or each["id"])]
    likely = usual or readings
    listed = [each for each in readings if each["id"] in roster]
    named = [each for each in listed if letters(name_in(each)) == letters(roster[each["id"]])]
    fitting = [each for each in listed if each in likely or each in named]
    ids = " or ".join(f"user {each['id']}" for each in readings)
    doubt = concern("two_readings", file=entry.name, ids=ids) if listed and len(fitting) != 1 else None
    return (fitting or likely)[0], doubt


def name_in(reading: re.Match[str]) -> str:
    """Return the student's or the group's name, which is all that stands before a reading."""
    return reading.string[: reading.start()]


def name_for_upload(entry: Entry, student: Student) -> str:
    """Return a file's name, changed only where Canvas would misread it.

    It takes the first two numbers between underscores for the ids, and a last "_link..." for a link.
    """
    front = next(name_in(each) for each in readings_of(entry) if each["id"] == student.id)
    rest = re.sub(r"_(link[^_]*)$", r"_my\1", entry.name.removeprefix(front))
    return re.sub(r"(?<![^_])(\d+)(?![^_])", r"no\1", front) + rest


def answer_to(entry: Entry, page: bytes, text: str) -> bytes:
    """Return the feedback in a file's format: the page in an archive, or else the text."""
    ending = entry.name.lower().rpartition(".")[2]
    if ending == "zip":
        return zip_of([("feedback.html", page)])
    if ending == "ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": text}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
    if ending == "py":  # their own code comes first, so that line numbers still hold
        comments = [f"# {line}".rstrip() for line in text.splitlines()]
        return "\n".join([*re.split(r"\r\n?|\n", entry.text(MB)), "", *comments, ""]).encode()
    data, member = io.BytesIO(), tarfile.TarInfo("feedback.html")
    member.size = len(page)
    with tarfile.TarFile(fileobj=data, mode="w") as archive:
        archive.addfile(member, io.BytesIO(page))
    return data.getvalue() if ending == "tar" else gzip.compress(data.getvalue(), mtime=0)
