"""Share work among several judges: processes that each collect the checks once, and then grade one after another."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from ..course import Course
from ..errors import GraderFault, UsageError
from ..referee import Referee, with_referee
from ..worker.launcher import Launcher
from .key import StaffKey

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    """Return how many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Judges:
    """Up to `jobs` processes, started as they are needed. None outlives this one, even if it is killed."""

    def __init__(self, course: Course, jobs: int | None = None) -> None:
        self.settings = {name: getattr(course, name) for name in course.__dataclass_fields__}
        self.jobs = jobs or usable_cores()
        self.processes: dict[Any, Any] = {}  # by their connections

    def map(
        self, work: Callable[[Referee, Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | GraderFault]]:
        """Yield each item with its result, as they finish. An item is taken only when a judge is free for it.

        `work` is a top-level function. If it fails, or its judge dies, the result is a GraderFault.
        """
        busy: dict[Any, Item] = {}
        for item in items:
            if len(busy) == self.jobs:
                yield self.collect(busy)
            judge = next((each for each in self.processes if each not in busy), None) or self.start()
            busy[judge] = item
            with suppress(OSError):  # it has died, and collect will say so
                judge.send((work, item))
        while busy:
            yield self.collect(busy)

    def collect(self, busy: dict[Any, Item]) -> tuple[Item, Any]:
        """Wait for one judge to finish."""
        judge: Any = wait(list(busy))[0]
        try:
            result = judge.recv()
        except (EOFError, OSError):
            result = GraderFault("The process that was grading it has ended.")
        if isinstance(result, UsageError):
            raise result
        if isinstance(result, GraderFault):  # it may be in any state, so the next item gets another
            self.dismiss(judge)
        return busy.pop(judge), result

    def start(self) -> Any:
        """Start one more judge, and return the connection to it."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=sit, args=(theirs, self.settings))
        process.start()
        theirs.close()
        self.processes[ours] = process
        return ours

    def dismiss(self, judge: Any) -> None:
        """End a judge. Its fork server then ends the worker and clears the scratch folder."""
        process = self.processes.pop(judge)
        judge.close()
        process.join(1)
        process.kill()
        process.join()

    def __enter__(self) -> "Judges":
        return self

    def __exit__(self, *error: object) -> None:
        for judge in self.processes:
            judge.close()
        for judge in list(self.processes):
            self.dismiss(judge)


def sit(connection: Any, settings: dict[str, Any]) -> None:
    """Be a judge until the connection closes."""

    def serve(referee: Referee) -> None:
        while True:
            work, item = connection.recv()
            connection.send(work(referee, item))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to answer
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        with Launcher() as launcher:
            with_referee(StaffKey(Course(**settings), launcher), launcher, serve)
    except Exception as error:
        with suppress(OSError):
            connection.send(error if isinstance(error, GraderFault | UsageError) else GraderFault(repr(error)))


def end_with_parent() -> None:
    """Wait for the parent to die, and follow it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
