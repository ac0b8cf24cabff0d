"""Grade right and wrong submissions in the judges, and say what each shows."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from ...answers import Answers
from ...engine.grading.session import PytestSession
from ...engine.model.course import Course
from ...engine.model.report import Report
from ...engine.report.github import summary
from ...engine.report.json_report import to_json
from ...engine.report.junit import to_junit
from ...engine.report.outcome_words import message_for
from ...engine.report.text import to_text
from ...engine.running.student_code import StudentCode
from ...rubric import Task
from ..build.autograder import to_results
from ..build.gradescope_late import Lateness
from ..build.starter import own_starter, part_starter
from ..handout.feedback import feedback_page
from ..key.answer_key import AnswerKey
from ..key.mistakes import known_mistakes
from ..key.places import place_of_error
from ..key.solution import solution_with
from ..key.source import is_free_form
from .findings import Finding
from .general import general_mistakes, loose_answers
from .mutants import Mutant

WHY_NO_HINT = "Does another mistake give the same answers? If it raises on some calls, does it have `raises`?"
CLOSER_LOOK = "Have the check look at all of the answer: at its length, or by prints() in place of shows()."


@dataclass
class Trial:
    """The solution with other texts for some modules, and how to grade it."""

    kind: str  # the id of the finding that it bears on
    name: str
    sources: dict[str, str]
    parts: tuple[str, ...]
    task: str = ""  # for a mistake: the one task that should fail, and the hint that it should get
    hint: str = ""
    seed: int | None = None  # only for a repeat with another seed
    lacks: tuple[str, ...] = ()  # for a variant: the tasks that were added after it was written
    must_fail: tuple[str, ...] = ()  # for a loose answer: the checks that should refuse it
    may_be_right: bool = False  # then what it shows is only a warning


def trials_of(course: Course, tasks: list[Task], findings: dict[str, Finding]) -> Iterator[Trial]:
    """Yield the solution, the starter, each right variant and each known mistake."""
    yield Trial("solution", "The solution", {}, course.parts)
    stubs = {module: part_starter(course, course.part(module)) for module in course.modules}
    yield Trial("starter", "The starter", stubs, course.parts)
    for style in sorted(course.assignment.staff.glob("variants/*")):
        sources = {path.stem: path.read_text(encoding="utf-8") for path in sorted(style.glob("*.py"))}
        if parts := parts_touched(course, list(sources)):
            name = f"The variant {style.name}"
            lacks = tuple(task.id for task in course.tasks if is_left_out(task, sources))
            findings["variants"].excused += [f"{name} does not have {id}." for id in lacks]
            yield Trial("variants", name, sources, parts, lacks=lacks)
    for task in tasks:
        parts = parts_touched(course, [task.part.name])
        for mistake in [*known_mistakes(task), *general_mistakes(task)]:
            name = f"{task.id} with the mistake '{mistake.name}'"
            try:
                yield Trial("mistakes", name, {task.part.name: mistake.source()}, parts, task.id, mistake.hint)
            except LookupError as error:
                findings["mistakes"].add(f"{name} no longer fits: {error}.")
        for mistake, checks, may_be_right in loose_answers(task):
            sources, ids = {task.part.name: mistake.source()}, tuple(check.id for check in checks)
            name = f"Code that gives {mistake.name}"
            yield Trial("loose", name, sources, parts, must_fail=ids, may_be_right=may_be_right)


def is_left_out(task: Task, sources: dict[str, str]) -> bool:
    """Return whether a variant has a task's module, with no word of the task. A dataclass needs no __init__."""
    return task.part.name in sources and task.name != "__init__" and task.name not in sources[task.part.name]


def parts_touched(course: Course, modules: list[str]) -> tuple[str, ...]:
    """Return the graded parts that are among some modules, or need one of them."""
    return tuple(name for name in course.parts if {name, *course.part(name).needs}.intersection(modules))


@lru_cache(maxsize=16)
def key_for(session: PytestSession, parts: tuple[str, ...], seed: int | None, public: bool) -> AnswerKey:
    """Return the key for one way of grading. Hints are the same for all, and a repeat needs none."""
    course = replace(session.key.course, parts=parts, refunds=True, show_generated=True, show_hints=seed is None)
    key = AnswerKey(course if seed is None else replace(course, seed=seed), session.launcher, public)
    key.gives_clues = False
    key.proven = {check for task in key.course.uses for check in task.checks}  # the solution has a trial of its own
    key.hint_tables = session.key.hint_tables
    return key


def run_trial(session: PytestSession, trial: Trial) -> tuple[list[str], list[str]]:
    """Return the checks that a trial does not pass, and the gaps that it shows."""
    submission = solution_with(session.key.course, trial.sources)
    key = key_for(session, trial.parts, trial.seed, False)
    report = session.grade(submission, [task for task in key.course.tasks if task.id not in trial.lacks], key)
    checks = [check for task in report.tasks for check in task.checks]
    failed = [check.id for check in checks if check.status != "passed"]
    if trial.seed is not None:
        gaps = []
    elif trial.kind == "mistakes":
        public = session.grade(submission, key.course.choose([trial.task]), key_for(session, trial.parts, None, True))
        gaps = list(mistake_gaps(trial, report, public))
    elif trial.kind == "starter":
        gaps = list(starter_gaps(report))[:3]
    elif trial.kind == "loose":
        gaps = [f"passes {id}. {CLOSER_LOOK}" for id in trial.must_fail if id not in failed]
    else:
        gaps = [
            f"fails {task.worst.id}.\n{message_for(task.worst)}" for task in report.tasks if task.status != "passed"
        ][:3]
    if trial.seed is None:
        gaps += format_gaps(report)
    return failed, [f"{trial.name} {gap}" for gap in gaps]


def starter_gaps(report: Report) -> Iterator[str]:
    """No starter earns a point, and one that is nothing but stubs has every check to do."""
    for task in report.tasks:
        is_stubs = own_starter(task.task.part) is None and not is_free_form(task.task.part)
        for check in task.checks:
            if check.score or (is_stubs and check.status != "todo"):
                yield f"has the status {check.status} on {check.id}."


def mistake_gaps(trial: Trial, official: Report, public: Report) -> Iterator[str]:
    """A mistake fails a written case, costs points on its own task alone, and gets its own hint."""
    if public.tasks[0].status == "passed":
        yield "fails no written case."
        return
    blocks = trial.task.removesuffix("__init__") if trial.task.endswith("__init__") else None
    others = [task for task in official.tasks if task.status != "passed" and task.id != trial.task]
    for task in [task for task in others if not (blocks and task.id.startswith(blocks))][:1]:
        yield f"also costs {task.id}. Does that list it in `uses`?\n{message_for(task.worst)}"
    for report in (official, public):
        worst = next(task.worst for task in report.tasks if task.id == trial.task)
        if trial.hint and worst.hint != trial.hint:
            got = f"the hint: {worst.hint}" if worst.hint else f"no hint. {WHY_NO_HINT}"
            yield f"gets {got}\n{message_for(worst)}"
            break


def format_gaps(report: Report) -> Iterator[str]:
    """Every format can be made of a report. Some run the assignment's own code, such as a task's drawing."""
    failing = [task for task in report.tasks if task.status != "passed"]
    formats: dict[str, Callable[[], object]] = {
        "the text report": partial(to_text, report),
        "the JSON report": partial(to_json, report),
        "the JUnit report": partial(to_junit, report),
        "the feedback page": partial(feedback_page, report),
        "GitHub's summary": partial(summary, report, failing),
        "Gradescope's results": lambda: json.dumps(to_results(report, "visible", Lateness()), allow_nan=False),
    }
    for name, render in formats.items():
        try:
            render()
        except Exception as error:
            where = place_of_error(error, report.course.assignment.checks)
            yield f"breaks {name}: {error!r}" + (f" ({where})" if where else "")


def is_caught(session: PytestSession, mutant: Mutant) -> bool:
    """Return whether a mutant fails any check of its part, or of any that may test a free-form one.

    Its own task's checks come first.
    """
    key, course = session.key, session.key.course
    parts = parts_touched(course, [mutant.part]) if is_free_form(course.part(mutant.part)) else [mutant.part]
    tasks = [task for name in parts for task in course.part(name).tasks]
    student = StudentCode(solution_with(key.course, {mutant.part: mutant.source}), key.course, session.launcher)
    checks = [check for task in sorted(tasks, key=lambda task: task.id != mutant.function) for check in task.checks]
    key.prepare(checks)
    return any(session.run(check, Answers(check, student, partial(key.generated, check))) for check in checks)
