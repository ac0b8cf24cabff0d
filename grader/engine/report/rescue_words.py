"""The notes on a rescue, and on the version of Python."""

import re
import sys

from ..advice.slips import explain_slip
from ..model.fault import Fault
from ..model.note import Note
from ..running.left_out import LeftOut
from .fault_words import fault_sentence, place_of

MOST_NOTES = 12
# What beginners meet of newer Pythons, by the 3.x that brought it.
NEWER_SYNTAX = {
    r"^except\s*\*": 11,
    r"""\bf(["']).*\{[^}]*(\1[^}]*\1|\\)[^}]*\}""": 12,  # the same quotes, or a backslash, in an f-string's braces
    r"^type \w+(\[.*\])? =|^(def|class) \w+\[": 12,
    r"""^except \w+(, \w+)+:|[\s(=]t["']""": 14,
}
NEWER_NAMES = {
    11: "tomllib math.cbrt math.exp2 operator.call enum.StrEnum datetime.UTC contextlib.chdir ExceptionGroup"
    " typing.Self typing.Never typing.LiteralString typing.NotRequired typing.Required typing.Unpack"
    " typing.assert_never",
    12: "itertools.batched math.sumprod random.binomialvariate typing.override typing.TypeAliasType int.is_integer",
    13: "copy.replace math.fma statistics.kde typing.ReadOnly typing.TypeIs warnings.deprecated",
    14: "annotationlib heapq.heappush_max heapq.heappop_max heapq.heapify_max functools.Placeholder operator.is_none",
}


def notes_on_rescues(parts: list[LeftOut], told: list[Fault]) -> list[Note]:
    """Return a note on each part that was left out. The same fault in many annotations gets one.

    A syntax error that is `told` elsewhere in the report is only pointed at.
    """
    notes, annotations = [], set()
    lost_imports = {part.place.file for part in parts if part.what == "import"}  # which annotations only echo
    told_lines = {frame[:2] for fault in told if fault.kind == "syntax" for frame in fault.frames[-1:]}
    for part in parts:
        if part.what == "annotation" and (part.fault.exception in annotations or part.place.file in lost_imports):
            continue
        annotations.add(part.fault.exception)
        kind = part.what if part.what in ("import", "function", "annotation", "trial") else "statement"
        place = part.place
        if part.fault.kind == "syntax" and part.fault.frames:
            place = part.fault.frames[-1]
            kind = "told" if place[:2] in told_lines else "function" if kind == "function" else "unreadable"
        why = fault_sentence(part.fault)
        why = why if why.endswith((".", "?")) else f"{why}."
        if kind != "annotation" and (advice := explain_slip(part.fault)):
            why += f" {advice}"
        facts = {"place": place_of(place), "code": place.code, "name": part.name, "why": why}
        notes.append(Note(f"rescued_{kind}", **facts, with_function=part.name and f" with the rest of {part.name}"))
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [Note("more_rescued", count=len(notes) - MOST_NOTES)]
    return notes


def notes_on_python(stated: str, faults: list[Fault], parts: list[LeftOut]) -> list[Note]:
    """Return a note if a newer Python may explain a fault, and one if this is not the course's Python."""
    running = f"3.{sys.version_info.minor}"
    needs = [(fault, needed_python(fault)) for fault in [*(part.fault for part in parts), *faults]]
    needs += [(part.fault, 14) for part in parts if part.what == "annotation" and is_named_too_early(part.fault)]
    notes: list[Note] = []
    for fault, minor in needs:
        if fault.frames and minor > sys.version_info.minor and not notes:
            notes.append(Note("newer_python", place=place_of(fault.frames[-1]), running=running, needed=f"3.{minor}"))
    if stated not in ("", running):
        notes.append(Note("other_python", running=running, stated=stated))
    return notes


def needed_python(fault: Fault) -> int:
    """Return the 3.x that has what a fault lacks, or 0."""
    if fault.kind == "syntax" and fault.frames:
        return next((minor for pattern, minor in NEWER_SYNTAX.items() if re.search(pattern, fault.frames[-1].code)), 0)
    name = fault.name
    if lacked := re.match(r"cannot import name '(\w+)'", fault.message):
        name = f"{fault.name}.{lacked[1]}"
    elif holder := re.match(r"(?:module )?'(\w+)' (?:object )?has no attribute", fault.message):
        name = f"{holder[1]}.{fault.name}"
    return next((minor for minor, names in NEWER_NAMES.items() if name in names.split()), 0)


def is_named_too_early(fault: Fault) -> bool:
    """Return whether an annotation names a class of its own file, before Python has made that class."""
    return fault.type == "NameError" and bool(
        re.search(rf"^class {re.escape(fault.name)}\b", fault.source, re.MULTILINE)
    )
