"""Notice work that is a table of the written answers, where no generator would catch it.

Calls near the written ones may break what a task takes for granted, so they cost no points. Work is
only held for a person, if it has the answers in its text and parts from the solution on such a call.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from ...answers import agrees, answering
from ...calls import After, Call, Thing, walk
from ...cases import Effect, Raises, each_answer
from ...compare import is_number
from ...engine.model.submission import Submission
from ...engine.running.student_code import StudentCode
from ...engine.running.wire import why_it_cannot_cross
from ...rubric import Case, Check, Task
from .reference import Reference, Tried
from .source import names_used_by

NEARBY = 60  # calls for each task
MOST_TESTED = 100  # calls that are taken from a task's plain tests
PIECE = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+")
IN_ANY_CODE = {"0", "1"}


class WrittenAnswers:
    """The answers to one task that students can read: in its tables, and in its plain tests."""

    def __init__(self, task: Task, written: dict[Check, Tried], solution: Reference) -> None:
        self.task, self.written, self.solution = task, written, solution
        self.needed = literals_behind(task, solution.submission) | IN_ANY_CODE

    def sign_of_a_table(self, code: StudentCode) -> Call | None:
        """Return a call on which some code parts from the solution, if it holds the answers."""
        task, theirs = self.task, literals_behind(self.task, code.submission)
        needless = theirs - self.needed
        if task.target.kind in ("value", "constructor") or not needless:
            return None
        calls = [case.call for case, _ in self.known]
        inputs = pieces_of([(call.arguments, call.typed, call.argv) for call in calls])
        answers = [pieces_of(answer_values(case)) - IN_ANY_CODE for case, _ in self.known]
        held = [answer <= theirs for answer in answers if answer]
        if not (needless & inputs.union(*answers) and 2 * sum(held) >= len(held) and self.nearby):
            return None
        replies = code.answer(task, self.nearby, code.clock(task.part))
        for case, raw in zip(self.nearby, replies, strict=False):
            reply = answering(raw, case, task)
            if reply.fault or not agrees(task, case.call, reply.value, case.expected):
                return case.call
        return None

    @cached_property
    def known(self) -> Tried:
        """Their cases. A plain test's call asks for what it returns, or else for all it does."""
        task = self.task
        known = [pair for check in task.checks if not check.by_laws for pair in self.written[check]]
        calls = list(tested_calls(task, self.solution))
        for case, reply in self.solution.solve_some(task, calls[:MOST_TESTED], []):
            known.append((case if reply.value is None else Case(case.call, reply.value), reply))
        return known

    @cached_property
    def nearby(self) -> list[Case]:
        """Cases that differ a little from the known ones, and that the solution can answer."""
        random, cases = Random(self.task.id), []
        for case, reply in self.known:
            calls = [near(case.call, random) for _ in range(max(3, NEARBY // len(self.known)))]
            cases += [each for each, _ in self.solution.solve_some(self.task, calls, [(case, reply)])]
        return cases


def tested_calls(task: Task, solution: Reference) -> Iterator[Call]:
    """Yield the runs of a program, or the calls of a function with plain values, in its tests."""
    from ...engine.plain.running import Run

    for test in (check.test for check in task.checks if check.test and not check.test.hidden):
        run = Run(test, task, solution, "judge")
        run.failure()
        if task.target.kind == "program":
            yield task(*(line.replace("\n", "") for line in run.link.transcript.typed))
        if task.target.kind != "function":
            continue
        for step in run.link.transcript.steps:
            with suppress(SyntaxError, ValueError, TypeError):
                match ast.parse(step.line, mode="eval").body:
                    case ast.Call(ast.Name(task.name), given, named):
                        keywords = {each.arg or "": ast.literal_eval(each.value) for each in named}
                        call = task(*map(ast.literal_eval, given), **keywords)
                        if not why_it_cannot_cross(call.arguments):
                            yield call


def answer_values(case: Case) -> list[Any]:
    """Return what a case expects, as plain values."""
    answers = [each for each in each_answer(case.expected) if not isinstance(each, Raises)]
    return [each.value if isinstance(each, Effect) else each for each in answers]


def pieces_of(value: Any) -> set[str]:
    """Return the numbers and the words in a value, each in one spelling."""
    pieces = set()
    for part in walk(value):
        for piece in PIECE.findall(part) if isinstance(part, str) else [part]:
            if isinstance(piece, str) and not piece[0].isdigit():
                pieces.add(piece.casefold())
            elif isinstance(piece, str) or is_number(piece):
                with suppress(OverflowError, ValueError):
                    pieces.add(f"{abs(float(piece)):.6g}")
    return pieces


@lru_cache(maxsize=8)
def statements_in(data: bytes) -> list[ast.stmt]:
    """Return the statements of a file and its classes. One that is broken is read def by def."""
    statements = []
    for texts in ([data], re.split(rb"\n(?=\S)", data)):
        for text in texts:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                for node in ast.parse(text).body:
                    statements += node.body if isinstance(node, ast.ClassDef) else [node]
        if statements:
            break
    return statements


def literals_behind(task: Task, submission: Submission) -> set[str]:
    """Return the pieces of the literals in a task's code and in whatever that names, less docstrings."""
    unread = {node for source in submission.modules.values() for node in statements_in(source.data)}
    names, literals = {task.name, "__init__"}, []
    while reached := {node for node in unread if task.target.kind == "program" or names & defined_by(node)}:
        unread -= reached
        parts = [part for node in reached for part in ast.walk(node)]
        docstrings = {part.value for part in parts if isinstance(part, ast.Expr)}
        literals += [part.value for part in parts if isinstance(part, ast.Constant) and part not in docstrings]
        names |= names_used_by(reached)
    return pieces_of(literals)


def defined_by(node: ast.stmt) -> set[str]:
    """Return the names that a statement defines, or adds to."""
    match node:
        case ast.FunctionDef(name):
            return {name}
        case ast.Assign(targets):
            return {part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)}
        case ast.AnnAssign(ast.Name(name)):
            return {name}
    return set()


def near(value: Any, random: Random) -> Any:
    """Return a value like this one, or a call with some of what it is given a little changed."""
    if isinstance(value, Call):
        typed = near(value.typed, random)
        arguments = typed if value.target.kind == "program" else near(value.arguments, random)
        files = near(dict(value.files), random)
        return replace(value, arguments=arguments or (), typed=typed, files=files)
    if isinstance(value, After):
        return After(near(value._last_call, random))
    if isinstance(value, Thing):
        return Thing(value._shape, near(value._values, random))
    if isinstance(value, dict):
        return type(value)({key: near(part, random) for key, part in value.items()})
    if isinstance(value, tuple | list | set):
        parts = sorted(value, key=repr) if isinstance(value, set) else value
        return type(value)([near(part, random) for part in parts])
    if isinstance(value, str):
        return PIECE.sub(lambda piece: near_piece(piece[0], random), value)
    return value + random.choice([0, 0, 0, 1, 1, 2, 3, 4, -1]) if is_number(value) else value


def near_piece(piece: str, random: Random) -> str:
    """Return a word or a number of a text, perhaps a little changed."""
    if piece.isdecimal() and len(piece) < 20:
        return str(abs(near(int(piece), random)))
    return random.choice([piece, piece + piece[-1], piece[::-1], piece[:-1] or piece])
