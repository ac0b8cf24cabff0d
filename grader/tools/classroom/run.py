"""`grader class`: read every input, grade, settle each grade, write the results, and say what is left to do."""

import argparse
import signal
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing

import msgspec

from ...engine.model.course import Course
from ...engine.player.command import UNCONFINED
from .ending import ending
from .grading import grade_all
from .inputs import Inputs
from .lms.platforms.plain import Platform
from .lms.sheets import csv_text
from .marks.grade_tables import changes_between, finals_in, grades_csv
from .marks.history import HISTORY, VERSION, History
from .marks.ledger import LEDGER
from .marks.older import older_history
from .marks.posting import Poster
from .marks.records import Record
from .offers import write_offers
from .pages.drafting import write_pages
from .pages.overview import ClassOverview
from .results.folder import CHANGES, GRADEBOOK, GRADES, ResultsFolder
from .upload import write_upload


def run(options: argparse.Namespace) -> int:
    """Grade a class. Return 1 if some grade is missing, or may be wrong, until a person acts; or else 0."""
    inputs = Inputs(options)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clear up as for Ctrl+C
    with ResultsFolder(options.out) as folder:
        gradings = grade_all(inputs.ledger.records, inputs.course, folder.store, options.jobs, options.afresh)
        with closing(gradings):
            wait_for(gradings, len(inputs.download.students))
        overview = draft_results(folder, inputs)
        overview.warnings += write_offers(inputs, overview.in_order)
        write_pages(folder, overview)
        notices = folder.publish()

    if any(record.summary and not record.summary.confined for record in overview.records):
        print(UNCONFINED, file=sys.stderr)
    print(ending(overview, options.out, notices))
    return int(any(cause.blocking for cause in overview.causes))


def draft_results(folder: ResultsFolder, inputs: Inputs) -> ClassOverview:
    """Settle the grades, draft the tables and the upload, and return what the pages show."""
    ledger, book, marks, platform = inputs.ledger, inputs.book, inputs.marks, inputs.download.platform
    stored = folder.recall(HISTORY) or {}
    is_todays = stored.get("version") == VERSION
    history = msgspec.convert(stored, History) if is_todays else older_history(folder, ledger.records, book)
    history.recall(ledger.records, book)
    for record in ledger.records:
        ledger.made_for.update(history.decisions(record, marks))
    marks.take_groups(ledger.groups)
    records = [ledger.settled(record, marks) for record in ledger.records]
    if book:
        for record in records:
            Poster(book, history, inputs.options.overwrite).post(record)
        records = [ledger.settled(record, marks) for record in records]  # with what the gradebook had to say
        folder.add(GRADEBOOK, book.for_the_record())

    overview = ClassOverview(ledger.scheme, records, ledger.groups, ledger.concerns, marks=marks)
    overview.warnings = inputs.warnings + late_warnings(records, inputs.course, platform)
    overview.changes = [] if history.finals is None else changes_between(history.finals, finals_in(records))
    overview.steps = write_upload(folder, records, platform, book, history)
    if book:
        overview.column, overview.column_maximum = book.heading, book.maximum or ledger.scheme.maximum
    folder.add(GRADES, grades_csv(records, inputs.course, has_marks=bool(ledger.origin.marks)))
    folder.add(CHANGES, csv_text([("id", "name", "before", "after"), *overview.changes]))

    for record in records:
        history.add(record, book)
    history.origin, history.finals = ledger.origin, finals_in(records)
    history.made_for |= ledger.made_for
    ledger.records = records
    folder.remember(HISTORY, history)
    folder.remember(LEDGER, ledger.storable())
    return overview


def late_warnings(records: list[Record], course: Course, platform: Platform) -> list[str]:
    """Say where a due date or a penalty was not applied."""
    if platform.deducts and (course.due or course.percent_per_day or any(each.late for each in records)):
        return [
            f"No late penalty was taken. {platform.name.title()}'s download gives no times, "
            "and its own late policy, if the course has one, is applied to the grades that you import."
        ]
    undated = sum(bool(record.student) and record.shares[0].final.days_late is None for record in records)
    if undated and course.due and not course.percent_per_day:  # with a penalty, each such student is a concern
        why = "they have no time" if course.timezone else "they have no time, or the config needs a timezone"
        return [f"The due date was not applied to {undated:,} of the submissions: {why}."]
    return []


def wait_for(gradings: Iterable[None], most: int) -> None:
    """Let the gradings be done, with a progress bar if there is a terminal to show it on."""
    with ExitStack() as stack:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            progress = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
            gradings = stack.enter_context(progress).track(gradings, most, description="Grading")
        for _ in gradings:
            pass
