"""What the kit must know of a platform, and what several platforms have in common."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from .....engine.intake.archives import ARCHIVE_ENDING
from ..concerns import Concern, concern
from ..entries import Entry, Student, is_paperwork
from ..layout import Layout, Row
from ..sheets import Sheet

Roster = dict[str, str]  # the names in this platform's own gradebook, by id; empty without one
Found = list[Row] | Concern  # a submission's rows, or why it has none
Matches = list[tuple[re.Match[str], Entry]]
LONGEST_NAME = 500  # a longer one would be slow to match


class Feedback(NamedTuple):
    """One student's feedback, in two forms."""

    page: str
    text: str


class Platform:
    """A plain folder of folders, clones or archives, each named for its student. Other kinds say how they differ."""

    name = "plain"
    shares_ids = True  # its download has the ids that its gradebook imports by
    checks_names = False  # an id of its download counts only if the student's name fits too
    deducts = False  # it takes points off for late work by itself

    import_step = ""  # how to import the grades in {file}
    before_penalties = ""  # a step to take before importing grades that have a late penalty in them
    has_one_column = False
    excusal = ""  # what it imports as an excusal, if anything
    not_assigned = ""  # what it shows in a cell that takes no grade
    reads_any_point = False  # it reads 9.70 in every language, so that is safer than 9,70
    quotes_all = False
    takes_byte_order_mark = True
    strips_comments = False  # it exports them as plain text, though it imports HTML
    row_sets_team = False  # one member's row sets the grade of all
    writes_zeros = False  # by itself, for work that is missing when it is due
    stops_at_maximum = False  # it skips a grade above the column's maximum

    feedback_step = ""  # how to upload everyone's feedback in the zip {file}, if it can take one
    feedback_goes_first = False  # before the grades

    def named(self, entries: list[Entry]) -> list[Entry]:
        """Return those entries of a download that are named as this platform names work."""
        return [entry for entry in entries if not is_paperwork(entry)]

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Return whose work those entries are."""
        return [Student(_stem(entry), "", [entry], known_as=[_stem(entry)]) for entry in entries]

    def is_header(self, header: list[str], below: list[str]) -> bool:
        """Return whether a tidied row, with this row below it, is the header of this platform's gradebook."""
        return False

    def layout(self, sheet: Sheet) -> Layout:
        """Return the meaning of that gradebook's rows and columns."""
        raise NotImplementedError

    def match(self, students: list[Student], layout: Layout) -> dict[str, Found]:
        """Return each submission's rows in that gradebook, by its id. Return nothing if the ids alone will do."""
        return {}

    def feedback_file(self, student: Student, feedback: Feedback) -> tuple[str, bytes] | None:
        """Return the name and the bytes of a student's feedback in the zip, or None if that cannot reach them."""
        return None


class ByPattern(Platform):
    """A platform that names all work by one of a few patterns, which have the groups `id` and `file`."""

    patterns: list[re.Pattern[str]]

    def matches(self, entries: list[Entry]) -> Matches:
        """Match the entries' whole names to the pattern that the most of them fit."""
        short = [entry for entry in entries if len(entry.name) <= LONGEST_NAME]
        fits = ([(match, entry) for entry in short if (match := each.fullmatch(entry.name))] for each in self.patterns)
        return max(fits, key=len)

    def named(self, entries: list[Entry]) -> list[Entry]:
        """Return the entries that fit that pattern."""
        return [entry for _, entry in self.matches(entries)]


def grouped(matches: Matches, *groups: str) -> list[Matches]:
    """Gather the matches that agree in these groups."""
    alike = defaultdict(list)
    for match, entry in matches:
        alike[match.group(*groups)].append((match, entry))
    return list(alike.values())


def student_with(id: str, name: str, own: Matches) -> Student:
    """Return a student who has these entries, each under the name that they gave it."""
    entries = [entry.renamed(match["file"] or entry.name) for match, entry in own]
    return Student(id, name, entries, originals=[entry for _, entry in own])


def latest(name: str, own: Matches, read_time: Callable[[str], datetime]) -> Student:
    """Return a student with the files of their latest attempt alone."""
    id, attempts = own[0][0]["id"], {each[0][0]["time"]: each for each in grouped(own, "time")}
    try:
        time = max(attempts, key=read_time)
        student = student_with(id, name, attempts[time])
        student.submitted = read_time(time)
    except ValueError:
        student = student_with(id, name, own)
        if len(attempts) > 1:
            student.gradable = False
            student.concerns.append(concern("attempts_unordered", dates="; ".join(attempts)))
    student.attempts = len(attempts)
    return student


def zip_of(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip of some files. The same files give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files:
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _stem(entry: Entry) -> str:
    """Return a folder's name, or a file's without its ending."""
    if entry.inside:
        return entry.name
    return ARCHIVE_ENDING.sub("", entry.name) if ARCHIVE_ENDING.search(entry.name) else PurePosixPath(entry.name).stem
