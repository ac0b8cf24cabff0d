"""Read and check all that a class run is given, so that a fault in any of it shows before the grading."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ..key.vetting import vet
from ..settings.config import course_of, with_due
from ..settings.late import require_zone
from ..settings.scheme import Scheme
from .lms.concerns import Concern, concern
from .lms.downloads import Download, read_download
from .lms.entries import Student, entries_at, is_paperwork
from .lms.freshness import compare_times
from .lms.gradebook import Gradebook, read_gradebook
from .lms.links import read_links
from .lms.matching import Matching, match
from .lms.sheets import number
from .marks.people import People, key_of, people_in
from .marks.table import filled_cells, read_marks
from .marks.whose_marks import Marks
from .repeating import check_origin, origin_of
from .results.folder import LINKS, check_folder
from .results.origin import Origin

MARKS = "marks.csv"


@dataclass
class Inputs:
    """A class, its gradebook, and the instructor's decisions."""

    course: Course
    scheme: Scheme
    origin: Origin
    download: Download
    book: Gradebook | None
    matching: Matching
    marks: Marks
    mended: dict[str, Student]  # by the download's id: the student, with the files that staff have mended
    warnings: list[str]
    concerns: list[Concern]  # about a file as a whole


def read_inputs(options: argparse.Namespace) -> Inputs:
    """Read them. The files that a run offers in --out are read once they are filled in, unless others are given."""
    course, out = course_of(options), options.out
    vet(course)
    if options.due is not None:
        course = with_due(course, options.due, "--due")
    given = [options.gradebook, options.ids, options.mended, *(options.marks or [])]
    skip = check_folder(out, options.download, [path for path in given if path])
    if options.mended and options.mended.resolve().parent == options.download.resolve():
        skip.append(options.mended.resolve().name)
    in_offer = filled_cells(out / MARKS) if (out / MARKS).exists() else []
    marks_files = list({path.resolve(): path for path in options.marks or []}.values())
    warnings = []
    if in_offer and not marks_files:
        marks_files = [out / MARKS]
        warnings.append(f"The marks in {out / MARKS} were used.")
    origin = origin_of(options, course, marks_files)
    check_origin(origin, options)

    book = gradebook_of(options, course)
    download = read_download(options.download, course, options.platform, skip, book)
    if not download.platform.deducts:
        require_zone(course)
    matching = Matching()
    warnings += download.warnings
    if book:
        links_file = options.ids or out / LINKS
        links = read_links(links_file) if options.ids or links_file.exists() else {}
        matching = match(download, book, links)
        compare_times(download, book, matching, course.timezone)
        warnings += book.warnings()
        if links and not options.ids:
            warnings.append(f"The links in {links_file} were used.")

    scheme, people = Scheme.of(course), People(people_in(download.students, matching))
    marks = Marks(people, [row for path in marks_files for row in read_marks(path, scheme)])
    mended = read_mended(options.mended, download.students, people) if options.mended else {}
    concerns = (book.layout.concerns if book else []) + matching.concerns
    concerns += [concern("stray", file=name) for name in download.strays]
    if set(in_offer) - {cell for file in origin.marks for cell in file.cells}:
        concerns.append(concern("other_marks", unused=out / MARKS))
    return Inputs(course, scheme, origin, download, book, matching, marks, mended, warnings, concerns)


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


def read_mended(folder: Path, students: list[Student], people: People) -> dict[str, Student]:
    """Return each student who has a folder in --mended, with its files in place of their own."""
    if not folder.is_dir():
        raise UsageError(f"--mended must be a folder that holds a folder for each student, and '{folder}' is not.")
    authors = {key_of(student): student for student in students}
    mended: dict[str, Student] = {}
    for entry in entries_at(folder):
        if is_paperwork(entry):
            continue
        named = [authors[person.key] for person in people.named_by(entry.name) if person.key in authors]
        if not entry.inside or len(named) != 1:
            raise UsageError(
                f"'{folder / entry.name}' is not a folder named by the id of one submission of the download. "
                "Name it as that student's folder in students/ is named."
            )
        if named[0].id in mended:
            raise UsageError(f"'{folder}' has two folders for {named[0].id}. Remove one.")
        mended[named[0].id] = replace(named[0], entries=[entry], gradable=True, attempts=1)
    return mended
