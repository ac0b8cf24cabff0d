"""`grader class`: read every input, grade, settle each grade, write the results, and say what is left to do."""

import argparse
import signal
import sys
from collections.abc import Iterable
from contextlib import closing

from ...engine.model.course import Course
from ...engine.player.command import UNCONFINED
from ..settings.late import final_maximum
from .ending import ending
from .grading import grade_students
from .inputs import Inputs, read_inputs
from .lms.downloads import Download
from .lms.platforms.plain import Platform
from .lms.sheets import csv_text
from .marks.grade_tables import changes_between, finals_in, grades_csv
from .marks.ledger import LEDGER, Ledger, without_files
from .marks.records import Record
from .marks.remembering import history_after, made_for, recall
from .marks.roll import Roll
from .offers import write_offers
from .pages.drafting import write_pages
from .pages.overview import ClassOverview
from .results.folder import CHANGES, GRADEBOOK, GRADES, ResultsFolder, saved_lines
from .results.groups import groups_of
from .results.history import HISTORY
from .results.summary import Result
from .upload import write_upload


def run(options: argparse.Namespace) -> int:
    """Grade a class. Return 1 if some grade is missing, or may be wrong, until a person acts; or else 0."""
    inputs = read_inputs(options)
    download = inputs.download
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clear up as for Ctrl+C
    with ResultsFolder(options.out) as folder:
        graded = grade_students(download.students, inputs.mended, inputs.course, options.jobs, folder, options.afresh)
        with closing(graded):
            results = sorted(with_progress(graded, download), key=lambda result: result.student.id)
        overview = draft_results(folder, inputs, results, options.overwrite)
        overview.warnings += write_offers(inputs, options, overview.in_order)
        write_pages(folder, overview)
        saved = folder.publish()

    if any(result.summary and not result.summary.confined for result in results):
        print(UNCONFINED, file=sys.stderr)
    print(ending(overview, options.out, saved_lines(saved)))
    return int(any(cause.blocking for cause in overview.causes))


def draft_results(folder: ResultsFolder, inputs: Inputs, results: list[Result], overwrite: bool) -> ClassOverview:
    """Settle the grades, draft the tables and the upload, and return what the pages show."""
    course, book, download, marks = inputs.course, inputs.book, inputs.download, inputs.marks
    groups = groups_of(results)
    marks.take_groups(groups)
    history = recall(folder, results, book, inputs.matching)
    roll = Roll(download, book, inputs.matching, history)
    unsettled = roll.records(results)
    marks.made_for = made_for(marks, unsettled, history)
    records = roll.posted(unsettled, marks, inputs.scheme, overwrite)

    overview = ClassOverview(
        inputs.scheme, records, groups, marks=marks, reused=sum(result.reused for result in results)
    )
    overview.concerns = inputs.concerns
    overview.warnings = inputs.warnings + late_warnings(records, course, download.platform)
    overview.changes = changes_between(history.finals, finals_in(records))
    overview.steps = write_upload(folder, records, download.platform, book, history)

    folder.add(GRADES, grades_csv(records, course, has_marks=bool(inputs.origin.marks)))
    folder.add(CHANGES, csv_text([("id", "name", "before", "after"), *overview.changes]))
    if book:
        overview.column, overview.column_maximum = book.heading, book.maximum or final_maximum(course)
        folder.add(GRADEBOOK, book.for_the_record())
    folder.remember(HISTORY, history_after(history, records, book, inputs.origin, marks.made_for))
    persons, storable = list(marks.people.by_key.values()), [without_files(record) for record in records]
    folder.remember(LEDGER, Ledger(inputs.scheme, inputs.origin, persons, storable, inputs.concerns, marks.made_for))
    return overview


def late_warnings(records: list[Record], course: Course, platform: Platform) -> list[str]:
    """Say where a due date or a penalty was not applied."""
    if platform.deducts and (course.due or course.percent_per_day or any(each.late for each in records)):
        return [
            f"No late penalty was taken. {platform.name.title()}'s download gives no times, "
            "and its own late policy, if the course has one, is applied to the grades that you import."
        ]
    undated = sum(record.student is not None and not record.due for record in records)
    if undated and course.due and not course.percent_per_day:  # with a penalty, each such student is a concern
        why = "they have no time" if course.timezone else "they have no time, or the config needs a timezone"
        return [f"The due date was not applied to {undated:,} of the submissions: {why}."]
    return []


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
