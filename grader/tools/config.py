"""Read course.toml, and the flags that win over it."""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..engine.assignment import load_assignment
from ..engine.course import Course
from ..engine.errors import UsageError
from ..engine.limits import Limits

LARGEST = 100_000  # bytes
VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
# Each key but those of [points] and [limits]: the field of Course that it sets.
KEYS = {
    name: name for name in ("title", "parts", "seed", "show_generated", "show_hints", "refunds", "rescue", "python")
}
KEYS |= {"gradescope.visibility": "visibility", "gradebook.column": "column"}
LIMITS = {f"limits.{limit.name}": limit for limit in fields(Limits)}
WORDS = {str: "text in quotes", int: "a whole number", bool: "true or false"}
LEAST = {"memory_mb": 64, "cpu_seconds": 0.1, "simulation_cpu_seconds": 0.1}


def course_of(options: argparse.Namespace) -> Course:
    """Return the course that a command's options describe."""
    flags = [getattr(options, name, None) for name in ("config", "parts", "seed", "assignment")]
    return load_course(*flags)


def load_course(
    config: Path | None = None, parts: str | None = None, seed: int | None = None, assignment: Path | None = None
) -> Course:
    """Return the course that a config file and the flags describe."""
    with naming(config):
        settings = list(flatten(read_toml(config))) if config else []
        folders = [value for key, value in settings if key.lower() == "assignment"]
        if not all(isinstance(folder, str) for folder in folders):
            raise UsageError("assignment must be a folder's path in quotes.")
    if config and folders and not assignment:
        assignment = config.parent / folders[-1]
    course = Course.of(load_assignment(assignment))
    with naming(config):
        for key, value in settings:
            if key.lower() != "assignment":
                course = with_setting(course, key, value)
    if parts is not None:
        course = replace(course, parts=parse_parts(course, parts))
    return course if seed is None else replace(course, seed=seed)


@contextmanager
def naming(config: Path | None) -> Iterator[None]:
    """Put the config's path before the text of any UsageError."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{config}: {error}") from None


def read_toml(path: Path) -> dict[str, Any]:
    """Return what a TOML file holds."""
    import tomli

    try:
        if path.stat().st_size > LARGEST:
            raise UsageError(f"it is larger than {LARGEST:,} bytes.")
        return tomli.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{error.strerror}.") from None
    except UnicodeError:
        raise UsageError("save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"it is not valid TOML: {error}") from None


def flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield dotted keys and their values, so that lists.top = 5 and "lists.top" = 5 are the same."""
    for key, value in table.items():
        if isinstance(value, dict) and prefix.count(".") < 2:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def with_setting(course: Course, key: str, value: Any) -> Course:
    """Return the course with one setting changed, if the key is known and the value fits it."""

    def require(holds: bool, wanted: str) -> None:
        if not holds:
            raise UsageError(f"{key} must be {wanted}, not {repr(value)[:60]}.")

    if key.startswith("points."):
        tasks = [f"points.{task.id}" for name in course.assignment.parts for task in course.part(name).tasks]
        key = known(key, tasks)
        require(type(value) is int and 0 <= value <= 10**6, "a whole number, 0 or more")
        return replace(course, points={**course.points, key.removeprefix("points."): value})
    key = known(key, [*KEYS, *LIMITS, "assignment"])
    if key in LIMITS:
        name, whole = LIMITS[key].name, LIMITS[key].type is int
        least = LEAST.get(name, 1 if whole else 0.001)
        fits = type(value) in (int, int if whole else float) and least <= value <= 10**6
        require(fits, f"{WORDS[int] if whole else 'a number'} from {least} to 1000000")
        return replace(course, limits=replace(course.limits, **{name: value}))
    if key == "parts":
        names = value if isinstance(value, list) else [value]
        require(
            all(isinstance(name, str) for name in names), f'a list of names, such as ["{course.assignment.parts[0]}"]'
        )
        return replace(course, parts=parse_parts(course, ",".join(names)))
    kind = type(getattr(course, KEYS[key]))
    require(type(value) is kind, WORDS[kind])
    require(KEYS[key] != "visibility" or value in VISIBILITIES, f"one of {', '.join(VISIBILITIES)}")
    if key == "python":
        require(bool(re.fullmatch(r"(3\.[1-9]\d)?", value)), 'a version from "3.10" on, such as "3.12"')
    return replace(course, **{KEYS[key]: value})


def known(key: str, keys: list[str]) -> str:
    """Return a key as the kit spells it, whatever its letter case, or name the nearest one."""
    spellings = {each.lower(): each for each in keys}
    if key.lower() not in spellings:
        misplaced = [each for each in [*KEYS, *LIMITS] if each.split(".")[-1] == key.split(".")[-1]]
        near = misplaced or get_close_matches(key[:100], keys, 1)
        raise UsageError(f"unknown key {key[:100]!r}." + "".join(f" Did you mean {each!r}?" for each in near))
    return spellings[key.lower()]


def parse_parts(course: Course, text: str) -> tuple[str, ...]:
    """Return the parts that a list with commas names, in the handout's order."""
    names = text.lower().replace(",", " ").split()
    for name in names or [""]:
        if name not in (*course.assignment.parts, "all"):
            raise UsageError(f"No part {name[:100]!r}. The parts are {', '.join(course.assignment.parts)}, or all.")
    return tuple(name for name in course.assignment.parts if name in names or "all" in names)
