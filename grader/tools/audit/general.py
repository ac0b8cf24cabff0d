"""The mistakes that any task can have, made by wrapping the solution's own function."""

from collections.abc import Iterator
from textwrap import indent

from ...calls import Thing
from ...cases import Effect
from ...compare import is_number
from ...engine.advice.general_hints import BARE_NUMBERS, CHANGES, MISNAMED, NO_RETURN
from ...rubric import Case, Task
from ..key.mistakes import Mistake

# While the slip runs the right function is back in its place, so a recursion slips only once.
WRAPPER = """
def _wrong(*arguments, _right={name}, **named):
    {declare}
    {name} = _right
    try:
{slip}
    finally:
        {name} = _wrong
{name} = _wrong
"""
CALL = "answer = _right(*arguments, **named)\n"
# For each kind of effect: a mistake's name, and its code.
WITHOUT_EFFECT = {
    "raises": (
        "returns its error",
        "try:\n    return _right(*arguments, **named)\nexcept Exception as error:\n    return str(error)",
    ),
    "prints": (
        "returns what it should print",
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as text:\n"
        f"    {CALL}return text.getvalue() if answer is None else answer",
    ),
    "changes": ("changes a copy", "import copy\nreturn _right(*copy.deepcopy(arguments), **named)"),
}


def general_mistakes(task: Task) -> Iterator[Mistake]:
    """Yield those that fit a task's cases. One with no hint need only be caught."""
    cases = [case for check in task.checks for case in check.cases]
    direct = [case for case in cases if case.call.task == task.id]  # and not seen through a later call
    effects = {case.expected.name for case in direct if isinstance(case.expected, Effect)}
    for kind in sorted(effects & WITHOUT_EFFECT.keys()):
        yield wrapped(task, *WITHOUT_EFFECT[kind])
    returning = [case for case in direct if case.expected is not None and not isinstance(case.expected, Effect)]
    if returning:
        only_returns = not effects and len(direct) == len(cases)
        for name, slip, hint in slips_in_returning(task, returning[0]):
            yield wrapped(task, name, CALL + slip, hint if only_returns else "")


def slips_in_returning(task: Task, case: Case) -> Iterator[tuple[str, str, str]]:
    """Yield the name, code and hint of each slip that a case which returns a value should show."""
    call, expected = case.call, case.expected
    fields = expected._shape.fields if isinstance(expected, Thing) else []
    if task.name == "__init__":
        if fields:
            yield "a field misnamed", f"vars(arguments[0])['other'] = vars(arguments[0]).pop('{fields[0]}')", MISNAMED
        return
    yield "prints its answer", "print(answer)", NO_RETURN
    if fields and all(map(is_number, expected)):
        yield "a list for an object", f"return [getattr(answer, name) for name in {fields}]", BARE_NUMBERS
    first = call.arguments[0] if call.arguments and not task.may_change else None
    if isinstance(first, Thing) and first._shape.fields:
        slip = f"object.__setattr__(arguments[0], '{first._shape.fields[0]}', 1234.5)\nreturn answer"
        yield "changes what it is given", slip, CHANGES
    elif type(first) is list:
        slip = "import copy\nanswer = copy.copy(answer)\nif arguments and type(arguments[0]) is list:\n"
        yield "changes what it is given", f"{slip}    arguments[0].append(None)\nreturn answer", CHANGES


def wrapped(task: Task, name: str, slip: str, hint: str = "") -> Mistake:
    """Return the mistake in which some code takes the place of a task's function."""
    function = task.id.removeprefix(f"{task.part.name}.")
    declare = "" if "." in function else f"global {function}"
    return Mistake(task, name, hint, after=WRAPPER.format(name=function, declare=declare, slip=indent(slip, " " * 8)))
