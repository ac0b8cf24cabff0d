"""What a case can say, beyond a call and the value that it returns."""

from typing import Any

from .calls import After, Call, Effect, Thing, is_effect


def raises(exception: type[BaseException] | str) -> Effect:
    """The call raises this, or a subclass. An exception that students define is given by its name."""
    return Effect("raises", exception if isinstance(exception, str) else exception.__name__)


def prints(text: str) -> Effect:
    """The call prints this, but for spaces at the ends of lines."""
    if not isinstance(text, str):
        raise TypeError("prints() takes text")
    return Effect("prints", text)


def changes(value: Any) -> Effect:
    """The call's first argument, or a method's object, ends as this."""
    if isinstance(value, Thing) and not value.shape.fields:
        raise TypeError(f"{value.shape.name} names no fields, so changes() cannot see into it. Use after()")
    return Effect("changes", value)


def with_input(call: Call | Thing, *lines: str) -> Call:
    """The call, with these lines for input() to read."""
    if not all(isinstance(line, str) and "\n" not in line for line in lines):
        raise TypeError('with_input() takes one line of text for each input(), such as "20"')
    made = as_call(call)
    return Call(made.task, made.arguments, lines)


def after(call: Call, despite: Effect | None = None) -> Any:
    """The object of a method's call, once that call is made, even if it does what `despite=raises(...)` says."""
    if not (isinstance(call, Call) and call.is_method):
        raise TypeError("after() takes the call of a method, such as after(Account(10).deposit(5))")
    if despite and not is_effect(despite, "raises"):
        raise TypeError("despite takes an exception, as in despite=raises(ValueError)")
    return After(Call(call.task, call.arguments, call.typed, despite.value if despite else ""))


def as_call(call: Call | Thing) -> Call:
    """Return a call as it is, and an object as the call of its constructor."""
    if isinstance(call, Call):
        return call
    if type(call) is not Thing:
        raise TypeError(f"a case must start with a call, not {call!r:.60}")
    return Call(f"{call.shape.name}.__init__", call.values)
