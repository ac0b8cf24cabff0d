"""Say what a run is made from, and check that against what made the results that it would replace."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ..settings.config import flatten, read_toml
from ..settings.scheme import Scheme
from .lms.links import read_links
from .marks.history import HISTORY, VERSION
from .marks.older import older_origin
from .marks.table import filled_cells
from .results.folder import recalled
from .results.origin import Input, Origin

NOT_REPEATED = ("run", "download", "forget", "afresh", "overwrite")  # what is no option of the command to repeat


def origin_of(options: argparse.Namespace, course: Course, marks: list[Path], links: Path) -> Origin:
    """Return what this run is made from."""
    command, out = ["class", str(options.download)], options.out
    for name, value in vars(options).items():
        if name not in NOT_REPEATED and value is not None:
            for each in value if isinstance(value, list) else [value]:
                command += [f"--{name.replace('_', '-')}", str(each)]
    inputs = [
        Input(name, f"--{name}") for name in ("mended", "due", "parts", "seed", "out-of") if f"--{name}" in command
    ]
    inputs += [input_file("marks", path, filled_cells(path), out) for path in marks]
    if (config := options.config or course.assignment.folder / "course.toml").is_file():
        settings = [f"{key.lower()}={value}" for key, value in flatten(read_toml(config))]
        inputs.append(input_file("config", config, settings, out))
    if options.gradebook and links.exists():
        inputs.append(input_file("ids", links, list(read_links(links)), out))
    return Origin(
        title=course.title,
        tasks=[task.id for task in course.tasks],
        assignment=str(course.assignment.folder),
        package=course.assignment.package,
        inputs=inputs,
        links=str(links.resolve()),
        command=command,
        folder=os.getcwd(),
    )


def input_file(option: str, path: Path, cells: list[str], out: Path) -> Input:
    """Return what tells a file from any other."""
    beside = full = str(path.resolve())
    with suppress(ValueError):  # on Windows, it may be on another drive
        beside = os.path.relpath(full, out.resolve())
    return Input(option, f"--{option} '{full}'", full, beside, cells)


def check_origin(now: Origin, options: argparse.Namespace, scheme: Scheme) -> None:
    """Refuse a run that the results in --out do not allow, whichever version of the kit left them."""
    out, stored = options.out, recalled(options.out, HISTORY)
    version = stored.get("version", 1) if stored else 0
    if version > VERSION:
        raise UsageError(f"'{out}' was made by a later version of the kit. Use that version, or another --out.")
    last = msgspec.convert(stored["origin"], Origin) if version == VERSION else older_origin(out, stored, now, scheme)
    if last:
        if tasks := [task for task in last.tasks if task not in now.tasks and options.parts]:
            last.inputs.append(Input("parts", f"the task {tasks[0]}"))
        last.check(now, out, [*(options.forget or []), *([] if options.gradebook else ["ids", "out-of"])])
