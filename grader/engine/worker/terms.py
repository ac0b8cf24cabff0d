"""The terms that a worker is started on. They come from the course, and are the same for every submission."""

import os
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import Any, TypedDict


class Terms(TypedDict):
    """What a worker may use, and what it may not read."""

    limits: dict[str, float]
    scratch_bytes: int  # all its files together
    hidden: list[str]  # folders that stay unreadable even inside one that may be read
    named: list[str]  # the installed packages that the assignment allows
    packages: dict[str, list[str]]  # each of those, and each that they need: its file, or its folders
    extras: list[str]  # the folders of libraries and of metadata that were installed beside those


class AllowedPackages:
    """An import finder for those packages alone. No site-packages is searched, so no .pth file has any effect."""

    def __init__(self, terms: Terms) -> None:
        self.packages, self.extras = terms["packages"], terms["extras"]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Find a top-level package. Python finds what is inside it."""
        places = self.packages.get(name)
        if not places:
            return None
        if not os.path.isdir(places[0]):
            return spec_from_file_location(name, places[0])
        start = os.path.join(places[0], "__init__.py")
        if os.path.exists(start):
            return spec_from_file_location(name, start, submodule_search_locations=places)
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = places
        return namespace

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """Answer importlib.metadata, which some packages ask for their own version."""
        from importlib.metadata import PathDistribution
        from pathlib import Path

        for folder in self.extras:
            name = os.path.basename(folder).partition("-")[0]
            if folder.endswith("-info") and plain_name(context.name or name) == plain_name(name):
                yield PathDistribution(Path(folder))


def plain_name(distribution: str) -> str:
    """Return a distribution's name in the one spelling that all of its spellings share."""
    return distribution.lower().replace("-", "_").replace(".", "_")
