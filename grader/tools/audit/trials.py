"""Grade right and wrong submissions in the judges, and say what each shows."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ...engine.grading.session import PytestSession
from ...engine.model.course import Course
from ...engine.model.report import Report
from ...engine.report.github import summary
from ...engine.report.json_report import to_json
from ...engine.report.junit import to_junit
from ...engine.report.outcome_words import message_for
from ...engine.report.text import to_text
from ...rubric import Task
from ..build.autograder import to_results
from ..build.gradescope_late import Lateness
from ..build.starter import own_starter, part_starter
from ..handout.feedback import feedback_page
from ..key.answer_key import AnswerKey
from ..key.mistakes import known_mistakes
from ..key.solution import place_of_error, solution_with, text_in
from ..key.source import is_free_form
from .findings import Finding
from .general import general_mistakes, loose_answers

WHY_NO_HINT = "Does another mistake give the same answers? If it raises, does it have `raises`?"
CLOSER_LOOK = "Have it look at all of the answer: at its length, or by prints() in place of shows()."


@dataclass
class Trial:
    """The solution with other texts for some modules."""

    row: str  # the id of the finding that it bears on
    name: str
    sources: dict[str, str]
    fails: str = ""  # the one task that a mistake should fail, or the check that a loose answer should
    hint: str = ""  # that a mistake should get
    lacks: Sequence[str] = ()  # the tasks that a variant does not mention
    may_be_right: bool = False  # then what it shows is only a warning


def trials_of(course: Course, tasks: list[Task], findings: dict[str, Finding]) -> Iterator[Trial]:
    """Yield the starter, each right variant, each known mistake and each loose answer."""
    starter = {name: part_starter(course, course.part(name)) for name in course.modules}
    yield Trial("starter", "The starter", starter)
    for style in sorted(course.assignment.staff.glob("variants/*")):
        name = f"The variant {style.name}"
        sources = {path.stem: text_in(path) for path in style.glob("*.py")}
        if parts_touched(course, sources):
            lacks = [task.id for task in course.tasks if is_left_out(task, sources)]
            findings["variants"].excused += [f"{name} does not have {id}." for id in lacks]
            yield Trial("variants", name, sources, lacks=lacks)
    for task in tasks:
        for mistake in [*known_mistakes(task), *general_mistakes(task)]:
            name = f"{task.id} with the mistake '{mistake.name}'"
            try:
                yield Trial("mistakes", name, {task.part.name: mistake.source()}, task.id, mistake.hint)
            except LookupError as error:
                findings["mistakes"].add(f"{name} no longer fits: {error}.")
        for check in task.checks:
            for mistake, may_be_right in loose_answers(check):
                name, sources = f"Code that gives {mistake.name}", {task.part.name: mistake.source()}
                yield Trial("loose", name, sources, check.id, may_be_right=may_be_right)


def is_left_out(task: Task, sources: dict[str, str]) -> bool:
    """Return whether a variant has a task's module, but no word of it. A dataclass has no __init__."""
    return task.name != "__init__" and task.name not in sources.get(task.part.name, task.name)


def parts_touched(course: Course, sources: dict[str, str]) -> tuple[str, ...]:
    """Return the graded parts that are among some modules, or need one of them."""
    return tuple(name for name in course.parts if sources.keys() & {name, *course.part(name).needs})


@lru_cache(maxsize=16)
def key_for(session: PytestSession, parts: tuple[str, ...], seed: int, public: bool = False) -> AnswerKey:
    """Return the key for one way of grading. Only the course's own seed needs hints."""
    course = replace(session.key.course, parts=parts, refunds=True, show_generated=True)
    course = replace(course, seed=seed, show_hints=seed == course.seed)
    key = AnswerKey(course, session.launcher, public).without_proof()
    key.gives_clues, key.hint_tables = False, session.key.hint_tables
    return key


def run_trial(seeds: list[int], session: PytestSession, trial: Trial) -> list[list[str]]:
    """Return the gaps that a trial shows with the first seed, and how it differs with each other."""
    course = session.key.course
    submission = solution_with(course, trial.sources)
    parts = parts_touched(course, trial.sources) or course.parts
    tasks = [task for task in course.tasks if task.part.name in parts and task.id not in trial.lacks]
    report = session.grade(submission, tasks, key_for(session, parts, seeds[0]))
    if trial.row == "loose":
        return [[] if trial.fails in failed_in(report) else [f"passes {trial.fails}. {CLOSER_LOOK}"]]
    if trial.row == "mistakes":
        public = session.grade(submission, course.choose([trial.fails]), key_for(session, parts, seeds[0], True))
        gaps = list(mistake_gaps(trial, report, public))
    elif trial.row == "starter":
        gaps = list(starter_gaps(report))
    else:
        failures = [task.worst for task in report.tasks if task.status != "passed"]
        gaps = [f"fails {check.id}.\n{message_for(check)}" for check in failures]
    results = [[*gaps[:3], *format_gaps(report)]]
    for seed in seeds[1:]:
        again = session.grade(submission, tasks, key_for(session, parts, seed))
        differences = sorted(failed_in(report) ^ failed_in(again))
        results.append([f"differs with seed {seed}: {id}" for id in differences[:1]])
    return results


def failed_in(report: Report) -> set[str]:
    """Return the ids of the checks that are not passed."""
    return {check.id for task in report.tasks for check in task.checks if check.status != "passed"}


def starter_gaps(report: Report) -> Iterator[str]:
    """No starter earns a point, and one that is nothing but stubs has every check to do."""
    for task in report.tasks:
        is_stubs = own_starter(task.task.part) is None and not is_free_form(task.task.part)
        for check in task.checks:
            if check.score or (is_stubs and check.status != "todo"):
                yield f"has the status {check.status} on {check.id}."


def mistake_gaps(trial: Trial, official: Report, public: Report) -> Iterator[str]:
    """A mistake fails a written case, costs points on its own task alone, and gets its own hint."""
    (at_home,) = public.tasks
    if at_home.status == "passed":
        yield "fails no written case."
        return
    target = at_home.task.target
    for task in official.tasks:
        is_blocked = target.kind == "constructor" and task.task.target.cls == target.cls
        if task.status != "passed" and task.id != trial.fails and not is_blocked:
            yield f"also costs {task.id}. Does that list it in `uses`?\n{message_for(task.worst)}"
            break
    for worst in [task.worst for task in (*official.tasks, at_home) if task.id == trial.fails]:
        if trial.hint and worst.hint != trial.hint:
            got = f"the hint: {worst.hint}" if worst.hint else f"no hint. {WHY_NO_HINT}"
            yield f"gets {got}\n{message_for(worst)}"
            break


def format_gaps(report: Report) -> Iterator[str]:
    """Every format can be made of a report. Some run the assignment's own code, such as a drawing."""
    try:
        for make in (to_text, to_json, to_junit, feedback_page):
            make(report)
        summary(report, [task for task in report.tasks if task.status != "passed"])
        json.dumps(to_results(report, "visible", Lateness()), allow_nan=False)
    except Exception as error:
        where = place_of_error(error, report.course.assignment.checks)
        yield f"breaks the feedback page or another report: {error!r} {where}".rstrip()
