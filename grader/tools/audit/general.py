"""The mistakes that any task can have, made by wrapping the solution's own function."""

from collections.abc import Iterator

from ...calls import Thing
from ...compare import is_number
from ...engine.report.general_hints import BARE_NUMBERS, CHANGES, MISNAMED, NO_RETURN
from ...rubric import Task
from ..mistakes import Mistake

WRAPPER = """
def _wrong(*arguments, _right={name}):
    answer = _right(*arguments)
    {slip}
{name} = _wrong
"""


def general_mistakes(task: Task) -> Iterator[Mistake]:
    """Yield those that fit a task's arguments and answer."""
    call, expected = task.checks[0].cases[0]

    def wrapped(name: str, hint: str, slip: str) -> Mistake:
        return Mistake(
            task, name, hint, after=WRAPPER.format(name=task.id.removeprefix(f"{task.part.name}."), slip=slip)
        )

    if task.name == "__init__":
        slip = f"vars(arguments[0])['other_name'] = vars(arguments[0]).pop('{expected.shape.fields[0]}')"
        yield wrapped("a field misnamed", MISNAMED, slip)
        return
    yield wrapped("prints its answer", NO_RETURN, "print(answer)")
    if isinstance(expected, Thing) and all(map(is_number, expected.values)):
        slip = f"return [getattr(answer, name) for name in {expected.shape.fields}]"
        yield wrapped("a list for an object", BARE_NUMBERS, slip)
    if call.arguments and isinstance(first := call.arguments[0], Thing):
        slip = f"object.__setattr__(arguments[0], '{first.shape.fields[0]}', 1234.5); return answer"
        yield wrapped("changes what it is given", CHANGES, slip)
