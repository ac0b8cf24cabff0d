"""Share work among judges: processes that each collect the checks once, and then grade in turn."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import TYPE_CHECKING, Any, TypeVar

from ...engine.model.course import Course
from ...engine.model.errors import GraderFault, UsageError
from ...engine.running.deadline import press_ctrl_c
from ...engine.running.launcher import Launcher

if TYPE_CHECKING:
    from ...engine.grading.session import PytestSession

Item = TypeVar("Item")
Result = TypeVar("Result")
TIME_TO_LEAVE = 3  # seconds that a judge has to end its worker and clear up
SIGNALS = (signal.SIGINT, signal.SIGTERM)


def usable_cores() -> int:
    """Return how many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Up to `jobs` processes, started as they are needed. None outlives this one, even if it is killed."""

    def __init__(self, course: Course, jobs: int | None = None) -> None:
        self.course = replace(course)  # less what it has worked out, which cannot be sent
        self.jobs = jobs or usable_cores()
        if sys.platform == "win32":
            self.jobs = min(self.jobs, 60)  # it cannot wait on more connections
        self.processes: dict[Any, tuple[Any, Any]] = {}  # by connection, each with its lifeline

    def map(
        self, work: Callable[["PytestSession", Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | GraderFault]]:
        """Yield each item with its result, as they finish. Only one is taken ahead of the judges.

        `work` is a top-level function. If it fails, or its judge dies, the result is a GraderFault.
        """
        busy: dict[Any, Item] = {}
        for item in items:
            finished = [self.collect(busy)] if len(busy) == self.jobs else []
            judge = next((each for each in self.processes if each not in busy), None) or self.start()
            busy[judge] = item
            with suppress(OSError):  # it has died, and collect will say so
                judge.send((work, item))
            yield from finished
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
        if isinstance(result, GraderFault):  # it may be in any state: the next item gets another
            self.dismiss([judge])
        return busy.pop(judge), result

    def start(self) -> Any:
        """Start one more judge, and return the connection to it."""
        context = multiprocessing.get_context("spawn")
        try:
            (ours, theirs), (their_lifeline, lifeline) = context.Pipe(), context.Pipe(duplex=False)
            with theirs, their_lifeline, signals_held_back():
                process = context.Process(target=be_judge, args=(theirs, their_lifeline, self.course))
                process.start()
                self.processes[ours] = process, lifeline
        except OSError as error:
            raise GraderFault(f"A process to grade in could not be started: {error.strerror}.") from error
        return ours

    def dismiss(self, judges: list[Any]) -> None:
        """End some judges, busy or not, and wait until they have gone."""
        for judge in judges:
            self.processes[judge][1].close()
        for judge in judges:
            process, _ = self.processes.pop(judge)
            process.join(2 * TIME_TO_LEAVE)
            process.kill()
            process.join()
            judge.close()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: object) -> None:
        self.dismiss(list(self.processes))


@contextmanager
def signals_held_back() -> Iterator[None]:
    """Put off Ctrl+C until the block ends, and for a process that it starts, until that asks."""
    heard: list[int] = []
    handlers = {each: signal.signal(each, lambda number, frame: heard.append(number)) for each in SIGNALS}
    try:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # or the first start would, which unblocks the signals
        block_signals(True)
        yield
    finally:
        block_signals(False)
        for each, handler in handlers.items():
            signal.signal(each, handler)
        if heard:
            signal.raise_signal(heard[0])


def block_signals(blocked: bool) -> None:
    """Keep Ctrl+C from this process, or let it in again. A new process inherits the choice."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, blocked)
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK if blocked else signal.SIG_UNBLOCK, SIGNALS)


def be_judge(connection: Any, lifeline: Any, course: Course) -> None:
    """Be a judge until told to leave, by a signal or by the closing of the lifeline."""

    def serve(session: "PytestSession") -> None:
        while True:
            work, item = connection.recv()
            connection.send(work(session, item))

    try:
        for each in SIGNALS:
            signal.signal(each, leave)
        block_signals(False)
        gc.set_threshold(100_000)  # starting up makes many objects, and little garbage
        threading.Thread(target=watch, args=[lifeline], daemon=True).start()
        with Launcher() as launcher:
            from ...engine.front.judge import with_session
            from .answer_key import AnswerKey

            with_session(AnswerKey(course, launcher), launcher, serve)
    except Exception as error:
        connection.send(error if isinstance(error, GraderFault | UsageError) else GraderFault(repr(error)))
    finally:
        os._exit(0)  # quietly: whatever went wrong, the parent tells of it


def leave(*arguments: object) -> None:
    """Interrupt the judge once, so that nothing interrupts its clearing up."""
    for each in SIGNALS:
        signal.signal(each, lambda *arguments: None)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Python prints what interrupts a clean-up
    raise KeyboardInterrupt


def watch(lifeline: Any) -> None:
    """Wait for the parent to close the lifeline, or to die. Then have the judge leave."""
    wait([lifeline])
    press_ctrl_c()
    time.sleep(TIME_TO_LEAVE)
    os._exit(1)
