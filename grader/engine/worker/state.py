"""Tell whether a student's modules could remember anything of a call. If so, the next check imports them afresh."""

from types import BuiltinFunctionType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

UNCHANGING = {int, float, complex, bool, str, bytes, type(None), range, ModuleType, BuiltinFunctionType}
UNCHANGING |= {GetSetDescriptorType, MemberDescriptorType}
OF_THE_LANGUAGE = {"typing", "__future__", "abc", "_abc", "_collections"}  # whose objects hold nothing of a call
MADE_BY_PYTHON = ("__", "_field_defaults")


class Memory:
    """The names of some modules, and of their classes and functions, as they were after the imports."""

    def __init__(self, modules: dict[str, ModuleType]) -> None:
        """`modules` are by file. The same dict will hold any that a call goes on to import."""
        self.modules, self.count = modules, len(modules)
        self.own = {module.__name__ for module in modules.values()}
        self.names: list[tuple[Any, dict[str, Any]]] = []
        self.seen: set[int] = set()
        self.is_open = not all(map(self.note, modules.values()))  # they hold a list, say, which can change unseen

    def may_have_changed(self) -> bool:
        """Return whether anything can differ from a fresh import."""
        if self.is_open or len(self.modules) != self.count:
            return True
        try:
            return any(vars(holder) != names for holder, names in self.names)
        except Exception:  # a new value's own __eq__
            return True

    def note(self, holder: Any) -> bool:
        """Keep the names of a module, a class or a function. Return whether all that they stand for is fixed."""
        if id(holder) in self.seen:
            return True
        self.seen.add(id(holder))
        self.names.append((holder, dict(vars(holder))))
        named = vars(holder).items()
        return all(self.is_fixed(each) for name, each in named if callable(each) or not name.startswith(MADE_BY_PYTHON))

    def is_fixed(self, value: Any) -> bool:
        """Return whether a value can change only by one of the names that are kept."""
        kind = type(value)
        if kind in UNCHANGING or (kind.__module__ in OF_THE_LANGUAGE and not isinstance(value, type)):
            return True
        if kind in (tuple, frozenset):
            return all(map(self.is_fixed, value))
        if kind in (staticmethod, classmethod):
            return self.is_fixed(value.__func__)
        if kind is property:
            return self.is_fixed((value.fget, value.fset))
        if not (issubclass(kind, type) or kind is FunctionType):
            return False
        if value.__module__ not in self.own:
            return True
        if kind is FunctionType:
            has_cells = not set(value.__code__.co_freevars) <= {"__class__"}
            defaults = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
            if (has_cells and value.__code__.co_filename in self.modules) or not self.is_fixed(defaults):
                return False
        return self.note(value)
