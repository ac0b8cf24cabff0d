"""The worker's side of a plain test: do what it asks, with its patches in place, and call back what it has passed."""

import copy
import os
import sys
from collections import UserDict, UserList, UserString
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from json import dumps
from operator import getitem
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any

from .chance import reseed
from .handles import UNPATCHED
from .handles.crossing import REAL, Side, content
from .handles.kinds import KINDS
from .handles.stand_ins import member
from .importing.describe import Missing
from .protocol import Attempt, Request

if TYPE_CHECKING:
    from .runner import Runner

__builtins__ = UNPATCHED
MOST_PRINTED = 2**20  # bytes, in one call
MOST_SAID = 2_500_000  # characters of one message
ABSENT = object()
LIKE_PLAIN: dict[Any, Any] = {UserList: list, UserDict: dict, UserString: str, MappingProxyType: dict, Set: set}


def talk(runner: "Runner", request: Request) -> Attempt:
    """Answer one message of a test. The first starts everything afresh."""
    if "folder" in request:
        runner.conversation.end() if runner.conversation else runner.start_afresh()
        runner.folder.reset({})
        reseed()
        runner.conversation = Conversation(runner, request["folder"], request["target"][0] == "program")
    assert runner.conversation
    return Attempt(value=runner.conversation.serve(runner.conversation.hear(request["said"])))


class Conversation(Side):
    """One run of one test."""

    def __init__(self, runner: "Runner", judges_folder: str, is_program: bool) -> None:
        super().__init__(-1, runner.folder.top)
        self.runner, self.package, self.is_program = runner, runner.package, is_program
        self.folders = dumps(judges_folder)[1:-1], dumps(runner.folder.top)[1:-1]  # as each is written in a message
        self.patches: tuple[tuple[Any, str, Any], ...] = ()
        self.printed: list[tuple[int, bytearray]] = []
        self.variables: dict[str, str] = {}
        self.log, self.room, self.depth = runner.terminal.log, MOST_PRINTED, 0
        self.functions: dict[str, Callable[..., Any]] = {
            "call": self.call,
            "operate": lambda owner, value, name, *given: self.call(member(owner, value, name), *given),
            "getattr": self.attribute,
            "import": self.load_with,
            "subclass": self.subclass,
            "seed": lambda module, arguments: import_module(module).seed(*arguments),
            "plain": plain,
            "names": lambda module: {name: type(each) is ModuleType for name, each in vars(module).items()},
            **{each.__name__: each for each in (setattr, delattr, repr, dir, iter, len, getitem, member)},
            **{each.__name__: each for each in (copy.copy, copy.deepcopy)},
        }

    def end(self) -> None:
        """Leave nothing of the test for the next check."""
        for name in self.variables:
            os.environ.pop(name, None)
        self.runner.conversation = None
        self.runner.start_afresh()

    def hear(self, text: str) -> dict[str, Any]:
        """Read a message, and go where the test has gone."""
        message = self.read(text.replace(*self.folders))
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
                return text.replace(self.folders[1], self.folders[0])
        return "too large"

    def serve(self, message: dict[str, Any]) -> str:
        """Do what a message asks, and return the answer."""
        function, *operands = message.pop("body")
        try:
            with self.entered():
                value = self.functions[function](*operands)
        except MemoryError:
            raise
        except Missing as error:
            return self.say(
                "raise", AttributeError(f"no attribute {operands[-1]!r}"), raised=self.package.describe(error)
            )
        except BaseException as error:
            return self.say("raise", error, raised=self.package.describe(error))
        is_name = function == "getattr" and operands[1] in ("__module__", "__name__")
        if type(value) is str and (is_name or (value[:1] == "<" and (function == "repr" or operands[0] is object))):
            value = value.replace(f"{self.package.name}.", "", 1)  # the test knows the modules by their bare names
        return self.say("return", value)

    def ask(self, function: str, *operands: Any) -> Any:
        message = self.hear(self.runner.converse(self.say("do", (function, *operands))))
        while message["verb"] == "do":
            message = self.hear(self.runner.converse(self.serve(message)))
        if message["verb"] == "raise":
            raise message["body"]
        return message["body"]

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Be around the student's code, with the test's patches in place and its prints kept for the test."""
        if self.depth:
            yield
            return
        patches, terminal = self.patches, self.runner.terminal
        before = [(holder, name, getattr(holder, name, ABSENT)) for holder, name, _ in patches]
        restore = self.package.restore_builtins  # which each import calls

        def patch() -> None:
            restore()
            for holder, name, value in patches:
                setattr(holder, name, value)

        vars(self.package)["restore_builtins"] = patch
        vars(terminal).update(write=self.print, log=partial(self.print, 1), echoes=True)  # a prompt counts as printed
        self.depth += 1
        try:
            patch()
            with self.runner.observed():
                yield
        finally:
            self.depth -= 1
            vars(self.package)["restore_builtins"] = restore
            restore()
            del vars(terminal)["write"]
            terminal.log, terminal.echoes = self.log, False
            for holder, name, value in reversed(before):
                delattr(holder, name) if value is ABSENT else setattr(holder, name, value)

    def print(self, number: int, data: bytes) -> None:
        """Keep what is written to standard output or error."""
        if not self.printed or self.printed[-1][0] != number:
            self.printed.append((number, bytearray()))
        self.printed[-1][1].extend(data[: max(self.room, 0)])
        self.room -= len(data)
        self.log(data)

    def call(self, function: Any, arguments: tuple[Any, ...], named: Any) -> Any:
        """Make a call, in the debugger if that is asked for."""
        if self.runner.request["mode"] == "debug":
            return import_module("pdb").runcall(function, *arguments, **dict(named))
        return function(*arguments, **dict(named))

    def load_with(self, name: str, again: bool, into: ModuleType | None, wanted: tuple[str, ...]) -> Any:
        """Return a module, and with it some of its names, to save a request for each."""
        module = self.load(name, again, into)
        return module, tuple((each, vars(module)[each]) for each in wanted if each in vars(module))

    def load(self, name: str, again: bool, into: ModuleType | None) -> ModuleType:
        """Import one of the student's modules, or run it `again`: in a new module, or `into` the old."""
        full_name, rescue = f"{self.package.name}.{name}", self.package.setup["rescue"]
        if self.is_program:  # its top level is the work
            self.package.setup["rescue"] = {"modules": [], "skipped": []}
        try:
            old = self.package.ran.pop(self.package.sources[name][0], None) if again else None
            if into:
                self.package.load(name, into)
                return into
            for alias in [alias for alias, module in sys.modules.items() if module is old and old]:
                del sys.modules[alias]
            return import_module(full_name)
        finally:
            self.package.setup["rescue"] = rescue

    def attribute(self, holder: Any, name: str) -> Any:
        """Return an attribute. A module's or a class's names cross as a copy."""
        is_own = isinstance(holder, ModuleType) and vars(holder).get("__loader__") is self.package
        if is_own and not hasattr(holder, name) and not name.startswith("__"):
            self.runner.finder.look_up(holder.__name__.partition(".")[2], name, holder)  # which says why
        if name == "__dict__" and isinstance(holder, type | ModuleType):
            return {key: each for key, each in vars(holder).items() if key not in ("__builtins__", "__loader__")}
        return getattr(holder, name)

    def subclass(self, name: str, bases: tuple[type, ...], names: dict[str, Any]) -> type:
        """Make a class that a test has written."""
        for key, each in names.items():
            if each.__class__ is property:
                names[key] = property(each.fget, each.fset)
            elif each.__class__ in (staticmethod, classmethod):
                names[key] = each.__class__(each.__func__)
        return type(name, bases, names)

    def find(self, module: str, name: str) -> Any:
        with suppress(ImportError):
            return getattr(import_module(module), name, None) if name else import_module(module)
        return None

    def name_of(self, value: Any) -> tuple[str, str] | None:
        return (value.__module__, value.__name__) if isinstance(value, type) and is_common(value) else None


def is_common(cls: type) -> bool:
    """Return whether the judge may take a class for its own: one of plain values, or a standard exception."""
    home, name = str(cls.__module__), cls.__name__
    is_standard = home.partition(".")[0] in sys.stdlib_module_names and not home.startswith("unittest")
    if not is_standard or REAL.get(name) is not cls and vars(sys.modules.get(home, sys)).get(name) is not cls:
        return False
    is_plain = f"{home}.{name}" in KINDS or cls in (object, bool, int, float, str, type(None))
    return is_plain or issubclass(cls, BaseException)


def plain(value: Any) -> Any:
    """Return the plain value that an object holds, by Python's own account and not by its class's, or else None."""
    return next((cls(value) for like, cls in LIKE_PLAIN.items() if isinstance(value, like)), content(value))
