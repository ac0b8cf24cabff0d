"""The worker's side of a plain test: do what it asks, with its patches in place, and call back what it has passed."""

import os
from collections import UserDict, UserList, UserString
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, nullcontext, suppress
from copy import copy, deepcopy
from functools import partial
from importlib import import_module
from operator import getitem
from sys import modules
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any

from .chance import reseed
from .handles import UNPATCHED
from .handles.crossing import Side, content, is_common
from .handles.stand_ins import member
from .importing.describe import Missing
from .protocol import Attempt, Request

if TYPE_CHECKING:
    from .runner import Runner

__builtins__ = UNPATCHED
MOST_PRINTED = 2**20  # bytes, in one call
MOST_SAID = 2_500_000  # characters of one message
ABSENT = object()
LIKE_PLAIN = {UserList: list, UserDict: dict, UserString: str, MappingProxyType: dict, Set: set}
Patch = tuple[Any, str, Any]  # what has an attribute, its name, and its value


def talk(runner: "Runner", request: Request) -> Attempt:
    """Answer one message of a test. The first starts everything afresh."""
    if request["is_first"]:
        if runner.conversation:
            runner.conversation.end()
        else:
            runner.start_afresh()
        runner.folder.reset({})
        reseed()
        runner.conversation = Conversation(runner, request)
    assert runner.conversation
    return Attempt(value=runner.conversation.serve(runner.conversation.hear(request["said"])))


class Conversation(Side):
    """One run of one test."""

    def __init__(self, runner: "Runner", first: Request) -> None:
        super().__init__(-1, runner.folder.top)
        self.runner, self.package = runner, runner.package
        self.is_program = first["target"][0] == "program"
        self.patches: tuple[Patch, ...] = ()
        self.printed: list[tuple[int, bytearray]] = []
        self.variables: dict[str, str] = {}
        self.log, self.room, self.is_inside = runner.terminal.log, MOST_PRINTED, False
        self.functions: dict[str, Callable[..., Any]] = {
            "operate": self.operate,
            "getattr": self.attribute,
            "import": self.load,
            "seed": lambda module, *arguments: import_module(module).seed(*arguments),
            **{each.__name__: each for each in (setattr, delattr, repr, dir, iter, len, getitem)},
            **{each.__name__: each for each in (copy, deepcopy, member, subclass, plain, names)},
        }

    def end(self) -> None:
        """Leave nothing of the test for the next check."""
        for name in self.variables:
            os.environ.pop(name, None)
        self.runner.conversation = None
        self.runner.start_afresh()

    def hear(self, text: str) -> dict[str, Any]:
        """Read a message, and go where the test has gone."""
        message = self.read(text)
        message["body"], changed = message["body"]
        if changed:
            self.patches, folder, variables = changed
            self.variables.update(variables)
            os.environ.update(variables)
            with suppress(OSError):
                os.chdir(folder)
        return message

    def say(self, verb: str, body: Any, **more: Any) -> str:
        """Return a message, with all that has been printed since the last."""
        printed = [(number, data.decode(errors="replace")) for number, data in self.printed]
        self.printed, self.room = [], MOST_PRINTED
        with suppress(RecursionError):
            text = self.write(verb, body, printed=printed, **more)
            if len(text) <= MOST_SAID:
                return text
        return "too large"

    def serve(self, message: dict[str, Any]) -> str:
        """Do what a message asks, and return the answer."""
        function, *operands = message.pop("body")
        try:
            with nullcontext() if self.is_inside else self.entered():
                value = self.functions[function](*operands)
        except MemoryError:
            raise
        except BaseException as error:
            is_missing = isinstance(error, Missing)
            seen = AttributeError(f"no attribute {operands[-1]!r}") if is_missing else error
            return self.say("raise", seen, raised=self.package.describe(error))
        is_repr = function == "repr" or (function == "operate" and operands[-1] is object)
        is_name = function == "getattr" and operands[1] in ("__module__", "__name__")
        if type(value) is str and (is_name or (is_repr and value.startswith("<"))):
            value = value.replace(f"{self.package.name}.", "", 1)  # the test knows only bare names
        return self.say("return", value)

    def ask(self, function: str, *operands: Any) -> Any:
        """Have the judge call one of its functions, and return or raise what that does."""
        message = self.hear(self.runner.converse(self.say("do", (function, *operands))))
        while message["verb"] == "do":
            message = self.hear(self.runner.converse(self.serve(message)))
        if message["verb"] == "raise":
            raise message["body"]
        return message["body"]

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Be around the student's code, with the test's patches in place and its prints kept for the test."""
        terminal, restore = self.runner.terminal, self.package.restore_builtins

        def after_an_import() -> None:
            restore()
            apply(patches)

        patches = [
            (self, "is_inside", True),
            (terminal, "write", self.print),
            (terminal, "echoes", True),
            (terminal, "log", partial(self.print, 1)),  # so a prompt counts as printed
            (self.package, "restore_builtins", after_an_import),
            *self.patches,
        ]
        before = [(holder, name, getattr(holder, name, ABSENT)) for holder, name, _ in patches]
        try:
            apply(patches)
            with self.runner.observed():
                yield
        finally:
            apply(before[::-1])
            restore()

    def print(self, number: int, data: bytes) -> None:
        """Keep what is written to standard output or error."""
        if not self.printed or self.printed[-1][0] != number:
            self.printed.append((number, bytearray()))
        self.printed[-1][1].extend(data[: max(self.room, 0)])
        self.room -= len(data)
        self.log(data)

    def operate(self, value: Any, name: str, arguments: Any, named: Any, owner: Any = None) -> Any:
        """Call a special method, in the debugger if that is asked for."""
        function = member(value, name, owner)
        if self.runner.request["mode"] == "debug":
            return import_module("pdb").runcall(function, *arguments, **dict(named))
        return function(*arguments, **dict(named))

    def load(self, name: str, again: bool, into: Any, wanted: tuple[str, ...]) -> Any:
        """Import a module, or run it `again`: in a new module, or `into` the old. Return some names with it."""
        setup, rescue = self.package.setup, self.package.setup["rescue"]
        old = self.package.ran.pop(self.package.sources[name][0], None) if again else None
        if old and not into:
            for alias in [alias for alias in modules if modules[alias] is old]:
                del modules[alias]
        if self.is_program:  # its top level is the work
            setup["rescue"] = {"modules": [], "skipped": []}
        try:
            if into:
                self.package.load(name, into)
            module = into or import_module(f"{self.package.name}.{name}")
        finally:
            setup["rescue"] = rescue
        return module, tuple((each, vars(module)[each]) for each in wanted if each in vars(module))

    def attribute(self, holder: Any, name: str) -> Any:
        """Return an attribute. A module's or a class's names cross as a copy."""
        is_own = isinstance(holder, ModuleType) and vars(holder).get("__loader__") is self.package
        if is_own and not hasattr(holder, name) and not name.startswith("__"):
            self.runner.finder.look_up(holder.__name__.partition(".")[2], name, holder)  # which says why
        if name == "__dict__" and isinstance(holder, type | ModuleType):
            ours = ("__builtins__", "__loader__")
            return {key: each for key, each in vars(holder).items() if key not in ours}
        return getattr(holder, name)

    def find(self, module: str, name: str) -> Any:
        with suppress(ImportError):
            return getattr(import_module(module), name, None) if name else import_module(module)
        return None

    def name_of(self, value: Any) -> tuple[str, str] | None:
        is_named = isinstance(value, type) and is_common(value)
        return (value.__module__, value.__name__) if is_named else None


def apply(patches: list[Patch]) -> None:
    for holder, name, value in patches:
        if value is ABSENT:
            delattr(holder, name)
        else:
            setattr(holder, name, value)


def subclass(base: type, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> type:
    """Make a class that a test has written."""
    for key, each in members.items():
        if each.__class__ is property:
            members[key] = property(each.fget, each.fset)
        elif each.__class__ in (staticmethod, classmethod):
            members[key] = each.__class__(each.__func__)
    return type(name, bases, members)


def names(module: ModuleType) -> dict[str, bool]:
    """Return a module's names, and whether each is a module."""
    return {name: type(each) is ModuleType for name, each in vars(module).items()}


def plain(value: Any) -> Any:
    """Return the plain value that an object holds, by Python's own account and not by its class's, or else None."""
    alike = (cls(value) for like, cls in LIKE_PLAIN.items() if isinstance(value, like))
    return next(alike, content(value))
