"""Run a scene in a worker, and keep its frames. Nothing that comes back is taken on trust."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from ...calls import Call
from ...rubric import Task
from ..model.course import Course
from ..model.fault import Fault
from ..model.submission import Source, Submission
from ..model.target import Target
from ..report.rescue_words import notes_on_rescues
from ..running.faults import FaultReader
from ..running.launcher import Launcher
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from .scenes import Film, Scene, scenes_folder

CAMERA, DRIVER = "_camera", "_driver"  # their names among the student's modules
BATCHES = 10  # the frames are asked for in this many batches, and each has the time limit of one check
NEXT_FRAME, LAST_TASK = Target("function", CAMERA, "next_frame"), Target("function", CAMERA, "last_task")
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
    film = unfinished(student, [tasks[id] for id in scene.tasks]) or film_of(scene, student)
    told = [film.fault] if film.fault else []
    film.rescued, film.confined = notes_on_rescues(student.left_out(), told), student.finish()
    return film


def unfinished(student: StudentCode, tasks: list[Task]) -> Film | None:
    """Return an empty film if some of a scene's tasks are not there to be called."""
    for task in tasks:
        if fault := student.load(task.part):
            held_up = ", ".join(each.id for each in tasks if each.part is task.part)
            return Film(fault=fault, waits_for=held_up if fault.status == "todo" else f"{task.part.name}.py")
    faults = {task.id: fault for task in tasks if (fault := student.is_stub(task))}
    return Film(fault=next(iter(faults.values())), waits_for=", ".join(faults)) if faults else None


def film_of(scene: Scene, student: StudentCode) -> Film:
    """Return the frames that the driver gives, as far as any fault."""
    film, part = Film(), student.course.part(scene.part)
    while left := scene.frames + 1 - len(film.frames):
        first = Call(NEXT_FRAME, (json.dumps(asdict(scene)), len(film.frames)))
        batch = [first] + [Call(NEXT_FRAME, ())] * (scene.frames // BATCHES)
        replies = student.call(CAMERA, batch[:left], student.clock(part))
        for reply in replies:
            match reply.value:
                case (frame, dict(laws)) if is_frame(frame, scene.frame_length()):
                    for law, subjects in laws.items():
                        film.broken_laws.setdefault(str(law), len(film.frames))
                        numbers = [each for each in subjects if type(each) is int] if type(subjects) is list else []
                        film.subjects.setdefault(str(law), numbers)
                    film.frames.append(frame)
                case _:
                    film.fault = replies[-1].fault or NOT_A_FRAME
                    culprit = blame(film.fault, scene, student)
                    if film.fault.kind == "stub":
                        return replace(film, waits_for=culprit)
                    return replace(film, stopped_in=culprit)
    return film


def is_frame(value: object, length: int) -> bool:
    """Return whether something is a list of that many numbers, none of them NaN or vast."""
    if not isinstance(value, list) or len(value) != length:
        return False
    return all(type(each) in (int, float) and abs(each) < 1e100 for each in value)


def blame(fault: Fault, scene: Scene, student: StudentCode) -> str:
    """Return the task that a fault lies in: the innermost on its stack, or else the one last called."""
    for frame in reversed(fault.frames):
        for task in student.course.uses:
            source = student.submission.modules.get(task.part.name)
            if source and (source.name, task.name) == (frame.file, frame.function):
                return task.id
    if student.running():
        last = student.call(CAMERA, [Call(LAST_TASK, ())], Clock(1))[0].value
        if last in scene.tasks:
            return str(last)
    return " or ".join(id for id in scene.tasks if not id.endswith(".__init__"))
