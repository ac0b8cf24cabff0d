"""Answer the judge's requests: import a module, or make some calls. Nothing here compares or scores."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import FrameType
from typing import Any

from .describe import Missing, describe, near_match
from .package import Package
from .values import Values


class Runner:
    """One submission, imported and ready to be called."""

    def __init__(
        self,
        setup: dict[str, Any],
        before_call: Callable[[], None] = lambda: None,
        caught: tuple[type[BaseException], ...] = (BaseException,),
        out_of_memory: Callable[[], None] = lambda: None,
    ) -> None:
        self.package = Package(setup)
        self.values = Values(self.package.name, setup["shapes"], self.find, setup["most_values"])
        self.spare = b""
        self.earlier: tuple[Any, Any] = None, None  # the last call's value, and what it read as then
        self.task_names: list[str] = setup["task_names"]  # none of which is a misspelling of another
        self.before_call, self.caught, self.out_of_memory = before_call, caught, out_of_memory
        self.called: set[tuple[str, str]] = set()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return the reply to one request."""
        if "load" in request:
            return {"results": [self.attempt(self.load, request["load"])]}
        if "sources" in request:
            self.package.forget()
            self.package.sources = request["sources"]
            self.values = Values(self.package.name, self.values.shapes, self.find, self.values.most)
            return {"results": [{"value": None}]}
        if "is_stub" in request:
            return {"results": [self.attempt(self.is_stub, request["module"], request["is_stub"])]}
        through = {"watch": self.watched, "debug": debugged}.get(request["mode"])
        self.called.clear()
        self.earlier = None, None
        results = []
        for arguments in request["calls"]:
            results.append(self.attempt(self.call, request["module"], request["task"], arguments, through))
            if "kind" in results[-1] and (request["mode"] == "judge" or results[-1]["kind"] == "memory"):
                break
        return {"results": results, "called": sorted(self.called)}

    def attempt(self, action: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
        """Return what an action gives, or a description of what it raised."""
        self.before_call()
        self.spare = self.spare or bytes(2**16)  # room to describe a MemoryError in
        try:
            return action(*arguments)
        except self.caught as error:
            self.spare = b""
            self.package.restore_builtins()
            if isinstance(error, MemoryError):
                self.out_of_memory()
            return describe(error, self.package.filenames, self.package.name)

    def load(self, module: str) -> dict[str, Any]:
        """Import one module."""
        import_module(f"{self.package.name}.{module}")
        return {"value": None}

    def find(self, module: str, name: str, inside: Any = None) -> Any:
        """Return a class or function of a module, or a method of a class."""
        holder = (
            inside or sys.modules.get(f"{self.package.name}.{module}") or import_module(f"{self.package.name}.{module}")
        )
        found = getattr(holder, name, None)
        if found is None or found is object.__init__:
            place = f"class {inside.__name__}" if inside else f"{module}.py"
            raise Missing(f"Looked for '{name}' in {place}, and it is not there.{self.advice(module, name, holder)}")
        return found

    def advice(self, module: str, name: str, holder: Any) -> str:
        """Say where a missing name may have gone."""
        if isinstance(holder, type) and name in vars(sys.modules[f"{self.package.name}.{module}"]):
            return " There is a function of that name outside the class: is it indented?"
        own = [other for other, value in vars(holder).items() if callable(value) and other not in self.task_names]
        return near_match(name, [other for other in own if name == "__init__" or not other.startswith("__")])

    def function(self, module: str, task: str) -> Any:
        """Return what a task's id names. For a constructor that is the class."""
        owner, name = task.split(".")
        if owner == module:
            return self.find(module, name)
        cls = self.find(module, owner)
        if name == "__init__" and (cls.__init__ is not object.__init__ or cls.__new__ is not object.__new__):
            return cls
        return self.find(module, name, cls)

    def is_stub(self, module: str, task: str) -> dict[str, Any]:
        """Tell, without calling it, whether a function does nothing but raise NotImplementedError."""
        function = self.function(module, task)
        code = getattr(getattr(function, "__dict__", {}).get("__init__", function), "__code__", None)
        return {"value": code is not None and code.co_names == ("NotImplementedError",)}

    def call(self, module: str, task: str, wire: list[Any], through: Callable[..., Any] | None) -> dict[str, Any]:
        """Make one call. Its arguments, and the last call's value, go back too if it has changed them."""
        function = self.function(module, task)
        arguments = given = self.values.build(wire)
        owner, name = task.split(".")
        if owner != module and name != "__init__":
            function, given = getattr(arguments[0], name), arguments[1:]
            if not callable(function):
                raise TypeError(f"{name} must be a method, but here it is an attribute or a property.")
        value = through(function, given) if through else function(*given)
        self.package.restore_builtins()
        result = {"value": self.values.read(value)}
        if (after := self.values.read(arguments)) != wire:
            result["after"] = after
        (earlier, then), self.earlier = self.earlier, (value, result["value"])
        if type(then) is list and (now := self.values.read(earlier)) != then:
            result["earlier"] = ["tuple", then, now]
        return result

    def watched(self, function: Callable[..., Any], arguments: list[Any]) -> Any:
        """Make a call, and note which of the student's functions it goes through."""

        def note(frame: FrameType, event: str, argument: object) -> None:
            if frame.f_code.co_filename in self.package.filenames:
                self.called.add((frame.f_code.co_filename, frame.f_code.co_name))

        sys.settrace(note)
        try:
            return function(*arguments)
        finally:
            sys.settrace(None)


def debugged(function: Callable[..., Any], arguments: list[Any]) -> Any:
    """Make a call in the debugger, stopping at its first line, and again if it raises."""
    import pdb

    try:
        return pdb.runcall(function, *arguments)
    except Exception as error:
        pdb.post_mortem(error.__traceback__)
        raise
