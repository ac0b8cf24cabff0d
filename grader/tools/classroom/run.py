"""`grader class`: read every input, grade, write the results, and name who needs a person."""

import argparse
import re
import signal
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from ...engine.course import Course
from ...engine.errors import UsageError
from ...engine.player.command import UNCONFINED
from ...engine.report.harmless import harmless_line
from ..config import course_of
from .downloads import Download, read_download
from .folder import GRADEBOOK, GRADES, LINKS, PAGE, check_folder, clear_folder, save_all
from .gradebook import read_gradebook
from .grading import Result, grade_class
from .matching import offer_links, read_links
from .overview import Overview, who
from .roster import Roster
from .sheets import number

MOST_NAMED = 20  # for one reason, in the terminal; the page names them all


def run(options: argparse.Namespace) -> int:
    """Grade a class. Return 1 if any work is left without a score or a row of the gradebook, or else 0."""
    course, out = course_of(options), options.out
    skip = check_folder(out, options.download, [path for path in (options.gradebook, options.ids) if path])
    download = read_download(options.download, course, options.platform, skip)
    overview = Overview(course, [], download.strays, warnings=mark_late(download, options.due))
    roster = read_roster(options, course, download)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clear up as for Ctrl+C
    clear_folder(out, {student.folder for student in download.students})
    if roster:
        overview.warnings += roster.gradebook.warnings() + ask_for_links(roster, out / LINKS, options.ids)
    with closing(grade_class(download.students, course, options.jobs, out)) as results:
        overview.results = sorted(with_progress(results, download), key=lambda result: result.student.id)

    files = {}
    if roster:
        max_score = overview.max_score
        for result in overview.results:
            roster.fill(result, max_score, options.overwrite)
        overview.absent, files[GRADEBOOK] = roster.absent(), roster.gradebook.sheet.text()
    save_all(out, files | {PAGE: overview.page(), GRADES: overview.grades_csv()})

    if any(result.summary and not result.summary.confined for result in overview.results):
        print(UNCONFINED, file=sys.stderr)
    print("\n".join(ending(overview, roster, out)))
    return int(len(overview.scores) < len(overview.results) or bool(download.strays or (roster and roster.unmatched)))


def mark_late(download: Download, due: str | None) -> list[str]:
    """Mark work that came after a time, and return any warning. A time with no zone is in this computer's."""
    if due is None:
        return []
    deadline = None
    with suppress(ValueError, OverflowError, OSError):
        deadline = datetime.fromisoformat(re.sub("Z$", "+00:00", due.strip())).astimezone()
    if not deadline or ":" not in due:
        raise UsageError(f'--due must be a date and a time, such as "2026-03-04 17:00", not {due!r}.')
    dated = 0
    for student in download.students:
        if student.submitted:
            student.late = student.submitted.astimezone() > deadline
            dated += 1
    undated = len(download.students) - dated
    return [f"--due was not applied to {undated:,} of the submissions: the download gives no time."] * bool(undated)


def read_roster(options: argparse.Namespace, course: Course, download: Download) -> Roster | None:
    """Read the gradebook and the links, if there are any, so that a fault in them shows before the grading."""
    if not options.gradebook:
        for name in ("column", "overwrite", "ids", "out_of"):
            if getattr(options, name):
                raise UsageError(f"--{name.replace('_', '-')} needs --gradebook.")
        return None
    out_of: Decimal | None = None
    if options.out_of is not None and not (out_of := number(options.out_of)):
        raise UsageError(f"--out-of must be a number above 0, such as 20 or 1500, not {options.out_of!r}.")
    gradebook = read_gradebook(options.gradebook, options.column, out_of, course.column)
    return Roster(download, gradebook, read_links(options.ids) if options.ids else {})


def ask_for_links(roster: Roster, path: Path, given: Path | None) -> list[str]:
    """Write a file for the links that are missing, unless the instructor has one. Return how to use it."""
    if not roster.unmatched:
        return []
    if given:
        return [f"To match the others, give each a download_id and a gradebook_id in {given}, and grade again."]
    offer_links(path, roster.unmatched)
    return [f"To match the unmatched, fill in gradebook_id in {path}, and grade again with --ids {path}"]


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


def ending(overview: Overview, roster: Roster | None, out: Path) -> list[str]:
    """Return the lines that end a run: what was done, where it is, and last who needs a person."""
    lines = [overview.headline, f"Class page: {out / PAGE}", f"Grades:     {out / GRADES}"]
    if roster:
        rows, column = len(roster.gradebook.rows), harmless_line(roster.gradebook.heading)
        lines.append(f"Gradebook:  {out / GRADEBOOK}, with {roster.filled:,} of {rows:,} rows filled in '{column}'")
    if overview.absent:
        absent = named([who(row.name, row.id) for row in overview.absent])
        lines.append(f"No work matched, so left as they were: {absent}")
    needs = [
        f"  - {named([who(each.student.name, each.student.id) for each in results])}: {harmless_line(reason)}"
        for reason, results in overview.concerns
    ]
    needs += [f"  - {harmless_line(stray)}: Not graded: it is named for no student." for stray in overview.strays]
    lines += ["", "Needs a person:", *needs] if needs else ["", "Nobody needs a person."]
    return lines + [""] * bool(overview.warnings) + overview.warnings


def named(names: list[str]) -> str:
    """Return the first few of some names, and how many more there are."""
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + f" and {more:,} more" * (more > 0)
