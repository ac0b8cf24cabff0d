"""Stand-ins for the student's objects and calls, so that a case reads like the handout's examples.

`Account(10)` here makes a Thing, and `Account(10).deposit(5)` a Call. Neither runs anything.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any


class Shape:
    """A class that the handout names: its module, and its fields in the constructor's order.

    With no fields, how it keeps its state is the student's affair, and only its methods show that.
    """

    def __init__(self, name: str, module: str, fields: str, default: float | None = None) -> None:
        self.name, self.module, self.fields, self.default = name, module, fields.split(), default

    def __call__(self, *values: Any, **named: Any) -> "Thing":
        rest = self.fields[len(values) :]
        if not self.fields:
            return Thing(self, with_keywords(values, named))
        if unknown := [name for name in named if name not in rest]:
            raise TypeError(f"{self.name} has no further field named {unknown[0]}")
        if named or self.default is not None:
            values += tuple(named.get(field, self.default) for field in rest)
        return Thing(self, values)


class Thing:
    """An object, as its shape and its constructor's arguments. Any attribute but a field is a method to call."""

    def __init__(self, shape: Shape, values: tuple[Any, ...]) -> None:
        self.shape, self.values = shape, values

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self.shape.fields:
            return self.values[self.shape.fields.index(name)]
        return lambda *arguments, **named: Call(f"{self.shape.name}.{name}", with_keywords((self, *arguments), named))

    def __repr__(self) -> str:
        return show(self)


class After(Thing):
    """An object as a call of one of its methods leaves it."""

    def __init__(self, last_call: "Call") -> None:
        super().__init__(last_call.arguments[0].shape, ())
        self.last_call = last_call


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


@dataclass(frozen=True)
class Effect:
    """An answer that is not returned: what a call `raises`, what it `prints`, or what it `changes` an argument to."""

    kind: str
    value: Any


def is_effect(value: Any, kind: str) -> bool:
    """Return whether a value is an Effect of this kind."""
    return type(value) is Effect and value.kind == kind


class Call:
    """A task, and the arguments to call it with. A method's first argument is its object."""

    def __init__(
        self, task: str, arguments: tuple[Any, ...], typed: tuple[str, ...] | None = None, despite: str = ""
    ) -> None:
        self.task, self.arguments = task, arguments
        self.typed = typed  # the lines that input() is given
        self.despite = despite  # inside after(): an exception that does not end the case
        self.wire: Any = None  # kept here by wire.call_to_wire, since a call is sent to every student

    @property
    def is_method(self) -> bool:
        """Whether its first argument is the object that it is called on."""
        owner, _, name = self.task.partition(".")
        first = self.arguments[0] if self.arguments else None
        return name != "__init__" and isinstance(first, Thing) and first.shape.name == owner

    @property
    def steps(self) -> list["Call"]:
        """The calls that bring its objects into their state, and then itself."""
        return [*(part.last_call for part in walk(self.arguments) if isinstance(part, After)), self]

    def involves(self, task: str) -> bool:
        """Return whether it calls a task: itself, in an earlier step, or to build one of its objects."""
        if task == self.task:
            return True
        built = [f"{part.shape.name}.__init__" for part in walk(self.arguments) if isinstance(part, Thing)]
        return task in built or any(step.task == task for step in self.steps)

    def written(self, arguments: list[str]) -> str:
        """Return it as Python, with these texts for its arguments."""
        owner, _, name = self.task.partition(".")
        if self.is_method:
            return f"{arguments[0]}.{name}({', '.join(arguments[1:])})"
        return f"{owner if name == '__init__' else name}({', '.join(arguments)})"

    def __repr__(self) -> str:
        """Return it as one expression. report/pasting.py writes the lines that a student can paste."""
        return self.written([show(argument, exact=True) for argument in self.arguments])


def parts_of(value: Any) -> tuple[Any, ...]:
    """Return what lies directly inside a value."""
    if isinstance(value, Thing):
        return value.last_call.arguments if isinstance(value, After) else value.values
    if isinstance(value, dict):
        return tuple(part for item in value.items() for part in item)
    if isinstance(value, Effect):
        return (value.value,)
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
        return f"after({value.last_call})"
    if isinstance(value, Thing):
        return f"{value.shape.name}({', '.join(show(part, exact) for part in value.values)})"
    if isinstance(value, Effect):
        return f"{value.kind}({value.value if value.kind == 'raises' else show(value.value, exact)})"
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
