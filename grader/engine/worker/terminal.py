"""The keyboard and the screen. They are plugged in before any student code runs, so it may keep them under any name."""

import builtins
import gc
import io
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import IO, Any, NoReturn

from .importing.describe import AskedForInput, EndOfInput, OutOfInput
from .values import CHARACTERS_A_PART, MOST_PARTS

MOST_PRINTED = 2 * MOST_PARTS * CHARACTERS_A_PART  # bytes that are kept for a case which asks
MOST_ENDS = 20  # times that a call is told that the input has ended, before it is stopped


class Text(io.TextIOWrapper):
    """A text stream that student code may close or take apart without losing it for the next call."""

    def detach(self) -> Any:
        return self.buffer

    def close(self) -> None:
        """Stay open."""


class Device(io.RawIOBase):
    """Standard input, output or error, in bytes. It hands each read or write to the terminal."""

    def __init__(self, terminal: "Terminal", number: int) -> None:
        self.terminal, self.number = terminal, number

    def readinto(self, buffer: Any) -> int:
        line = self.terminal.next_line(len(buffer))
        buffer[: len(line)] = line
        return len(line)

    def write(self, data: Any) -> int:
        self.terminal.write(self.number, bytes(data))
        return len(data)

    def readable(self) -> bool:
        return self.number == 0

    def writable(self) -> bool:
        return self.number != 0

    def fileno(self) -> int:
        return self.number

    def close(self) -> None:
        """Stay open."""


class Terminal:
    """Gives one call at a time its typed lines, and keeps what it prints. `log` is given all that is printed."""

    def __init__(self, log: Callable[[bytes], None], owns_input: bool = True) -> None:
        self.log, self.owns_input = log, owns_input
        self.stdin = Text(io.BufferedReader(Device(self, 0)), "utf-8", newline="\n")
        self.stdout, self.stderr = self.output(1), self.output(2)
        self.keys: IO[bytes] | None = None  # the typed lines, in a file, so that open(0) can read them too
        self.typed = b""
        self.filenames: set[str] = set()  # of the student's code
        self.watched = self.echoes = self.stops = False
        self.printed, self.screen = bytearray(), bytearray()
        self.ends = 0  # how often it has read past the last line

    def output(self, number: int) -> Text:
        """Return standard output or standard error."""
        device: Any = Device(self, number)
        return Text(device, "utf-8", "backslashreplace", newline="\n", write_through=True)

    def plug_in(self) -> None:
        """Be Python's terminal, whatever student code has put in our place."""
        sys.stdin, sys.stdout, sys.stderr = self.stdin, self.stdout, self.stderr
        builtins.input = self.input

    def watch(self, watched: bool, echoes: bool, stops: bool) -> None:
        """Get ready for a call.

        If it `echoes`, the log gets prompts and typed lines too. If it `stops`, to read past the last line ends it.
        """
        self.watched, self.echoes, self.stops = watched, echoes, stops
        self.printed, self.screen, self.ends = bytearray(), bytearray(), 0

    def type(self, lines: list[str]) -> None:
        """Put some lines on standard input."""
        self.typed = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        self.keys = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.keys.write(self.typed)
        self.keys.seek(0)
        if self.owns_input:
            os.dup2(self.keys.fileno(), 0)

    def stop_typing(self) -> int:
        """Take away what is left to read, and return how many lines were read."""
        keys, self.keys = self.keys, None
        if not keys:
            return 0
        with keys:
            read = self.typed[: keys.tell()].count(b"\n")
            keys.seek(0, os.SEEK_END)
        self.stdin.read()
        return read

    def next_line(self, most: int) -> bytes:
        """Return the next typed line, or nothing at the end of input."""
        if not self.keys:
            return b""
        line = self.keys.readline(most)
        if self.echoes:
            self.log(line)
        if not line:
            self.ends += 1
            if self.stops or self.ends > MOST_ENDS:
                self.stop()
        return line

    def input(self, prompt: object = "") -> str:
        """Stand in for input(). A prompt does not count as printed."""
        if sys.stdin is self.stdin and not self.keys:
            raise AskedForInput
        if self.echoes:
            self.log(str(prompt).encode(errors="backslashreplace"))
        line = sys.stdin.readline()
        if not line:
            raise EndOfInput("EOF when reading a line")
        return line.removesuffix("\n")

    def write(self, number: int, data: bytes) -> None:
        """Take what is written to standard output or error, unless the call is being stopped."""
        if self.stops and self.ends:
            return
        self.log(data)
        if self.watched and len(self.screen) < MOST_PRINTED:
            self.screen += data[:MOST_PRINTED]
        if self.watched and number == 1 and len(self.printed) < MOST_PRINTED:
            self.printed += data[:MOST_PRINTED]

    def stop(self) -> NoReturn:
        """End the call, and again on the student's next line, since a bare `except:` would go on asking for ever."""

        def again(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line":
                raise OutOfInput
            return again

        frame: FrameType | None = sys._getframe()
        while frame:
            if frame.f_code.co_filename in self.filenames:
                frame.f_trace = again
            frame = frame.f_back
        sys.settrace(sys.gettrace() or (lambda *arguments: None))  # or Python would not look at f_trace
        raise OutOfInput


def end_as_python_does() -> None:
    """Wait for a program's threads, and write out whatever it has left in an open file or a stream of its own."""
    if threading := sys.modules.get("threading"):
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.main_thread():
                thread.join()
    for each in gc.get_objects():
        if issubclass(type(each), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with suppress(OSError, ValueError):
                each.flush()
