"""Where the student's code remembers one call in the next, find the earlier call that a failure needs."""

from ...calls import Call
from ...rubric import Case, Task
from ..model.outcome import Outcome
from ..running.student_code import StudentCode
from .hints import is_right

MOST_TRIED = 6  # earlier calls that are tried one by one


def calls_behind(outcome: Outcome, cases: list[Case], task: Task, code: StudentCode) -> tuple[Call, ...]:
    """Return the calls to make before the one that failed, if that passes by itself."""
    index = next((index for index, case in enumerate(cases) if case.call is outcome.call), 0)
    if not index or not code.remembers or code.in_process:
        return ()
    failed, before = cases[index], cases[:index]

    def fails_after(earlier: list[Case]) -> bool:
        replies = code.answer(task, [*earlier, failed], code.clock(task.part), "all")
        return not is_right(task, failed, replies[-1])

    if fails_after([]):
        return ()
    choices = [*([case] for case in reversed(before[-MOST_TRIED:])), before]
    return next((tuple(case.call for case in earlier) for earlier in choices if fails_after(earlier)), ())
