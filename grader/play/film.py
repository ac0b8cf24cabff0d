"""Run a scene in a worker, and keep its frames. Nothing that comes back is taken on trust."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..calls import Call
from ..course import Course
from ..faults import Fault, Witness
from ..report.harmless import harmless_line
from ..rubric import Task, part_named
from ..student import Student
from ..submission import Source, Submission
from ..worker.launcher import Launcher
from ..worker.watchdog import Clock
from .scenes import Scene

DRIVER = "_driver"  # its name among the student's modules
CHECKS_OF_TIME = 5  # a film may take as long as this many checks


@dataclass(frozen=True)
class Film:
    """The frames that a submission gave, and why there are no more if it stopped early."""

    frames: list[list[float]]
    fault: str = ""
    confined: bool = True


def shoot(scene: Scene, submission: Submission, course: Course, launcher: Launcher) -> Film:
    """Return the film of a scene, as this submission's code computes it."""
    driver = Source("<driver>", Path(__file__).with_name("driver.py").read_bytes())
    student = Student(replace(submission, modules=submission.modules | {DRIVER: driver}), course.limits, launcher)
    student.witness = Witness(submission, course.limits)  # so that a fault quotes the student's lines alone
    tasks = {task.id: task for part in course.modules for task in part_named(part).tasks}
    seconds = course.limits.seconds(part_named(scene.part))
    frames: list[list[float]] = []
    fault = unfinished(student, [tasks[id] for id in scene.tasks], seconds)
    if not fault:
        frames, stop = frames_of(scene, student, CHECKS_OF_TIME * seconds)
        if stop:
            culprit = blame(stop, scene, student, tasks)
            fault = advice("Finish" if stop.stub else "Fix", [culprit], stop)
    return Film(frames, fault, student.finish())


def unfinished(student: Student, tasks: list[Task], seconds: float) -> str:
    """Say which of a scene's tasks are not there to be called, if any."""
    for task in tasks:
        if fault := student.load(task.part.name, seconds):
            held_up = [each.id for each in tasks if each.part is task.part]
            return advice("Finish", held_up, fault)
    faults = {task.id: student.is_stub(task.part.name, task.id, seconds) for task in tasks}
    todo = {id: fault for id, fault in faults.items() if fault}
    return advice("Finish", list(todo), next(iter(todo.values()))) if todo else ""


def frames_of(scene: Scene, student: Student, seconds: float) -> tuple[list[list[float]], Fault | None]:
    """Return the frames that the driver gives, and the fault that ended them early, if any."""
    rows = [[ball.x, ball.y, ball.vx, ball.vy, ball.radius, ball.mass, *ball.spin] for ball in scene.balls]
    first = Call(f"{DRIVER}.next_frame", (scene.name, scene.dt, scene.box, scene.string, rows))
    results = student.call(DRIVER, [first] + [Call(first.task, ())] * scene.frames, Clock(seconds))
    length = 1 + sum(3 + len(ball.spin) for ball in scene.balls)
    frames: list[list[float]] = []
    for frame in (result.value for result in results):
        if not (isinstance(frame, list) and len(frame) == length and {*map(type, frame)} <= {int, float}):
            return frames, results[-1].fault or Fault("error", "What came back is not a frame of numbers.")
        frames.append([float(number) for number in frame])
    return frames, None


def blame(fault: Fault, scene: Scene, student: Student, tasks: dict[str, Task]) -> str:
    """Return the task that a fault lies in: the innermost on its stack, or else the one last called."""
    for frame in reversed(fault.frames):
        for task in tasks.values():
            source = student.submission.modules.get(task.part.name)
            if source and (source.name, task.name) == (frame.file, frame.function):
                return task.id
    if student.running():
        last = student.call(DRIVER, [Call(f"{DRIVER}.last_task", ())], Clock(1))[0].value
        if last in scene.tasks:
            return str(last)
    return " or ".join(id for id in scene.tasks if not id.endswith(".__init__"))


def advice(verb: str, ids: list[str], fault: Fault) -> str:
    """Return what to do, then the fault, then the student's line, a line each."""
    lines = [f"{verb} {', '.join(ids)} to see this scene."]
    lines += [] if fault.stub else [fault.text]
    lines += [f"{frame.file}, line {frame.line}: {frame.code}" for frame in fault.frames[-1:]]
    return "\n".join(map(harmless_line, lines))
