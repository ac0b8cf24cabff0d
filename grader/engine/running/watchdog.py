"""Time a worker from outside, where student code cannot interfere."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .launcher import Worker

TICK = 0.05
ASLEEP = 2  # times the CPU limit, for code that sleeps or waits
AT_MOST = 30  # times the CPU limit, on the wall clock, however busy the machine is
GRACE = 1.0  # seconds for a worker to write its stack before it is killed
GROWN = 8 * 2**20  # bytes gained a second by a loop that is really a list growing without end


@dataclass
class Clock:
    """The time that one import, or one check's calls, may take and has taken."""

    seconds: float
    cpu: float = 0
    asleep: float = 0
    wall: float = 0
    grown: int = 0
    overfull: bool = False  # its scratch folder has passed the limit

    @property
    def expired(self) -> bool:
        """Whether it is past a limit. Time spent waiting for a busy processor counts only to the last."""
        late = self.cpu > self.seconds or self.asleep > ASLEEP * self.seconds or self.wall > AT_MOST * self.seconds
        return late or self.overfull


@dataclass
class Usage:
    """What the system says of a process."""

    cpu: float = 0
    running: bool = False
    memory: int = 0


class Watchdog(threading.Thread):
    """Runs whichever clock is set. When that expires it interrupts the worker, and then kills it."""

    def __init__(self, worker: "Worker") -> None:
        super().__init__(daemon=True)
        self.worker = worker
        self.clock: Clock | None = None
        self.done = threading.Event()

    def run(self) -> None:
        last_clock, last = None, Usage()
        while not self.done.wait(TICK):
            if self.worker.is_overfull():  # it gets no grace, since it would go on filling the disk
                self.worker.interrupt()
                self.worker.kill()
                return
            clock, now = self.clock, self.worker.usage()
            if clock and clock is last_clock:
                clock.cpu += now.cpu - last.cpu
                clock.grown += now.memory - last.memory
                clock.asleep += 0 if now.running else TICK
                clock.wall += TICK
                if clock.expired:
                    self.worker.interrupt()
                    if not self.done.wait(GRACE):
                        self.worker.kill()
                    return
            last_clock, last = clock, now
