"""Find what a task names in the student's modules, or say where it may have gone."""

import sys
from importlib import import_module
from types import FunctionType
from typing import Any

from .describe import Missing, Skipped, near_match
from .package import Package
from .records import Target

ABSENT = object()


class Finder:
    """Looks things up in one submission."""

    def __init__(self, package: Package, task_names: list[str]) -> None:
        self.package, self.task_names = package, task_names
        self.found: dict[Target, Any] = {}  # during one request

    def target(self, target: Target) -> Any:
        """Return a function, a method or a constant. For a constructor that is the class, and for a program nothing."""
        if target not in self.found:
            kind, module, name, class_name = target
            if kind == "program":
                self.found[target] = None
            elif kind == "value":
                self.found[target] = self.look_up(module, name, self.module(module))
            elif not class_name:
                self.found[target] = self.find(module, name)
            else:
                cls = self.find(module, class_name)
                is_built = cls.__init__ is not object.__init__ or cls.__new__ is not object.__new__
                self.found[target] = cls if kind == "constructor" and is_built else self.look_up(module, name, cls)
        return self.found[target]

    def module(self, name: str) -> Any:
        """Return one of the student's modules."""
        full_name = f"{self.package.name}.{name}"
        return sys.modules.get(full_name) or import_module(full_name)

    def find(self, module: str, name: str) -> Any:
        """Return a class or a function of a module."""
        found = self.look_up(module, name, self.module(module))
        if not callable(found):
            raise Missing("rebound", name, f"{module}.py")
        return found

    def look_up(self, module: str, name: str, holder: Any) -> Any:
        """Return what a module or a class has under a name."""
        found = getattr(holder, name, ABSENT)
        if found is ABSENT or found is object.__init__:
            lost = self.package.lost(getattr(holder, "__file__", ""), name)
            raise Skipped(lost) if lost else self.missing(module, name, holder)
        return found

    def missing(self, module: str, name: str, holder: Any) -> Missing:
        """Return the error for a name that a module or a class lacks."""
        in_class = isinstance(holder, type)
        own = [other for other, value in vars(holder).items() if callable(value) or other.isupper()]
        own = [other for other in own if other not in self.task_names]
        near = near_match(name, [other for other in own if name == "__init__" or not other.startswith("__")])
        kind = "missing"
        if in_class and name in vars(self.module(module)):
            kind = "unindented"
        elif any(defines_inside(each, name) for each in vars(holder).values()):
            kind = "nested"
        return Missing(kind, name, f"class {holder.__name__}" if in_class else f"{module}.py", near)


def defines_inside(function: Any, name: str) -> bool:
    """Return whether a function has a `def` of this name in its body."""
    constants = function.__code__.co_consts if isinstance(function, FunctionType) else ()
    return any(getattr(each, "co_name", "") == name for each in constants)
