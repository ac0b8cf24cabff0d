"""Turn JSON into the student's objects, and their objects back into JSON.

Numbers, text, bools and None cross as they are. Anything else is a list that starts with its kind: ["tuple", 1, 2],
["dict", key, value], ["Point", 1, 2], ["int", "0x..."] for a large one, or ["?", "what it was"] for what cannot cross.
Among a call's arguments there may also be ["keywords", name, value], and ["after", call] for that call's object.
"""

import sys
from collections.abc import Callable
from itertools import chain
from typing import Any

from .protocol import CallWire

DEEPEST = 20
MOST_PARTS = 10_000  # in one value
CHARACTERS_A_PART = 10
PLAIN_BITS = 200  # a longer int crosses in hexadecimal, since Python limits its decimal digits
SMALL = 2**32  # an int below this needs no second look
LARGEST_BITS = 100_000
MISSING = object()
EMPTY = "an object with no attributes"


class TooBig(Exception):
    """A value has more parts, or more levels, than any answer needs."""


class ByName(dict[str, Any]):
    """The arguments of a call that are passed by name."""


def by_place_and_name(arguments: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    """Return a call's arguments as those that are passed by position, and those by name."""
    if arguments and type(arguments[-1]) is ByName:
        return arguments[:-1], arguments[-1]
    return arguments, {}


CONTAINERS: dict[str, Callable[[list[Any]], Any]] = {
    "tuple": tuple,
    "list": list,
    "set": set,
    "dict": lambda parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "keywords": lambda parts: ByName(zip(parts[::2], parts[1::2], strict=True)),
    "int": lambda parts: int(parts[0], 16),
}


class Values:
    """Builds and reads objects by their shapes: the class's module, and the fields that the handout names."""

    def __init__(
        self,
        package: str,
        shapes: dict[str, tuple[str, list[str]]],
        find: Callable[[str, str], Any],
        object_after: Callable[[CallWire], Any],
    ) -> None:
        self.package, self.shapes, self.find, self.object_after = package, shapes, find, object_after
        self.classes: dict[str, Any] = {}
        self.kinds: dict[type, str] = {tuple: "tuple", list: "list", dict: "dict", ByName: "keywords"}
        self.left = MOST_PARTS

    def build(self, wire: Any) -> Any:
        """Return the value that this JSON stands for, made with the student's own constructors."""
        if type(wire) is not list:
            return wire
        kind, parts = wire[0], wire[1:]
        if kind == "after":
            return self.object_after(parts[0])
        for index, part in enumerate(parts):
            if type(part) is list:
                parts[index] = self.build(part)
        if kind in CONTAINERS:
            return CONTAINERS[kind](parts)
        if kind not in self.classes:
            self.classes[kind] = self.find(self.shapes[kind][0], kind)
            self.kinds[self.classes[kind]] = kind
        if parts and type(parts[-1]) is ByName:
            return self.classes[kind](*parts[:-1], **parts[-1])
        return self.classes[kind](*parts)

    def is_a(self, value: Any, shape: str) -> bool:
        """Return whether a value was built as an object of this shape."""
        return self.kinds.get(type(value)) == shape or self.kind_of(type(value)) == shape

    def is_empty(self, value: Any) -> bool:
        """Return whether an object of a shape with no fields holds nothing at all, under any name."""
        kind = self.kind_of(type(value))
        if kind not in self.shapes or self.shapes[kind][1] or getattr(value, "__dict__", None) != {}:
            return False
        return all(cls.__module__ != "builtins" and not vars(cls).get("__slots__") for cls in type(value).__mro__[:-1])

    def read(self, value: Any) -> Any:
        """Return a value as JSON of a bounded size."""
        self.left = 2 * MOST_PARTS  # so that nothing of the size that an author may write is refused
        try:
            return self.plain(value, DEEPEST + 1)
        except TooBig:
            if type(value) is str:
                return ["?", f"a str of {len(value):,} characters"]
            return ["?", f"a huge or circular {type(value).__name__[:50]}"]

    def plain(self, value: Any, depth: int) -> Any:
        """Return a value as JSON, without calling any comparison or repr that the student wrote.

        Most of a worker's time is spent here, and loops are quicker than comprehensions before Python 3.12.
        """
        cls = type(value)
        if cls is float or cls is bool or (cls is int and -SMALL < value < SMALL):
            return value
        kind = self.kinds.get(cls) or self.kind_of(cls)
        if kind is None:
            return self.single(value, depth)
        is_container = kind in CONTAINERS
        self.left -= len(value) + 1 if is_container else 1
        if depth == 0 or self.left < 0:
            raise TooBig
        wire: list[Any] = [kind]
        if not is_container:
            for field in self.shapes[kind][1]:
                part = getattr(value, field, MISSING)
                wire.append(part if type(part) is float else self.plain(part, depth - 1))
            return wire
        for part in chain.from_iterable(dict.items(value)) if kind in ("dict", "keywords") else value:
            wire.append(part if type(part) is float else self.plain(part, depth - 1))
        return [kind, *sorted(wire[1:], key=repr)] if kind == "set" else wire

    def spend(self, parts: int) -> None:
        """Count some parts against the bound on one value."""
        self.left -= parts
        if self.left < 0:
            raise TooBig

    def kind_of(self, cls: type) -> str | None:
        """Return the shape or container that a class is, or inherits from."""
        if cls is int or cls is str:
            return None
        for shape, (module, _) in self.shapes.items():  # it may have another name of its own: Point = Vector
            if getattr(sys.modules.get(f"{self.package}.{module}"), shape, None) is cls:
                self.kinds[cls] = shape
        for base in cls.__mro__:
            kind = self.kinds.get(base) or ("set" if base in (set, frozenset) else None)
            if kind or base.__name__ in self.shapes:
                return kind or base.__name__
        return None

    def single(self, value: Any, depth: int) -> Any:
        """Return a value that has no parts as JSON."""
        cls = type(value)
        if value is None:
            return value
        if issubclass(cls, float):
            return float.__float__(value)
        if issubclass(cls, int):
            bits = int.bit_length(value)
            if bits > LARGEST_BITS:
                return ["?", "a huge int"]
            self.spend(bits // PLAIN_BITS)
            return int.__int__(value) if bits < PLAIN_BITS else ["int", hex(value)]
        if issubclass(cls, str):
            self.spend(str.__len__(value) // CHARACTERS_A_PART)
            return str.__str__(value)
        if cls.__module__ in ("fractions", "decimal"):
            return float(value)
        if cls.__module__ == "numpy" and depth and hasattr(value, "tolist"):  # its numbers and its arrays
            self.spend(value.size // 2)
            return self.plain(value.tolist(), depth - 1)
        return ["?", "missing" if value is MISSING else f"{cls.__name__[:50]} object"]
