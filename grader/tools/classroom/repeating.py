"""Say what a run is made from, and refuse one that leaves out what made the results that it would replace."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ..settings.config import flatten, read_toml
from .marks.older import older_origin
from .marks.table import filled_cells
from .results.folder import LINKS, recalled
from .results.history import HISTORY, VERSION
from .results.origin import FORGETTABLE, InputFile, Origin, command_line

FOR_ONE_RUN = ("forget", "afresh", "overwrite")  # options that are no part of the command to repeat


def origin_of(options: argparse.Namespace, course: Course, marks_files: list[Path]) -> Origin:
    """Return what this run is made from."""
    given = {name.replace("_", "-"): value for name, value in vars(options).items() if value is not None}
    command = ["class", str(given.pop("download"))]
    for name, value in given.items():
        if name not in ("run", *FOR_ONE_RUN):
            for each in value if isinstance(value, list) else [value]:
                command += [f"--{name}", str(each)]
    config = options.config or course.assignment.folder / "course.toml"
    keys = [key.lower() for key, _ in flatten(read_toml(config))] if config.is_file() else []
    given |= {"marks": marks_files, "config": keys}
    return Origin(
        title=course.title,
        tasks=[task.id for task in course.tasks],
        assignment=str(course.assignment.folder),
        package=course.assignment.package,
        options=[name for name in FORGETTABLE if name != "assignment" and given.get(name, []) != []],
        config=[input_file(config, keys, options.out)] if keys else [],
        marks=[input_file(path, filled_cells(path), options.out) for path in marks_files],
        links=str((options.ids or options.out / LINKS).resolve()),
        command=command,
        folder=os.getcwd(),
    )


def input_file(path: Path, cells: list[str], out: Path) -> InputFile:
    """Return what tells a file from any other."""
    beside = full = str(path.resolve())
    with suppress(ValueError):  # on Windows, it may be on another drive
        beside = os.path.relpath(full, out.resolve())
    return InputFile(full, beside, cells)


def check_origin(now: Origin, options: argparse.Namespace) -> None:
    """Refuse to replace another assignment's results, or results that were made from more than this run is."""
    out, last = options.out, last_origin(options.out)
    if not last:
        return
    forgotten = options.forget or []
    lacking = {name: words for name, words in last.left_out_by(now).items() if name not in forgotten}
    if not options.gradebook:
        lacking.pop("out-of", None)
    if not last.is_of_same_assignment(now) and "assignment" not in forgotten:
        problem = (
            f"'{out}' holds the results of another assignment, '{last.title}'. Give that assignment, or choose "
            "another --out. If this is the same one, much changed, add --forget assignment."
        )
    elif lacking:
        forget = " ".join(f"--forget {name}" for name in lacking)
        problem = (
            f"The results in '{out}' were made with {' and '.join(lacking.values())}, which this run leaves out. "
            f"Give the same again, or to go on without, add {forget}."
        )
    else:
        return
    raise UsageError(f"{problem} Nothing was written.{last_command(last)}")


def last_origin(out: Path) -> Origin | None:
    """Return what the last run into a folder was made from, as far as the folder tells."""
    stored = recalled(out, HISTORY)
    version = stored.get("version", 1) if stored else 0
    if version > VERSION:
        raise UsageError(f"'{out}' was made by a later version of the kit. Use that version, or another --out.")
    return msgspec.convert(stored["origin"], Origin) if version == VERSION else older_origin(out, stored)


def last_command(last: Origin) -> str:
    """Return a sentence that ends in a run's command, to paste."""
    if not last.command:
        return ""
    place = "" if last.folder == os.getcwd() else f", in '{last.folder}',"
    return f" The last command{place} was: {command_line(last.command)}"
