"""One submission in a worker: import its modules, make calls, and take nothing that comes back on trust."""

import json
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...calls import Call
from ...cases import Effect, Several, each_answer
from ...rubric import Case, Part, Task
from ..model.course import Course
from ..model.fault import Fault
from ..model.note import Note
from ..model.reply import Reply
from ..model.submission import Submission
from ..model.target import Target
from ..worker.importing.records import Raised, Setup
from ..worker.protocol import Attempt, Mode, Request
from .faults import STACK, FaultReader
from .launcher import Launcher, Worker
from .left_out import MOST_KEPT, LeftOut, Rescues
from .watchdog import Clock
from .wire import call_to_wire, case_to_wire, from_wire

REPLY_BYTES = 2**21  # of JSON that are read for any request
BYTES_A_CALL = 2**20  # and so many more for each of its calls
LOG_BYTES = 2**24  # of the log of one import


@dataclass
class StudentCode:
    """Calls a submission's code. Whenever a worker ends, the next call gets a fresh one."""

    submission: Submission
    course: Course
    launcher: Launcher
    lent: dict[str, tuple[str, list[Target]]] = field(default_factory=dict)  # module: (source, tasks)
    replaced: dict[str, str] = field(default_factory=dict)  # a module that is lent whole: the student's file for it
    rescues: Rescues = field(default_factory=Rescues)
    in_process = False

    def __post_init__(self) -> None:
        self.limits = self.course.limits
        self.worker: Worker | None = None
        self.confined: bool | None = None
        self.loaded: set[str] = set()  # in this worker
        self.imported: set[str] = set()  # in any
        self.unloadable: dict[str, Fault] = {}
        self.avoided: dict[str, Target | None] = {}  # the tasks and modules that a later worker must not wait for
        self.called: list[Any] = []
        self.said = b""  # the very bytes of the last replies, if the worker has told of nothing else
        self.familiar: Container[bytes] = ()  # replies that need not be read, since they are known to pass
        self.used: dict[Any, set[str]] = {}  # by target: those of its task's rules' words that any call has used
        self.remembers = False  # its modules can keep something from one call to the next
        self.fault_reader = FaultReader(self.submission, self.limits)

    def clock(self, part: Part) -> Clock:
        """Return the time that one of a part's checks may take."""
        return Clock(self.limits.seconds(part))

    def load(self, part: Part) -> Fault | None:
        """Import a part's module within the part's time limit, and return why it cannot be, if so."""
        return self.load_module(part.name, self.limits.seconds(part))

    def load_module(self, module: str, seconds: float) -> Fault | None:
        """Import a module, and return why it cannot be, if so. One that has failed is not tried again."""
        if module not in self.submission.modules:
            note = self.submission.absent.get(module, Note("not_found", module=module))
            self.unloadable[module] = Fault("absent" if note.kind == "not_found" else "refused", note=note)
        if module not in self.unloadable and not (self.running() and module in self.loaded):
            fault = self.try_import(module, seconds)
            if fault and self.course.rescue and fault.kind != "unreadable":
                fault = self.rescue(module, fault, min(seconds, self.limits.cpu_seconds))
            self.loaded.add(module)
            if fault:
                self.unloadable[module] = fault
            else:
                self.imported.add(module)
        return self.unloadable.get(module)

    def try_import(self, module: str, seconds: float) -> Fault | None:
        """Have the worker import a module once."""
        return self.ask(Request(action="load", module=module), 1, Clock(seconds))[0].fault

    def rescue(self, module: str, fault: Fault | None, seconds: float) -> Fault | None:
        """Import a module less its broken parts. The worker passes over what raises, and this over what stalls it."""
        if module not in self.rescues.modules:
            self.rescues.modules |= self.submission.modules.keys() - self.imported | {module}
            self.loaded = set()
            if self.running():
                self.ask(Request(action="swap", rescue=self.rescues.plan()), 1, Clock(30))
            fault = self.try_import(module, seconds)
        while fault and not self.running() and not self.on_loan:
            place = self.fault_reader.announced(self.import_log())
            if not (place and self.rescues.skip(place, fault)):
                break
            fault = self.try_import(module, seconds)
        return fault

    @property
    def on_loan(self) -> bool:
        """Whether some of it is the reference's."""
        return bool(self.lent or self.replaced)

    def left_out(self) -> list[LeftOut]:
        """Return the parts that were left out, less those that only follow from a file that is reported whole."""
        failed = {self.submission.modules[name].name for name in self.unloadable if name in self.submission.modules}
        parts = [part for _, part in sorted(self.rescues.left_out.items())]
        parts = [part for part in parts if not failed & {frame.file for frame in [part.place, *part.fault.frames]}]
        return [
            part for part in parts if part.what != "import" or part.fault.name.rpartition(".")[2] not in self.unloadable
        ]

    def swap(self, submission: Submission) -> None:
        """Give the same files other texts. That saves a fresh worker, so it is only for the kit's own code."""
        self.submission = self.fault_reader.submission = submission
        self.loaded, self.unloadable, self.used = set(), {}, {}
        if self.running():
            self.ask(Request(action="swap", sources=self.setup()["sources"], rescue=self.rescues.plan()), 1, Clock(30))

    def is_stub(self, task: Task) -> Fault | None:
        """Return a task's fault if it is missing or still a stub, without calling it."""
        if task.target.kind == "program":
            source = self.submission.modules.get(task.part.name)
            if not source:
                return self.load(task.part)
            return None if any(line.partition("#")[0].strip() for line in source.lines()) else Fault("unwritten")
        self.load(task.part)
        reply = self.ask(Request(action="is_stub", target=task.target[:]), 1, self.clock(task.part))[0]
        if reply.value is True:
            return Fault("unwritten")
        return reply.fault if reply.fault and reply.fault.status == "todo" else None

    def call(self, module: str, calls: Sequence[Call], clock: Clock, mode: Mode = "judge") -> list[Reply]:
        """Make some calls. In the mode `judge` they stop at the first fault."""
        request = Request(calls=[call_to_wire(call) for call in calls], mode=mode, forgets=mode == "watch")
        return self.put(module, request, clock)

    def answer(self, task: Task, cases: Sequence[Case], clock: Clock, mode: Mode = "judge") -> list[Reply]:
        """Put some cases of a task, under its rules. If fewer replies come back, the last is a fault."""
        if may_fault(cases):
            mode = "all"
        request = Request(calls=list(map(case_to_wire, cases)), mode=mode, target=task.target[:], forgets=True)
        if task.forbid or task.require:
            request.update({"forbid": list(task.forbid), "require": list(task.require)})
        return self.put(task.part.name, request, clock)

    def put(self, module: str, request: Request, clock: Clock) -> list[Reply]:
        """Send a request for calls, once their module is imported. A program's is not: each call runs it."""
        is_program = request["calls"][0]["target"][0] == "program" and module in self.submission.modules
        if not is_program and (fault := self.load_module(module, clock.seconds)):
            self.said = b""
            return [Reply(fault=fault)]
        request["action"] = "calls"
        return self.ask(request, len(request["calls"]), clock)

    def unused(self, task: Task) -> list[str]:
        """Return the words that a task requires, and that none of its calls so far has used."""
        return [word for word in task.require if word not in self.used.get(task.target, ())]

    def watch(self, task: Task, calls: Sequence[Call]) -> list[Any]:
        """Return [file, function] for each function of the student's that some calls go through."""
        self.called = []
        self.call(task.part.name, calls, self.clock(task.part), "watch")
        return self.called

    def finish(self) -> bool:
        """End the worker, with all that it started, and return whether student code was confined."""
        if self.confined is None:
            self.start()
        self.launcher.stop_worker()
        return bool(self.confined)

    def printed(self, index: int, fault: Fault | None = None) -> str:
        """Return the start of what one call of the last request printed."""
        data = fault.printed if fault and fault.printed is not None else self.logged(index)
        data, most = STACK.split(data)[0], int(self.limits.output_kb * 1024)
        lines = data[:most].decode(errors="replace").splitlines()
        return "".join(f"{line}\n" for line in ([*lines, "[cut]"] if len(data) > most else lines))

    def logged(self, index: int) -> bytes:
        """Return the log of one call of the last request."""
        pieces = self.log(index + 1)
        return pieces[index] if index < len(pieces) else b""

    def log(self, calls: int) -> list[bytes]:
        """Return the worker's log of the last request, call by call."""
        most = calls * int(self.limits.output_kb * 1024 + 2) + 2**15
        return self.worker.read_log(most) if self.worker and not self.worker.log.closed else []

    def import_log(self) -> bytes:
        """Return the log of the last import, or of the last statement that a rescue ran in it."""
        pieces = self.worker.read_log(LOG_BYTES) if self.worker and not self.worker.log.closed else []
        return pieces[-1] if pieces else b""

    def running(self) -> bool:
        """Return whether this code's worker is still there."""
        return self.worker is not None and self.worker.status is None

    def setup(self) -> Setup:
        """Return what a worker needs to know before the first request."""
        modules = self.submission.modules
        return {
            "sources": {name: (source.name, source.data.decode("latin-1")) for name, source in modules.items()},
            "aliases": self.submission.aliases,
            "folders": sorted({folder for source in modules.values() for folder in source.folder}),
            "package": self.course.assignment.package,
            "lent": {name: (text, [each[:] for each in targets]) for name, (text, targets) in self.lent.items()},
            "task_names": [task.name for task in self.course.uses],
            "constants": [task.name for task in self.course.uses if task.target.kind == "value"],
            "avoided": {id: target[:] if target else None for id, target in self.avoided.items()},
            "shapes": {name: (shape.module, shape.fields) for name, shape in self.course.shapes.items()},
            "given": {name: data.decode("latin-1") for name, data in self.course.assignment.given_files().items()},
            "replaced": self.replaced,
            "rescue": self.rescues.plan(),
        }

    def start(self) -> Worker:
        """Start a worker, and hand it the submission."""
        self.worker, self.loaded = self.launcher.fresh_worker(self.course), set()
        self.confined = self.worker.greet(self.setup())
        return self.worker

    def ask(self, request: Request, count: int, clock: Clock) -> list[Reply]:
        """Send a request for some replies. If fewer come back, the last is a fault. Familiar ones are not read."""
        worker = self.worker if self.worker and self.running() else self.start()
        request["alarm"] = worker.alarm(clock)
        line = worker.ask(request, clock, REPLY_BYTES + count * BYTES_A_CALL)
        self.said, response = b"", {}
        if request["action"] == "calls" and line in self.familiar and not clock.expired:
            self.said = line
            return []
        with suppress(ValueError, RecursionError):
            response = json.loads(line)
        replies = self.read(response, request)
        costly = bool(replies and replies[-1].fault and replies[-1].fault.costly)
        if clock.expired and not costly:  # if memory ran out first, that is the fault
            replies = []
        if len(replies) == count or (0 < len(replies) < count and replies[-1].fault):
            if response.get("untidy") or costly:
                worker.stop()
            elif len(response) == 1:
                self.said = line
            return replies
        status = worker.stop()
        log = [self.import_log()] if request["action"] == "load" else self.log(count)[:count] or [b""]
        unknown = Reply(fault=Fault("lost"))
        return [unknown] * (len(log) - 1) + [Reply(fault=self.fault_reader.ended(status, clock, log[-1]))]

    def read(self, response: Any, request: Request) -> list[Reply]:
        """Return a response's replies, or none if it is not in the worker's form."""
        try:
            self.called = list(response.get("called", []))
            if "used" in response:
                self.used.setdefault(request["target"], set()).update(response["used"])
            if response.get("forgot"):
                self.loaded, self.remembers = set(), True
            for part in response.get("rescued", [])[:MOST_KEPT]:
                for place in self.fault_reader.frames([(part["file"], part["line"], "<module>")]):
                    fault = self.fault_of(part["raised"])
                    self.rescues.add(LeftOut(str(part["what"]), str(part["name"])[:100], place, fault))
            return [self.reply_to(attempt) for attempt in response["attempts"]]
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            return []

    def fault_of(self, raised: Raised) -> Fault:
        """Return the fault for an exception that the worker has described."""
        fault = self.fault_reader.raised(raised)
        if fault.kind == "processes" and self.worker:
            self.worker.rule_out_machine()
        if fault.kind == "package":
            fault.allowed = tuple(self.course.assignment.imports)
        return fault

    def reply_to(self, attempt: Attempt) -> Reply:
        """Return what the worker says of one call."""
        if len(attempt) == 1 and "value" in attempt:  # as nearly all are
            return Reply(from_wire(attempt["value"], self.course.shapes))
        if "raised" in attempt:
            reply = Reply(fault=self.fault_of(attempt["raised"]))
        else:
            reply = Reply(from_wire(attempt["value"], self.course.shapes))
        for name in attempt.keys() & {"before", "after", "earlier"}:
            setattr(reply, name, from_wire(attempt.get(name), self.course.shapes))
        reply.printed, reply.screen = str(attempt.get("printed", "")), str(attempt.get("screen", ""))
        reply.lines_read, reply.asked_again = int(attempt.get("lines_read", 0)), bool(attempt.get("asked_again"))
        if "files" in attempt:
            reply.files = {name: None if text is None else str(text) for name, text in attempt["files"].items()}
        if "forbidden" in attempt:
            name, place = attempt["forbidden"]
            reply.forbidden = str(name)[:100], self.fault_reader.frames([place])[0]
        return reply


def may_fault(cases: Sequence[Case]) -> bool:
    """Return whether a case expects its call to end in a fault, so that the calls after it must still be made."""
    effects = [case.expected for case in cases if isinstance(case.expected, (Effect, Several))]
    return any(isinstance(each, Effect) and each.is_fault for effect in effects for each in each_answer(effect))
