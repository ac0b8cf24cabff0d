"""Stand-ins for the student's objects and calls, so that a case reads like the handout's examples.

`Account(10)` here makes a Thing, and `Account(10).deposit(5)` a Call. Neither runs anything.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from .engine.model.target import Target


class Shape:
    """A class that the handout names: its module, and its fields in the constructor's order.

    With no fields, how it keeps its state is the student's affair, and only its methods show that.
    """

    def __init__(self, name: str, module: str, fields: str, default: float | None = None) -> None:
        self.name, self.module, self.fields, self.default = name, module, fields.split(), default

    def __call__(self, /, *values: Any, **named: Any) -> "Thing":
        rest = self.fields[len(values) :]
        if not self.fields:
            return Thing(self, with_keywords(values, named))
        if unknown := [name for name in named if name not in rest]:
            raise TypeError(f"{self.name} has no further field named {unknown[0]}")
        if named or self.default is not None:
            values += tuple(named.get(field, self.default) for field in rest)
        return Thing(self, values)


class Thing:
    """An object, as its shape and its constructor's arguments, which `*thing` unpacks.

    Every name without an underscore is the student's, as in a named tuple: a field, or else a method to call.
    """

    def __init__(self, shape: Shape, values: tuple[Any, ...]) -> None:
        self._shape, self._values = shape, values

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._shape.fields:
            return self._values[self._shape.fields.index(name)]
        method = Target("method", self._shape.module, name, self._shape.name)
        return lambda *arguments, **named: Call(method, with_keywords((self, *arguments), named))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __repr__(self) -> str:
        return show(self)


class After(Thing):
    """An object as a call of one of its methods leaves it."""

    def __init__(self, last_call: "Call") -> None:
        super().__init__(last_call.arguments[0]._shape, ())
        self._last_call = last_call


class Keywords(dict[str, Any]):
    """The arguments that are passed by name. They stand last among a call's arguments."""


def with_keywords(arguments: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
    """Return a call's arguments, with any that are passed by name."""
    return (*arguments, Keywords(named)) if named else arguments


class Opaque(str):
    """A few words on a value that could not cross from the worker."""


def is_missing(value: Any) -> bool:
    """Return whether a value stands for an attribute that is not there."""
    return isinstance(value, Opaque) and value == "missing"


@dataclass(eq=False, repr=False)
class Call:
    """What to call, and with what. A method's first argument is its object, and a program's are the typed lines."""

    target: Target
    arguments: tuple[Any, ...]
    typed: tuple[str, ...] | None = None  # the lines that it can read
    argv: tuple[str, ...] = ()  # a program's command line
    files: Mapping[str, str] = field(default_factory=dict)  # the text of each file that it finds in its folder
    despite: str = ""  # inside after(): an exception that does not end the case
    is_open: bool = False  # its case is written with no answer, and so asks for all that the solution does
    lines_read: int = 0  # how many of the typed lines the solution reads, once a key has asked it
    wire: Any = field(default=None, init=False)  # as it is sent; kept, since every student is sent the same

    @property
    def task(self) -> str:
        """The id of the task that it calls."""
        return self.target.id

    @property
    def is_method(self) -> bool:
        """Whether its first argument is the object that it is called on."""
        first = self.arguments[0] if self.arguments else None
        return self.target.kind == "method" and isinstance(first, Thing) and first._shape.name == self.target.cls

    @property
    def steps(self) -> list["Call"]:
        """The calls that bring its objects into their state, and then itself."""
        return [*(part._last_call for part in walk(self.arguments) if isinstance(part, After)), self]

    def involves(self, target: Target) -> bool:
        """Return whether it calls a target: itself, in an earlier step, or to build one of its objects."""
        if self.target == target or any(step.task == target.id for step in self.steps):
            return True
        built = [part._shape.name for part in walk(self.arguments) if isinstance(part, Thing)]
        return target.kind == "constructor" and target.cls in built

    def written(self, arguments: list[str]) -> str:
        """Return it as Python, with these texts for its arguments."""
        kind, module, name, cls = self.target
        if kind == "value":
            return name
        if self.is_method:
            return f"{arguments[0]}.{name}({', '.join(arguments[1:])})"
        return f"{cls if kind == 'constructor' else name or module}({', '.join(arguments)})"

    def __repr__(self) -> str:
        """Return it as one expression. report/pasting.py writes the lines that a student can paste."""
        named = {"argv": list(self.argv), "files": dict(self.files)}
        arguments = with_keywords(self.arguments, {name: value for name, value in named.items() if value})
        return self.written([show(argument, exact=True) for argument in arguments])


def parts_of(value: Any) -> tuple[Any, ...]:
    """Return what lies directly inside a value."""
    if isinstance(value, Thing):
        return value._last_call.arguments if isinstance(value, After) else value._values
    if isinstance(value, dict):
        return tuple(part for item in value.items() for part in item)
    return tuple(value) if isinstance(value, tuple | list | set) else ()


def walk(value: Any) -> Iterator[Any]:
    """Yield a value and everything inside it."""
    waiting = [value]
    while waiting:
        yield (part := waiting.pop())
        if type(part) is not float:
            waiting += parts_of(part)[::-1]


def show(value: Any, exact: bool = False) -> str:
    """Return a value as Python would write it, less the noise in a float's last digits."""
    if isinstance(value, After):
        return f"after({value._last_call})"
    if isinstance(value, Thing):
        return f"{value._shape.name}({', '.join(show(part, exact) for part in value)})"
    if isinstance(value, Keywords):
        return ", ".join(f"{name}={show(part, exact)}" for name, part in value.items())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{show(key, exact)}: {show(part, exact)}" for key, part in value.items()) + "}"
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
    if type(value) is int:
        return str(Decimal(value))  # str() alone refuses more than 4,300 digits
    return f"<{value}>" if isinstance(value, Opaque) else repr(value)
