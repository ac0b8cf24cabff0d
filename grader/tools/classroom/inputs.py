"""Read and check all that a class run is given, so that a fault in it shows before the grading."""

import argparse
from dataclasses import replace
from pathlib import Path

from ...engine.front.cli import save
from ...engine.model.errors import UsageError
from ..key.vetting import vet
from ..settings.config import course_of
from ..settings.scheme import Scheme, require_zone
from .lms.concerns import Concern, concern
from .lms.downloads import read_download
from .lms.entries import entries_at, is_paperwork
from .lms.freshness import compare_times
from .lms.gradebook import Found, Gradebook
from .lms.links import offer_links, read_links
from .lms.matching import match
from .lms.platforms import read_gradebook
from .lms.sheets import number
from .marks.grade_tables import blank_marks
from .marks.lateness import doubt_the_due_date
from .marks.ledger import Ledger, records_of
from .marks.older import last_origin
from .marks.origin import check_origin, command_line, origin_of
from .marks.records import key_of
from .marks.table import filled_cells, marks_sheet
from .marks.whose_marks import Marks
from .results.folder import LINKS, MARKS, check_folder


class Inputs:
    """A class, its gradebook, and the instructor's decisions."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.course = options, course_of(options)
        self.warnings: list[str] = []
        self.concerns: list[Concern] = []  # about a file as a whole
        vet(self.course)
        given = [options.gradebook, options.ids, options.mended, *(options.marks or [])]
        check_folder(options.out, options.download, given)
        self.links, self.files_of_marks = options.ids or options.out / LINKS, self.find_marks()
        scheme = Scheme.of(self.course)
        origin = origin_of(options, self.course, self.files_of_marks, self.links)
        if last := last_origin(options.out, origin, scheme):
            check_origin(last, origin, options)

        self.book = self.read_book()
        folders = [path.resolve() for path in (options.out, options.mended) if path]
        skip = [path.name for path in folders if path.parent == options.download.resolve()]
        self.download = read_download(options.download, self.course, options.platform, skip, self.book)
        self.concerns += [concern("stray", file=name) for name in self.download.strays]
        if self.download.platform.deducts:
            scheme = replace(scheme, due="", percent_per_day=0)
        else:
            require_zone(self.course)
        matches = self.match(self.book) if self.book else {}
        records = records_of(self.download.students, matches, self.book)
        doubt_the_due_date(records, scheme)
        self.marks = Marks(Ledger(scheme, origin, records, self.concerns))
        self.marks.take([marks_sheet(path) for path in self.files_of_marks])
        for error in self.marks.errors():
            raise error
        if options.mended:
            self.read_mended(options.mended)

    def find_marks(self) -> list[Path]:
        """Return the files that are given, or else the one that a run offered, once it is filled in."""
        offered = self.options.out / MARKS
        files = list({path.resolve(): path for path in self.options.marks or []}.values())
        cells = set(filled_cells(offered)) if offered.exists() else set()
        if cells and not files:
            self.warnings.append(f"The marks in {offered} were used.")
            return [offered]
        if cells and cells.difference(*map(filled_cells, files)):
            self.concerns.append(concern("other_marks", unused=offered))
        return files

    def read_book(self) -> Gradebook | None:
        """Read the gradebook, if there is one."""
        options, out_of = self.options, None
        if not options.gradebook:
            for name in ("column", "overwrite", "ids", "out_of"):
                if getattr(options, name):
                    raise UsageError(f"--{name.replace('_', '-')} needs --gradebook.")
            return None
        if options.out_of is not None and not (out_of := number(options.out_of)):
            raise UsageError(f"--out-of must be a number above 0, such as 20, not {options.out_of!r}.")
        return read_gradebook(options.gradebook, options.column, out_of, self.course.column)

    def match(self, book: Gradebook) -> dict[str, Found]:
        """Match the download to the gradebook, with the links that are given or those in --out."""
        links = read_links(self.links) if self.options.ids or self.links.exists() else {}
        matches = match(self.download, book, links)
        compare_times(self.download, book, matches, self.course.timezone)
        self.concerns += book.concerns
        self.warnings += book.warnings
        if links and not self.options.ids:
            self.warnings.append(f"The links in {self.links} were used.")
        return matches

    def read_mended(self, folder: Path) -> None:
        """Give each student who has a folder in --mended that folder."""
        if not folder.is_dir():
            raise UsageError(f"--mended must be a folder of students' folders, and '{folder}' is not.")
        authors = {key_of(student): student for student in self.download.students}
        for entry in (entry for entry in entries_at(folder) if not is_paperwork(entry)):
            people = self.marks.people.named_by(entry.name)
            named = [authors[person.key] for person in people if person.key in authors]
            if not entry.inside or len(named) != 1:
                raise UsageError(
                    f"'{folder / entry.name}' is not a folder named by the id of one submission. "
                    "Name it as that student's folder in students/ is named."
                )
            if named[0].mended:
                raise UsageError(f"'{folder}' has two folders for {named[0].id}. Remove one.")
            for student in authors.values():
                if student is named[0] or (student.group and student.group == named[0].group):
                    student.mended = [entry]

    def offer_files(self) -> list[str]:
        """Write the links and the marks that are to be filled in, and say so. Nothing typed is lost."""
        lines, records, file = [], self.marks.ledger.in_order, self.options.out / MARKS
        if unmatched := [record.student for record in records if record.student and record.unmatched]:
            step = "give each of the others a download_id and a gradebook_id."
            if not self.options.ids:
                offer_links(self.links, unmatched)
                step = f"fill in gradebook_id, and grade again with --ids {self.links}"
            lines.append(f"The file of links is {self.links}: {step}")
        if not self.files_of_marks and (self.course.by_hand or any(each.final.held for each in records)):
            blank = blank_marks(self.marks, records)
            if not file.exists() or (not filled_cells(file) and file.read_bytes() != blank):
                save(file, blank)
            command = command_line(["mark", str(self.options.out), "--marks", MARKS])
            lines.append(f"To mark beside the code: {command}")
            lines.append(f"Or fill in the blank file {file}, and grade again with --marks {file}")
        return lines
