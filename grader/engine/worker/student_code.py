"""One submission in a worker: import its modules, make calls, and take nothing that comes back on trust."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ...calls import Call, from_wire
from ..course import Course
from ..errors import GraderFault
from ..intake.submission import Submission
from .faults import Fault, FaultReader
from .launcher import Launcher, Worker
from .watchdog import Clock

MOST_VALUES = 2000  # parts in one answer


@dataclass
class Reply:
    """What one call gave: a value, or a fault."""

    value: Any = None
    after: Any = None  # its arguments, if they came back different
    earlier: Any = None  # the value of the call before, as it was and as it is now, if those differ
    fault: Fault | None = None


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
        self.task_names: list[str] = []
        self.called: list[Any] = []
        self.fault_reader = FaultReader(self.submission, self.limits)

    def load(self, module: str, seconds: float) -> Fault | None:
        """Import a module, and return why it cannot be, if so. One that has failed is not tried again."""
        if module not in self.submission.modules:
            status, text = self.submission.absent.get(module, ("todo", f"Looked for {module}.py."))
            self.unloadable[module] = Fault(status, text)
        if module not in self.unloadable and not (self.running() and module in self.loaded):
            fault = self.ask(f'"load": "{module}"', 1, Clock(seconds))[0].fault
            self.loaded.add(module)
            if fault:
                self.unloadable[module] = fault
        return self.unloadable.get(module)

    def swap(self, submission: Submission) -> None:
        """Give the same files other texts. That saves a fresh worker, so it is only for the kit's own code."""
        self.submission = self.fault_reader.submission = submission
        self.loaded, self.unloadable = set(), {}
        if self.running():
            self.ask(f'"sources": {json.dumps(self.setup()["sources"])}', 1, Clock(30))

    def is_stub(self, module: str, task: str, seconds: float) -> Fault | None:
        """Return a task's fault if it is missing or still a stub, without calling it."""
        self.load(module, seconds)
        result = self.ask(f'"module": "{module}", "is_stub": "{task}"', 1, Clock(seconds))[0]
        if result.value is True:
            return Fault("todo", "Not written yet.")
        return result.fault if result.fault and result.fault.status == "todo" else None

    def call(self, module: str, calls: Sequence[Call], clock: Clock, mode: str = "judge") -> list[Reply]:
        """Make calls of one task. In the modes `all` and `watch` they go on after one has raised."""
        if fault := self.load(module, clock.seconds):
            return [Reply(fault=fault)]
        listed = ",".join([call.json for call in calls])
        request = f'"module": "{module}", "task": "{calls[0].task}", "mode": "{mode}", "calls": [{listed}]'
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
        """Return whether this student's worker is still there."""
        return self.worker is not None and self.worker.status is None

    def setup(self) -> dict[str, Any]:
        """Return what a worker needs to know before the first request."""
        modules = self.submission.modules
        return {
            "sources": {name: [source.name, source.data.decode("latin-1")] for name, source in modules.items()},
            "aliases": {source.stem: name for name, source in modules.items() if source.stem.lower() == name},
            "folders": sorted({folder for source in modules.values() for folder in source.folder}),
            "package": self.course.assignment.package,
            "lent": self.lent,
            "task_names": self.task_names,
            "avoided": self.avoided,
            "shapes": {name: [shape.module, shape.fields] for name, shape in self.course.shapes.items()},
            "limits": asdict(self.limits),
            "most_values": self.most_values,
        }

    def start(self) -> Worker:
        """Start a worker and hand it the submission. No student code runs yet, so a failure here is ours."""
        self.worker, self.loaded = self.launcher.fresh_worker(), set()
        hello = self.worker.ask(json.dumps(self.setup()), Clock(30), 100)
        if hello is None:
            raise GraderFault(f"A worker did not start (exit status {self.worker.stop()}).")
        self.confined = hello["confined"]
        return self.worker

    def ask(self, request: str, count: int, clock: Clock) -> list[Reply]:
        """Send a request for some results. If fewer come back, the last is a fault."""
        worker = self.worker if self.worker and self.running() else self.start()
        request = f'{{"alarm": {worker.alarm(clock)}, {request}}}'
        reply = worker.ask(request, clock, self.most_values * 40 * max(count, 25))
        results = self.read(reply)
        costly = bool(results and results[-1].fault and results[-1].fault.costly)
        if clock.expired and not costly:  # if memory ran out first, that is the fault
            results = []
        if len(results) == count or (0 < len(results) < count and results[-1].fault):
            if reply.get("untidy") or costly:
                worker.stop()
            return results
        status = worker.stop()
        log = self.log(count)[:count] or [b""]
        unknown = Reply(fault=Fault("blocked", "Its answer was lost."))
        return [unknown] * (len(log) - 1) + [Reply(fault=self.fault_reader.ended(status, clock, log[-1]))]

    def read(self, reply: Any) -> list[Reply]:
        """Return a reply's results, or none if it is not in the worker's form."""
        try:
            self.called = list(reply.get("called", []))
            return [
                Reply(fault=self.fault_reader.raised(each["kind"], each["text"], each["frames"]))
                if "kind" in each
                else Reply(
                    *(
                        from_wire(part, self.course.shapes)
                        for part in (each["value"], each.get("after"), each.get("earlier"))
                    )
                )
                for each in reply["results"]
            ]
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            return []
