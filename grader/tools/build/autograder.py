"""Grade one submission on Gradescope: `python -m grader.tools.build.autograder SUBMISSION RESULTS.json`.

The results are written only at the end. Until then, those that run_autograder put there say "not graded".
With no arguments it rehearses: it fails unless the solution earns full marks here.
"""

import json
import sys
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from textwrap import indent
from typing import Any

from ...engine.front.judge import with_session
from ...engine.front.stored import stored_course
from ...engine.intake.files import write_whole
from ...engine.intake.submission import read_submission
from ...engine.model.errors import GraderFault
from ...engine.model.report import CheckReport, Report, TaskReport
from ...engine.report.fault_words import fault_sentence
from ...engine.report.harmless import harmless_line
from ...engine.report.notes import attention_of
from ...engine.report.outcome_words import clues_for, message_for
from ...engine.report.summary import WORDS, first_step, other_notes
from ...engine.running.launcher import Launcher
from ..key.answer_key import AnswerKey
from ..key.solution import solution_with
from .gradescope_late import Lateness, lateness_of
from .proof import proven

# It asks the C library, since Python's own calls are stopped by the worker's guard whatever the machine allows.
TRESPASSER = """import ctypes, os
for folder in {folders!r}:
    if ctypes.CDLL(None).open(os.fsencode(folder), os.O_RDONLY) >= 0:
        raise RuntimeError(folder + " is open to it")
"""


def main(submission: Path, results: Path) -> None:
    """Grade a submission, and write its results."""
    course = stored_course()
    with Launcher() as launcher:
        key = AnswerKey(course, launcher)
        require_locked(key, [course.assignment.content, results.resolve().parent])
        report = with_session(key, launcher, lambda session: session.grade(read_submission(submission, course)))
    late = lateness_of(submission.with_name("submission_metadata.json"), course)
    write_whole(results, json.dumps(to_results(report, course.visibility, late), indent=1))
    print(f"Score: {report.score}/{report.max_score}. Seed: {report.course.seed}. Fully confined: {report.confined}.")
    print(late.words)


def require_locked(key: AnswerKey, folders: list[Path]) -> None:
    """Run no student's code unless a worker, on this very machine, is shut out of these folders."""
    text = TRESPASSER.format(folders=[str(folder) for folder in folders])
    code = key.trusted(solution_with(key.course, {"trespasser": text}))
    if fault := code.load_module("trespasser", 30):
        raise GraderFault(f"Student code cannot be confined here: {fault_sentence(fault)}")


def to_results(report: Report, visibility: str, late: Lateness) -> dict[str, Any]:
    """Return the report as results.json. Every format is `text`, since the default for `output` is HTML."""
    split = [each for task in report.tasks for each in by_visibility(task)]
    parts = [list(tasks) for _, tasks in groupby(split, lambda each: each[0].part)]
    tests = [
        as_test(task) | {"number": f"{part}.{place}"} | ({"visibility": stated} if stated else {})
        for part, tasks in enumerate(parts, 1)
        for place, (task, stated) in enumerate(tasks, 1)
    ]
    penalty = min(late.penalty, Decimal(str(report.score)))
    if late.penalty:
        line = {"name": "Late work", "score": float(-penalty), "max_score": 0, "status": "failed", "output": late.words}
        tests.append(line | {"number": f"{len(parts) + 1}.1"})
    # `visibility` governs the tests. What stands above them says nothing of the score unless they are shown.
    above = [harmless_line(report.course.title), *attention_of(report), late.words]
    if visibility == "visible":
        shown = [task for task, stated in split if stated in ("", "visible")]
        first = first_step(replace(report, tasks=shown), "below")
        passed = "Every check passed." if len(shown) == len(split) else "Every check that is shown here passed."
        above += [*other_notes(report), f"Start with {first.subject}." if first else passed]
    return {
        "score": float(Decimal(str(report.score)) - penalty) if penalty else report.score,
        "output": "\n".join(filter(None, above)),
        **dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text"),
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def by_visibility(task: TaskReport) -> list[tuple[TaskReport, str]]:
    """Split a task by when its plain tests say that students may see their results. Most say nothing."""
    stated = {check.id: check.test.visibility for check in task.task.checks if check.test}
    groups: dict[str, list[CheckReport]] = {}
    for check in task.checks:
        groups.setdefault(stated.get(check.id, ""), []).append(check)
    return [(replace(task, checks=checks), visibility) for visibility, checks in groups.items()]


def as_test(task: TaskReport) -> dict[str, Any]:
    """Return a task as one of Gradescope's tests: a line for each check, and each different failure once."""
    lines = []
    for check in task.checks:
        lines.append(f"{check.score}/{check.max_score} {WORDS.get(check.status, check.status)}: {check.title}")
        if message_for(check) and indent(message_for(check), "    ") not in lines:
            lines.append(indent(message_for(check), "    "))
    lines += [f"Hint: {task.worst.hint}"] if task.worst.hint else []
    lines += clues_for(task.worst).splitlines()
    return {
        "name": f"{task.id} (bonus)" if task.task.bonus else task.id,
        "score": task.score,
        "max_score": 0 if task.task.bonus else task.max_score,
        "status": "passed" if task.status == "passed" else "failed",
        "output": "\n".join(lines),
    }


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*map(Path, sys.argv[1:]))
    else:
        proven(stored_course())
        print("The solution earns full marks.")
