"""Run a scene in a worker, and keep its frames. Nothing that comes back is taken on trust."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from ...calls import Call
from ...rubric import Task
from ..advice.slips import explain_slip
from ..model.course import Course
from ..model.fault import Fault
from ..model.submission import Source, Submission
from ..model.target import Target
from ..report.fault_words import fault_sentence, place_of
from ..report.harmless import harmless_line
from ..report.notes import sentence_of
from ..report.rescue_words import notes_on_rescues
from ..running.faults import FaultReader
from ..running.launcher import Launcher
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from .scenes import Film, Scene, scenes_folder

CAMERA, DRIVER = "_camera", "_driver"  # their names among the student's modules
BATCHES = 10  # the frames are asked for in this many batches, and each has the time limit of one check
NOT_A_FRAME = Fault("raised", "BadAnswer", "What came back is not a frame of numbers.")


def shoot(scene: Scene, submission: Submission, course: Course, launcher: Launcher) -> Film:
    """Return the film of a scene, as this submission's code computes it."""
    ours = {
        CAMERA: Source("<camera>", Path(__file__).with_name("camera.py").read_bytes()),
        DRIVER: Source("<driver>", (scenes_folder(course.assignment) / "driver.py").read_bytes()),
    }
    student = StudentCode(replace(submission, modules=submission.modules | ours), course, launcher)
    student.fault_reader = FaultReader(submission, course.limits)  # so that a fault quotes the student's lines alone
    tasks = {task.id: task for task in course.uses}
    film = Film([], {}, fault=unfinished(student, [tasks[id] for id in scene.tasks]))
    stop = None
    if not film.fault:
        film, stop = film_of(scene, student, course.limits.seconds(course.part(scene.part)))
        if stop:
            culprit = blame(stop, scene, student, tasks)
            todo = f"Finish {culprit}" if stop.kind == "stub" else f"Fix {culprit}, or what it uses,"
            missed = "the rest of this scene" if len(film.frames) > 1 else "this scene"
            film = replace(
                film, fault=advice(f"{todo} to see {missed}.", stop), stopped_in="" if stop.kind == "stub" else culprit
            )
    rescued = tuple(map(sentence_of, notes_on_rescues(student.left_out(), [stop] if stop else [])))
    return replace(film, rescued=rescued, confined=student.finish())


def unfinished(student: StudentCode, tasks: list[Task]) -> tuple[str, ...]:
    """Say which of a scene's tasks are not there to be called, if any."""
    for task in tasks:
        if fault := student.load(task.part):
            held_up = ", ".join(each.id for each in tasks if each.part is task.part)
            todo = f"Finish {held_up}" if fault.status == "todo" else f"Fix {task.part.name}.py"
            return advice(f"{todo} to see this scene.", fault)
    faults = {task.id: fault for task in tasks if (fault := student.is_stub(task))}
    return advice(f"Finish {', '.join(faults)} to see this scene.", next(iter(faults.values()))) if faults else ()


def film_of(scene: Scene, student: StudentCode, seconds: float) -> tuple[Film, Fault | None]:
    """Return what the driver gives, and the fault that ended it early, if any."""
    film = Film([], {})
    while left := scene.frames + 1 - len(film.frames):
        first = Call(Target("function", CAMERA, "next_frame"), (json.dumps(asdict(scene)), len(film.frames)))
        batch = [first] + [Call(first.target, ())] * (scene.frames // BATCHES)
        replies = student.call(CAMERA, batch[:left], Clock(seconds))
        for reply in replies:
            match reply.value:
                case (frame, dict(laws)) if is_frame(frame, scene.frame_length()):
                    for law, subjects in laws.items():
                        film.broken_laws.setdefault(str(law), len(film.frames))
                        numbers = [each for each in subjects if type(each) is int] if type(subjects) is list else []
                        film.subjects.setdefault(str(law), numbers)
                    film.frames.append(frame)
                case _:
                    return film, replies[-1].fault or NOT_A_FRAME
    return film, None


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
        last = student.call(CAMERA, [Call(Target("function", CAMERA, "last_task"), ())], Clock(1))[0].value
        if last in scene.tasks:
            return str(last)
    return " or ".join(id for id in scene.tasks if tasks[id].target.kind != "constructor")


def advice(todo: str, fault: Fault) -> tuple[str, ...]:
    """Return what to do, then the fault, then the student's line, a line each."""
    lines = [todo]
    if fault.kind != "stub":
        lines.append(fault.message if fault.type == "BadAnswer" else fault_sentence(fault))
    if fault.kind == "syntax":
        lines.append(explain_slip(fault))
    lines += [f"{place_of(frame)}: {frame.code}" for frame in fault.frames[-1:]]
    return tuple(map(harmless_line, filter(None, lines)))
