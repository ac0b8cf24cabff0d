"""What can be told from the cases alone: each is clear, and no answer given without thought passes a check."""

from collections.abc import Iterator
from typing import Any

from ...answers import agrees, has_form
from ...calls import Thing, show
from ...cases import Changes
from ...engine.model.reply import Reply
from ...rubric import Check, Task
from ..key.generate import generate, is_clear
from .findings import Finding


def check_clarity(checks: list[Check], seeds: list[int], finding: Finding) -> None:
    """Hold every written case, and every generated one, against its part's rule."""
    for check in checks:
        calls = [case.call for case in check.cases]
        for call in calls + [call for seed in seeds for call in generate(check, seed, check.generated)]:
            finding.add("" if is_clear(check, call) else f"{check.id} has a case near a boundary: {call}")


def check_variety(checks: list[Check], finding: Finding) -> None:
    """No constant, and nothing that a call was given, answers all of a check's written cases."""
    for check in checks:
        first = check.cases[0].expected
        if check.by_laws or (isinstance(first, Thing) and not first._shape.fields):  # any object of the class will do
            continue
        given = [dict(inputs(case.call.arguments, "argument")) for case in check.cases]
        guesses = {f"always {show(case.expected)}": [case.expected] * len(given) for case in check.cases}
        guesses |= {f"its {name}": [each.get(name) for each in given] for name in given[0]}
        unchanged = [Changes(None).seen(case.call, Reply()) if case.call.arguments else None for case in check.cases]
        guesses["nothing, and changes nothing"] = unchanged
        passing = [name for name, answers in guesses.items() if passes(check, answers)]
        finding.add(*(f"{check.place}: {check.id} passes code that gives {name}." for name in passing[:1]))


def check_tables(tasks: list[Task], seed: int, finding: Finding) -> None:
    """Name each task that is put to its written cases alone. Students can read those, and copy out the answers."""
    for task in tasks:
        written = {repr(case.call) for check in task.checks for case in check.cases}
        finding.add()
        if all(repr(call) in written for check in task.checks for call in generate(check, seed, check.generated)):
            finding.warnings.append(f"A table of the written answers would pass {task.id}: no other case is generated.")


def inputs(arguments: tuple[Any, ...], name: str) -> Iterator[tuple[str, Any]]:
    """Yield each argument of a call, and each field of one, with words for it."""
    for number, argument in enumerate(arguments, 1):
        yield f"{name} {number}", argument
        if isinstance(argument, Thing):
            for field, value in zip(argument._shape.fields, argument, strict=False):
                yield f"{name} {number}'s {field}", value


def passes(check: Check, answers: list[Any]) -> bool:
    """Return whether these answers match a check's written cases."""
    pairs = zip(check.cases, answers, strict=True)
    return all(
        has_form(got, case.expected) and agrees(check.task, case.call, got, case.expected) for case, got in pairs
    )
