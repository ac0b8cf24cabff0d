"""Answer the judge's requests: import a module, or make some calls. Nothing here compares or scores."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from typing import Any

from .chance import reseed
from .conversation import Conversation, talk
from .folder import Folder
from .importing.describe import Skipped, class_names
from .importing.finding import Finder
from .importing.lending import is_stub
from .importing.package import Package
from .importing.records import Setup, Target
from .protocol import Attempt, CallWire, Request, Response
from .rules.lookout import Lookout
from .state import Memory
from .terminal import Terminal, end_as_python_does
from .tracing import Tracer, debugged, noting_calls
from .values import EMPTY, Values, by_place_and_name


class Runner:
    """One submission, imported and ready to be called."""

    def __init__(
        self,
        setup: Setup,
        terminal: Terminal,
        before_call: Callable[[], None] | None = None,
        out_of_memory: Callable[[], None] = lambda: None,
    ) -> None:
        self.terminal, self.before_call, self.out_of_memory = terminal, before_call, out_of_memory
        terminal.plug_in()
        self.package = Package(setup, self.announce)
        self.finder = Finder(self.package)
        folders = {os.path.dirname(file) for file, _ in setup["sources"].values() if not os.path.isabs(file)}
        self.folder = Folder(setup["given"], {setup["package"], *folders})
        self.request = Request()
        self.actions: dict[str, Callable[[Request], list[Attempt]]] = {
            "load": lambda request: [self.attempt(self.load, request["module"])],
            "is_stub": lambda request: [self.attempt(self.is_stub, request["target"])],
            "swap": self.swap,
            "calls": self.calls,
            "edited_calls": self.edited_calls,
            "end_talk": lambda request: [Attempt(value=None)],
            "talk": lambda request: [self.attempt(partial(talk, self), request)],
            "observe": lambda request: [Attempt(value=self.tracer.observe(request["plan"]))],
        }
        self.observers: list[Callable[[], AbstractContextManager[None]]] = []  # each is around every entry to the code
        self.tracer = Tracer(self.package, self.observers)
        self.conversation: Conversation | None = None  # with the plain test that is running
        self.converse: Callable[[str], str] = str  # sends that a callback, and returns its next message
        self.spare = b""
        self.earlier: tuple[Any, Any] = None, None  # the last call's value, and what it read as then
        self.arguments: list[Any] = []  # of the last call
        self.called: set[tuple[str, str]] = set()
        self.lookout: Lookout | None = None
        self.in_last_step = False  # and not still making the call's arguments
        self.statements: list[str] = []
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forget the submission's modules, so that the next import runs them again."""
        self.package.forget()
        self.package.take_sources()
        self.values = Values(self.package.name, self.package.setup["shapes"], self.finder.find, self.object_after)
        self.memory = Memory(self.package.ran)
        self.terminal.filenames = self.package.filenames
        texts = [text for _, text in self.package.sources.values()]
        # To undo these at each call takes longer than most calls do.
        self.is_random = any("random" in text for text in texts) or "numpy" in sys.modules
        self.may_patch = any("builtins" in text for text in texts)

    def answer(self, request: Request) -> Response:
        """Do what one request asks."""
        self.request = request
        self.called.clear()
        if self.conversation and request["action"] not in ("talk", "end_talk"):
            self.conversation.end()
        self.lookout = Lookout(request["forbid"], request["require"], self.package) if "forbid" in request else None
        edit = self.tracer.plan.get("edit")
        with self.tracer.edited(edit) if edit else nullcontext():
            response = Response(attempts=self.actions[request["action"]](request))
        if self.lookout and self.lookout.found:
            response["used"] = list(self.lookout.found)
        if self.called:
            response["called"] = sorted(self.called)
        if self.package.rescued:
            response["rescued"], self.package.rescued[:] = list(self.package.rescued), []
        if request.get("forgets") and self.memory.may_have_changed():
            self.start_afresh()
            response["forgot"] = True
        return response

    def swap(self, request: Request) -> list[Attempt]:
        """Take other sources, or another plan for a rescue."""
        self.package.setup["sources"] = request.get("sources", self.package.setup["sources"])
        self.package.setup["rescue"] = request["rescue"]
        self.start_afresh()
        return [Attempt(value=None)]

    def calls(self, request: Request) -> list[Attempt]:
        """Make a request's calls. Each starts with the same files and random numbers."""
        self.earlier = None, None
        self.finder.found.clear()
        attempts = []
        for call in request["calls"]:
            self.folder.reset(call.get("files", {}))
            if self.is_random:
                reseed()
            attempt = self.watched(call) if "watches" in call or "typed" in call else self.attempt(self.call, call)
            attempts.append(attempt)
            if "raised" in attempt and (request["mode"] == "judge" or attempt["raised"]["kind"] == "memory"):
                break
        return attempts

    def edited_calls(self, request: Request) -> list[Attempt]:
        """Make one call with each of some edits in turn."""
        attempts = []
        for edit in self.tracer.plan["edits"]:
            if request["target"][0] != "program" and self.memory.may_have_changed():
                self.start_afresh()
                self.attempt(self.load, request["target"][1])
            with self.tracer.edited(edit):
                attempts += self.calls(request)
        return attempts

    def watched(self, call: CallWire) -> Attempt:
        """Make a call that reads typed lines, or whose case asks what it prints or writes."""
        terminal, watches = self.terminal, call.get("watches", {})
        terminal.watch("screen" in watches, echoes=call["target"][0] == "program", stops="input" in watches)
        tracer = sys.gettrace()
        attempt = self.attempt(self.call, call)
        if terminal.ends:
            sys.settrace(tracer)
        attempt.update({"asked_again": terminal.ends > 0, "lines_read": terminal.stop_typing()})
        if "screen" in watches:
            attempt["printed"] = terminal.printed.decode(errors="replace")
            attempt["screen"] = terminal.screen.decode(errors="replace")
        if "arguments" in watches and self.in_last_step:  # it has raised, and so not told of them
            with suppress(Exception):
                attempt["after"] = self.values.read(self.arguments)
        if "files" in watches:
            attempt["files"] = self.folder.written(watches["files"])
        terminal.watch(False, echoes=False, stops=False)
        return attempt

    def attempt(self, action: Callable[[Any], Attempt], argument: Any) -> Attempt:
        """Return what an action gives, or a description of what it raised."""
        if self.before_call:
            self.before_call()
        self.terminal.plug_in()
        self.spare = self.spare or bytes(2**16)  # room to describe a MemoryError in
        self.in_last_step = False
        try:
            attempt = action(argument)
        except BaseException as error:
            self.spare = b""
            if isinstance(error, MemoryError):
                self.package.restore_builtins()
                self.out_of_memory()
            raised = self.package.describe(error)
            if self.in_last_step and not raised.get("skipped"):
                raised["bases"] = class_names(error)
            if self.in_last_step and isinstance(error, SystemExit) and not isinstance(error.code, int | None):
                self.terminal.write(2, f"{raised['message']}\n".encode(errors="replace"))  # as Python does
            attempt = Attempt(raised=raised)
        if self.lookout and self.lookout.forbidden:
            attempt["forbidden"] = self.lookout.forbidden
        return attempt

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
            self.terminal.plug_in()
            sys.stdout.write(self.statements[-1])

    def load(self, module: str) -> Attempt:
        """Import one module. A rescue that has lost one of the handout's classes is no rescue."""
        self.folder.reset({})
        reseed()
        loaded = import_module(f"{self.package.name}.{module}")
        self.package.restore_builtins()
        self.folder.keep()
        self.memory = Memory(self.package.ran)
        for name, (home, _) in self.values.shapes.items():
            if home == module and name not in vars(loaded) and (lost := self.package.lost(loaded.__file__ or "", name)):
                raise Skipped(lost)
        return Attempt(value=None)

    def is_stub(self, target: Target) -> Attempt:
        """Tell, without calling it, whether a task is still a stub."""
        self.finder.found.clear()
        function = self.finder.target(target)
        return Attempt(value=is_stub(getattr(function, "__dict__", {}).get("__init__", function)))

    def call(self, call: CallWire) -> Attempt:
        """Make one call. Its arguments, and the last call's value, go back too if it has changed them."""
        function = self.finder.target(call["target"])  # if it is missing, say that before anything of its arguments
        values, before = self.values, call["arguments"]
        arguments = self.arguments = values.build(before)
        attempt: Attempt = {}
        if "look_first" in call:
            attempt["before"] = before = values.read(arguments)
        if "watches" in call:  # what the earlier steps printed does not count
            self.terminal.printed.clear()
            self.terminal.screen.clear()
        self.in_last_step = True
        value = self.step(call, function, arguments)
        self.in_last_step = False
        if self.may_patch:
            self.package.restore_builtins()
        attempt["value"] = value if type(value) is float or type(value) is bool else values.read(value)
        if call["target"][0] == "constructor" and arguments and values.is_empty(value):
            attempt["value"] = ["?", EMPTY]
        if (after := values.read(arguments)) != before and repr(after) != repr(before):  # NaN is not equal to itself
            attempt["after"] = after
        (earlier, then), self.earlier = self.earlier, (value, attempt["value"])
        if type(then) is list and (now := values.read(earlier)) != then and repr(now) != repr(then):
            attempt["earlier"] = ["tuple", then, now]
        return attempt

    def object_after(self, call: CallWire) -> Any:
        """Make the call of a method, and return its object."""
        function = self.finder.target(call["target"])
        arguments = self.values.build(call["arguments"])
        try:
            self.step(call, function, arguments)
        except Exception as error:
            if call.get("despite") not in class_names(error) or isinstance(error, NotImplementedError):
                raise
        finally:
            self.terminal.stop_typing()
        return arguments[0]

    def step(self, call: CallWire, function: Any, arguments: list[Any]) -> Any:
        """Call a task on the student's own objects, with whatever input and lookout the case has."""
        kind, module, name, cls = call["target"]
        given, named = by_place_and_name(arguments)
        if kind == "value":
            return function
        if kind == "program":
            function, given = self.run_program, [module, call.get("argv", [])]
        elif kind == "method" and given and self.values.is_a(given[0], cls):
            function, given = getattr(given[0], name), given[1:]
            if not callable(function):
                raise TypeError(f"{name} must be a method, but here it is an attribute or a property.")
        if "typed" in call:
            self.terminal.type(call["typed"])
        if self.request["mode"] == "debug":
            function = partial(debugged, function)
        if not (self.lookout or self.observers or self.request["mode"] == "watch"):
            return function(*given, **named)
        with self.observed(looks_out=call["target"] == self.request.get("target")):
            return function(*given, **named)

    def run_program(self, module: str, argv: list[str]) -> None:
        """Run a file as Python would from the command line, with none of the student's modules imported yet."""
        self.start_afresh()
        self.memory.is_open = True
        try:
            self.package.run_as_main(module, argv)
        except SystemExit as ending:
            if ending.code is not None and ending.code != 0:
                raise
        finally:
            end_as_python_does()

    @contextmanager
    def observed(self, looks_out: bool = True) -> Iterator[None]:
        """Be around an entry to the student's code, with whatever is to watch it."""
        with ExitStack() as stack:
            if self.lookout and looks_out:
                stack.enter_context(self.lookout.watching())
            if self.request.get("mode") == "watch":
                stack.enter_context(noting_calls(self.package.filenames, self.called))
            for observer in self.observers:
                stack.enter_context(observer())
            yield
