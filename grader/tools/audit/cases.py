"""What can be told from the cases alone: each is clear, and no thoughtless answer passes a check."""

from collections.abc import Iterator
from typing import Any

from ...answers import agrees, has_form
from ...calls import Call, Thing, show
from ...cases import Changes, Effect, Prints, Shows, each_answer
from ...engine.model.reply import Reply
from ...rubric import Case, Task
from ..key.generate import generate, is_clear
from .findings import Finding


def check_cases(task: Task, seed: int, findings: dict[str, Finding]) -> None:
    """Hold a task's written cases against the part's rule, against guesses, and against tables."""
    for check in task.checks:
        for call, _ in check.cases:
            gap = f"{check.id} has a case near a boundary: {call}"
            findings["clarity"].add("" if is_clear(check, call) else gap)
    written = [case.call for check in task.checks for case in check.cases]
    if not any(call.arguments or call.typed or call.argv or call.files for call in written):
        return  # a constant is the right answer
    for subject, cases in groups_of(task):
        findings["constants"].add(guess_gap(subject, task, cases))
    known = {(repr(call), call.typed) for call in written}
    generated = [case for check in task.checks for case in generate(check, seed, check.generated)]
    is_open = all((repr(call), call.typed) in known for call, _ in generated)
    warning = f"A table of the written answers would pass {task.id}: no other case is generated."
    findings["tables"].add(warning if is_open else "", only_warn=True)


def groups_of(task: Task) -> Iterator[tuple[str, list[Case]]]:
    """Yield the name and the cases of each check. A program's checks of one run each go together."""
    runs = []
    for check in task.checks:
        if not check.cases or check.by_laws:
            continue
        if task.target.kind == "program" and len(check.cases) == 1:
            runs += check.cases
        else:
            yield f"{check.place}: {check.id}", check.cases
    if runs:
        yield f"{task.place}: {task.id}", runs


def guess_gap(subject: str, task: Task, cases: list[Case]) -> str:
    """Name a constant, or something that each call is given, that answers all of some cases."""
    if isinstance(first := cases[0].expected, Thing) and not first._shape.fields:
        return ""  # any object of the class is right
    constants = {f"always {show(case.expected):.200}": case.expected for case in cases}
    guesses = [constants | dict(echoes_of(case.call)) for case in cases]
    for name in guesses[0]:
        if all(passes(task, case, guess.get(name)) for case, guess in zip(cases, guesses, strict=True)):
            return f"{subject} passes code that gives {name}."
    return ""


def echoes_of(call: Call) -> Iterator[tuple[str, Any]]:
    """Yield words for each way to hand back what a call is given, and that answer."""
    for number, argument in enumerate(call.arguments, 1):
        yield f"its argument {number}", argument
        if isinstance(argument, Thing):
            for field, value in zip(argument._shape.fields, argument, strict=False):
                yield f"its argument {number}'s {field}", value
    unchanged = Changes(None).seen(call, Reply()) if call.arguments else None
    yield "nothing, and changes nothing", unchanged


def passes(task: Task, case: Case, guess: Any) -> bool:
    """Return whether some answers, with nothing else printed, are all that a case expects."""
    given = [Shows((" ".join(each.value),)) if isinstance(each, Shows) else each for each in each_answer(guess)]
    if not any(isinstance(each, Prints) for each in given):
        given.append(Prints(""))

    def fits(got: Any, expected: Any) -> bool:
        is_alike = type(got) is type(expected) if isinstance(expected, Effect) else has_form(got, expected)
        return is_alike and agrees(task, case.call, got, expected)

    return all(any(fits(got, expected) for got in given) for expected in each_answer(case.expected))
