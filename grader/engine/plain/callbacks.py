"""What student code may do with something that a test has passed to it. It can reach nothing else of the judge's."""

import builtins
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import FunctionType, GeneratorType
from typing import TYPE_CHECKING, Any, NoReturn
from unittest.mock import NonCallableMock

from ..worker.handles import UNPATCHED
from ..worker.handles.stand_ins import SPECIAL, member

if TYPE_CHECKING:
    from .link import Link

__builtins__ = UNPATCHED
LABELS = {"__name__", "__qualname__", "__doc__", "__module__"}
# Of a test's objects, the public attributes may be used that the test itself defines, or one of these modules does.
OPEN_MODULES = {"builtins", "io", "_io", "random", "_random", "re", "collections", "types", "queue"}
MOCKS_OWN = set(dir(NonCallableMock()))


def permitted(link: "Link", body: Any) -> Callable[[], Any] | None:
    """Return what the worker asks for, unless no honest worker would ask that."""
    match body:
        case ("operate", _, value, str(name), tuple(arguments), tuple(named)) if is_ours(link, value):
            if name in SPECIAL - {"__init__"}:
                return lambda: member(type(value), value, name)(*arguments, **dict(named))
        case ("call", value, tuple(arguments), tuple(named)) if is_ours(link, value):
            return lambda: value(*arguments, **dict(named))
        case ("getattr", value, "__dict__") if is_ours(link, value):
            return dict
        case ("getattr" | "setattr" | "delattr" as function, value, str(name), *rest):
            if is_ours(link, value) and is_offered(link, value, name, is_read=function == "getattr"):
                return lambda: getattr(builtins, function)(value, name, *rest)
            return partial(refuse, name)
        case ("repr", value) if is_ours(link, value):
            return lambda: repr(value)
        case ("copy" | "deepcopy" as function, value) if is_ours(link, value):
            return lambda: getattr(import_module("copy"), function)(value)
        case (str(function), *_):
            return partial(refuse, function)
    return None


def is_ours(link: "Link", value: Any) -> bool:
    """Return whether a value is one of the test's, which the worker holds by a handle."""
    return link.numbers.get(id(value), 0) > 0 and link.numbers[id(value)] not in link.shared


def is_offered(link: "Link", value: Any, name: str, is_read: bool) -> bool:
    """Return whether student code may use an attribute of something that a test has passed."""
    cls = value if isinstance(value, type) else type(value)
    home = next((each for each in cls.__mro__ if name in vars(each)), cls)
    if name.startswith("_"):
        is_own_method = name in SPECIAL and name in vars(home) and home.__module__ in link.fence.modules
        return is_read and (name in LABELS or is_own_method)
    if isinstance(value, NonCallableMock):
        return name not in MOCKS_OWN
    if isinstance(value, GeneratorType):
        return name in ("send", "throw", "close")
    if home.__module__ == "builtins":  # but for these, Python's own objects lead to frames and modules
        return home in (FunctionType, list, dict, set, tuple, property, staticmethod, classmethod)
    return home.__module__ in OPEN_MODULES or home.__module__ in link.fence.modules


def refuse(name: str) -> NoReturn:
    raise AttributeError(f"what the test has passed does not offer {name[:100]!r}")
