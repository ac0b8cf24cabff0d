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
from .lms.concerns import Concern, concern
from .lms.downloads import read_download
from .lms.entries import Student, entries_at, is_paperwork
from .lms.freshness import compare_times
from .lms.gradebook import Gradebook, read_gradebook
from .lms.links import read_links
from .lms.matching import match, other_columns
from .lms.platforms.plain import Found
from .lms.sheets import number
from .marks.lateness import doubt_the_due_date
from .marks.ledger import Ledger, records_of
from .marks.people import People
from .marks.records import key_of
from .marks.table import filled_cells, read_marks
from .marks.whose_marks import Marks
from .repeating import check_origin, origin_of
from .results.folder import LINKS, check_folder

MARKS = "marks.csv"


class Inputs:
    """A class, its gradebook, and the instructor's decisions."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.course = options, course_of(options)
        self.warnings: list[str] = []
        self.concerns: list[Concern] = []  # about a file as a whole
        vet(self.course)
        if options.due is not None:
            self.course = with_due(self.course, options.due, "--due")
        given = [options.gradebook, options.ids, options.mended, *(options.marks or [])]
        skip = check_folder(options.out, options.download, given)
        if options.mended and options.mended.resolve().parent == options.download.resolve():
            skip.append(options.mended.resolve().name)
        files, scheme = self.files_of_marks(), Scheme.of(self.course)
        origin = origin_of(options, self.course, files, options.ids or options.out / LINKS)
        check_origin(origin, options, scheme)

        self.book = gradebook_of(options, self.course)
        self.download = read_download(options.download, self.course, options.platform, skip, self.book)
        self.warnings += self.download.warnings
        self.concerns += [concern("stray", file=name) for name in self.download.strays]
        if self.download.platform.deducts:
            scheme = replace(scheme, due="", percent_per_day=0)
        else:
            require_zone(self.course)
        records = records_of(self.download.students, self.matches(self.book) if self.book else {}, self.book)
        doubt_the_due_date(records, scheme)
        self.ledger = Ledger(scheme, origin, records, self.concerns)
        rows = [row for path in files for row in read_marks(path, scheme)]
        self.marks = Marks(self.ledger.people, rows, self.ledger.made_for)
        if options.mended:
            read_mended(options.mended, self.download.students, self.ledger.people)

    def files_of_marks(self) -> list[Path]:
        """Return those that are given, or else the one that a run offered in --out, once it is filled in."""
        offered = self.options.out / MARKS
        files = list({path.resolve(): path for path in self.options.marks or []}.values())
        cells = set(filled_cells(offered)) if offered.exists() else set()
        if cells and not files:
            self.warnings.append(f"The marks in {offered} were used.")
            return [offered]
        if cells and cells.difference(*map(filled_cells, files)):
            self.concerns.append(concern("other_marks", unused=offered))
        return files

    def matches(self, book: Gradebook) -> dict[str, Found]:
        """Match the download to the gradebook, with the links that are given, or else those in --out."""
        file = self.options.ids or self.options.out / LINKS
        links = read_links(file) if self.options.ids or file.exists() else {}
        matches = match(self.download, book, links)
        compare_times(self.download, book, matches, self.course.timezone)
        self.concerns += book.layout.concerns + other_columns(self.download, book)
        self.warnings += book.warnings()
        if links and not self.options.ids:
            self.warnings.append(f"The links in {file} were used.")
        return matches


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
        for student in students:
            if student is named[0] or (student.group and student.group == named[0].group):
                student.mended = [entry]
