"""All that a worker may have of the judge: plain values, and the use of what a test has passed."""

import os
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Sequence
from copy import copy, deepcopy
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any
from unittest.mock import NonCallableMock

from ..worker.handles import UNPATCHED
from ..worker.handles.crossing import REAL, Side, is_common, is_standard
from ..worker.handles.kinds import parts_of
from ..worker.handles.stand_ins import SPECIAL, is_stand_in, member
from .fence import Fence

__builtins__ = UNPATCHED
ON_ATTRIBUTES: dict[str, Any] = {"getattr": getattr, "setattr": setattr, "delattr": delattr}
ON_OBJECTS: dict[str, Any] = {"repr": repr, "copy": copy, "deepcopy": deepcopy}
LABELS = {"__name__", "__qualname__", "__doc__", "__module__"}
# The public attributes may be used that the test itself defines, or one of these does.
OPEN_MODULES = {"io", "_io", "random", "_random", "re", "collections", "types", "queue"}
OPEN_CLASSES = (FunctionType, list, dict, set, tuple, property, staticmethod, classmethod)
MOCKS_OWN = set(dir(NonCallableMock()))
NAMED = (type, FunctionType, BuiltinFunctionType, MethodType)
HOLDERS = {list, tuple, set, frozenset, dict, Counter, OrderedDict, defaultdict, deque}


class Wary(Side):
    """The judge's side. `packages` are those that the assignment allows."""

    def __init__(self, fence: Fence, packages: Sequence[str]) -> None:
        super().__init__(1, fence.folder)
        self.fence, self.packages = fence, packages
        self.passed: set[int] = set()  # the ids of the classes that the test has handed over

    def serve(self, function: Any, value: Any, name: Any = "", *rest: Any) -> Any:
        """Do what the worker asks with one of the test's objects, if that is allowed."""
        number = self.numbers.get(id(value), 0)
        is_ours = number > 0 and number not in self.shared
        if is_ours and type(function) is type(name) is str:  # a stand-in for a text could lie
            if function == "operate" and name in SPECIAL and name != "__init__":
                return member(value, name)(*rest[0], **dict(rest[1]))
            if function == "getattr" and name == "__dict__":
                return {}
            if function in ON_ATTRIBUTES and self.offers(value, name, is_read=function == "getattr"):
                return ON_ATTRIBUTES[function](value, name, *rest)
            if function in ON_OBJECTS:
                return ON_OBJECTS[function](value)
        raise AttributeError(f"what the test has passed does not offer {name or function!r:.100}")

    def offers(self, value: Any, name: str, is_read: bool) -> bool:
        """Return whether student code may use an attribute. Most of Python's own lead to frames and modules."""
        cls = value if isinstance(value, type) else type(value)
        home = next((each for each in cls.__mro__ if name in vars(each)), cls)
        is_the_tests = home.__module__ in self.fence.modules
        if name.startswith("_"):
            return is_read and (name in LABELS or (is_the_tests and name in SPECIAL & vars(home).keys()))
        if isinstance(value, NonCallableMock):
            return name not in MOCKS_OWN
        if isinstance(value, GeneratorType):
            return name in ("send", "throw", "close")
        return is_the_tests or home in OPEN_CLASSES or home.__module__ in OPEN_MODULES

    def encode(self, value: Any) -> Any:
        if issubclass(type(value), type):
            self.passed.add(id(value))
        return super().encode(value)

    def known(self, number: int) -> Any:
        """Withhold a class that has crossed only as some object's, such as that of a file."""
        value = super().known(number)
        if number > 0 and isinstance(value, type) and id(value) not in self.passed:
            return value if is_common(value) or value.__module__ in self.fence.modules else None
        return value

    def name_of(self, value: Any) -> tuple[str, str] | None:
        if type(value) is ModuleType:
            module, name = value.__name__, ""
        elif issubclass(type(value), NAMED):  # a mock fools isinstance
            module, name = value.__module__ or "", value.__name__
        else:
            return None
        is_shared = is_standard(module) or module.partition(".")[0] in self.packages
        if not is_shared or module.startswith("unittest"):
            return None
        is_there = not name or getattr(sys.modules.get(module), name, None) is value
        return (module, name) if is_there else None

    def find(self, module: str, name: str) -> Any:
        found = (REAL if module == "builtins" else vars(sys.modules.get(module, os))).get(name)
        return found if isinstance(found, type) and not is_stand_in(found) and is_common(found) else None

    def built(self, form: str, parts: list[Any]) -> Any:
        if not (is_standard(form) or self.packages):
            raise ValueError("the assignment allows no package")
        return super().built(form, parts)


def weight(value: Any, weights: dict[int, int]) -> int:
    """Return how many parts a comparison of a value could visit. A list counts as often as it is held."""
    if type(value) not in HOLDERS:
        return 1
    if id(value) not in weights:
        weights[id(value)] = 1
        weights[id(value)] += sum(weight(part, weights) for part in parts_of(value))
    return weights[id(value)]
