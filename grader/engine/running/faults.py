"""Read a fault out of what a worker said, or left in its log."""

import re
import signal
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..model.fault import Fault, Frame
from ..model.settings import Limits
from ..model.submission import Source, Submission
from ..worker.importing.describe import MOST_FRAMES, until_repeat
from ..worker.importing.records import Raised
from .watchdog import GROWN, Clock

STACK = re.compile(rb"Stack \(most recent call first\)|Fatal Python error: |Timeout \(\d|Windows fatal exception")
FRAME = re.compile(r'File "(.*)", line (\d{1,9}) in (.*)')
LOOP = re.compile(r"while\b|for\b(?!.* in ([(\[]|range\(\d{1,3}\)))")  # but not a `for` that is plainly short
# The kinds of fault that a worker may report. The judge finds out the rest for itself.
REPORTED = {"raised", "syntax", "import", "package", "unreadable", "missing", "unindented", "nested", "rebound", "stub"}
REPORTED |= {"avoided", "recursion", "exit", "input", "more_input", "skipped", "memory", "file", "scratch", "processes"}
DEEP_STACK = 90  # frames; faulthandler writes 100 at most


@dataclass
class FaultReader:
    """Reads what a worker said, or left in its log, against the submission's own files."""

    submission: Submission
    limits: Limits

    def raised(self, raised: Raised) -> Fault:
        """Return the fault for an exception that the worker described."""
        frames = self.frames(raised["frames"][:MOST_FRAMES])
        if raised["kind"] == "memory":
            return self.out_of_memory(frames)
        texts: Any = {name: str(raised.get(name, ""))[:400] for name in ("type", "message", "name", "owner", "near")}
        fault = Fault(raised["kind"] if raised["kind"] in REPORTED else "raised", frames=frames, **texts)
        fault.bases, fault.rescued = tuple(map(str, raised.get("bases", [])[:50])), bool(raised.get("skipped"))
        if fault.kind == "exit":
            fault.number = int(raised.get("status", 1)) % 256
        if fault.kind == "file":
            fault.number = self.limits.scratch_file_mb
        if fault.kind == "scratch":
            fault.number = self.limits.scratch_mb
        if frames:
            fault.source = "\n".join(self.source(frames[-1].file).lines())
        return fault

    def ended(self, status: int, clock: Clock, log: bytes) -> Fault:
        """Return the fault for a worker that gave no reply."""
        if clock.overfull:
            return Fault("scratch", number=self.limits.scratch_mb, printed=b"")
        printed, *stack = STACK.split(log, 1)
        found = FRAME.findall(b"".join(stack).decode(errors="replace").replace("\r", ""))
        found = [(unescaped(file), line, unescaped(function)) for file, line, function in reversed(found)]
        frames = until_repeat(self.frames(found))
        if clock.grown > GROWN * max(1, clock.seconds) and clock.expired:
            return self.out_of_memory(frames)
        if clock.expired or log[len(printed) :].startswith(b"Timeout"):
            if len(printed) <= self.limits.output_kb * 1024:  # how much it got to print depends on the machine
                printed = b""
            return Fault("timeout", number=clock.seconds, frames=self.loop(frames), printed=printed)
        if status == -9:
            return Fault("killed", frames=frames[-MOST_FRAMES:], printed=printed)
        if len(found) > DEEP_STACK:
            return Fault("overflow", frames=sorted(self.frames(found))[:1], printed=printed)
        if status < 0 or stack:
            return Fault("crash", name=signal_name(-status), frames=frames[-MOST_FRAMES:], printed=printed)
        return Fault("ended", number=status, frames=frames[-MOST_FRAMES:], printed=printed)

    def announced(self, log: bytes) -> Frame | None:
        """Return the statement whose line and file a rescue has put at the start of a log."""
        place = re.match(r"(\d{1,9}) (.*)", log[:2000].decode(errors="replace"))
        return next(iter(self.frames([(place[2], place[1], "<module>")])), None) if place else None

    def out_of_memory(self, frames: list[Frame]) -> Fault:
        """Return the one fault for memory, whether it was time or memory that ran out first."""
        return Fault("memory", number=self.limits.memory_mb, frames=self.loop(frames), printed=b"")

    def frames(self, places: list[Any]) -> list[Frame]:
        """Return those of some (file, line, function) that are lines of the submission."""
        frames = []
        for file, line, function in places:
            lines = self.source(file).lines()
            number = min(int(line), len(lines))  # a syntax error may lie just past the end
            if number > 0:
                code = lines[number - 1].strip()[:200]
                frames.append(Frame(file, number, str(function)[:100], code, self.source(file).cell_of(number)))
        return frames

    def loop(self, frames: list[Frame]) -> list[Frame]:
        """End at the head of the outermost loop. Unlike the line it was stopped on, that is always the same."""
        for depth, frame in enumerate(frames):
            heads, indent = [], 10**9
            for number, line in reversed(list(enumerate(self.source(frame.file).lines()[: frame.line], 1))):
                code = line.lstrip()
                if code and not code.startswith("#") and len(line) - len(code) < indent:
                    indent = len(line) - len(code)
                    if code.startswith("def "):
                        break
                    if LOOP.match(code):
                        heads.append(self.frames([(frame.file, number, frame.function)])[0])
            if heads:
                return [*frames[:depth], heads[-1]][-MOST_FRAMES:]
        return frames[-MOST_FRAMES:]

    def source(self, file: str) -> Source:
        """Return the submission's file of this name, or else an empty one."""
        sources = self.submission.modules.values()
        return next((source for source in sources if file in (source.name, str(source.path))), Source(file, b""))


def unescaped(name: str) -> str:
    """Return a file name as it was before faulthandler wrote it in ASCII."""
    return re.sub(r"\\x([\da-f]{2})|\\u([\da-f]{4})", lambda code: chr(int(code[1] or code[2], 16)), name)


def signal_name(number: int) -> str:
    """Return a signal's name, if it has one."""
    with suppress(ValueError):
        return signal.Signals(number).name
    return ""
