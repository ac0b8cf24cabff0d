"""Turn JSON into the student's objects, and their objects back into JSON.

Numbers, text, bools and None cross as they are. Anything else is a list that starts with its kind:
["tuple", 1, 2], ["Point", 1, 2], or ["?", "what it was"] for what cannot cross.
"""

import sys
from collections.abc import Callable
from typing import Any

CONTAINERS: dict[str, Any] = {"tuple": tuple, "list": list, "set": set}
DEEPEST = 8
LONGEST_TEXT = 300


class TooBig(Exception):
    """A value has more parts, or more levels, than any answer needs."""


class Values:
    """Builds and reads objects by their shapes: the class's module, and the fields that the handout names."""

    def __init__(
        self, package: str, shapes: dict[str, tuple[str, list[str]]], find: Callable[[str, str], Any], most: int
    ) -> None:
        self.package, self.shapes, self.find, self.most = package, shapes, find, most
        self.builders = dict(CONTAINERS)
        self.kinds: dict[type, str] = {tuple: "tuple", list: "list"}
        self.left = most

    def build(self, wire: Any) -> Any:
        """Return the value that this JSON stands for, made with the student's own constructors."""
        if type(wire) is not list:
            return wire
        kind = wire[0]
        parts = [self.build(part) if type(part) is list else part for part in wire[1:]]
        if kind in CONTAINERS:
            return CONTAINERS[kind](parts)
        if kind not in self.builders:
            self.builders[kind] = self.find(self.shapes[kind][0], kind)
            self.kinds[self.builders[kind]] = kind
        return self.builders[kind](*parts)

    def read(self, value: Any) -> Any:
        """Return a value as JSON of a bounded size."""
        self.left = self.most
        try:
            return self.plain(value, DEEPEST)
        except TooBig:
            return ["?", f"a huge or circular {type(value).__name__[:50]}"]

    def plain(self, value: Any, depth: int) -> Any:
        """Return a value as JSON, without calling any comparison or repr that the student wrote."""
        if type(value) in (float, bool):
            return value
        kind = self.kinds.get(type(value)) or self.kind_of(type(value))
        if kind is None:
            return single(value)
        if kind in CONTAINERS:
            self.left -= len(value) + 1
            parts = value
        else:
            parts = [getattr(value, field, MISSING) for field in self.shapes[kind][1]]
        if self.left < 0 or depth == 0:
            raise TooBig
        wire = [part if type(part) is float else self.plain(part, depth - 1) for part in parts]
        return [kind, *(sorted(wire, key=repr) if kind == "set" else wire)]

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


MISSING = object()


def single(value: Any) -> Any:
    """Return a value that has no parts as JSON."""
    cls = type(value)
    if value is None:
        return value
    if issubclass(cls, float):
        return float.__float__(value)
    if issubclass(cls, int):
        return int.__int__(value) if int.bit_length(value) < 200 else ["?", "a huge int"]
    if issubclass(cls, str):
        text = str.__str__(value)
        return text if len(text) <= LONGEST_TEXT else ["?", f"a str of {len(text):,} characters"]
    if cls.__module__ in ("fractions", "decimal"):
        return float(value)
    return ["?", "missing" if value is MISSING else f"{cls.__name__[:50]} object"]
