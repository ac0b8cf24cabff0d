"""What can be told from the cases alone: each is clear, and no answer given without thought passes a check."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...answers import agrees, has_form
from ...calls import Thing, show
from ...cases import Changes, Effect, Prints, Shows, each_answer
from ...engine.model.reply import Reply
from ...rubric import Case, Check, Task
from ..key.generate import generate, is_clear
from .findings import Finding


def check_clarity(checks: list[Check], seeds: list[int], finding: Finding) -> None:
    """Hold every written case, and every generated one, against its part's rule."""
    for check in checks:
        calls = [case.call for case in check.cases]
        for call in calls + [call for seed in seeds for call in generate(check, seed, check.generated)]:
            finding.add("" if is_clear(check, call) else f"{check.id} has a case near a boundary: {call}")


def check_variety(tasks: list[Task], finding: Finding) -> None:
    """No constant, and nothing that a call was given, answers all of a check's written cases.

    A program's checks of one run each are taken together.
    """
    for task in filter(takes_input, tasks):
        checks = [check for check in task.checks if check.cases and not check.by_laws]
        runs = [check for check in checks if task.target.kind == "program" and len(check.cases) == 1]
        groups = [(check.place, check.id, check.cases) for check in checks if check not in runs]
        groups += [(task.place, task.id, [check.cases[0] for check in runs])] if runs else []
        for place, id, cases in groups:
            first = cases[0].expected
            if isinstance(first, Thing) and not first._shape.fields:  # any object of the class will do
                continue
            is_right = partial(passes, task)
            passing = [name for name, answers in guesses(cases).items() if all(map(is_right, cases, answers))]
            finding.add(*(f"{place}: {id} passes code that gives {name}." for name in passing[:1]))


def guesses(cases: list[Case]) -> dict[str, list[Any]]:
    """Return each way to answer some cases without thought: words for it, and its answer to each."""
    given = [dict(inputs(case.call.arguments, "argument")) for case in cases]
    found = {f"always {show(case.expected):.200}": [case.expected] * len(cases) for case in cases}
    found |= {f"its {name}": [each.get(name) for each in given] for name in given[0]}
    unchanged = [Changes(None).seen(case.call, Reply()) if case.call.arguments else None for case in cases]
    return found | {"nothing, and changes nothing": unchanged}


def check_tables(tasks: list[Task], seed: int, finding: Finding) -> None:
    """Name each task that is put to its written cases alone. Students can read those, and copy out the answers."""
    for task in filter(takes_input, tasks):
        written = {(repr(case.call), case.call.typed) for check in task.checks for case in check.cases}
        calls = [call for check in task.checks for call in generate(check, seed, check.generated)]
        generated = {(repr(call), call.typed) for call in calls}
        warning = f"A table of the written answers would pass {task.id}: no other case is generated."
        finding.add(warning if generated <= written else "", only_warn=True)


def takes_input(task: Task) -> bool:
    """Return whether any written case gives a task anything. If none does, a constant is its right answer."""
    calls = [case.call for check in task.checks for case in check.cases]
    return any(call.arguments or call.typed or call.argv or call.files for call in calls)


def inputs(arguments: tuple[Any, ...], name: str) -> Iterator[tuple[str, Any]]:
    """Yield each argument of a call, and each field of one, with words for it."""
    for number, argument in enumerate(arguments, 1):
        yield f"{name} {number}", argument
        if isinstance(argument, Thing):
            for field, value in zip(argument._shape.fields, argument, strict=False):
                yield f"{name} {number}'s {field}", value


def passes(task: Task, case: Case, guess: Any) -> bool:
    """Return whether some answers, with nothing else printed, are all that a case expects."""
    given = [Shows((" ".join(each.value),)) if isinstance(each, Shows) else each for each in each_answer(guess)]
    if not any(isinstance(each, Prints) for each in given):
        given.append(Prints(""))

    def fits(got: Any, expected: Any) -> bool:
        is_alike = type(got) is type(expected) if isinstance(expected, Effect) else has_form(got, expected)
        return is_alike and agrees(task, case.call, got, expected)

    return all(any(fits(got, expected) for got in given) for expected in each_answer(case.expected))
