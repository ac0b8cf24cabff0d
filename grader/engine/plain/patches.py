"""Notice what a test has patched in the judge, so that the worker can patch the same."""

import os
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from importlib import import_module
from operator import is_
from os import getcwd
from types import ModuleType
from typing import Any

from ..worker.handles import UNPATCHED

__builtins__ = UNPATCHED
ALWAYS = ("builtins", "random", "time", "datetime", "os", "os.path")
NAMED = re.compile(r"""["'](\w+(?:\.\w+)*)\.\w+["']|(?:setattr|patch\.object)\(\s*([\w.]+),""")
VARIABLES = vars(os.environ)["_data"]  # os.environ itself is a hundred times as slow to read
ABSENT = object()


class Patches:
    """Compares some modules with what they were before the test."""

    def __init__(self) -> None:
        self.before: dict[ModuleType, dict[str, Any]] = {}
        self.stdin, self.argv, self.variables = sys.stdin, list(sys.argv), dict(VARIABLES)
        self.last: tuple[list[Any], Any] = [], (getcwd(), ())
        self.watch("", ())

    def watch(self, text: str, packages: tuple[str, ...]) -> None:
        """Watch the usual modules, and any that the text of a test names as `patch` and `setattr` do."""
        for module in modules_named(text, packages):
            if module not in self.before:
                self.before[module] = dict(vars(module))

    def undo(self) -> None:
        """Take off whatever patches the test has left."""
        for module, before in self.before.items():
            vars(module).update(before)
        if self.variables != VARIABLES:
            VARIABLES.clear()
            VARIABLES.update(self.variables)

    def changed(self) -> tuple[Any, ...] | None:
        """Return each patch, the working folder, and new environment variables. None if they are as last time."""
        patches: list[tuple[ModuleType, str, Any]] = []
        if sys.stdin is not self.stdin:
            patches.append((sys, "stdin", sys.stdin))
        if sys.argv != self.argv:
            patches.append((sys, "argv", sys.argv))
        for module, before in self.before.items():
            if not are_the_same(vars(module).values(), before.values()):
                names = [name for name, each in vars(module).items() if before.get(name, ABSENT) is not each]
                patches += [(module, name, vars(module)[name]) for name in names if is_patch(module, name)]
        new = VARIABLES.items() - self.variables.items() if self.variables != VARIABLES else ()
        place = getcwd(), tuple(sorted((os.fsdecode(name), os.fsdecode(value)) for name, value in new))
        values = [each for _, _, each in patches]
        if place == self.last[1] and are_the_same(values, self.last[0]):
            return None
        self.last = values, place
        return tuple(patches), *place


def are_the_same(these: Collection[Any], those: Collection[Any]) -> bool:
    """Return whether two collections hold the very same objects. An `==` could call student code."""
    return len(these) == len(those) and all(map(is_, these, those))


def is_patch(module: ModuleType, name: str) -> bool:
    """Return whether a change to a module is a test's, and not the work of an import or of the module itself."""
    return not name.startswith("_") and type(vars(module)[name]) is not ModuleType


@cache
def modules_named(text: str, packages: tuple[str, ...]) -> list[ModuleType]:
    """Return the usual modules, and those of the standard library or some packages that a text may patch."""
    modules = []
    for name in [*ALWAYS, *(quoted or bare for quoted, bare in NAMED.findall(text))]:
        if name.partition(".")[0] in (*sys.stdlib_module_names, *packages) and name not in ("sys", "this"):
            with suppress(ImportError):
                modules.append(import_module(name))
    return modules
