"""The mistakes that any task can have, made by wrapping the solution's own function."""

from collections.abc import Iterator
from textwrap import indent
from typing import Any

from ... import compare
from ...calls import Thing
from ...cases import Effect, Shows, each_answer
from ...engine.advice.general_hints import BARE_NUMBERS, CHANGES, MISNAMED, NO_RETURN
from ...rubric import Check, Task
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
SHORTEN = """if isinstance(answer, dict):
    return dict(list(answer.items())[:{keep}])
if isinstance(answer, set):
    return set(sorted(answer, key=repr)[:{keep}])
return answer[:{keep}] if isinstance(answer, (list, tuple, str)) else answer"""
RETURNS_ERROR = f"try:\n    {CALL}except Exception as error:\n    return str(error)\nreturn answer"
RETURNS_TEXT = f"""import contextlib, io
with contextlib.redirect_stdout(io.StringIO()) as text:
    {CALL}return text.getvalue() if answer is None else answer"""
APPENDS = """import copy
answer = copy.copy(answer)
if arguments and type(arguments[0]) is list:
    arguments[0].append(None)
return answer"""
WITHOUT_EFFECT = {
    "changes": ("changes a copy", "import copy\nreturn _right(*copy.deepcopy(arguments), **named)"),
    "prints": ("returns what it should print", RETURNS_TEXT),
    "raises": ("returns its error", RETURNS_ERROR),
}


def general_mistakes(task: Task) -> Iterator[Mistake]:
    """Yield those that fit a function's or a method's cases. One with no hint need only be caught."""
    if task.target.kind in ("program", "value"):
        return
    cases = [case for check in task.checks for case in check.cases]
    direct = [case for case in cases if case.call.task == task.id]  # not seen through a later call
    answers = [(case.call, answer) for case in direct for answer in each_answer(case.expected)]
    effects = [answer for _, answer in answers if isinstance(answer, Effect)]
    for kind, (name, slip) in WITHOUT_EFFECT.items():
        if any(effect.name == kind and effect.value != "" for effect in effects):
            yield wrapped(task, name, slip)
    only_returns = not effects and direct == cases
    for call, answer in answers:
        if answer is not None and not isinstance(answer, Effect):
            first = call.arguments[0] if call.arguments and not task.may_change else None
            for name, slip, hint in slips_in_returning(task, first, answer):
                yield wrapped(task, name, CALL + slip, hint if only_returns else "")
            return


def slips_in_returning(task: Task, first: Any, expected: Any) -> Iterator[tuple[str, str, str]]:
    """Yield the name, code and hint of each slip that shows on a first argument and its answer."""
    fields = expected._shape.fields if isinstance(expected, Thing) else []
    if task.name == "__init__":
        for field in fields[:1]:
            slip = f"vars(arguments[0])['other'] = vars(arguments[0]).pop('{field}')"
            yield "a field misnamed", slip, MISNAMED
        return
    yield "prints its answer", "print(answer)", NO_RETURN
    if fields and all(map(compare.is_number, expected)):
        slip = f"return [getattr(answer, name) for name in {fields}]"
        yield "a list for an object", slip, BARE_NUMBERS
    if isinstance(first, Thing) and first._shape.fields:
        slip = f"object.__setattr__(arguments[0], '{first._shape.fields[0]}', 1234.5)\nreturn answer"
        yield "changes what it is given", slip, CHANGES
    elif type(first) is list:
        yield "changes what it is given", APPENDS, CHANGES


def loose_answers(check: Check) -> Iterator[tuple[Mistake, bool]]:
    """Yield each answer that a lenient check may let through, and whether that may be right."""
    task = check.task
    answers = [each for case in check.cases if case.call.task == task.id for each in each_answer(case.expected)]
    has_own_rule = check.by_laws or task.same is not compare.same
    has_items = any(type(each) in (list, tuple, set, dict, str) and each for each in answers)
    if has_own_rule and has_items and task.target.kind in ("function", "method"):
        yield wrapped(task, "an empty answer", CALL + SHORTEN.format(keep=0)), False
        yield wrapped(task, "an answer without its last item", CALL + SHORTEN.format(keep=-1)), True
    shown = dict.fromkeys(" ".join(each.value) for each in answers if isinstance(each, Shows))
    if task.target.kind == "program" and len(shown) > 1:
        body = f"import sys\nsys.stdin.read()\nprint({' '.join(shown)!r})"
        yield Mistake(task, "all the written answers, printed at once", "", body), True


def wrapped(task: Task, name: str, slip: str, hint: str = "") -> Mistake:
    """Return the mistake in which some code takes the place of a task's function."""
    function, declare = (task.id, "") if task.target.cls else (task.name, f"global {task.name}")
    wrapper = WRAPPER.format(name=function, declare=declare, slip=indent(slip, " " * 8))
    return Mistake(task, name, hint, after=wrapper)
