"""Find what a task names in the student's modules, or say where it may have gone."""

from types import FunctionType
from typing import Any

from .describe import Missing, Skipped, near_match
from .package import Package
from .records import Raised, Target

ABSENT = object()


class Finder:
    """Looks things up in one submission."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.found: dict[Target, Any] = {}  # during one request

    def target(self, target: Target) -> Any:
        """Return a function, a method, a constant or a constructor's class. A program is None."""
        if target not in self.found:
            self.found[target] = self.search(*target)
        return self.found[target]

    def search(self, kind: str, module: str, name: str, class_name: str) -> Any:
        """Look for a target by its fields."""
        if kind == "program":
            return None
        if kind == "value":
            return self.look_up(module, name, self.package.module(module))
        if not class_name:
            return self.find(module, name)
        cls = self.find(module, class_name)
        is_built = cls.__init__ is not object.__init__ or cls.__new__ is not object.__new__
        return cls if kind == "constructor" and is_built else self.look_up(module, name, cls)

    def find(self, module: str, name: str) -> Any:
        """Return a class or a function of a module."""
        found = self.look_up(module, name, self.package.module(module))
        if not callable(found):
            raise Missing(Raised(kind="rebound", name=name, owner=f"{module}.py"))
        return found

    def look_up(self, module: str, name: str, holder: Any) -> Any:
        """Return what a module or a class has under a name."""
        found = getattr(holder, name, ABSENT)
        if found is not ABSENT and found is not object.__init__:
            return found
        if lost := self.package.lost(getattr(holder, "__file__", ""), name):
            raise Skipped(lost)
        in_class, members = isinstance(holder, type), vars(holder)
        kind = "nested" if any(defines_inside(each, name) for each in members.values()) else "missing"
        if in_class and name in vars(self.package.module(module)):
            kind = "unindented"
        own = [other for other in members if callable(members[other]) or other.isupper()]
        own = [other for other in own if name == "__init__" or not other.startswith("__")]
        near = near_match(name, [other for other in own if other not in self.package.setup["task_names"]])
        owner = f"class {holder.__name__}" if in_class else f"{module}.py"
        raise Missing(Raised(kind=kind, name=name, owner=owner, near=near))


def defines_inside(function: Any, name: str) -> bool:
    """Return whether a function has a `def` of this name in its body."""
    constants = function.__code__.co_consts if isinstance(function, FunctionType) else ()
    return any(getattr(each, "co_name", "") == name for each in constants)
