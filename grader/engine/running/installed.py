"""Work out a course's terms, in the judge: above all, where the packages that it allows are installed."""

import os
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.assignment import GRADER, Assignment
from ..model.course import Course
from ..model.errors import UsageError
from ..worker.terms import Terms, plain_name

if TYPE_CHECKING:
    from importlib.metadata import Distribution

SECRET_NAMES = ("checks", "staff", "solution", "handout")


def terms_of(course: Course) -> Terms:
    """Return the terms that a course's workers run on."""
    limits, assignment = course.limits, course.assignment
    packages, extras = allowed_packages(assignment)
    return Terms(
        limits=asdict(limits),
        scratch_bytes=int(max(limits.scratch_mb, limits.scratch_file_mb) * 2**20) + 1,
        hidden=[str(path) for path in (assignment.content, *secret_folders(assignment))],
        named=named_packages(assignment),
        packages=packages,
        extras=extras,
    )


@cache
def secret_folders(assignment: Assignment) -> list[Path]:
    """Return the kit and the assignment's own folders, wherever links lead to."""
    folders = [GRADER, assignment.checks, assignment.staff, assignment.content / "solution", assignment.solution]
    return [path.resolve() for path in (*folders, assignment.handout)]


def named_packages(assignment: Assignment) -> list[str]:
    """Return the top-level packages that an assignment's `imports` name."""
    return sorted({name.partition(".")[0] for name in assignment.imports} - sys.stdlib_module_names)


@cache
def allowed_packages(assignment: Assignment) -> tuple[dict[str, list[str]], list[str]]:
    """Return Terms' `packages` and `extras`: what an assignment's `imports` name, and all that those depend on."""
    never = {"grader", assignment.package, *SECRET_NAMES}
    named = named_packages(assignment)
    if not named:
        return {}, []
    for name in named:
        if name in never or is_secret(places_of(name), assignment):
            raise UsageError(f"`imports` cannot allow {name}: it is a part of the grader or of the assignment.")
        if not places_of(name):
            raise UsageError(
                f"This assignment uses the package {name}, which is not installed in {sys.executable}. "
                "Install it with pip, and run this again."
            )
    own = list(filter(None, map(distribution_of, named)))
    needed = dependencies(own)
    # What is installed together with a named package may be anything, such as next week's solution.
    # So of those, only its private modules are allowed.
    names = {*named, *(name for each in own for name in top_level(each) if name.startswith("_") or "__" in name)}
    names.update(name for each in needed for name in top_level(each))
    packages = {name: places_of(name) for name in sorted(names - never)}
    extras = sorted({folder for each in (*own, *needed) for folder in extra_folders(each)})
    return {name: places for name, places in packages.items() if not is_secret(places, assignment)}, extras


def is_secret(places: list[str], assignment: Assignment) -> bool:
    """Return whether any of some paths lies in the kit or among the assignment's own folders."""
    return any(Path(place).is_relative_to(folder) for place in places for folder in secret_folders(assignment))


def places_of(name: str) -> list[str]:
    """Return the file or the folders of a top-level module, without importing it. One that is not there has none."""
    with suppress(ImportError, ValueError):
        spec = find_spec(name)
        if spec and spec.origin and spec.has_location:
            origin = os.path.realpath(spec.origin)
            return [os.path.dirname(origin) if spec.submodule_search_locations else origin]
        if spec:
            return [os.path.realpath(place) for place in spec.submodule_search_locations or [] if os.path.isdir(place)]
    return []


def distribution_of(name: str) -> "Distribution | None":
    """Return what pip installed a top-level module as, such as Pillow for PIL."""
    from importlib import metadata

    with suppress(metadata.PackageNotFoundError):
        return metadata.distribution(name)
    return next((each for each in metadata.distributions() if name in top_level(each)), None)


def dependencies(distributions: "list[Distribution]") -> "list[Distribution]":
    """Return the installed distributions that some others need, directly or not."""
    from importlib import metadata

    from packaging.requirements import InvalidRequirement, Requirement  # pytest needs it, so it is there

    found: dict[tuple[str, str], Distribution] = {}
    waiting = [(each, "") for each in distributions]
    while waiting:
        distribution, extra = waiting.pop()
        for line in distribution.requires or []:
            with suppress(InvalidRequirement, metadata.PackageNotFoundError):
                need = Requirement(line)
                if need.marker is None or need.marker.evaluate({"extra": extra}):
                    for key in {(plain_name(need.name), each) for each in ("", *need.extras)} - found.keys():
                        found[key] = metadata.distribution(need.name)
                        waiting.append((found[key], key[1]))
    return list(found.values())


def top_level(distribution: "Distribution") -> set[str]:
    """Return the names of the top-level modules that a distribution installed."""
    names = set((distribution.read_text("top_level.txt") or "").split())
    code = [file for file in distribution.files or [] if file.suffix in (".py", ".so", ".pyd")]
    names.update(file.parts[0].partition(".")[0] for file in code if not file.parts[0].endswith(".libs"))
    names = {name for name in names if name and not name.startswith("__")}  # such as an editable install's finder
    return names or {plain_name(distribution.name)}


def extra_folders(distribution: "Distribution") -> set[str]:
    """Return a distribution's folders of shared libraries and of metadata."""
    folders = {file.parts[0] for file in distribution.files or []}
    extras = [folder for folder in folders if folder.endswith((".libs", ".dist-info", ".egg-info"))]
    return {os.path.realpath(str(distribution.locate_file(folder))) for folder in extras}
