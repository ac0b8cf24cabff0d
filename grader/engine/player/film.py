"""Run a scene in a worker, and keep its frames. Nothing that comes back is taken on trust."""

from dataclasses import dataclass, replace

from ...calls import Call
from ...checks.scenes.setups import Scene
from ...rubric import Task
from ..course import Course
from ..intake.submission import Source, Submission
from ..report.fault_words import fault_sentence
from ..report.harmless import harmless_line
from ..worker.faults import Fault, FaultReader
from ..worker.launcher import Launcher
from ..worker.student_code import StudentCode
from ..worker.watchdog import Clock

DRIVER = "_driver"  # its name among the student's modules
BATCHES = 10  # the frames are asked for in this many batches, and each has the time limit of one check


@dataclass(frozen=True)
class Film:
    """The frames that a submission gave, and why there are no more if it stopped early."""

    frames: list[list[float]]
    fault: str = ""
    confined: bool = True


def shoot(scene: Scene, submission: Submission, course: Course, launcher: Launcher) -> Film:
    """Return the film of a scene, as this submission's code computes it."""
    driver = Source("<driver>", (course.assignment.checks / course.assignment.scenes / "driver.py").read_bytes())
    student = StudentCode(replace(submission, modules=submission.modules | {DRIVER: driver}), course, launcher)
    student.fault_reader = FaultReader(submission, course.limits)  # so that a fault quotes the student's lines alone
    tasks = {task.id: task for part in course.modules for task in course.part(part).tasks}
    seconds = course.limits.seconds(course.part(scene.part))
    frames: list[list[float]] = []
    fault = unfinished(student, [tasks[id] for id in scene.tasks])
    if not fault:
        frames, stop = frames_of(scene, student, seconds)
        if stop:
            culprit = blame(stop, scene, student, tasks)
            todo = f"Finish {culprit}" if stop.kind == "stub" else f"Fix {culprit}, or what it uses,"
            fault = advice(f"{todo} to see {'the rest of ' if frames[1:] else ''}this scene.", stop)
    return Film(frames, fault, student.finish())


def unfinished(student: StudentCode, tasks: list[Task]) -> str:
    """Say which of a scene's tasks are not there to be called, if any."""
    for task in tasks:
        if fault := student.load(task.part):
            held_up = ", ".join(each.id for each in tasks if each.part is task.part)
            todo = f"Finish {held_up}" if fault.status == "todo" else f"Fix {task.part.name}.py"
            return advice(f"{todo} to see this scene.", fault)
    faults = {task.id: fault for task in tasks if (fault := student.is_stub(task))}
    return advice(f"Finish {', '.join(faults)} to see this scene.", next(iter(faults.values()))) if faults else ""


def frames_of(scene: Scene, student: StudentCode, seconds: float) -> tuple[list[list[float]], Fault | None]:
    """Return the frames that the driver gives, and the fault that ended them early, if any."""
    rows = [[ball.x, ball.y, ball.vx, ball.vy, ball.radius, ball.mass, *ball.spin] for ball in scene.balls]
    length = 1 + sum(3 + len(ball.spin) for ball in scene.balls)
    frames: list[list[float]] = []
    while left := scene.frames + 1 - len(frames):
        first = Call(f"{DRIVER}.next_frame", (scene.name, scene.dt, scene.box, scene.string, rows, len(frames)))
        batch = [first] + [Call(first.task, ())] * (scene.frames // BATCHES)
        results = student.call(DRIVER, batch[:left], Clock(seconds))
        for result in results:
            if not is_frame(result.value, length):
                return frames, results[-1].fault or Fault(
                    "raised", "BadAnswer", "What came back is not a frame of numbers."
                )
            frames.append(result.value)
    return frames, None


def is_frame(value: object, length: int) -> bool:
    """Return whether something is a list of that many numbers, none of them NaN or vast."""
    if not isinstance(value, list) or len(value) != length:
        return False
    return all(type(each) in (int, float) and abs(each) < 1e100 for each in value)


def blame(fault: Fault, scene: Scene, student: StudentCode, tasks: dict[str, Task]) -> str:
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


def advice(todo: str, fault: Fault) -> str:
    """Return what to do, then the fault, then the student's line, a line each."""
    lines = [todo]
    if fault.kind != "stub":
        lines.append(fault.message if fault.type == "BadAnswer" else fault_sentence(fault))
    lines += [f"{frame.file}, line {frame.line}: {frame.code}" for frame in fault.frames[-1:]]
    return "\n".join(map(harmless_line, lines))
