"""Read course.toml, and the flags that win over it."""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import Field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ...engine.front.loading import load_assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.model.settings import Limits, Settings
from ...rubric import is_points

LARGEST = 100_000  # bytes
WORDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}
KEYS = {
    f"{each.metadata['table']}.{each.name}".lstrip("."): each for each in fields(Settings) if "table" in each.metadata
}
KEYS |= {f"limits.{each.name}": each for each in fields(Limits)}
MARK_COLUMNS = ("id", "name", "adjust", "override", "due", "comment")  # of --marks, beside the keys of [by_hand]
GRADE_COLUMNS = ("score", "max_score", "late", "notes", "days_late", "penalty", "final", "final_max")  # of grades.csv


def course_of(options: argparse.Namespace) -> Course:
    """Return the course that a command's options describe."""
    flags = [getattr(options, name, None) for name in ("config", "parts", "seed", "assignment")]
    return load_course(*flags)


def load_course(
    config: Path | None = None, parts: str | None = None, seed: int | None = None, assignment: Path | None = None
) -> Course:
    """Return the course that a config file and the flags describe.

    An assignment's own course.toml is the config if none is given. Beside another, it still gives the default seed.
    """
    with naming(config):
        settings = list(flatten(read_toml(config))) if config else []
        folders = [value for key, value in settings if key.lower() == "assignment"]
        if not all(isinstance(folder, str) for folder in folders):
            raise UsageError("assignment must be a folder's path in quotes.")
    if config and folders and not assignment:
        assignment = config.parent / folders[-1]
    course = Course.of(load_assignment(assignment))
    if assignment and (own := assignment / "course.toml").is_file():
        with naming(own):
            for key, value in flatten(read_toml(own)):
                if not config or key.lower() == "seed":
                    course = with_setting(course, key, value)
    with naming(config):
        for key, value in settings:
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

    if key.lower().startswith("points."):
        tasks = [f"points.{task.id}" for name in course.assignment.parts for task in course.part(name).tasks]
        key = known(key, tasks)
        require(is_points(value), "0 or more, in whole numbers, halves or tenths")
        return replace(course, points={**course.points, key.removeprefix("points."): value})
    if key.lower().startswith("by_hand."):
        require(type(value) in (int, float) and 0 < value <= 10**6, "a number above 0")
        return replace(course, by_hand={**course.by_hand, hand_mark_name(key, course): value})
    key = known(key, [*KEYS, "assignment"])
    if key == "assignment":  # it is loaded already
        return course
    if key == "late.due":
        return with_due(course, str(value), key)
    if key == "parts":
        names = value if isinstance(value, list) else [value]
        example = course.assignment.parts[0]
        require(all(isinstance(name, str) for name in names), f'a list of names, such as ["{example}"]')
        return replace(course, parts=parse_parts(course, ",".join(names)))
    require(*fits(value, KEYS[key]))
    if key == "timezone" and value:
        from zoneinfo import available_timezones

        zones = {zone.lower(): zone for zone in available_timezones()}
        require(value.lower() in zones, 'the name of a zone, such as "America/New_York"')
        value = zones[value.lower()]
    change = {KEYS[key].name: value}
    if key.startswith("limits."):
        return replace(course, limits=replace(course.limits, **change))
    return replace(course, **change)


def fits(value: Any, setting: "Field[Any]") -> tuple[bool, str]:
    """Return whether a value suits a key, and in words what does."""
    kind: Any = setting.type
    rule, has_type = setting.metadata, type(value) is kind or (kind is float and type(value) is int)
    if "least" in rule:
        least, most = rule["least"], rule.get("most", 10**6)
        return has_type and least <= value <= most, f"{WORDS[kind]} from {least} to {most}"
    if has_type and "pattern" in rule:
        return bool(re.fullmatch(rule["pattern"], value)), rule["wanted"]
    return has_type, WORDS[kind]


def hand_mark_name(key: str, course: Course) -> str:
    """Return the name of a key of [by_hand], if it can be told from every other column of the tables."""
    name = " ".join(key.partition(".")[2].split())
    others = [*MARK_COLUMNS, *GRADE_COLUMNS, *course.by_hand, *(task.id for task in course.tasks)]
    if not re.fullmatch(r"\w[\w .-]{0,59}", name) or name.casefold() in map(str.casefold, others):
        raise UsageError(f"{key[:100]!r} needs another name: a few words that no other column of marks or grades has.")
    return name


def with_due(course: Course, text: str, given_by: str) -> Course:
    """Return the course with the due date that someone has typed."""
    from .times import read_time

    try:
        return replace(course, due=read_time(text).isoformat())
    except ValueError as wanted:
        raise UsageError(f"{given_by} must be {wanted}, not {text[:60]!r}.") from None


def known(key: str, keys: list[str]) -> str:
    """Return a key as the kit spells it, whatever its letter case, or name the nearest one."""
    spellings = {each.lower(): each for each in keys}
    if key.lower() not in spellings:
        misplaced = [each for each in KEYS if each.split(".")[-1] == key.split(".")[-1]]
        near = misplaced or get_close_matches(key[:100], keys, 1)
        raise UsageError(f"unknown key {key[:100]!r}." + "".join(f" Did you mean {each!r}?" for each in near))
    return spellings[key.lower()]


def parse_parts(course: Course, text: str) -> tuple[str, ...]:
    """Return the parts that a list with commas names, in the handout's order."""
    parts = [name.lower() for name in course.assignment.parts]
    pieces = [piece.strip() for piece in text.lower().split(",")]
    names = [name for piece in pieces for name in ([piece] if piece in parts else piece.split())]
    for name in names or [""]:
        if name not in (*parts, "all"):
            raise UsageError(f"No part {name[:100]!r}. The parts are {', '.join(course.assignment.parts)}, or all.")
    return tuple(name for name in course.assignment.parts if name.lower() in names or "all" in names)
