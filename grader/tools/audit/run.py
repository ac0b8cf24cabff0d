"""Put each of the audit's claims to the test, and report."""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import chain, repeat
from typing import Any

from rich.console import Console
from rich.progress import track

from ...engine.front.cli import save
from ...engine.model.course import Course
from ...engine.model.errors import GraderFault
from ...engine.running.launcher import Launcher
from ..handout.points import counted
from ..key.answer_key import AnswerKey
from ..key.mistakes import staff_notes
from ..key.pool import Pool
from ..key.vetting import vet
from ..settings.config import course_of
from .agreement import check_agreement
from .cases import check_cases
from .findings import Finding, print_findings
from .mutants import Mutant, bare, is_caught, mutants_of
from .trials import Trial, run_trial, trials_of

CLAIMS = {
    "agreement": "Rubric, starter and handout agree with the solution",
    "solution": "The solution earns full marks",
    "starter": "The starter earns none",
    "variants": "Each right variant earns full marks",
    "mistakes": "Each known mistake costs its task, and gets its hint",
    "constants": "No constant or argument answers a check",
    "loose": "No empty, short or catch-all answer passes a check",
    "tables": "No table of the written answers passes a task",
    "clarity": "Every case is clear",
    "seeds": "No score depends on the seed",
    "mutants": "Each mutant loses points, or is equivalent",
}
NEXT_STEP = """
Add a test that fails on each. If there can be none, say why in staff/parts/{part}.toml:
    [[equivalent]]
    function = "{function}"
    reason = "..."
    lines = {lines}"""


def audit(options: argparse.Namespace) -> int:
    """Audit a course, and return the exit status."""
    course, findings = course_of(options), {id: Finding(id, CLAIMS[id]) for id in CLAIMS}
    tasks, seeds = course.choose(options.task), list(range(course.seed, course.seed + options.seeds))
    vet(course)
    with Launcher() as launcher:  # so that each case has its answer
        AnswerKey(course, launcher, public=True).prepare([each for task in tasks for each in task.checks])
    check_agreement(course, findings["agreement"])
    for task in tasks:
        check_cases(task, course.seed, findings)
    with Pool(course, options.jobs) as pool:
        grade_trials(pool, [Trial("solution", "The solution", {})], seeds, findings)
        if not findings["solution"].gaps:  # or all else would seem to fail too
            grade_trials(pool, list(trials_of(course, tasks, findings)), seeds, findings)
            for part in () if options.no_mutants else course.parts:
                grade_mutants(pool, course, part, options.task, findings["mutants"])
    rows = [finding for finding in findings.values() if finding.tried or finding.gaps]
    passed = not any(row.gaps for row in rows)
    if options.json:
        document = {"version": 1, "passed": passed, "parts": course.parts, "seeds": seeds}
        save(options.json, json.dumps(document | {"findings": list(map(asdict, rows))}, indent=1) + "\n")
    print_findings(rows)
    return 0 if passed else 1


def results(pool: Pool, work: Callable[..., Any], items: list[Any], what: str) -> list[tuple[Any, Any]]:
    """Return each item with its result, in order. Progress is a bar on a terminal, or else a line."""
    console, finished = Console(stderr=True), pool.map(work, items)
    if console.is_terminal:
        finished = iter(track(finished, f"Grading {what}", len(items), console=console, transient=True))
    elif items:
        console.print(f"Grading {what}", highlight=False)
    by_item = {id(item): result for item, result in finished}
    return [(item, by_item[id(item)]) for item in items]


def grade_trials(pool: Pool, trials: list[Trial], seeds: list[int], findings: dict[str, Finding]) -> None:
    """Grade some trials with each seed."""
    what = counted(len(trials), "version")
    for trial, result in results(pool, partial(run_trial, seeds), trials, what):
        if isinstance(result, GraderFault):
            findings[trial.row].add(f"{trial.name} makes the grader fail: {result}")
            continue
        for row, gaps in zip(chain([trial.row], repeat("seeds")), result, strict=False):
            findings[row].add(*(f"{trial.name} {gap}" for gap in gaps), only_warn=trial.may_be_right)


def grade_mutants(pool: Pool, course: Course, part: str, only: list[str], finding: Finding) -> None:
    """Grade the mutants of every function of a part, or only those of some tasks."""
    mutants, reasons = mutants_of(course.part(part)), {}
    names = {(mutant.function, bare(mutant.line)) for mutant in mutants}
    for entry in staff_notes(course.part(part)).get("equivalent", []):
        function = entry["function"]
        for line in entry["lines"]:
            reasons[function, bare(line)] = entry["reason"]
            if (function, bare(line)) not in names:
                finding.gaps.append(f"{function} has no mutant {line!r}, which is listed as equivalent.")
    mutants = [mutant for mutant in mutants if mutant.function in only or not only]
    missed: dict[str, list[Mutant]] = defaultdict(list)
    finding.tried += len(mutants)
    for mutant, caught in results(pool, is_caught, mutants, f"{len(mutants)} mutants of {part}"):
        function, diff = mutant.function, mutant.diff
        if isinstance(caught, GraderFault):
            finding.gaps.append(f"A mutant of {function} makes the grader fail: {caught}\n{diff}")
        elif not caught and (reason := reasons.get((function, bare(mutant.line)))):
            finding.excused.append(f"{function}: {reason}\n{diff}")
        elif not caught:
            missed[function].append(mutant)
    for function, group in missed.items():
        for each in group:
            finding.gaps.append(f"{each.change}. This mutant of {function} earns full marks:\n{each.diff}")
        lines = json.dumps(list(dict.fromkeys(each.line for each in group)), ensure_ascii=False)
        finding.gaps[-1] += NEXT_STEP.format(part=part, function=function, lines=lines)
