"""Values and calls as JSON, on the judge's side. values.py describes the form, and is the worker's side."""

from typing import Any

from ...calls import After, Call, Effect, Keywords, Opaque, Shape, Thing, parts_of, walk
from ..worker.protocol import CallWire
from ..worker.values import CHARACTERS_A_PART, DEEPEST, LARGEST_BITS, MOST_PARTS, PLAIN_BITS

UNREADABLE = Opaque("a value that cannot be read")
COMPOUND = (Thing, Effect, tuple, list, set, dict)


def to_wire(value: Any) -> Any:
    """Return a value as JSON."""
    if type(value) is float:
        return value
    if isinstance(value, After):
        return ["after", call_to_wire(value.last_call)]
    if isinstance(value, Thing):
        return [value.shape.name, *map(to_wire, value.values)]
    if isinstance(value, Effect):
        return [value.kind, to_wire(value.value)]
    if isinstance(value, set):
        return ["set", *sorted(map(to_wire, value), key=repr)]
    for kind, cls in (("keywords", Keywords), ("dict", dict), ("tuple", tuple), ("list", list)):
        if isinstance(value, cls):
            return [kind, *map(to_wire, parts_of(value))]
    if type(value) is int and value.bit_length() >= PLAIN_BITS:
        return ["int", hex(value)]
    return ["?", str(value)] if isinstance(value, Opaque) else value


def call_to_wire(call: Call) -> CallWire:
    """Return a call as the worker takes it."""
    if call.wire is None:
        call.wire = CallWire(task=call.task, arguments=to_wire(list(call.arguments)))
        if call.typed is not None:
            call.wire["typed"] = list(call.typed)
        if call.despite:
            call.wire["despite"] = call.despite
        things = [part for part in walk(call.arguments) if isinstance(part, Thing)]
        if any(isinstance(each, After) or len(each.values) != len(each.shape.fields) for each in things):
            call.wire["look_first"] = True
    wire: CallWire = call.wire
    return wire


def call_from_wire(wire: CallWire, shapes: dict[str, Shape]) -> Call:
    """Return a call that the kit itself has stored."""

    def value(part: Any) -> Any:
        if type(part) is list and part[0] == "after":
            return After(call_from_wire(part[1], shapes))
        if type(part) is list and part[0] not in ("int", "?"):
            return assemble(part[0], [value(each) for each in part[1:]], shapes)
        return from_wire(part, shapes)

    typed = tuple(wire["typed"]) if "typed" in wire else None
    return Call(wire["task"], tuple(value(wire["arguments"])), typed, wire.get("despite", ""))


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
        case ("raises" | "prints", [str(value)]) | ("changes", [value]):
            return Effect(kind, value)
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
        level = [inner for part in level for inner in parts_of(part)]
        if not level:
            return ""
    return f"a value that is nested more than {DEEPEST} deep cannot cross"
