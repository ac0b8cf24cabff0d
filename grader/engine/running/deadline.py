"""Interrupt code that runs too long in this very process. It works on Windows too, which has no alarm signal."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class TooLong(BaseException):
    """The student's code did not finish in time."""


class Deadline:
    """Does what Ctrl+C does when time is up, and raises TooLong in place of KeyboardInterrupt."""

    def __init__(self) -> None:
        self.ended = threading.Event()
        self.due = False

    @contextmanager
    def after(self, seconds: float) -> Iterator[None]:
        """Interrupt the block each time that so many seconds have passed."""
        self.ended, self.due = threading.Event(), False
        timer = threading.Thread(target=self.wait, args=[seconds], daemon=True)
        before = signal.signal(signal.SIGINT, self.interrupted)
        timer.start()
        try:
            yield
        finally:
            self.lift()
            timer.join()
            signal.signal(signal.SIGINT, before)

    def lift(self) -> None:
        """Let the block take as long as it likes, as when someone is at the debugger's prompt."""
        self.ended.set()

    def wait(self, seconds: float) -> None:
        """Signal the main thread whenever time is up."""
        while not self.ended.wait(seconds):
            self.due = True
            press_ctrl_c()

    def interrupted(self, number: int, frame: FrameType | None) -> None:
        """Tell the timer's signal from a real Ctrl+C."""
        due, self.due = self.due, False
        if not due:
            raise KeyboardInterrupt
        if not self.ended.is_set():
            raise TooLong("it did not finish in time")


def press_ctrl_c() -> None:
    """Interrupt the main thread from another, even while it waits."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
