"""Put into words why student code gave no answer, and point at the student's own line."""

import re
import signal
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..intake.submission import Submission
from ..limits import Limits
from ..report.slips import LEFT_OVER, explain_slip
from .describe import MOST_FRAMES, RECURSION, until_repeat
from .watchdog import GROWN, Clock

STACK = re.compile(rb"Stack \(most recent call first\)|Fatal Python error: |Timeout \(\d|Windows fatal exception")
FRAME = re.compile(r'File "(.*)", line (\d{1,9}) in (.*)')
LOOP = re.compile(r"while\b|for\b(?!.* in ([(\[]|range\(\d{1,3}\)))")  # but not a `for` that is plainly short
DEEP_STACK = 90  # frames; faulthandler writes 100 at most


class Frame(NamedTuple):
    """A line of the student's."""

    file: str
    line: int
    function: str
    code: str


@dataclass
class Fault:
    """Why there is no answer."""

    status: str
    text: str
    frames: list[Frame] = field(default_factory=list)  # outermost first
    costly: bool = False  # it used up the time or the memory, so it is not worth meeting again
    stub: bool = False
    avoided: str = ""  # the task or module that it reached, and that is known to be costly
    printed: bytes | None = None  # if the log would not tell it the same way twice
    advice: str = ""


@dataclass
class FaultReader:
    """Reads what a worker said, or left in its log, against the submission's own files."""

    submission: Submission
    limits: Limits

    def raised(self, kind: str, text: str, frames: list[Any]) -> Fault:
        """Return the fault for an exception that the worker described."""
        if kind == "memory":
            return self.out_of_memory(self.frames(frames[:3]))
        if kind == "avoided":
            return Fault("error", "It reached code that never finishes.", self.frames(frames[:3]), avoided=str(text))
        if kind == "file":
            text = f"OSError: it wrote a file larger than the limit of {self.limits.scratch_file_mb:g} MB."
        status = "todo" if kind == "missing" else "error"
        fault = Fault(status, str(text)[:500], self.frames(frames[:3]), stub=kind == "stub")
        if fault.stub and fault.text.startswith("NotImplementedError: Task"):
            fault.advice = LEFT_OVER
        elif fault.frames:
            fault.advice = explain_slip(fault.text, "\n".join(self.lines(fault.frames[-1].file)))
        return fault

    def ended(self, status: int, clock: Clock, log: bytes) -> Fault:
        """Return the fault for a worker that gave no reply."""
        printed, *stack = STACK.split(log, 1)
        found = FRAME.findall(b"".join(stack).decode(errors="replace").replace("\r", ""))
        found = [(unescaped(file), line, unescaped(function)) for file, line, function in reversed(found)]
        frames = until_repeat(self.frames(found))
        if clock.grown > GROWN * max(1, clock.seconds) and clock.expired:
            return self.out_of_memory(frames)
        if clock.expired or log[len(printed) :].startswith(b"Timeout"):
            text = f"It did not finish within {clock.seconds:g} s. Is there a loop that never ends, or a long wait?"
            full = len(printed) > self.limits.output_kb * 1024
            return Fault("timeout", text, self.loop(frames), costly=True, printed=printed if full else b"")
        if status == -9:
            text = "It was killed, or sent the grader something that is not an answer."
        elif len(found) > DEEP_STACK:
            text, frames = f"It crashed Python by {RECURSION}", sorted(self.frames(found))[:1]
        elif status < 0 or stack:
            text = f"It crashed Python{signal_name(-status)}."
        else:
            text = f"It ended Python with exit status {status}, as os._exit() does, and gave no answer."
        return Fault("error", text, frames[-MOST_FRAMES:], printed=printed)

    def out_of_memory(self, frames: list[Frame]) -> Fault:
        """Return the one fault for memory, whether it was time or memory that ran out first."""
        text = f"It kept taking more memory; the limit is {self.limits.memory_mb} MB. Does a list grow without end?"
        return Fault("error", text, self.loop(frames), costly=True, printed=b"")

    def frames(self, places: list[Any]) -> list[Frame]:
        """Return those of some (file, line, function) that are lines of the submission."""
        frames = []
        for file, line, function in places:
            lines = self.lines(file)
            number = min(int(line), len(lines))  # a syntax error may lie just past the end
            if number > 0:
                frames.append(Frame(file, number, str(function)[:100], lines[number - 1].strip()[:200]))
        return frames

    def loop(self, frames: list[Frame]) -> list[Frame]:
        """End at the head of the outermost loop. Unlike the line it was stopped on, that is always the same."""
        for depth, frame in enumerate(frames):
            heads, indent = [], 10**9
            for number, line in reversed(list(enumerate(self.lines(frame.file)[: frame.line], 1))):
                code = line.lstrip()
                if code and not code.startswith("#") and len(line) - len(code) < indent:
                    indent = len(line) - len(code)
                    if code.startswith("def "):
                        break
                    if LOOP.match(code):
                        heads.append(frame._replace(line=number, code=code.strip()[:200]))
            if heads:
                return [*frames[:depth], heads[-1]][-MOST_FRAMES:]
        return frames[-MOST_FRAMES:]

    def lines(self, file: str) -> list[str]:
        """Return the lines of the submission's file of this name."""
        for source in self.submission.modules.values():
            if file in (source.name, str(source.path)):
                return source.lines()
        return []


def unescaped(name: str) -> str:
    """Return a file name as it was before faulthandler wrote it in ASCII."""
    return re.sub(r"\\x([\da-f]{2})|\\u([\da-f]{4})", lambda code: chr(int(code[1] or code[2], 16)), name)


def signal_name(number: int) -> str:
    """Return a signal's name in brackets, if it has one."""
    with suppress(ValueError):
        return f" ({signal.Signals(number).name})"
    return ""
