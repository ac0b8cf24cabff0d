"""`grader class`: read every input, grade, settle each grade, write the results, and say what is left to do."""

import argparse
import signal
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import asdict

from ...engine.player.command import UNCONFINED
from .ending import ending
from .grading import grade_students
from .inputs import Inputs, offers, read_inputs, write_offers
from .lms.concerns import concern
from .lms.downloads import Download
from .marks.grade_tables import changes_between, changes_csv, finals_in, grades_csv
from .marks.overrides import watch_overrides
from .marks.posting import Poster
from .marks.remembering import history_after
from .marks.settling import Settler
from .pages.drafting import write_pages
from .pages.overview import ClassOverview
from .results.folder import CHANGES, GRADEBOOK, GRADES, ResultsFolder, saved_lines
from .results.groups import groups_of
from .results.history import MEMORY, recall
from .results.summary import Result
from .upload import write_upload


def run(options: argparse.Namespace) -> int:
    """Grade a class. Return 1 if some grade is missing, or may be wrong, until a person acts; or else 0."""
    inputs = read_inputs(options)
    download = inputs.download
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clear up as for Ctrl+C
    with ResultsFolder(options.out) as folder:
        with closing(grade_students(download.students, inputs.course, options.jobs, folder, options.afresh)) as graded:
            results = sorted(with_progress(graded, download), key=lambda result: result.student.id)
        overview = draft_results(folder, inputs, results, options.overwrite)
        overview.warnings += offers(inputs, options)
        write_pages(folder, overview)
        write_offers(inputs, options)
        saved = folder.publish()

    if any(result.summary and not result.summary.confined for result in results):
        print(UNCONFINED, file=sys.stderr)
    print(ending(overview, options.out, saved_lines(saved)))
    return int(any(cause.blocking for cause in overview.causes))


def draft_results(folder: ResultsFolder, inputs: Inputs, results: list[Result], overwrite: bool) -> ClassOverview:
    """Settle the grades, draft the tables and the upload, and return what the pages show."""
    course, book, download = inputs.course, inputs.book, inputs.download
    groups = groups_of(results)
    inputs.marks.take_groups({group.id: [member.student.id for member in group.members] for group in groups})
    history = recall(folder, book, inputs.matching)
    settler = Settler(
        course, download, inputs.matching, inputs.marks, Poster(book, history, overwrite) if book else None
    )
    records = settler.records(results)
    overrides = watch_overrides(records, history)

    overview = ClassOverview(course, records, groups, reused=sum(result.reused for result in results))
    overview.concerns = inputs.concerns + inputs.matching.concerns
    overview.concerns += [concern("stray", file=name) for name in download.strays]
    if history.marks and not inputs.marks_file:
        overview.concerns.append(concern("marks_dropped", file=history.marks))
    overview.warnings = inputs.warnings + settler.warnings(records)
    overview.changes = changes_between(history.finals, finals_in(records))
    overview.steps = write_upload(folder, records, download.platform, book, history)

    folder.add(GRADES, grades_csv(records, course, has_marks=bool(inputs.marks_file)))
    folder.add(CHANGES, changes_csv(overview.changes))
    if book:
        overview.column, overview.column_maximum = book.heading, book.maximum
        folder.add(GRADEBOOK, book.sheet.content())
    history = history_after(history, records, book, str(inputs.marks_file or ""), overrides)
    folder.remember(MEMORY, asdict(history))
    return overview


def with_progress(results: Iterable[Result], download: Download) -> Iterable[Result]:
    """Show a progress bar while the results come in, if there is a terminal to show it on."""
    if not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as progress:
        yield from progress.track(results, len(download.students), description="Grading")
