"""The mistakes that any task can have, made by wrapping the solution's own function."""

from collections.abc import Iterator
from textwrap import indent
from typing import Any

from ... import compare
from ...calls import Thing
from ...cases import Effect, Shows, each_answer
from ...engine.advice.general_hints import BARE_NUMBERS, CHANGES, MISNAMED, NO_RETURN
from ...rubric import Case, Check, Task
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
SIZED = (list, tuple, set, dict, str)
SHORTEN = """if isinstance(answer, dict):
    return dict(list(answer.items())[:{keep}])
if isinstance(answer, set):
    return set(sorted(answer, key=repr)[:{keep}])
return answer[:{keep}] if isinstance(answer, (list, tuple, str)) else answer"""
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
    """Yield those that fit a function's or a method's cases. One with no hint need only be caught."""
    if task.target.kind in ("program", "value"):
        return
    cases = [case for check in task.checks for case in check.cases]
    direct = [case for case in cases if case.call.task == task.id]  # and not seen through a later call
    answers = [Case(case.call, answer) for case in direct for answer in each_answer(case.expected)]
    effects = [each.expected for each in answers if isinstance(each.expected, Effect)]
    for kind in sorted({effect.name for effect in effects if effect.value != ""} & WITHOUT_EFFECT.keys()):
        yield wrapped(task, *WITHOUT_EFFECT[kind])
    returning = [each for each in answers if each.expected is not None and not isinstance(each.expected, Effect)]
    if returning:
        only_returns = not effects and len(direct) == len(cases)
        for name, slip, hint in slips_in_returning(task, returning[0]):
            yield wrapped(task, name, CALL + slip, hint if only_returns else "")


def loose_answers(task: Task) -> Iterator[tuple[Mistake, list[Check], bool]]:
    """Yield each answer that a lenient rule may let through, the checks that have one, and whether it may be right."""

    def answers_of(check: Check) -> list[Any]:
        return [answer for case in check.cases if case.call.task == task.id for answer in each_answer(case.expected)]

    has_own_rule = [check for check in task.checks if check.by_laws or task.same is not compare.same]
    sized = [check for check in has_own_rule if any(type(each) in SIZED and each for each in answers_of(check))]
    if sized and task.target.kind in ("function", "method"):
        yield wrapped(task, "an empty answer", CALL + SHORTEN.format(keep=0)), sized, False
        yield wrapped(task, "an answer without its last item", CALL + SHORTEN.format(keep=-1)), sized, True
    if task.target.kind != "program":
        return
    for check in task.checks:
        shown = dict.fromkeys(" ".join(each.value) for each in answers_of(check) if isinstance(each, Shows))
        if len(shown) > 1:
            body = f"import sys\nsys.stdin.read()\nprint({' '.join(shown)!r})"
            yield Mistake(task, "all the written answers, printed at once", "", body), [check], True


def slips_in_returning(task: Task, case: Case) -> Iterator[tuple[str, str, str]]:
    """Yield the name, code and hint of each slip that a case which returns a value should show."""
    call, expected = case.call, case.expected
    fields = expected._shape.fields if isinstance(expected, Thing) else []
    if task.name == "__init__":
        if fields:
            yield "a field misnamed", f"vars(arguments[0])['other'] = vars(arguments[0]).pop('{fields[0]}')", MISNAMED
        return
    yield "prints its answer", "print(answer)", NO_RETURN
    if fields and all(map(compare.is_number, expected)):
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
