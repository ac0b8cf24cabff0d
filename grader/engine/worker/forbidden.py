"""Watch a call for the built-ins, methods and modules that its task forbids.

Each function of the student's that the call enters is read for those names, also in branches that are not taken.
"""

import dis
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, ModuleType
from typing import Any

from .importing.package import Package
from .protocol import Place


class Lookout:
    """Keeps the first use of a forbidden name in one call."""

    def __init__(self, names: list[str], package: Package) -> None:
        self.names, self.package = set(names), package
        self.seen: set[CodeType] = set()
        self.found: tuple[str, Place] | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Look at everything that is called meanwhile."""
        sys.setprofile(self.notice)
        try:
            yield
        finally:
            sys.setprofile(None)

    def notice(self, frame: FrameType, event: str, called: Any) -> None:
        """Read a function when it is entered, and look at each built-in as it is called, under whatever name."""
        code = frame.f_code
        if self.found or code.co_filename not in self.package.filenames:
            return
        if event == "c_call" and called.__name__ in self.names:
            self.found = called.__name__, (code.co_filename, frame.f_lineno, code.co_name)
        elif event == "call" and code not in self.seen:
            self.seen.add(code)
            self.read(code, frame)

    def read(self, code: CodeType, frame: FrameType) -> None:
        """Look for a forbidden name in a function's instructions."""
        starts, line = dict(dis.findlinestarts(code)), code.co_firstlineno
        for step in dis.get_instructions(code):
            line = starts.get(step.offset) or line
            names = []
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                names = self.names_of(frame.f_globals.get(step.argval, frame.f_builtins.get(step.argval)))
            elif step.opname == "IMPORT_NAME" and self.package.own_name(step.argval) is None:
                names = step.argval.split(".")
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM") and step.argval in self.names:
                names = [] if self.is_own_attribute(step.argval) else [step.argval]
            if used := self.names.intersection(names):
                self.found = min(used), (code.co_filename, line, code.co_name)
                return

    def names_of(self, value: Any) -> list[str]:
        """Return the name of a function, a class or a module, and of its module. The student's own have none."""
        if not (callable(value) or isinstance(value, ModuleType)):
            return []
        name = str(getattr(value, "__name__", ""))
        module = name if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))
        top = module.partition(".")[0]
        return [] if top == self.package.name else [name, top.lstrip("_")]  # heapq's functions are _heapq's

    def is_own_attribute(self, name: str) -> bool:
        """Return whether the student's code has an attribute of this name, so that reading one proves nothing."""
        modules = self.package.modules()
        classes = [each for module in modules for each in vars(module).values() if isinstance(each, type)]
        own_classes = [each for each in classes if not self.names_of(each)]
        if any(name in vars(holder) and not self.names_of(vars(holder)[name]) for holder in [*modules, *own_classes]):
            return True
        methods = [each.__code__ for cls in own_classes for each in vars(cls).values() if hasattr(each, "__code__")]
        steps = (step for code in methods for step in dis.get_instructions(code))
        return any(step.opname == "STORE_ATTR" and step.argval == name for step in steps)
