"""Read and check all that a class run is given, so that a fault in any of it shows before the grading."""

import argparse
from dataclasses import replace
from pathlib import Path

from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ..key.vetting import vet
from ..settings.config import course_of, with_due
from ..settings.late import require_zone
from ..settings.scheme import Scheme
from .lms.concerns import concern
from .lms.downloads import read_download
from .lms.entries import Student, entries_at, is_paperwork
from .lms.freshness import compare_times
from .lms.gradebook import Gradebook, read_gradebook
from .lms.links import read_links
from .lms.matching import match, other_columns
from .lms.sheets import number
from .marks.ledger import Ledger, records_of
from .marks.people import People
from .marks.records import key_of
from .marks.table import filled_cells, read_marks
from .marks.whose_marks import Marks
from .repeating import check_origin, origin_of
from .results.folder import LINKS, check_folder

MARKS = "marks.csv"


class Inputs:
    """A class, its gradebook, and the instructor's decisions.

    The files that a run offers in --out are read once they are filled in, unless others are given.
    """

    def __init__(self, options: argparse.Namespace) -> None:
        course, out = course_of(options), options.out
        vet(course)
        self.course = course = course if options.due is None else with_due(course, options.due, "--due")
        self.warnings: list[str] = []
        marks, links = list({path.resolve(): path for path in options.marks or []}.values()), options.ids or out / LINKS
        skip = check_folder(out, options.download, [options.gradebook, options.ids, options.mended, *marks])
        if options.mended and options.mended.resolve().parent == options.download.resolve():
            skip.append(options.mended.resolve().name)
        in_offer = filled_cells(out / MARKS) if (out / MARKS).exists() else []
        if in_offer and not marks:
            marks = [out / MARKS]
            self.warnings.append(f"The marks in {out / MARKS} were used.")
        origin, scheme = origin_of(options, course, marks, links), Scheme.of(course)
        check_origin(origin, options, scheme)

        self.book = gradebook_of(options, course)
        self.download = download = read_download(options.download, course, options.platform, skip, self.book)
        self.warnings += download.warnings
        if download.platform.deducts:
            scheme = replace(scheme, due="", percent_per_day=0)
        else:
            require_zone(course)
        concerns = [concern("stray", file=name) for name in download.strays]
        if set(in_offer) - {cell for file in origin.marks for cell in file.cells}:
            concerns.append(concern("other_marks", unused=out / MARKS))
        matches = {}
        if book := self.book:
            linked = read_links(links) if options.ids or links.exists() else {}
            matches = match(download, book, linked)
            compare_times(download, book, matches, course.timezone)
            concerns += book.layout.concerns + other_columns(download, book)
            self.warnings += book.warnings()
            if linked and not options.ids:
                self.warnings.append(f"The links in {links} were used.")

        self.ledger = Ledger(scheme, origin, records_of(download.students, matches, book), concerns)
        rows = [row for path in marks for row in read_marks(path, scheme)]
        self.marks = Marks(self.ledger.people, rows, self.ledger.made_for)
        if options.mended:
            read_mended(options.mended, download.students, self.ledger.people)


def gradebook_of(options: argparse.Namespace, course: Course) -> Gradebook | None:
    """Read the gradebook, if there is one."""
    if not options.gradebook:
        for name in ("column", "overwrite", "ids", "out_of"):
            if getattr(options, name):
                raise UsageError(f"--{name.replace('_', '-')} needs --gradebook.")
        return None
    out_of = None
    if options.out_of is not None and not (out_of := number(options.out_of)):
        raise UsageError(f"--out-of must be a number above 0, such as 20 or 1500, not {options.out_of!r}.")
    return read_gradebook(options.gradebook, options.column, out_of, course.column)


def read_mended(folder: Path, students: list[Student], people: People) -> None:
    """Give each student who has a folder in --mended that folder."""
    if not folder.is_dir():
        raise UsageError(f"--mended must be a folder that holds a folder for each student, and '{folder}' is not.")
    authors = {key_of(student): student for student in students}
    for entry in entries_at(folder):
        if is_paperwork(entry):
            continue
        named = [authors[person.key] for person in people.named_by(entry.name) if person.key in authors]
        if not entry.inside or len(named) != 1:
            raise UsageError(
                f"'{folder / entry.name}' is not a folder named by the id of one submission of the download. "
                "Name it as that student's folder in students/ is named."
            )
        if named[0].mended:
            raise UsageError(f"'{folder}' has two folders for {named[0].id}. Remove one.")
        for student in students:  # on Gradescope, each member of a group has the same entries
            if student is named[0] or (student.entries and student.entries == named[0].entries):
                student.mended = [entry]
