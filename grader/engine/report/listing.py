"""Find a task's function in the student's own text, to quote it or to point at it.

It goes by indentation and never parses, so a file with a syntax error, or one made to wear out a parser, is no harder.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..advice.syntax import slip_of
from ..model.fault import Fault, Frame
from ..model.outcome import Forbidden
from ..model.report import Report, TaskReport
from ..model.submission import Source

DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
LONG_QUOTES = re.compile("\"\"\"|'''")
CALLED = re.compile(r"\b(\w+)\(")
MOST_LINES = 60  # quoted of one function
MOST_FUNCTIONS = 4  # quoted for one task


@dataclass
class Block:
    """A class or a function, and its lines, counted from 1."""

    kind: str  # def or class
    name: str
    owner: str  # the class that it stands in
    indent: int
    first: int
    last: int


@dataclass
class Listing:
    """Some lines of a student's file."""

    source: Source
    first: int
    last: int
    marked: set[int] = field(default_factory=set)  # the lines that led to the failure
    why: str = "error"  # or: stub
    suspect: int = 0  # the line where a small edit mends the task

    def lines(self) -> list[tuple[int, str]]:
        """Return each line's number and text. Of a long function, those around the marked line."""
        first = max(self.first, min(max(self.marked, default=self.suspect) + 10, self.last) - MOST_LINES + 1)
        last = min(self.last, first + MOST_LINES - 1)
        return list(enumerate(lines_of(self.source)[first - 1 : last], first))


@lru_cache(maxsize=8)
def lines_of(source: Source) -> list[str]:
    """Return a file's lines, with spaces for tabs."""
    return [line.expandtabs(4) for line in source.lines()]


@lru_cache(maxsize=8)
def functions_in(source: Source) -> list[Block]:
    """Return a file's functions and methods in order, less those inside other functions."""
    functions: list[Block] = []
    around: list[Block] = []
    quotes = ""  # those of a long string that is still open
    for number, line in enumerate(lines_of(source), 1):
        code = line.lstrip()
        if not code or (code.startswith("#") and not quotes):
            continue
        if not quotes and not code.startswith((")", "]", "}")):
            indent = len(line) - len(code)
            around = [block for block in around if block.indent < indent]
            if (start := DEFINITION.match(code)) and all(block.kind == "class" for block in around):
                around.append(Block(start[1], start[2], around[-1].name if around else "", indent, number, number))
                if start[1] == "def":
                    functions.append(around[-1])
        for block in around:
            block.last = number
        for mark in LONG_QUOTES.findall(code):
            quotes = "" if mark == quotes else quotes or mark
    return functions


def function_of(task: TaskReport, report: Report) -> Block | None:
    """Return where a task is written. Of two definitions, Python keeps the later, and so does this."""
    source = report.submission.modules.get(task.module)
    kind, _, name, owner = task.task.target
    named = [block for block in functions_in(source) if block.name == name] if source else []
    in_place = [block for block in named if block.owner.lower() == owner.lower()]
    if in_place:
        return in_place[-1]
    return named[0] if len(named) == 1 and kind != "constructor" else None  # inherited, or indented wrongly


def source_named(file: str, report: Report) -> Source | None:
    """Return the submission's file of this name."""
    return next((source for source in report.submission.modules.values() if source.name == file), None)


def failing_lines(task: TaskReport, report: Report) -> list[Frame]:
    """Return the lines on the way to a task's error, outermost first. They stop short of any other task.

    That one has checks of its own. If it passes them, the mistake is in what it was given.
    """
    outcome = task.worst.outcome
    error = outcome.cause if isinstance(outcome.cause, Forbidden) else outcome.fault
    if not error:
        return []
    modules = report.submission.modules
    tasks = {(modules[each.part.name].name, each.name) for each in report.course.uses if each.part.name in modules}
    frames = []
    for frame in error.frames:
        if (frame.file, frame.function) in tasks and not is_within(frame, task, report):
            break
        frames.append(frame)
    return frames


def is_within(frame: Frame, task: TaskReport, report: Report) -> bool:
    """Return whether a line is part of a task's own function."""
    own, source = function_of(task, report), report.submission.modules.get(task.module)
    return bool(own and source and frame.file == source.name and own.first <= frame.line <= own.last)


def listings_for(task: TaskReport, report: Report) -> list[Listing]:
    """Return a task's function, and any other code that its failing call went through or that it names."""
    outcome, listings = task.worst.outcome, []
    source, own = report.submission.modules.get(task.module), function_of(task, report)
    if source and own:
        listings.append(Listing(source, own.first, own.last))
    elif source and task.task.target.kind == "program":
        listings.append(Listing(source, 1, len(lines_of(source))))
    if listings and outcome.fault:
        mark_own_fault(listings[0], outcome.fault)
    pointers = [outcome.clues.pointer] if outcome.clues and outcome.clues.pointer else []
    for place in [*pointers, *failing_lines(task, report), *trace_of(task)]:
        if file := source_named(place.file, report):
            listing = listing_around(file, place.line, listings)
            if isinstance(place, Frame):
                listing.marked.add(place.line)
            elif place in pointers:
                listing.suspect = place.line
    if source and own and not trace_of(task):
        called = {name for _, text in listings[0].lines() for name in CALLED.findall(text)}
        helpers = called - {each.name for each in report.course.uses}
        for block in [block for block in functions_in(source) if block.name in helpers][:MOST_FUNCTIONS]:
            listing_around(source, block.first, listings)
    return listings[:MOST_FUNCTIONS]


def mark_own_fault(listing: Listing, fault: Fault) -> None:
    """Mark a stub's `raise`, or else the lines that Python cannot read, wherever those start."""
    if fault.kind == "unwritten":
        listing.marked = {number for number, text in listing.lines() if text.lstrip().startswith("raise ")}
        listing.why = "stub"
    elif fault.kind == "syntax":
        slip = slip_of(fault)
        if listing.first in slip.lines and listing.source.name == fault.frames[-1].file:
            listing.last, listing.marked = max(listing.last, slip.lines[-1]), set(slip.faulty)


def trace_of(task: TaskReport) -> list[Any]:
    """Return the steps of a task's first failure, if it has been traced."""
    clues = task.worst.outcome.clues
    return clues.trace if clues else []


def listing_around(source: Source, line: int, listings: list[Listing]) -> Listing:
    """Return the listing that holds a line. If there is none, add that of its function, or of its neighbours."""
    for listing in listings:
        if listing.source is source and listing.first <= line <= listing.last:
            return listing
    block = next((block for block in functions_in(source) if block.first <= line <= block.last), None)
    first, last = (block.first, block.last) if block else (max(1, line - 2), min(line + 2, len(lines_of(source))))
    listings.append(Listing(source, first, last))
    return listings[-1]
