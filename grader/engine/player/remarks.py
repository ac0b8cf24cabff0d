"""Say what is wrong with the code behind a film: what the scene shows, and what only the checks can find."""

from dataclasses import replace
from importlib.util import find_spec
from typing import NamedTuple

from ..advice.slips import explain_slip
from ..model.course import Course
from ..model.fault import Fault
from ..model.report import TaskReport
from ..model.submission import Submission
from ..report.fault_words import fault_sentence, place_of
from ..report.harmless import harmless_line
from ..report.notes import sentence_of
from ..running.launcher import Launcher
from .scenes import Film, Scene

NO_PYTEST = (
    "The checks were not run, since this Python lacks pytest or pytest-timeout. "
    "Wrong code can look right in a scene: run check.py to find out."
)


class Remark(NamedTuple):
    """A sentence. One on a moment of the film starts with its time."""

    text: str
    time: str = ""
    frame: int = 0
    subjects: tuple[int, ...] = ()


def remarks_on(scene: Scene, film: Film, submission: Submission, course: Course, launcher: Launcher) -> list[Remark]:
    """Return what was skipped, why the film stopped, what goes wrong in it, and which of its tasks fail a check."""
    has_pytest = bool(find_spec("pytest") and find_spec("pytest_timeout"))
    checked = checked_tasks(scene, submission, course, launcher) if has_pytest and not film.waits_for else {}
    remarks = [Remark(sentence_of(note)) for note in film.rescued]
    if film.fault:
        lines = [what_to_do(film.fault, scene, film, checked), *why_it_stopped(film.fault)]
        remarks.append(Remark("\n".join(harmless_line(line) for line in lines if line)))
    for symptom, frame in sorted(scene.symptoms(film).items(), key=lambda pair: pair[1]):
        subjects = tuple(scene.subjects(film, symptom, frame))
        remarks.append(Remark(f", {symptom}.", f"At {frame * scene.dt:.2f} s", frame, subjects))
    if not film.fault:
        failing = [task for id, task in checked.items() if id in scene.tasks and task.status != "passed"]
        remarks += [Remark(failure_of(task)) for task in failing] if has_pytest else [Remark(NO_PYTEST)]
    return remarks


def what_to_do(fault: Fault, scene: Scene, film: Film, checked: dict[str, TaskReport]) -> str:
    """Return what would let a film that ended early go on."""
    missed = "the rest of this scene" if len(film.frames) > 1 else "this scene"
    if film.waits_for:
        verb = "Finish" if fault.kind == "stub" or fault.status == "todo" else "Fix"
        return f"{verb} {film.waits_for} to see {missed}."
    task = film.stopped_in
    cause = failing_behind([task, *scene.tasks], checked)
    if cause in ("", task):
        return f"Fix {task}, or what it uses, to see {missed}."
    return f"Fix {cause} first: it fails its checks, and this scene needs it. The scene stopped in {task}."


def why_it_stopped(fault: Fault) -> list[str]:
    """Return a fault in words, and then the student's line."""
    lines = []
    if fault.kind != "stub":
        lines.append(fault.message if fault.type == "BadAnswer" else fault_sentence(fault))
    if fault.kind == "syntax":
        lines.append(explain_slip(fault))
    return lines + [f"{place_of(frame)}: {frame.code}" for frame in fault.frames[-1:]]


def checked_tasks(scene: Scene, submission: Submission, course: Course, launcher: Launcher) -> dict[str, TaskReport]:
    """Run the written checks of the tasks that a scene calls, and of all that those may call."""
    from ..front.judge import with_session
    from ..grading.key import Key

    course = replace(course, parts=tuple(course.modules), show_hints=False)
    needed = {each for task in course.choose(list(scene.tasks)) for each in [task, *course.uses[task]]}
    tasks = [task for task in course.tasks if task in needed]
    report = with_session(Key(course), launcher, lambda session: session.grade(submission, tasks))
    return {task.id: task for task in report.tasks}


def failing_behind(ids: list[str], checked: dict[str, TaskReport]) -> str:
    """Return the first of some tasks that fails its checks, or the failing task that it calls, as far as that goes."""
    chain = [id for id in ids if id in checked and checked[id].status not in ("passed", "blocked")][:1]
    while chain and (suspect := checked[chain[-1]].worst.outcome.suspect) in checked.keys() - chain:
        chain.append(suspect)
    return chain[-1] if chain else ""


def failure_of(task: TaskReport) -> str:
    """Return a sentence on a task that has not passed."""
    if task.status == "blocked":
        return f"{task.id} cannot be checked yet: the report on your work says why."
    if suspect := task.worst.outcome.suspect:
        return f"{task.id} fails its checks. It calls {suspect}, which fails too."
    return f"However this scene looks, {task.id} is not right yet. It fails the check: {task.worst.title}"
