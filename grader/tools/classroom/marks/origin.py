"""What a results folder was made from. A run that would leave some of that out is refused."""

import argparse
import os
import shlex
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ....engine.model.course import Course
from ....engine.model.errors import UsageError
from ...settings.config import settings_in
from ..lms.links import read_links
from .table import filled_cells

NOT_REPEATED = ("run", "download", "forget", "afresh", "overwrite")  # in the command that is shown
NOT_TO_DROP = ("mended", "due", "parts", "seed", "out-of")  # beside the files


@dataclass
class Input:
    """An option that a run was given, or one of its files."""

    option: str  # as --forget names it
    words: str  # which name it in a message
    path: str = ""  # of a file, in full
    beside: str = ""  # from the results folder, in case the two are moved together
    cells: list[str] = field(default_factory=list)  # what a new file must have, to stand for this one

    def is_among(self, others: "list[Input]") -> bool:
        """Return whether another run has this option, or this file however edited."""
        places = {each.beside for each in others if each.beside}
        return self.beside in places or self.words in {each.words for each in others}


@dataclass
class Origin:
    """One run's inputs. What an older folder does not tell is empty."""

    title: str  # the assignment's
    tasks: list[str]
    assignment: str = ""  # its folder
    package: str = ""
    inputs: list[Input] = field(default_factory=list)
    command: list[str] = field(default_factory=list)  # the words after `grader`
    folder: str = ""  # where it was typed

    def files(self, option: str, out: Path) -> list[Path]:
        """Return the files of one option: beside the results if they are there, or where they were."""
        places = [(out / each.beside, each.path) for each in self.inputs if each.option == option]
        return [beside if beside.exists() else Path(path) for beside, path in places]


def origin_of(options: argparse.Namespace, course: Course, marks: list[Path], links: Path) -> Origin:
    """Return what this run is made from."""
    command = ["class", str(options.download)]
    for name, value in vars(options).items():
        if name not in NOT_REPEATED and value is not None:
            for each in value if isinstance(value, list) else [value]:
                command += [f"--{name.replace('_', '-')}", str(each)]
    files = [("marks", path, filled_cells(path)) for path in marks]
    if (config := options.config or course.assignment.folder / "course.toml").is_file():
        settings = [f"{key.lower()}={value}" for key, value in settings_in(config).items()]
        files.append(("config", config, settings))
    if options.gradebook and links.exists():
        files.append(("ids", links, list(read_links(links))))

    inputs = [Input(name, f"--{name}") for name in NOT_TO_DROP if f"--{name}" in command]
    for option, path, cells in files:
        beside = full = str(path.resolve())
        with suppress(ValueError):  # on Windows, it may be on another drive
            beside = os.path.relpath(full, options.out.resolve())
        inputs.append(Input(option, f"--{option} '{full}'", full, beside, cells))
    tasks, own = [task.id for task in course.tasks], course.assignment
    return Origin(course.title, tasks, str(own.folder), own.package, inputs, command, os.getcwd())


def check_origin(last: Origin, now: Origin, options: argparse.Namespace) -> None:
    """Refuse to replace results with another assignment's, or with those of a run that has less."""
    forgotten = [*(options.forget or []), *([] if options.gradebook else ["ids", "out-of"])]
    new_cells = {cell for each in now.inputs if not each.is_among(last.inputs) for cell in each.cells}
    lost = [each for each in last.inputs if not each.is_among(now.inputs)]
    lost = [each for each in lost if not (each.path and new_cells.issuperset(each.cells))]
    if tasks := [task for task in last.tasks if task not in now.tasks and options.parts]:
        lost.append(Input("parts", f"the task {tasks[0]}"))

    # An assignment may have been edited, and either moved or retitled.
    shares_a_task = {*map(str.casefold, last.tasks)} & {*map(str.casefold, now.tasks)}
    is_named_alike = last.title in ("", now.title) or last.assignment == now.assignment
    is_same = shares_a_task and is_named_alike and last.package in ("", now.package)
    if not is_same and "assignment" not in forgotten:
        problem = (
            f"'{options.out}' holds the results of another assignment, '{last.title}'. Give that one, "
            "or choose another --out. If this is the same one, much changed, add --forget assignment."
        )
    elif lost := [each for each in lost if each.option not in forgotten]:
        forget = " ".join(dict.fromkeys(f"--forget {each.option}" for each in lost))
        problem = (
            f"The results in '{options.out}' were made with {' and '.join(each.words for each in lost)}, "
            f"which this run leaves out. Give the same again, or to go on without, add {forget}."
        )
    else:
        return
    place = "" if last.folder == now.folder else f", in '{last.folder}',"
    command = f" The last command{place} was: {command_line(last.command)}" if last.command else ""
    raise UsageError(f"{problem} Nothing was written.{command}")


def command_line(words: list[str]) -> str:
    """Return a call of `grader` as it is typed on this system."""
    return "grader " + (subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))
