"""Read course.toml, and the flags that win over it."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ...engine.front.loading import load_assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.model.settings import Limits, Settings
from ...rubric import is_points

LARGEST = 100_000  # bytes
KINDS: dict[Any, str] = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}
KEYS = {f"{key.metadata['table']}.{key.name}".lstrip("."): key for key in fields(Settings) if "table" in key.metadata}
KEYS |= {f"limits.{key.name}": key for key in fields(Limits)}
# Those of --marks and of grades.csv, which also have a column for each key of [by_hand].
COLUMNS = ["id", "name", "adjust", "override", "due", "comment", "score", "max_score", "late"]
COLUMNS += ["notes", "days_late", "penalty", "final", "final_max"]


def course_of(options: argparse.Namespace) -> Course:
    """Return the course that a command's options describe."""
    flags = {name: getattr(options, name, None) for name in ("config", "parts", "seed", "assignment", "due")}
    return load_course(**flags)


def load_course(
    config: Path | None = None,
    parts: str | None = None,
    seed: int | None = None,
    assignment: Path | None = None,
    due: str | None = None,
) -> Course:
    """Return the course that a config file and the flags describe.

    The assignment's own course.toml is the config if none is given, and else gives only the seed.
    """
    settings = settings_in(config) if config else {}
    for key, folder in settings.items():
        if config and not assignment and key.lower() == "assignment":
            assignment = config.parent / str(folder)
    course = Course.of(load_assignment(assignment))
    if assignment and (own := assignment / "course.toml").is_file():
        defaults = {key: value for key, value in settings_in(own).items() if not config or key.lower() == "seed"}
        course = configured(course, own, defaults)
    course = configured(course, config, settings)
    if parts is not None:
        course = with_parts(course, parts)
    if due is not None:
        course = with_due(course, "--due", due)
    return course if seed is None else replace(course, seed=seed)


def settings_in(config: Path) -> dict[str, Any]:
    """Return the dotted keys of a TOML file, and their values."""
    import tomli

    try:
        if config.stat().st_size > LARGEST:
            raise UsageError(f"{config}: it is larger than {LARGEST:,} bytes.")
        return dict(flatten(tomli.loads(config.read_text(encoding="utf-8-sig"))))
    except OSError as error:
        raise UsageError(f"{config}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        problem = "save it as UTF-8." if isinstance(error, UnicodeError) else f"it is not valid TOML: {error}"
        raise UsageError(f"{config}: {problem}") from None


def flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield dotted keys and their values, so that a.b = 5 and "a.b" = 5 are the same."""
    for key, value in table.items():
        if isinstance(value, dict) and prefix.count(".") < 2:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def configured(course: Course, config: Path | None, settings: dict[str, Any]) -> Course:
    """Return the course with a file's settings. An error names the file."""
    try:
        for key, value in settings.items():
            course = with_setting(course, key, value)
    except UsageError as error:
        raise UsageError(f"{config}: {error}") from None
    return course


def with_setting(course: Course, key: str, value: Any) -> Course:
    """Return the course with one setting changed, if the key is known and the value fits it."""
    table, _, name = key.partition(".")
    if name and table.lower() == "by_hand":
        return with_hand_mark(course, " ".join(name.split()), value)
    if name and table.lower() == "points":
        tasks = [task for part in course.assignment.parts for task in course.part(part).tasks]
        key = known(key, [f"points.{task.id}" for task in tasks])
        if not is_points(value):
            raise must_be(key, "0 or more, in whole numbers, halves or tenths", value)
        return replace(course, points=course.points | {key.removeprefix("points."): value})
    key = known(key, [*KEYS, "assignment"])
    if key == "assignment":  # it is loaded already
        return course
    if key == "late.due":
        return with_due(course, key, str(value))
    if key == "parts":
        return with_parts(course, ",".join(map(str, value)) if isinstance(value, list) else str(value))
    change = {KEYS[key].name: checked(key, value)}
    if key.startswith("limits."):
        change = {"limits": replace(course.limits, **change)}
    return replace(course, **change)


def checked(key: str, value: Any) -> Any:
    """Return a key's value as a course keeps it, if it fits the key's type and rule."""
    kind, rule = KEYS[key].type, KEYS[key].metadata
    fits = type(value) is kind or (kind is float and type(value) is int)
    least, most = rule.get("least"), rule.get("most", 10**6)
    if least is not None and not (fits and least <= value <= most):
        raise must_be(key, f"{KINDS[kind]} from {least} to {most}", value)
    if not fits:
        raise must_be(key, KINDS[kind], value)
    if "pattern" in rule and not re.fullmatch(rule["pattern"], value):
        raise must_be(key, rule["wanted"], value)
    if key == "timezone" and value:
        from zoneinfo import available_timezones

        for zone in available_timezones():
            if zone.lower() == value.lower():
                return zone
        raise must_be(key, 'the name of a zone, such as "America/New_York"', value)
    return value


def must_be(key: str, wanted: str, value: object) -> UsageError:
    """Return the refusal of a value."""
    return UsageError(f"{key} must be {wanted}, not {repr(value)[:60]}.")


def with_due(course: Course, key: str, text: str) -> Course:
    """Return the course with the due date that a key or a flag gives."""
    from .times import read_time

    try:
        return replace(course, due=read_time(text).isoformat())
    except ValueError as wanted:
        raise must_be(key, str(wanted), text) from None


def with_hand_mark(course: Course, name: str, most: Any) -> Course:
    """Return the course with a key of [by_hand], if it can be told from every other column."""
    taken = [*COLUMNS, *course.by_hand, *(task.id for task in course.tasks)]
    if not re.fullmatch(r"\w[\w .-]{0,59}", name) or name.casefold() in map(str.casefold, taken):
        raise UsageError(f"by_hand {name[:100]!r} needs another name: a few words that no other column has.")
    if type(most) not in (int, float) or not 0 < most <= 10**6:
        raise must_be(f"by_hand.{name}", "a number above 0", most)
    return replace(course, by_hand=course.by_hand | {name: most})


def with_parts(course: Course, text: str) -> Course:
    """Return the course that grades the parts in a list with commas, in the handout's order."""
    parts = {part.lower(): part for part in course.assignment.parts}
    pieces = [piece.strip() for piece in text.lower().split(",")]
    names = [name for piece in pieces for name in ([piece] if piece in parts else piece.split())]
    for name in names or [""]:
        if name not in (*parts, "all"):
            raise UsageError(f"No part {name[:100]!r}. The parts are {', '.join(parts.values())}, or all.")
    return replace(course, parts=tuple(parts[name] for name in parts if name in names or "all" in names))


def known(key: str, keys: list[str]) -> str:
    """Return a key as the kit spells it, whatever its letter case, or name the nearest one."""
    spellings = {each.lower(): each for each in keys}
    if key.lower() not in spellings:
        misplaced = [each for each in KEYS if each.split(".")[-1] == key.split(".")[-1]]
        near = misplaced or get_close_matches(key[:100], keys, 1)
        advice = f" Did you mean {near[0]!r}?" if near else ""
        raise UsageError(f"unknown key {key[:100]!r}.{advice}")
    return spellings[key.lower()]
