"""`grader class`: read the inputs, grade, settle, write the results, and say what is left to do."""

import argparse
import signal
import sys
from datetime import datetime
from pathlib import Path

from ...engine.player.command import UNCONFINED
from ...engine.report.harmless import harmless_line
from .grading import grade_all
from .inputs import Inputs
from .lms.sheets import csv_text
from .lms.words import MOST_NAMED, named, who
from .marks.grade_tables import changes_between, grades_csv, grades_in
from .marks.history import HISTORY, History
from .marks.ledger import LEDGER
from .marks.older import last_history
from .marks.posting import Poster
from .marks.settling import settle
from .pages.overview import Cause, causes_in, headline, postings_in
from .pages.staff import Pages
from .results.folder import CHANGES, GRADEBOOK, GRADES, PAGE, ResultsFolder
from .upload import write_upload


def run(options: argparse.Namespace) -> int:
    """Grade a class. Return 1 if some grade is missing or in doubt until a person acts, or else 0."""
    inputs = Inputs(options)
    ledger, book = inputs.marks.ledger, inputs.book
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clear up as for Ctrl+C
    with ResultsFolder(options.out) as folder:
        grade_all(ledger.records, inputs.course, folder.store, options.jobs, options.afresh)
        history = settle_all(inputs, folder)
        pages = Pages(inputs.marks, folder.documents, made=datetime.now(), book=book)
        pages.steps = write_upload(folder, ledger.records, inputs.download.platform, book, history)
        pages.warnings = inputs.warnings + late_warnings(inputs) + inputs.offer_files()
        finals = {id: [name, final.text] for id, name, final, _ in grades_in(ledger.records)}
        pages.moved = [] if history.finals is None else list(changes_between(history.finals, finals))
        folder.add(GRADES, grades_csv(ledger, has_marks=bool(inputs.files_of_marks)))
        folder.add(CHANGES, csv_text([("id", "name", "before", "after"), *pages.moved]))
        pages.write(folder)

        history.origin, history.finals = ledger.origin, finals
        for record in ledger.records:
            history.add(record, book)
        for student in inputs.download.students:  # the ledger is kept without their files
            student.entries = student.mended = []
        pages.warnings += folder.publish({HISTORY: history, LEDGER: ledger})

    if any(record.summary and not record.summary.confined for record in ledger.records):
        print(UNCONFINED, file=sys.stderr)
    causes = causes_in(ledger.in_order, ledger.concerns)
    is_held = any(cause.concern.blocking for cause in causes)
    steps = [f"  {number}. {step}" for number, step in enumerate(pages.steps, 1)]
    if steps:
        steps.insert(0, f"To hand back{' what is ready' if is_held else ''}, in this order:")
    blocks = [*what_was_done(pages, options.out), needs_a_person(causes), pages.warnings, steps]
    texts = ("\n".join(harmless_line(line, 5000) for line in block) for block in blocks if block)
    print(*texts, sep="\n\n")
    return int(is_held)


def settle_all(inputs: Inputs, folder: ResultsFolder) -> History:
    """Give each record its final grades, and put those in the gradebook. Return the history."""
    marks, book, records = inputs.marks, inputs.book, inputs.marks.ledger.records
    for error in marks.errors_of_groups():
        raise error
    history = last_history(folder, records, book)
    history.recall(marks, book)
    marks.ledger.made_for = history.made_for
    for record in records:
        settle(record, marks)
        if book:
            Poster(book, history, inputs.options.overwrite).post(record)
            settle(record, marks)  # with what the gradebook had to say
    if book:
        folder.add(GRADEBOOK, book.for_the_record())
    return history


def late_warnings(inputs: Inputs) -> list[str]:
    """Say where a due date or a penalty was not applied."""
    course, platform, records = inputs.course, inputs.download.platform, inputs.marks.ledger.records
    if platform.deducts and (course.due or course.percent_per_day or any(each.late for each in records)):
        return [
            f"No late penalty was taken. {platform.name.title()}'s download gives no times, and its "
            "own late policy, if the course has one, is applied to the grades that you import."
        ]
    undated = sum(record.shares[0].final.days_late is None for record in records if record.student)
    if undated and course.due and not course.percent_per_day:  # with a penalty, each is a concern
        why = "they have no time" + ("" if course.timezone else ", or the config needs a timezone")
        return [f"The due date was not applied to {undated:,} of the submissions: {why}."]
    return []


def what_was_done(pages: Pages, out: Path) -> tuple[list[str], list[str]]:
    """Return lines on where the results are, and lines on the gradebook's grades that give way."""
    postings = postings_in(pages.everyone)
    done = [headline(pages.ledger), f"Class page: {out / PAGE}", f"Grades:     {out / GRADES}"]
    if pages.book:
        filled = sum(each.is_uploaded for some in postings.values() for each in some)
        done.append(f"Gradebook:  {out / GRADEBOOK}, with {filled:,} rows filled in '{pages.book.heading}'")
    if pages.moved:
        done.append(f"Changes:    {out / CHANGES}, with {len(pages.moved):,} since the last run")
    updated, replaced = (
        [f"{who(each.name, each.id)}: '{each.before}' becomes {each.after}" for each in postings[action]]
        for action in ("updated", "replaced")
    )
    lines = [f"Updated from an earlier run: {named(updated)}"] if updated else []
    if replaced:  # a person may have given these, so all are named
        lines += ["Replaced in the gradebook:", *(f"  - {each}" for each in replaced)]
    return done, lines


def needs_a_person(causes: list[Cause]) -> list[str]:
    """List each cause, those whom it concerns, and its next step."""
    lines = ["Needs a person:" if causes else "Nobody needs a person."]
    for cause in causes:
        cases = []
        for concern, records in cause.alike():
            names = named([who(record.name, record.id) for record in records])
            cases.append(f"  - {names}: {concern.detail}" if names else f"  - {concern.detail}")
        if len(cases) > MOST_NAMED:
            cases[MOST_NAMED:] = [f"  - and {len(cases) - MOST_NAMED:,} more, on the class page"]
        count = f"{len(cause.cases):,}, held" if cause.concern.blocking else f"{len(cause.cases):,}"
        lines += [f"{cause.concern.cause} ({count})", *cases, f"    Next: {cause.concern.step}"]
    return lines
