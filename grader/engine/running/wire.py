"""Values and calls as JSON, on the judge's side. values.py describes the form, and is the worker's side."""

from dataclasses import fields
from typing import Any

from ...calls import After, Call, Keywords, Opaque, Shape, Thing, parts_of, walk
from ...cases import Effect, Several, Writes, each_answer
from ...rubric import Case
from ..model.target import Target
from ..worker.protocol import CallWire
from ..worker.values import CHARACTERS_A_PART, DEEPEST, LARGEST_BITS, MOST_PARTS, PLAIN_BITS

UNREADABLE = Opaque("a value that cannot be read")
COMPOUND = (Thing, Effect, tuple, list, set, dict)
CONTAINERS = {"keywords": Keywords, "several": Several, "dict": dict, "tuple": tuple, "list": list}


def to_wire(value: Any) -> Any:
    """Return a value, or an expected answer, as JSON."""
    if type(value) is float:
        return value
    if isinstance(value, After):
        return ["after", call_to_wire(value._last_call)]
    if isinstance(value, Thing):
        return [value._shape.name, *map(to_wire, value)]
    if isinstance(value, Effect):
        options = {
            each.name: vars(value)[each.name] for each in fields(value)[1:] if vars(value)[each.name] != each.default
        }
        return [value.name, to_wire(value.value), *filter(None, [options])]
    if isinstance(value, set):
        return ["set", *sorted(map(to_wire, value), key=repr)]
    for kind, cls in CONTAINERS.items():
        if isinstance(value, cls):
            return [kind, *map(to_wire, parts_of(value))]
    if type(value) is int and value.bit_length() >= PLAIN_BITS:
        return ["int", hex(value)]
    return ["?", str(value)] if isinstance(value, Opaque) else value


def call_to_wire(call: Call) -> CallWire:
    """Return a call as the worker takes it."""
    if call.wire is None:
        call.wire = {"target": tuple(call.target), "arguments": to_wire(list(call.arguments))}
        if call.typed is not None:
            call.wire["typed"] = list(call.typed)
        things = [part for part in walk(call.arguments) if isinstance(part, Thing)]
        look_first = any(isinstance(each, After) or len(each._values) != len(each._shape.fields) for each in things)
        more = {"argv": list(call.argv), "files": dict(call.files), "despite": call.despite, "look_first": look_first}
        call.wire |= {name: value for name, value in more.items() if value}
    wire: CallWire = call.wire
    return wire


def case_to_wire(case: Case) -> CallWire:
    """Return a case's call, with what the worker is to watch for. The answer itself is never sent."""
    wire = case.call.wire or call_to_wire(case.call)
    if not isinstance(case.expected, (Effect, Several)):
        return wire
    effects = [each for each in each_answer(case.expected) if isinstance(each, Effect) and each.watches]
    watches: dict[str, list[str]] = {effect.watches: [] for effect in effects}
    if "files" in watches:
        watches["files"] = [effect.file for effect in effects if isinstance(effect, Writes) and effect.file]
    return wire | CallWire(watches=watches) if watches else wire


def stored_call(wire: Any, shapes: dict[str, Shape]) -> Call:
    """Return a call that the kit itself has stored."""
    typed = tuple(wire["typed"]) if "typed" in wire else None
    arguments = tuple(from_stored(wire["arguments"], shapes))
    argv, files = tuple(wire.get("argv", ())), wire.get("files", {})
    return Call(Target(*wire["target"]), arguments, typed, argv, files, wire.get("despite", ""))


def from_stored(wire: Any, shapes: dict[str, Shape]) -> Any:
    """Return a value or an expected answer that the kit itself has stored."""
    if type(wire) is not list or wire[0] in ("int", "?"):
        return from_wire(wire, shapes)
    if wire[0] == "after":
        return After(stored_call(wire[1], shapes))
    if effect := next((cls for cls in Effect.__subclasses__() if cls.name == wire[0]), None):
        return effect(from_stored(wire[1], shapes), **dict(*wire[2:]))
    parts = [from_stored(part, shapes) for part in wire[1:]]
    return Several(parts) if wire[0] == "several" else assemble(wire[0], parts, shapes)


def from_wire(wire: Any, shapes: dict[str, Shape], depth: int = DEEPEST + 2) -> Any:
    """Return the value that some JSON stands for. A worker may send anything at all, and this never fails."""
    if type(wire) in (float, bool) or wire is None or isinstance(wire, str):
        return wire
    if isinstance(wire, int) and wire.bit_length() < PLAIN_BITS:
        return wire
    if not (isinstance(wire, list) and wire and isinstance(wire[0], str) and depth):
        return UNREADABLE
    parts = [part if type(part) is float else from_wire(part, shapes, depth - 1) for part in wire[1:]]
    try:
        return assemble(wire[0], parts, shapes)
    except (TypeError, ValueError):  # such as a list for a key
        return UNREADABLE


def assemble(kind: str, parts: list[Any], shapes: dict[str, Shape]) -> Any:
    """Return the value of a kind that has these parts."""
    if kind in shapes:
        fields = shapes[kind].fields
        return Thing(shapes[kind], tuple(parts)) if len(parts) <= len(fields) or not fields else UNREADABLE
    match kind, parts:
        case "list", _:
            return parts
        case "tuple", _:
            return tuple(parts)
        case "set", _:
            return set(parts)
        case "dict" | "keywords", _:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            return dict(pairs) if kind == "dict" else Keywords(pairs)
        case "int", [str(digits)] if len(digits) <= LARGEST_BITS // 4 + 4:
            return int(digits, 16)
        case "?", [str(words)]:
            return Opaque(words)
    return UNREADABLE


def why_it_cannot_cross(value: Any) -> str:
    """Say what keeps a value of an author's from crossing to a worker and back, if anything does."""
    level, size = [value], 0
    for _ in range(DEEPEST + 1):
        count, level = len(level), [part for part in level if type(part) is not float]  # most are, and they cross
        size += count - len(level)
        for part in level:
            if isinstance(part, Opaque):
                return f"it holds {part}, which cannot cross from the worker"
            if not (part is None or type(part) in (bool, int, float, str) or isinstance(part, COMPOUND)):
                return f"a {type(part).__name__} cannot cross to the student's code"
            if isinstance(part, set | dict) and any(isinstance(each, Thing) for each in walk(list(part))):
                return "an object cannot be a key, or in a set"
            if type(part) is int and part.bit_length() > LARGEST_BITS:
                return f"an int of more than {LARGEST_BITS:,} bits cannot cross"
            size += len(part) // CHARACTERS_A_PART if type(part) is str else 1
        if size > MOST_PARTS:
            return f"more than {MOST_PARTS:,} parts, or {MOST_PARTS * CHARACTERS_A_PART:,} characters, cannot cross"
        level = [inner for part in level for inner in parts_of([part.value] if isinstance(part, Effect) else part)]
        if not level:
            return ""
    return f"a value that is nested more than {DEEPEST} deep cannot cross"
