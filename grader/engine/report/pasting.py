"""Write a call as the lines that a student can paste into Python."""

from typing import Any

from ...calls import After, Call, Keywords, Thing, parts_of, show


def lines_to_paste(call: Call, show_first: bool = False) -> list[str]:
    """Return the lines that make a call. With `show_first`, the last shows its first argument as the call left it."""
    lines: list[str] = []
    names: list[str] = []

    def named(value: Any) -> str:
        """Return a name that holds a value."""
        text = expression(value)
        if isinstance(value, After):
            return text
        kind = f"my_{(value._shape.name if isinstance(value, Thing) else type(value).__name__).lower()}"
        names.append(kind)
        name = kind if names.count(kind) == 1 else f"{kind}_{names.count(kind)}"
        lines.append(f"{name} = {text}")
        return name

    def expression(value: Any) -> str:
        """Return a value as Python, after the lines that bring its objects into their state."""
        if isinstance(value, After):
            first, *rest = value._last_call.arguments
            name = named(first)
            lines.append(value._last_call.written([name, *map(expression, rest)]))
            if value._last_call.despite:
                lines[-1] += f"  # may raise {value._last_call.despite}"
            return name
        text = show(value, exact=True)
        for inner in outermost_afters(value):
            text = text.replace(show(inner), expression(inner), 1)
        return text

    if not show_first:
        last = call.written([expression(argument) for argument in call.arguments])
        return [*lines, last]
    first, *rest = call.arguments
    if isinstance(first, Keywords):
        (keyword, value), *others = first.items()
        name = named(value)
        arguments = [f"{keyword}={name}", *(f"{other}={expression(each)}" for other, each in others)]
    else:
        name = named(first)
        arguments = [name, *map(expression, rest)]
    return [*lines, call.written(arguments), name]


def outermost_afters(value: Any) -> list[After]:
    """Return the objects in a value that come of after(), less those inside them."""
    if isinstance(value, After):
        return [value]
    return [inner for part in parts_of(value) for inner in outermost_afters(part)]
