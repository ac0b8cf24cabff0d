"""A function that does nothing at all is "not written yet", whatever its checks made of it."""

import ast
from dataclasses import replace

from ...rubric import Check, Task
from ..model.outcome import Outcome
from ..model.submission import Submission
from .clues import has_run
from .reading import Function, code_of


def mark_blanks(tasks: dict[Task, dict[Check, Outcome]], submission: Submission) -> None:
    """Mark each blank task's failures as to do. Call it last, since refunds go by the statuses."""
    for task, outcomes in tasks.items():
        for check, outcome in outcomes.items():
            if has_run(outcome) and is_blank(task, submission):
                outcomes[check] = replace(outcome, status="todo", hint=None)


def is_blank(task: Task, submission: Submission) -> bool:
    """Return whether a task's function holds only a docstring, `pass`, `...` or a bare `return`."""
    source = submission.modules.get(task.part.name)
    function = source and Function.named("\n".join(source.lines()), task.name)
    for node in function.node.body if function else ():
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not is_text and code_of(node) not in ("pass", "return"):
            return False
    return bool(function)
