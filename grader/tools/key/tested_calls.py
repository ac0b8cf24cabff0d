"""Find the calls that a task's plain tests make, so that a table of their answers can be noticed too."""

import ast
from contextlib import suppress

from ...calls import Call
from ...engine.plain.running import Run
from ...engine.running.wire import why_it_cannot_cross
from ...rubric import Case, Task
from .reference import NoAnswer, Reference, Tried, answered

MOST_CALLS = 100


def tested_calls(task: Task, solution: Reference) -> Tried:
    """Return the calls of a function, or the runs of a program, that students can read in the tests, as cases."""
    calls: list[Call] = []
    for test in (check.test for check in task.checks if check.test and not check.test.hidden):
        run = Run(test, task, solution, "judge")
        run.failure()
        if task.target.kind == "program":
            calls.append(task(*(line.replace("\n", "") for line in run.link.transcript.typed)))
        elif task.target.kind == "function":
            calls += filter(None, (call_in(step.line, task) for step in run.link.transcript.steps))
    tried = []
    for case, reply in solution.attempt(task, [Case(call) for call in calls[:MOST_CALLS]], []):
        with suppress(NoAnswer):
            everything = answered(case, reply, task, [])
            tried.append((everything if reply.value is None else Case(case.call, reply.value), reply))
    return tried


def call_in(line: str, task: Task) -> Call | None:
    """Return the call that a line of Python is, if that gives a task's function nothing but plain values."""
    with suppress(SyntaxError, ValueError, TypeError):
        match ast.parse(line, mode="eval").body:
            case ast.Call(ast.Name(task.name), given, named):
                keywords = {each.arg or "": ast.literal_eval(each.value) for each in named}
                call = task(*map(ast.literal_eval, given), **keywords)
                return None if why_it_cannot_cross(call.arguments) else call
    return None
