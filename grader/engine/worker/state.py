"""Tell whether a student's modules may have kept anything of a call. If so, the next check imports them afresh."""

import copyreg
import gc
import types
from collections import Counter, OrderedDict, defaultdict, deque
from operator import is_not
from typing import Any

from .importing.rescue import GUARD

MOST_OBJECTS = 20_000
UNCHANGING = {int, float, complex, bool, str, bytes, type(None), range, types.ModuleType, types.CodeType}
UNCHANGING |= {types.BuiltinFunctionType, types.GetSetDescriptorType, types.MemberDescriptorType}
UNCHANGING |= {types.WrapperDescriptorType, types.MethodDescriptorType, types.GenericAlias, types.UnionType}
# All that these hold is other objects, which the garbage collector can list.
HOLDERS: set[type] = {list, tuple, set, frozenset, dict, Counter, OrderedDict, defaultdict, deque}
HOLDERS |= {property, staticmethod, classmethod, types.CellType, types.MethodType}
NOT_THEIRS = "__builtins__", "__loader__", "__spec__", GUARD  # among a module's names
OF_THE_LANGUAGE = {"typing", "dataclasses", "__future__", "abc", "_abc", "_collections", "collections", "re"}


class Memory:
    """All the objects that some modules held just after their import."""

    def __init__(self, modules: dict[str, types.ModuleType]) -> None:
        """`modules` are by file. The same dict will hold any that a call goes on to import."""
        self.modules, self.own = modules, {module.__name__ for module in modules.values()}
        self.holders: list[Any] = [modules]
        self.is_open = False  # they hold something that can change unseen, such as an iterator or an open file
        waiting = [vars(module) for module in modules.values()]
        seen = {id(names.get(name)) for names in waiting for name in NOT_THEIRS}
        while waiting and not self.is_open:
            value = waiting.pop()
            if type(value) not in UNCHANGING and id(value) not in seen and self.is_holder(value):
                seen.add(id(value))
                self.holders.append(value)
                waiting += gc.get_referents(value)
                self.is_open |= len(seen) > MOST_OBJECTS
        self.held = gc.get_referents(*self.holders)

    def is_holder(self, value: Any) -> bool:
        """Return whether to look inside a value. One that can be neither looked into nor trusted leaves all open."""
        kind = type(value)
        if kind is types.FunctionType:
            return value.__code__.co_filename in self.modules
        if issubclass(kind, type):
            if value.__module__ in self.own:
                vars(copyreg)["_slotnames"](value)  # or the first copy() would note this on the class
            return value.__module__ in self.own
        if kind in HOLDERS or kind.__module__ in self.own:
            return True
        self.is_open |= kind.__module__ not in OF_THE_LANGUAGE
        return False

    def may_have_changed(self) -> bool:
        """Return whether anything can differ from a fresh import."""
        held = gc.get_referents(*self.holders)
        return self.is_open or len(held) != len(self.held) or any(map(is_not, held, self.held))
