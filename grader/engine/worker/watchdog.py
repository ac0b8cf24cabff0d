"""Time a worker from outside, where student code cannot interfere."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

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

    @property
    def expired(self) -> bool:
        """Whether it is past a limit. Time spent waiting for a busy processor counts only to the last."""
        return self.cpu > self.seconds or self.asleep > ASLEEP * self.seconds or self.wall > AT_MOST * self.seconds


@dataclass
class Usage:
    """What the system says of a process."""

    cpu: float = 0
    running: bool = False
    memory: int = 0


class Watchdog(threading.Thread):
    """Runs whichever clock is set. When that expires it interrupts the worker, and then kills it."""

    def __init__(self, usage: Callable[[], Usage], interrupt: Callable[[], None], kill: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.usage, self.interrupt, self.kill = usage, interrupt, kill
        self.clock: Clock | None = None
        self.done = threading.Event()
        self.start()

    def run(self) -> None:
        last_clock, last = None, Usage()
        while not self.done.wait(TICK):
            clock, now = self.clock, self.usage()
            if clock and clock is last_clock:
                clock.cpu += now.cpu - last.cpu
                clock.grown += now.memory - last.memory
                clock.asleep += 0 if now.running else TICK
                clock.wall += TICK
                if clock.expired:
                    self.interrupt()
                    if not self.done.wait(GRACE):
                        self.kill()
                    return
            last_clock, last = clock, now
