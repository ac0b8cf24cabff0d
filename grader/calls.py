"""Stand-ins for the student's objects and calls, so that a case reads like the handout's examples.

`Account(10)` here makes a Thing, and `Account(10).deposit(5)` a Call. Neither runs anything.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any


class Shape:
    """A class that the handout names: its module, and its fields in the constructor's order."""

    def __init__(self, name: str, module: str, fields: str, default: float | None = None) -> None:
        self.name, self.module, self.fields, self.default = name, module, fields.split(), default

    def __call__(self, *values: Any, **named: Any) -> "Thing":
        rest = self.fields[len(values) :]
        if named or self.default is not None:
            values += tuple(named.get(field, self.default) for field in rest)
        return Thing(self, values)


class Thing:
    """An object, as its shape and the values of its fields. Any other attribute is a method to call."""

    def __init__(self, shape: Shape, values: tuple[Any, ...]) -> None:
        self.shape, self.values = shape, values

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self.shape.fields:
            return self.values[self.shape.fields.index(name)]
        return lambda *arguments: Call(f"{self.shape.name}.{name}", (self, *arguments))

    def __repr__(self) -> str:
        return show(self)


class Opaque(str):
    """A few words on a value that could not cross from the worker."""


def is_missing(value: Any) -> bool:
    """Return whether a value stands for an attribute that is not there."""
    return isinstance(value, Opaque) and value == "missing"


class Call:
    """A task, and the arguments to call it with. A method's first argument is its object."""

    def __init__(self, task: str, arguments: tuple[Any, ...]) -> None:
        self.task, self.arguments = task, arguments

    @cached_property
    def wire(self) -> Any:
        """The arguments, as the worker takes them."""
        return to_wire(list(self.arguments))

    def __repr__(self) -> str:
        """Return it as Python, ready to paste."""
        owner, name = self.task.split(".")
        arguments = [show(argument, exact=True) for argument in self.arguments]
        if name == "__init__":
            name = owner
        elif self.arguments and isinstance(self.arguments[0], Thing) and self.arguments[0].shape.name == owner:
            name = f"{arguments.pop(0)}.{name}"
        return f"{name}({', '.join(arguments)})"


def to_wire(value: Any) -> Any:
    """Return a value in the JSON form that worker/values.py describes."""
    if isinstance(value, Thing):
        return [value.shape.name, *map(to_wire, value.values)]
    if isinstance(value, set):
        return ["set", *sorted(map(to_wire, value), key=repr)]
    if isinstance(value, tuple | list):
        return [type(value).__name__, *map(to_wire, value)]
    return ["?", str(value)] if isinstance(value, Opaque) else value


def from_wire(wire: Any, shapes: dict[str, Shape], depth: int = 10) -> Any:
    """Return the value that some JSON stands for. A worker may send anything at all, and this never fails."""
    if type(wire) is float or wire is None or isinstance(wire, str):
        return wire
    if isinstance(wire, int) and wire.bit_length() < 200:
        return wire
    if isinstance(wire, list) and wire and isinstance(wire[0], str) and depth:
        kind, parts = (
            wire[0],
            [part if type(part) is float else from_wire(part, shapes, depth - 1) for part in wire[1:]],
        )
        if kind in shapes and len(parts) <= len(shapes[kind].fields):
            return Thing(shapes[kind], tuple(parts))
        if kind in ("tuple", "list"):
            return tuple(parts) if kind == "tuple" else parts
        if kind == "set" and not any(isinstance(part, list | set) for part in walk(tuple(parts))):
            return set(parts)
        if kind == "?" and len(parts) == 1:
            return Opaque(parts[0])
    return Opaque("a value that cannot be read")


def walk(value: Any) -> Iterator[Any]:
    """Yield a value and everything inside it."""
    yield value
    if isinstance(value, Thing | tuple | list | set):
        for part in value.values if isinstance(value, Thing) else value:
            yield from walk(part)


def show(value: Any, exact: bool = False) -> str:
    """Return a value as Python would write it, less the noise in a float's last digits."""
    if isinstance(value, Thing):
        return f"{value.shape.name}({', '.join(show(part, exact) for part in value.values)})"
    if isinstance(value, tuple | list | set):
        parts = [show(part, exact) for part in value]
        if isinstance(value, set):
            return f"{{{', '.join(sorted(parts))}}}" if parts else "set()"
        inside = ", ".join(parts)
        if isinstance(value, list):
            return f"[{inside}]"
        return f"({inside},)" if len(parts) == 1 else f"({inside})"
    if isinstance(value, float) and math.isfinite(value) and not exact:
        return repr(float(f"{value:.12g}") + 0.0)
    return f"<{value}>" if isinstance(value, Opaque) else repr(value)
