"""Notice what a test has patched in the judge, so that the worker can patch the same."""

import os
import re
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from os import fsdecode, getcwd
from types import ModuleType
from typing import Any

from ..worker.handles import UNPATCHED
from ..worker.handles.crossing import are_the_same, is_standard

__builtins__ = UNPATCHED
ALWAYS = ("builtins", "random", "time", "datetime", "os", "os.path")
NAMED = re.compile(r"""["'](\w+(?:\.\w+)*)\.\w+["']|(?:setattr|patch\.object)\(\s*([\w.]+),""")
VARIABLES = vars(os.environ)["_data"]  # os.environ itself is a hundred times as slow to read


class Patches:
    """Compares some modules with what they were before the test."""

    def __init__(self) -> None:
        self.before: dict[ModuleType, dict[str, Any]] = {}
        self.stdin, self.argv, self.variables = sys.stdin, list(sys.argv), dict(VARIABLES)
        self.last_values: list[Any] = []
        self.last_place: Any = getcwd(), ()
        self.watch("", ())

    def watch(self, text: str, packages: tuple[str, ...]) -> None:
        """Watch the usual modules, and any that the text of a test names as `patch` and `setattr` do."""
        for module in modules_named(text, packages):
            self.before.setdefault(module, dict(vars(module)))

    def undo(self) -> None:
        """Take off whatever patches the test has left."""
        for module, before in self.before.items():
            vars(module).update(before)
        VARIABLES.clear()
        VARIABLES.update(self.variables)

    def changed(self) -> tuple[Any, ...] | None:
        """Return each patch, the working folder, and new environment variables. None if they are as last time."""
        patches = [each for module in self.before for each in self.patches_of(module)]
        if sys.stdin is not self.stdin:
            patches.append((sys, "stdin", sys.stdin))
        if sys.argv != self.argv:
            patches.append((sys, "argv", sys.argv))
        new = [(fsdecode(name), fsdecode(value)) for name, value in VARIABLES.items() - self.variables.items()]
        # pytest's own variable holds the test's parameters.
        place = getcwd(), tuple(sorted(each for each in new if each[0] != "PYTEST_CURRENT_TEST"))
        values = [value for _, _, value in patches]
        if place == self.last_place and are_the_same(values, self.last_values):
            return None
        self.last_values, self.last_place = values, place
        return tuple(patches), *place

    def patches_of(self, module: ModuleType) -> list[tuple[ModuleType, str, Any]]:
        """Return the changes to a module, less those that an import or the module itself makes."""
        before, now = self.before[module], vars(module)
        if are_the_same(now.values(), before.values()):
            return []
        names = [name for name in now if name not in before or before[name] is not now[name]]
        return [(module, name, now[name]) for name in names if name[0] != "_" and type(now[name]) is not ModuleType]


@cache
def modules_named(text: str, packages: tuple[str, ...]) -> list[ModuleType]:
    """Return the usual modules, and those of the standard library or some packages that a text may patch."""
    modules = []
    for name in [*ALWAYS, *(quoted or bare for quoted, bare in NAMED.findall(text))]:
        if (is_standard(name) or name.partition(".")[0] in packages) and name not in ("sys", "this"):
            with suppress(ImportError):
                modules.append(import_module(name))
    return modules
