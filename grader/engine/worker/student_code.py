"""One submission in a worker: import its modules, make calls, and take nothing that comes back on trust."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ...calls import Call, from_wire
from ...compare import TOLERANCE, close
from ...rubric import Part, Task
from ..course import Course
from ..errors import GraderFault
from ..intake.submission import Submission
from ..report.notes import Note
from .faults import Fault, FaultReader
from .launcher import Launcher, Worker
from .protocol import Attempt, Mode, Request, Setup
from .watchdog import Clock

MOST_VALUES = 2000  # parts in one answer


@dataclass
class Reply:
    """What one call gave: a value, or a fault."""

    value: Any = None
    after: Any = None  # its arguments, if they came back different
    earlier: Any = None  # the value of the call before, as it was and as it is now, if those differ
    fault: Fault | None = None

    def changed_argument(self, call: Call) -> tuple[Any, Any] | None:
        """Return the first argument that the call changed, before and after."""
        if self.after is None:
            return None
        after = self.after if isinstance(self.after, list) else []
        for index, before in enumerate(call.arguments):
            now = after[index] if index < len(after) else self.after
            if not close(now, before, TOLERANCE):
                return before, now
        return None


@dataclass
class StudentCode:
    """Calls a submission's code. Whenever a worker ends, the next call gets a fresh one."""

    submission: Submission
    course: Course
    launcher: Launcher
    lent: dict[str, tuple[str, list[str]]] = field(default_factory=dict)  # module: (source, tasks)
    most_values: int = MOST_VALUES
    in_process = False

    def __post_init__(self) -> None:
        self.limits = self.course.limits
        self.worker: Worker | None = None
        self.confined: bool | None = None
        self.loaded: set[str] = set()
        self.unloadable: dict[str, Fault] = {}
        self.avoided: dict[str, list[str]] = {}  # module: what a later worker must not wait for again
        self.called: list[Any] = []
        self.fault_reader = FaultReader(self.submission, self.limits)

    def load(self, part: Part) -> Fault | None:
        """Import a part's module within the part's time limit, and return why it cannot be, if so."""
        return self.load_module(part.name, self.limits.seconds(part))

    def load_module(self, module: str, seconds: float) -> Fault | None:
        """Import a module, and return why it cannot be, if so. One that has failed is not tried again."""
        if module not in self.submission.modules:
            note = self.submission.absent.get(module, Note("not_found", module=module))
            self.unloadable[module] = Fault("refused" if note.flagged else "absent", note=note)
        if module not in self.unloadable and not (self.running() and module in self.loaded):
            fault = self.ask(Request(action="load", module=module), 1, Clock(seconds))[0].fault
            self.loaded.add(module)
            if fault:
                self.unloadable[module] = fault
        return self.unloadable.get(module)

    def swap(self, submission: Submission) -> None:
        """Give the same files other texts. That saves a fresh worker, so it is only for the kit's own code."""
        self.submission = self.fault_reader.submission = submission
        self.loaded, self.unloadable = set(), {}
        if self.running():
            self.ask(Request(action="swap", sources=self.setup()["sources"]), 1, Clock(30))

    def is_stub(self, task: Task) -> Fault | None:
        """Return a task's fault if it is missing or still a stub, without calling it."""
        self.load(task.part)
        clock = Clock(self.limits.seconds(task.part))
        reply = self.ask(Request(action="is_stub", module=task.part.name, task=task.id), 1, clock)[0]
        if reply.value is True:
            return Fault("unwritten")
        return reply.fault if reply.fault and reply.fault.status == "todo" else None

    def call(self, module: str, calls: Sequence[Call], clock: Clock, mode: Mode = "judge") -> list[Reply]:
        """Make calls of one task. In the modes `all` and `watch` they go on after one has raised."""
        if fault := self.load_module(module, clock.seconds):
            return [Reply(fault=fault)]
        wires = [call.wire for call in calls]
        request = Request(action="calls", module=module, task=calls[0].task, mode=mode, calls=wires)
        return self.ask(request, len(calls), clock)

    def on_failure(self, module: str, call: Call, clock: Clock) -> None:
        """Hear that a call has failed its check. Only a student who is debugging does anything about it."""

    def watch(self, module: str, calls: Sequence[Call], clock: Clock) -> list[Any]:
        """Return [file, function] for each function of the student's that some calls go through."""
        self.called = []
        self.call(module, calls, clock, "watch")
        return self.called

    def finish(self) -> bool:
        """End the worker, with all that it started, and return whether student code was confined."""
        if self.confined is None:
            self.start()
        self.launcher.stop_worker()
        return bool(self.confined)

    def printed(self, index: int) -> bytes:
        """Return the start of what one call of the last request printed."""
        pieces = self.log(index + 1)
        return pieces[index] if index < len(pieces) else b""

    def log(self, calls: int) -> list[bytes]:
        """Return the worker's log of the last request, call by call."""
        most = calls * int(self.limits.output_kb * 1024 + 2) + 2**15
        return self.worker.read_log(most) if self.worker and not self.worker.log.closed else []

    def running(self) -> bool:
        """Return whether this code's worker is still there."""
        return self.worker is not None and self.worker.status is None

    def setup(self) -> Setup:
        """Return what a worker needs to know before the first request."""
        modules = self.submission.modules
        return {
            "sources": {name: (source.name, source.data.decode("latin-1")) for name, source in modules.items()},
            "aliases": {source.stem: name for name, source in modules.items() if source.stem.lower() == name},
            "folders": sorted({folder for source in modules.values() for folder in source.folder}),
            "package": self.course.assignment.package,
            "lent": self.lent,
            "task_names": [task.name for task in self.course.uses],
            "avoided": self.avoided,
            "shapes": {name: (shape.module, shape.fields) for name, shape in self.course.shapes.items()},
            "imports": list(self.course.assignment.imports),
            "limits": asdict(self.limits),
            "most_values": self.most_values,
        }

    def start(self) -> Worker:
        """Start a worker and hand it the submission. No student code runs yet, so a failure here is ours."""
        self.worker, self.loaded = self.launcher.fresh_worker(), set()
        hello = self.worker.ask(self.setup(), Clock(30), 100)
        if hello is None:
            raise GraderFault(f"A worker did not start (exit status {self.worker.stop()}).")
        self.confined = hello["confined"]
        return self.worker

    def ask(self, request: Request, count: int, clock: Clock) -> list[Reply]:
        """Send a request for some replies. If fewer come back, the last is a fault."""
        worker = self.worker if self.worker and self.running() else self.start()
        request["alarm"] = worker.alarm(clock)
        response = worker.ask(request, clock, self.most_values * 40 * max(count, 25))
        replies = self.read(response)
        costly = bool(replies and replies[-1].fault and replies[-1].fault.costly)
        if clock.expired and not costly:  # if memory ran out first, that is the fault
            replies = []
        if len(replies) == count or (0 < len(replies) < count and replies[-1].fault):
            if response.get("untidy") or costly:
                worker.stop()
            return replies
        status = worker.stop()
        log = self.log(count)[:count] or [b""]
        unknown = Reply(fault=Fault("lost"))
        return [unknown] * (len(log) - 1) + [Reply(fault=self.fault_reader.ended(status, clock, log[-1]))]

    def read(self, response: Any) -> list[Reply]:
        """Return a response's replies, or none if it is not in the worker's form."""
        try:
            self.called = list(response.get("called", []))
            return [self.reply_to(attempt) for attempt in response["attempts"]]
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            return []

    def reply_to(self, attempt: Attempt) -> Reply:
        """Return what the worker says of one call."""
        if "raised" in attempt:
            return Reply(fault=self.fault_reader.raised(attempt["raised"]))
        shapes, after, earlier = self.course.shapes, attempt.get("after"), attempt.get("earlier")
        return Reply(from_wire(attempt["value"], shapes), from_wire(after, shapes), from_wire(earlier, shapes))
