"""Put each of the audit's claims to the test, and report."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from rich.console import Console
from rich.progress import track

from ...engine.front.cli import save
from ...engine.model.course import Course
from ...engine.model.errors import GraderFault
from ...engine.running.launcher import Launcher
from ...rubric import Task
from ..key.answer_key import AnswerKey
from ..key.mistakes import staff_notes
from ..key.pool import Pool
from ..key.vetting import vet
from .agreement import check_agreement
from .cases import check_clarity, check_tables, check_variety
from .findings import Finding, print_findings, to_json
from .mutants import Mutant, mutants_of, next_step
from .trials import is_caught, run_trial, trials_of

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


def run(course: Course, options: argparse.Namespace) -> int:
    """Audit a course, and return the exit status."""
    findings = {id: Finding(id, claim) for id, claim in CLAIMS.items()}
    tasks, seeds = course.choose(options.task), list(range(course.seed, course.seed + options.seeds))
    vet(course)
    checks = [check for task in tasks for check in task.checks if check.cases]
    with Launcher() as launcher:  # so that each case has its answer
        AnswerKey(course, launcher, public=True).prepare(checks)
    check_agreement(course, findings["agreement"])
    check_variety(tasks, findings["constants"])
    check_tables(tasks, course.seed, findings["tables"])
    check_clarity(checks, seeds, findings["clarity"])
    with Pool(course, options.jobs) as pool:
        grade_trials(pool, course, tasks, seeds, findings)
        if not options.no_mutants and not findings["solution"].gaps:  # or every mutant would seem caught
            grade_mutants(pool, course, options.task, findings["mutants"])
    tried = [finding for finding in findings.values() if finding.tried]
    if options.json:
        save(options.json, to_json(tried, course.parts, seeds))
    print_findings(tried)
    return int(any(finding.gaps for finding in tried))


def results(pool: Pool, work: Callable[..., Any], items: list[Any], what: str) -> Iterator[tuple[Any, Any]]:
    """Yield each item with its result, in order. Progress is a bar on a terminal, and a line a stage elsewhere."""
    console = Console(stderr=True)
    if items and not console.is_terminal:
        console.print(f"Grading {len(items)} {what}", highlight=False)
    finished = pool.map(work, items)
    bar = track(
        finished, what.capitalize(), len(items), console=console, transient=True, disable=not console.is_terminal
    )
    by_item = {id(item): result for item, result in bar}
    return ((item, by_item[id(item)]) for item in items)


def grade_trials(pool: Pool, course: Course, tasks: list[Task], seeds: list[int], findings: dict[str, Finding]) -> None:
    """Grade the solution and then, if it passes, the other trials, first with the course's seed."""
    solution, *others = trials_of(course, tasks, findings)
    first = []
    for trials, what in (([solution], "solution"), (others, "variants and mistakes")):
        for trial, result in results(pool, run_trial, trials, what):
            if isinstance(result, GraderFault):
                findings[trial.kind].add(f"{trial.name} makes the grader fail: {result}")
            else:
                findings[trial.kind].add(*result[1], only_warn=trial.may_be_right)
                first.append((trial, result[0]))
        if findings["solution"].gaps:
            return
    first = [(trial, failed) for trial, failed in first if trial.kind != "loose"]
    repeats = [replace(trial, seed=seed) for seed in seeds[1:] for trial, _ in first]
    for index, (trial, result) in enumerate(results(pool, run_trial, repeats, "repeats with other seeds")):
        before = first[index % len(first)][1]
        differences = [str(result)] if isinstance(result, GraderFault) else sorted(set(before) ^ set(result[0]))
        findings["seeds"].add(*(f"{trial.name} differs with seed {trial.seed}: {each}" for each in differences[:1]))


def grade_mutants(pool: Pool, course: Course, only: list[str], finding: Finding) -> None:
    """Grade the mutants of every function, or only those of some tasks."""
    mutants = [mutant for name in course.parts for mutant in mutants_of(course.part(name))]
    equivalents = [entry for name in course.parts for entry in staff_notes(course.part(name)).get("equivalent", [])]
    for entry in equivalents:
        for line in entry["lines"]:
            if not any(mutant.is_named(entry, line) for mutant in mutants):
                finding.gaps.append(f"{entry['function']} has no mutant {line!r}, which is listed as equivalent.")
    mutants = [mutant for mutant in mutants if mutant.function in only or not only]
    missed: dict[str, list[Mutant]] = {}
    for mutant, caught in results(pool, is_caught, mutants, "mutants"):
        if isinstance(caught, GraderFault):
            finding.add(f"A mutant of {mutant.function} makes the grader fail: {caught}\n{mutant.diff}")
        elif caught:
            finding.add()
        elif reason := mutant.reason(course.part(mutant.part)):
            finding.add()
            finding.excused.append(f"{mutant.function}: {reason}\n{mutant.diff}")
        else:
            missed.setdefault(mutant.function, []).append(mutant)
    for function, group in missed.items():
        for mutant in group:
            advice = f"\n{next_step(group)}" if mutant is group[-1] else ""
            finding.add(f"{mutant.change}. This mutant of {function} earns full marks:\n{mutant.diff}{advice}")
