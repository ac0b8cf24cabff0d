"""Say what is wrong with the code behind a film: what the scene shows, and what only the checks can find."""

from dataclasses import replace
from importlib.util import find_spec

from ..model.course import Course
from ..model.submission import Submission
from ..running.launcher import Launcher
from .scenes import Film, Scene

FAILS = "However this scene looks, {task} is not right yet. It fails the check: {title}"
NO_PYTEST = (
    "The checks were not run, since this Python lacks pytest or pytest-timeout. "
    "Wrong code can look right in a scene: run check.py to find out."
)


def remarks_on(scene: Scene, film: Film, submission: Submission, course: Course, launcher: Launcher) -> list[str]:
    """Return what was skipped, why the film stopped, what goes wrong in it, and which of its tasks fail a check."""
    remarks = list(film.rescued)
    if film.fault:
        remarks.append(film.fault)
    symptoms = scene.symptoms(film)
    for symptom in sorted(symptoms, key=symptoms.__getitem__):
        remarks.append(f"At {symptoms[symptom] * scene.dt:.2f} s, {symptom}.")
    return remarks if film.fault else remarks + failed_checks(scene, submission, course, launcher)


def failed_checks(scene: Scene, submission: Submission, course: Course, launcher: Launcher) -> list[str]:
    """Run the written checks of the tasks that a scene calls, and return a sentence on each task that fails."""
    if not (find_spec("pytest") and find_spec("pytest_timeout")):
        return [NO_PYTEST]
    from ..front.judge import with_session
    from ..grading.key import Key

    course = replace(course, parts=tuple(course.modules), show_hints=False)
    tasks = course.choose(list(scene.tasks))
    report = with_session(Key(course), launcher, lambda session: session.grade(submission, tasks))
    remarks = []
    for task in report.tasks:
        if task.status == "blocked":
            remarks.append(f"{task.id} cannot be checked yet: the report on your work says why.")
        elif task.worst.outcome.suspect:
            remarks.append(f"{task.id} fails its checks. It calls {task.worst.outcome.suspect}, which fails too.")
        elif task.status != "passed":
            remarks.append(FAILS.format(task=task.id, title=task.worst.title))
    return remarks
