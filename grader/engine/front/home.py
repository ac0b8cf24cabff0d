"""What check.py and hand_in.py do in the students' download, once grader/start.py has found this Python fit."""

import argparse
import io
import json
import re
import sys
import time
import zipfile
from contextlib import nullcontext
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ..grading.key import Key
from ..intake.submission import read_submission
from ..model.assignment import GRADER
from ..model.course import Course
from ..model.errors import UsageError
from ..model.report import Report
from ..model.submission import Submission
from ..report.harmless import harmless_line
from ..report.notes import notes_of
from ..report.page import Rule, to_html
from ..report.summary import caveat_of, first_step, total_of
from ..report.text import print_report
from ..running.launcher import Launcher
from .cli import add_command, run_command, save
from .judge import with_session
from .stored import stored_key

if TYPE_CHECKING:
    from .cli import Commands

HOME = GRADER.parent
RULES = GRADER / "rules.json"  # by task: its rule as HTML, and the link to it
FEEDBACK, HAND_IN = HOME / "feedback.html", HOME / "hand-in.zip"
IMPORT_LINE = re.compile(rb"^[ \t]*(?:import|from)[ \t].*", re.MULTILINE)


def main(script: str, arguments: list[str]) -> int:
    """Do the job of check.py or hand_in.py, and return the exit status."""
    options = {each.partition("=")[0] for each in arguments if each.startswith("-")}
    if script == "check.py" and not options <= {"--task", "--submission", "--help", "-h"}:
        return pytest.main(["-c", str(HOME / "pytest.ini"), *arguments])
    return run_command(add_scripts, "", [script, *arguments])


def add_scripts(commands: "Commands") -> None:
    """Add each script as a command."""
    does = f"Check your work, and write {FEEDBACK.name}. With any other option, run pytest."
    parser = add_command(commands, "check.py", does, "python check.py", check)
    parser.prog = "python check.py"
    parser.add_argument("--task", action="append", default=[], metavar="ID", help="only this task; may repeat")
    parser.add_argument("--submission", type=Path, default=HOME, metavar="PATH", help="check another folder or a zip")
    does = f"Write {HAND_IN.name}, and check what is in it."
    add_command(commands, "hand_in.py", does, "python hand_in.py", hand_in).prog = "python hand_in.py"


def check(options: argparse.Namespace) -> int:
    """Print the report, and write the feedback page. The exit status is 0 for full marks, and 1 for less."""
    report = graded(options.submission, stored_key(), options.task)
    rules = {id: Rule(*rule) for id, rule in json.loads(RULES.read_text(encoding="utf-8")).items()}
    made = f"Made by <code>check.py</code> on {escape(time.strftime('%d %B at %H:%M'))}. Run that again after a change."
    link = '<a href="handout/index.html">Open the handout</a>' if (HOME / "handout").is_dir() else ""
    top = f'<p class="home">{made} {link}</p>'
    try:
        save(FEEDBACK, to_html(report, rules, top))
        print_report(report, f"To step through your code, beside each rule, open this in a browser:\n    {FEEDBACK}")
    except UsageError as error:  # the report is worth having all the same
        print_report(report, str(error))
    return 0 if report.has_full_marks else 1


def graded(path: Path, key: Key, task_ids: list[str]) -> Report:
    """Return the report on a folder or a zip, by the written cases."""
    tasks, submission = key.course.choose(task_ids), read_submission(path, key.course)
    # Under an editor's debugger, keep that out of the workers: it cannot reach them, and they would wait for it.
    leave_workers_alone = getattr(sys.modules.get("pydevd"), "skip_subprocess_arg_patch", nullcontext)
    with leave_workers_alone(), Launcher() as launcher:
        return with_session(key, launcher, lambda session: session.grade(submission, tasks))


def hand_in(options: argparse.Namespace) -> int:
    """Write the zip, grade that very file, and say what it holds and scores. The exit status is 0 for any score."""
    key = stored_key()
    files = work_files(read_submission(HOME, key.course), key.course)
    if not files:
        raise UsageError(f"Nothing was written: none of your work is in {HOME / key.course.assignment.prefix}.")
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files:
            try:
                archive.write(path, path.relative_to(HOME))
            except OSError as error:
                raise UsageError(f"Nothing was written: cannot read {path}: {error.strerror}.") from None
    save(HAND_IN, stream.getvalue())
    print(f"Wrote {HAND_IN.name}. It holds:")
    for path in files:
        saved = time.strftime("%d %b %H:%M", time.localtime(max(path.stat().st_mtime, 0)))
        print(f"  {harmless_line(path.relative_to(HOME).as_posix()):<32} saved {saved}")
    print("", *verdict_on(graded(HAND_IN, key, [])), sep="\n")
    print(f"\nNothing has been sent. Upload this file where your course asks for it:\n    {HAND_IN}")
    print("If you change your work, save it and run hand_in.py again.")
    return 0


def verdict_on(report: Report) -> list[str]:
    """Return a few lines on how the zip has done."""
    lines = [f"Note: {note}" for note in notes_of(report)]
    if step := first_step(report, "in the report of check.py"):
        unfinished = [task.id for task in report.tasks if task.status != "passed"]
        more = f" and {len(unfinished) - 5} more" if len(unfinished) > 5 else ""
        lines.append(f"Not passed: {', '.join(unfinished[:5])}{more}. Whatever passes, counts.")
        lines.append(f"To earn more, run check.py and start with {step.subject}.")
    return [*lines, caveat_of(report), total_of(report)[1]]


def work_files(submission: Submission, course: Course) -> list[Path]:
    """Return the files to hand in: the package's code, any file that is graded as a part, and what those import."""
    package = HOME / course.assignment.package
    sources = {name: source for name, source in submission.modules.items() if (HOME / source.name).is_file()}
    chosen = {name for name in sources if name in course.modules}
    while True:
        lines = [line for name in chosen for line in IMPORT_LINE.findall(sources[name].data)]
        words = set(re.findall(r"\w+", b" ".join(lines).decode(errors="replace")))
        imported = {name for name in sources if words.issuperset(name.removesuffix(".__init__").split("."))}
        if imported <= chosen:
            break
        chosen |= imported
    code = [path for path in package.rglob("*.py") if path.is_file()]
    shown = [path for path in code if not any(part.startswith(".") for part in path.relative_to(package).parts)]
    return sorted({*shown, *(HOME / sources[name].name for name in chosen)})
