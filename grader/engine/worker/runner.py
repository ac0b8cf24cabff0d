"""Answer the judge's requests: import a module, or make some calls. Nothing here compares or scores."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from types import FrameType, FunctionType
from typing import Any

from .describe import Missing, Skipped, class_names, near_match
from .forbidden import Lookout
from .lending import is_stub
from .package import Package
from .protocol import Attempt, CallWire, Request, Response, Setup
from .terminal import keeping_printed, typing_in
from .values import EMPTY, Values, by_place_and_name


class Runner:
    """One submission, imported and ready to be called."""

    def __init__(
        self,
        setup: Setup,
        before_call: Callable[[], None] | None = None,
        caught: tuple[type[BaseException], ...] = (BaseException,),
        out_of_memory: Callable[[], None] = lambda: None,
    ) -> None:
        self.package = Package(setup, self.announce)
        self.values = Values(self.package.name, setup["shapes"], self.find, self.object_after)
        self.spare = b""
        self.earlier: tuple[Any, Any] = None, None  # the last call's value, and what it read as then
        self.task_names = setup["task_names"]
        self.before_call, self.caught, self.out_of_memory = before_call, caught, out_of_memory
        self.called: set[tuple[str, str]] = set()
        self.request = Request()
        self.found: set[str] = set()  # the tasks that this request has seen to be there
        self.lookout: Lookout | None = None
        self.in_last_step = False  # and not still making the call's arguments
        self.statements: list[str] = []
        supply(setup)

    def answer(self, request: Request) -> Response:
        """Do what one request asks."""
        self.request = request
        self.called.clear()
        if request["action"] == "load":
            attempts = [self.attempt(self.load, request["module"])]
        elif request["action"] == "is_stub":
            attempts = [self.attempt(self.is_stub, request["task"])]
        elif request["action"] == "swap":
            self.package.forget()
            self.package.setup["sources"] = request.get("sources", self.package.setup["sources"])
            self.package.setup["rescue"] = request["rescue"]
            self.package.take_sources()
            self.values = Values(self.package.name, self.values.shapes, self.find, self.object_after)
            attempts = [Attempt(value=None)]
        else:
            attempts = self.calls(request)
        rescued, self.package.rescued[:] = list(self.package.rescued), []
        return Response(attempts=attempts, called=sorted(self.called), rescued=rescued)

    def calls(self, request: Request) -> list[Attempt]:
        """Make a request's calls."""
        self.earlier = None, None
        self.found.clear()
        attempts = []
        for call in request["calls"]:
            self.lookout = Lookout(request["forbid"], self.package) if request.get("forbid") else None
            attempts.append(self.attempt(self.call, call))
            if self.lookout and self.lookout.found:
                attempts[-1]["forbidden"] = self.lookout.found
            raised = attempts[-1].get("raised")
            if raised and (request["mode"] == "judge" or raised["kind"] == "memory"):
                break
        return attempts

    def attempt(self, action: Callable[[Any], Attempt], argument: Any) -> Attempt:
        """Return what an action gives, or a description of what it raised."""
        if self.before_call:
            self.before_call()
        self.spare = self.spare or bytes(2**16)  # room to describe a MemoryError in
        self.in_last_step = False
        try:
            return action(argument)
        except self.caught as error:
            self.spare = b""
            if isinstance(error, MemoryError):
                self.package.restore_builtins()
                self.out_of_memory()
            raised = self.package.describe(error)
            if self.in_last_step and not raised.get("skipped"):
                raised["bases"] = class_names(error)
            return Attempt(raised=raised)

    @contextmanager
    def announce(self, filename: str, line: int) -> Iterator[None]:
        """Keep the log ending with the statement that a rescue is running, as if a call had printed its place."""
        self.statements.append(f"{line} {filename}\n")
        self.log_statement()
        try:
            yield
        finally:
            self.statements.pop()
        self.log_statement()

    def log_statement(self) -> None:
        """Start a new piece of the log with the innermost statement that is running."""
        if self.before_call and self.statements and self.request["action"] == "load":
            self.before_call()
            sys.stdout.write(self.statements[-1])

    def load(self, module: str) -> Attempt:
        """Import one module. A rescue that has lost one of the handout's classes is no rescue."""
        loaded = import_module(f"{self.package.name}.{module}")
        for name, (home, _) in self.values.shapes.items():
            if home == module and name not in vars(loaded) and (lost := self.package.lost(loaded.__file__ or "", name)):
                raise Skipped(lost)
        return Attempt(value=None)

    def find(self, module: str, name: str, inside: Any = None) -> Any:
        """Return a class or function of a module, or a method of a class."""
        full_name = f"{self.package.name}.{module}"
        holder = inside or sys.modules.get(full_name) or import_module(full_name)
        found = getattr(holder, name, None)
        if found is None or found is object.__init__:
            lost = self.package.lost(getattr(holder, "__file__", ""), name)
            raise Skipped(lost) if lost else self.missing(module, name, holder)
        if not inside and not callable(found):
            raise Missing("rebound", name, f"{module}.py")
        return found

    def missing(self, module: str, name: str, holder: Any) -> Missing:
        """Return the error for a name that a module or a class lacks, with where it may have gone."""
        in_class = isinstance(holder, type)
        own = [other for other, value in vars(holder).items() if callable(value) and other not in self.task_names]
        near = near_match(name, [other for other in own if name == "__init__" or not other.startswith("__")])
        kind = "missing"
        if in_class and name in vars(sys.modules[f"{self.package.name}.{module}"]):
            kind = "unindented"
        elif any(defines_inside(each, name) for each in vars(holder).values()):
            kind = "nested"
        return Missing(kind, name, f"class {holder.__name__}" if in_class else f"{module}.py", near)

    def function(self, task: str) -> Any:
        """Return what a task's id names. For a constructor that is the class."""
        owner, name = task.split(".")
        if owner not in self.values.shapes:
            return self.find(owner, name)
        module = self.values.shapes[owner][0]
        cls = self.find(module, owner)
        if name == "__init__" and (cls.__init__ is not object.__init__ or cls.__new__ is not object.__new__):
            return cls
        return self.find(module, name, cls)

    def is_stub(self, task: str) -> Attempt:
        """Tell, without calling it, whether a task is still a stub."""
        function = self.function(task)
        return Attempt(value=is_stub(getattr(function, "__dict__", {}).get("__init__", function)))

    def call(self, call: CallWire) -> Attempt:
        """Make one call. Its arguments, and the last call's value, go back too if it has changed them."""
        if call["task"] not in self.found:
            self.function(call["task"])  # if it is missing, say that before anything of its arguments
            self.found.add(call["task"])
        arguments = self.values.build(call["arguments"])
        attempt, before = Attempt(), call["arguments"]
        if "look_first" in call:
            attempt["before"] = before = self.values.read(arguments)
        self.in_last_step = True
        if self.request.get("printed"):
            with keeping_printed(printed := io.StringIO()):
                value = self.step(call, arguments)
            attempt["printed"] = printed.getvalue()
        else:
            value = self.step(call, arguments)
        self.in_last_step = False
        self.package.restore_builtins()
        attempt["value"] = self.values.read(value)
        if call["task"].endswith(".__init__") and arguments and self.values.is_empty(value):
            attempt["value"] = ["?", EMPTY]
        if (after := self.values.read(arguments)) != before:
            attempt["after"] = after
        (earlier, then), self.earlier = self.earlier, (value, attempt["value"])
        if type(then) is list and (now := self.values.read(earlier)) != then:
            attempt["earlier"] = ["tuple", then, now]
        return attempt

    def object_after(self, call: CallWire) -> Any:
        """Make the call of a method, and return its object."""
        self.function(call["task"])
        arguments = self.values.build(call["arguments"])
        try:
            self.step(call, arguments)
        except Exception as error:
            if call.get("despite") not in class_names(error) or isinstance(error, NotImplementedError):
                raise
        return arguments[0]

    def step(self, call: CallWire, arguments: list[Any]) -> Any:
        """Call a task on the student's own objects, with whatever input and lookout the case has."""
        owner, name = call["task"].split(".")
        given, named = by_place_and_name(arguments)
        if owner in self.values.shapes and name != "__init__" and given and self.values.is_a(given[0], owner):
            function, given = getattr(given[0], name), given[1:]
            if not callable(function):
                raise TypeError(f"{name} must be a method, but here it is an attribute or a property.")
        else:
            function = self.function(call["task"])
        if self.request["mode"] in ("judge", "all") and not (self.lookout or "typed" in call):
            return function(*given, **named)
        with ExitStack() as stack:
            if "typed" in call:
                stack.enter_context(typing_in(call["typed"]))
            if self.lookout and call["task"] == self.request["task"]:
                stack.enter_context(self.lookout.watching())
            if self.request["mode"] == "watch":
                stack.enter_context(self.watching())
            if self.request["mode"] == "debug":
                return debugged(function, given, named)
            return function(*given, **named)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note which of the student's functions are called meanwhile."""

        def note(frame: FrameType, event: str, argument: object) -> None:
            if frame.f_code.co_filename in self.package.filenames:
                self.called.add((frame.f_code.co_filename, frame.f_code.co_name))

        sys.settrace(note)
        try:
            yield
        finally:
            sys.settrace(None)


def defines_inside(function: Any, name: str) -> bool:
    """Return whether a function has a `def` of this name in its body."""
    constants = function.__code__.co_consts if isinstance(function, FunctionType) else ()
    return any(getattr(each, "co_name", "") == name for each in constants)


def supply(setup: Setup) -> None:
    """Write the given data files into the working folder, and where a module that looks beside itself will look."""
    data = {name: text for name, text in setup["given"].items() if not name.endswith(".py")}
    folders = {os.path.dirname(file) for file, _ in setup["sources"].values() if not os.path.isabs(file)}
    for name, text in data.items():
        write_new(name, text)
    for folder in {setup["package"], *folders}:
        with suppress(OSError, ValueError):  # these names are the student's, so they must not stop the worker
            for name, text in data.items():
                write_new(os.path.join(folder, name), text)


def write_new(path: str, text: str) -> None:
    """Write a file's bytes, given as Latin-1, unless there is such a file."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with suppress(FileExistsError), open(path, "xb") as file:
        file.write(text.encode("latin-1"))


def debugged(function: Callable[..., Any], arguments: list[Any], named: dict[str, Any]) -> Any:
    """Make a call in the debugger, stopping at its first line, and again if it raises."""
    import pdb

    try:
        return pdb.runcall(function, *arguments, **named)
    except Exception as error:
        pdb.post_mortem(error.__traceback__)
        raise
