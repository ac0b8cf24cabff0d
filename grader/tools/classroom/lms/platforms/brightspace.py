"""D2L Brightspace. A folder is named 7301-5520 - Ada Quill - Mar 4, 2026 120 PM.

The first number is in no gradebook, but some sites put an id that is before the student's name.
Some of those use underscores: 7301-5520 - A00123456_Ada_Quill_Mar 4, 2026 120 PM_work.zip.
"""

import re
from datetime import datetime

from ....settings.times import read_time
from ..entries import Entry, Student
from ..gradebook import Column, Gradebook
from .plain import ByPattern, Roster

PIECE = r"(?: (?!\ -\ ) . )*?"  # any text but what parts the pieces of a name
WORDS = r"(?: (?!-\ ) [^_] )*?"  # likewise, where underscores part them
TIME = rf"(?(dash) {PIECE} \b20\d\d\b {PIECE} \d\d | {WORDS} 20\d\d {WORDS} \ \d\d?:?\d\d )"
NAME = rf"""(?P<attempt> (?P<whose>\d+) -\d+ \ -\  (?P<name>.+?) (?: (?P<dash>\ ?-\ ) | _ )
    (?P<time> {TIME} (?: \s?[AaPp]\.?[Mm]\.? )? ) )
    (?: (?(dash) \ -\  | _ ) (?P<file>.+) )?"""


class Brightspace(ByPattern):
    """Its download."""

    name = "brightspace"
    pattern = re.compile(NAME, re.VERBOSE)
    shares_ids = False
    checks_names = feedback_goes_first = True
    feedback_step = "On the submissions page, choose Add Feedback Files, and upload {file}."

    @staticmethod
    def time_in(text: str) -> datetime:
        """Read "Mar 4, 2026 120 PM", "4 March 2026 13:20" and the like, in English."""
        return read_time(re.sub(r"[:_]?(\d\d\D*)$", r":\1", text))

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        found = super().students(entries, roster)
        between = " - " if self.parts(entries[0])["dash"] else "_"
        if all(re.match(rf"\S+{between}.", student.name) for student in found):
            for student in found:
                id, _, name = student.name.partition(between)
                student.known_as, student.name = [id], name.replace("_", " ")
        return found

    def feedback_file(self, student: Student, page: bytes, text: str) -> tuple[str, bytes]:
        """Put the page in a folder that is named as the attempt was in the download."""
        return self.parts(student.entries[0])["attempt"] + "/feedback.html", page


class BrightspaceGrades(Gradebook):
    """Its export, with headings such as "Lab 3 Points Grade <Numeric MaxPoints:10>"."""

    platform = "brightspace"
    known_by = [{"orgdefinedid"}]
    import_step = "In Grades, choose Import, and upload {file}. Read the preview before you accept it."

    @classmethod
    def is_header(cls, header: list[str], below: list[str]) -> bool:
        has_points = "username" in header and any("points grade" in cell for cell in header)
        return has_points or super().is_header(header, below)

    def read(self) -> None:
        self.rows = self.rows_by(*self.sheet.indexes("orgdefinedid", "username"))
        for index, heading in enumerate(self.headings):
            if parts := re.fullmatch(r"(.*)\spoints\s+grade\s*(<.*>)?\s*", heading, re.I | re.DOTALL):
                maximum = re.search(r"max\s?points:\s*([\d.,]+)", parts[2] or "", re.I)
                self.columns.append(Column(index, parts[1], maximum[1] if maximum else ""))
            if re.search(r"\b(grade|symbol|numerator|denominator)\b", heading, re.I):
                self.not_imported.append(index)
