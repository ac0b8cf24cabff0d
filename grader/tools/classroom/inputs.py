"""Read and check all that a class run is given, so that a fault in any of it shows before the grading."""

import argparse
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from ...engine.front.cli import save
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ..key.vetting import vet
from ..settings.config import course_of, with_due
from .lms.concerns import Concern, concern
from .lms.downloads import Download, read_download
from .lms.gradebook import Gradebook, read_gradebook
from .lms.links import offer_links, read_links
from .lms.matching import Matching, match
from .lms.sheets import number, read_sheet
from .marks.table import read_marks
from .marks.whose_marks import Marks
from .results.folder import LINKS, check_folder

MARKS = "marks.csv"


@dataclass
class Inputs:
    """A class, its gradebook, and the instructor's decisions."""

    course: Course
    download: Download
    book: Gradebook | None
    matching: Matching
    marks: Marks
    marks_file: Path | None
    warnings: list[str] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)  # about a file as a whole


def read_inputs(options: argparse.Namespace) -> Inputs:
    """Read them. The files that a run offers in --out are read once they are filled in, unless others are given."""
    course, out = course_of(options), options.out
    vet(course)
    if options.due is not None:
        course = with_due(course, options.due, "--due")
    skip = check_folder(
        out, options.download, [path for path in (options.gradebook, options.ids, options.marks) if path]
    )
    book = gradebook_of(options, course)
    download = read_download(options.download, course, options.platform, skip, book)
    matching, warnings = Matching(), download.warnings
    if book:
        links_file = options.ids or out / LINKS
        links = read_links(links_file) if options.ids or links_file.exists() else {}
        matching = match(download, book, links)
        warnings += book.warnings()
        if links and not options.ids:
            warnings.append(f"The links in {links_file} were used.")

    marks, marks_file = Marks(download.students, matching), options.marks
    if not marks_file and (out / MARKS).exists() and not is_blank(out / MARKS):
        marks_file = out / MARKS
        warnings.append(f"The marks in {marks_file} were used.")
    if marks_file:
        marks.take(read_marks(marks_file, course))
    concerns = list(book.layout.concerns) if book else []
    offered = out / MARKS
    if (
        marks_file
        and offered.exists()
        and offered.stat().st_mtime > marks_file.stat().st_mtime
        and not is_blank(offered)
    ):
        concerns.append(concern("other_marks", unused=offered, used=marks_file))
    return Inputs(course, download, book, matching, marks, marks_file, warnings, concerns)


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


def offers(inputs: Inputs, options: argparse.Namespace) -> list[str]:
    """Say which files there are to fill in."""
    lines, links, marks = [], options.out / LINKS, options.out / MARKS
    if inputs.matching.unmatched and options.ids:
        lines.append(f"The file of links is {options.ids}: give each of the others a download_id and a gradebook_id.")
    elif inputs.matching.unmatched:
        lines.append(f"The file of links is {links}: fill in gradebook_id, and grade again with --ids {links}")
    if inputs.course.by_hand and not inputs.marks_file:
        lines.append(f"A blank file of marks is {marks}: fill it in, and grade again with --marks {marks}")
    return lines


def write_offers(inputs: Inputs, options: argparse.Namespace) -> None:
    """Write those files. Nothing that a person has put in them is lost."""
    if inputs.matching.unmatched and not options.ids:
        unmatched = [student for student in inputs.download.students if student.id in inputs.matching.unmatched]
        offer_links(options.out / LINKS, unmatched)
    if inputs.course.by_hand and not inputs.marks_file:
        path, blank = options.out / MARKS, inputs.marks.blank(inputs.course).encode()
        if not path.exists() or (is_blank(path) and path.read_bytes() != blank):
            save(path, blank)


def is_blank(path: Path) -> bool:
    """Return whether a file of marks holds only ids and names."""
    sheet = read_sheet(path, lambda header, _: "id" in header, "a file of marks: no header row has a column id")
    cells = (each for row in sheet.body for each in zip_longest(sheet.header, row, fillvalue=""))
    return not any(cell.strip() for heading, cell in cells if heading not in ("id", "name"))
