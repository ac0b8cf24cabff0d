"""Answer the judge's requests: import a module, or make some calls. Nothing here compares or scores."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import FrameType
from typing import Any

from .describe import Missing, describe, near_match
from .package import Package
from .protocol import Attempt, Request, Response, Setup
from .values import Values


class Runner:
    """One submission, imported and ready to be called."""

    def __init__(
        self,
        setup: Setup,
        before_call: Callable[[], None] = lambda: None,
        caught: tuple[type[BaseException], ...] = (BaseException,),
        out_of_memory: Callable[[], None] = lambda: None,
    ) -> None:
        self.package = Package(setup)
        self.values = Values(self.package.name, setup["shapes"], self.find, setup["most_values"])
        self.spare = b""
        self.earlier: tuple[Any, Any] = None, None  # the last call's value, and what it read as then
        self.task_names = setup["task_names"]
        self.before_call, self.caught, self.out_of_memory = before_call, caught, out_of_memory
        self.called: set[tuple[str, str]] = set()

    def answer(self, request: Request) -> Response:
        """Do what one request asks."""
        if request["action"] == "load":
            return Response(attempts=[self.attempt(self.load, request["module"])])
        if request["action"] == "is_stub":
            return Response(attempts=[self.attempt(self.is_stub, request["module"], request["task"])])
        if request["action"] == "swap":
            self.package.forget()
            self.package.sources = request["sources"]
            self.values = Values(self.package.name, self.values.shapes, self.find, self.values.most)
            return Response(attempts=[Attempt(value=None)])
        through = {"watch": self.watched, "debug": debugged}.get(request["mode"])
        self.called.clear()
        self.earlier = None, None
        attempts = []
        for arguments in request["calls"]:
            attempts.append(self.attempt(self.call, request["module"], request["task"], arguments, through))
            raised = attempts[-1].get("raised")
            if raised and (request["mode"] == "judge" or raised["kind"] == "memory"):
                break
        return Response(attempts=attempts, called=sorted(self.called))

    def attempt(self, action: Callable[..., Attempt], *arguments: Any) -> Attempt:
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
            return Attempt(raised=describe(error, self.package.filenames, self.package.name))

    def load(self, module: str) -> Attempt:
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
            raise self.missing(module, name, holder)
        return found

    def missing(self, module: str, name: str, holder: Any) -> Missing:
        """Return the error for a name that a module or a class lacks, with where it may have gone."""
        in_class = isinstance(holder, type)
        own = [other for other, value in vars(holder).items() if callable(value) and other not in self.task_names]
        near = near_match(name, [other for other in own if name == "__init__" or not other.startswith("__")])
        unindented = in_class and name in vars(sys.modules[f"{self.package.name}.{module}"])
        return Missing(name, f"class {holder.__name__}" if in_class else f"{module}.py", near, unindented)

    def function(self, module: str, task: str) -> Any:
        """Return what a task's id names. For a constructor that is the class."""
        owner, name = task.split(".")
        if owner == module:
            return self.find(module, name)
        cls = self.find(module, owner)
        if name == "__init__" and (cls.__init__ is not object.__init__ or cls.__new__ is not object.__new__):
            return cls
        return self.find(module, name, cls)

    def is_stub(self, module: str, task: str) -> Attempt:
        """Tell, without calling it, whether a function does nothing but raise NotImplementedError."""
        function = self.function(module, task)
        code = getattr(getattr(function, "__dict__", {}).get("__init__", function), "__code__", None)
        return {"value": code is not None and code.co_names == ("NotImplementedError",)}

    def call(self, module: str, task: str, wire: list[Any], through: Callable[..., Any] | None) -> Attempt:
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
        result = Attempt(value=self.values.read(value))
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
