"""Notice work that is a table of the written answers, where no generator would catch it.

Calls near the written ones may break what a task takes for granted, so they cost no points. Work is only held for a
person, and only if it both has the answers in its text and parts from the solution on such a call.
"""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any

from ...answers import agrees, answering
from ...calls import After, Call, Thing, walk
from ...cases import Effect, Raises, each_answer
from ...compare import is_number
from ...engine.model.submission import Submission
from ...engine.running.student_code import StudentCode
from ...rubric import Case, Task
from .reference import NoAnswer, Reference, Tried, answered
from .solution import solution_source

NEARBY = 60  # calls for each task
PIECE = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+")
IN_ANY_CODE = {"0", "1"}


def holds_the_answers(submission: Submission, task: Task, cases: list[Case]) -> bool:
    """Return whether a task's code has most written answers as literals, and some that the solution has no need of."""
    theirs = literals_of(submission, task)
    answers = [pieces_of(answer_values(case)) - IN_ANY_CODE for case in cases]
    inputs = pieces_of([(case.call.arguments, case.call.typed, case.call.argv) for case in cases])
    telling = odd_literals(submission, task) & inputs.union(*answers)
    held = [answer <= theirs for answer in answers if answer]
    return bool(telling) and 2 * sum(held) >= len(held)


def odd_literals(submission: Submission, task: Task) -> set[str]:
    """Return the pieces of the literals in a task's code that the solution does without."""
    if task.target.kind in ("value", "constructor"):
        return set()
    ours = literals_behind(task, (solution_source(task.part.assignment, task.part.name).encode(),))
    return literals_of(submission, task) - ours - IN_ANY_CODE


def literals_of(submission: Submission, task: Task) -> set[str]:
    """Return the pieces of the literals in a student's code for a task."""
    return literals_behind(task, tuple(dict.fromkeys(source.data for source in submission.modules.values())))


def answer_values(case: Case) -> list[Any]:
    """Return what a case expects, as plain values."""
    answers = [each for each in each_answer(case.expected) if not isinstance(each, Raises)]
    return [each.value if isinstance(each, Effect) else each for each in answers]


def pieces_of(value: Any) -> set[str]:
    """Return the numbers and the words in a value, each in one spelling."""
    pieces = set()
    for part in walk(value):
        for piece in PIECE.findall(part) if isinstance(part, str) else [part]:
            if is_number(piece) or (isinstance(piece, str) and piece[0].isdigit()):
                with suppress(OverflowError, ValueError):
                    pieces.add(f"{abs(float(piece)):.6g}")
            elif isinstance(piece, str):
                pieces.add(piece.casefold())
    return pieces


@lru_cache(maxsize=8)
def statements_in(data: bytes) -> list[ast.stmt]:
    """Return a file's statements, and those of its classes. A file with a syntax error is read function by function."""
    for texts in ([data], re.split(rb"\n(?=\S)", data)):
        statements = []
        for text in texts:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                statements += ast.parse(text).body
        if statements:
            break
    return [each for node in statements for each in (node.body if isinstance(node, ast.ClassDef) else [node])]


@lru_cache(maxsize=64)
def literals_behind(task: Task, files: tuple[bytes, ...]) -> set[str]:
    """Return the pieces of the literals in a task's code, and in whatever that names. Trials and docstrings are not."""
    unread = [node for data in files for node in statements_in(data)]
    names, literals = {task.name, "__init__"}, []
    while reached := [node for node in unread if task.target.kind == "program" or names & defined_by(node)]:
        unread = [node for node in unread if node not in set(reached)]
        parts = [part for node in reached for part in ast.walk(node)]
        docstrings = {part.value for part in parts if isinstance(part, ast.Expr)}
        literals += [part.value for part in parts if isinstance(part, ast.Constant) and part not in docstrings]
        names |= {part.id for part in parts if isinstance(part, ast.Name)}
        names |= {part.attr for part in parts if isinstance(part, ast.Attribute)}
    return pieces_of(literals)


def defined_by(node: ast.stmt) -> set[str]:
    """Return the names that a statement defines, or adds to."""
    if isinstance(node, ast.FunctionDef):
        return {node.name}
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return {part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)}


def nearby_cases(task: Task, written: Tried, solution: Reference) -> list[Case]:
    """Return calls that differ a little from the written ones, and that the solution can answer, as cases."""
    random, cases = Random(task.id), []
    for case, reply in written:
        calls = [near_call(case.call, random) for _ in range(max(3, NEARBY // len(written)))]
        for near, its_reply in solution.attempt(task, [Case(call) for call in calls], [(case, reply)]):
            with suppress(NoAnswer):
                cases.append(answered(near, its_reply, task, [(case, reply)]))
    return cases


def near_call(call: Call, random: Random) -> Call:
    """Return a call with some of what it is given a little changed."""
    typed = call.typed and near(call.typed, random)
    arguments = typed if call.target.kind == "program" else near(call.arguments, random)
    return replace(call, arguments=arguments or (), typed=typed, files=near(dict(call.files), random))


def near(value: Any, random: Random) -> Any:
    """Return a value like this one."""
    if isinstance(value, After):
        return After(near_call(value._last_call, random))
    if isinstance(value, Thing):
        return Thing(value._shape, near(value._values, random))
    if isinstance(value, dict):
        return type(value)({key: near(part, random) for key, part in value.items()})
    if isinstance(value, tuple | list | set):
        return type(value)([near(part, random) for part in (sorted(value, key=repr) if type(value) is set else value)])
    if isinstance(value, str):
        return PIECE.sub(lambda piece: near_piece(piece[0], random), value)
    return value + random.choice([0, 0, 0, 1, 1, 2, 3, 4, -1]) if is_number(value) else value


def near_piece(piece: str, random: Random) -> str:
    """Return a word or a number of a text, perhaps a little changed."""
    if piece.isdecimal() and len(piece) < 20:
        return str(abs(near(int(piece), random)))
    return random.choice([piece, piece + piece[-1], piece[::-1], piece[:-1] or piece])


def first_parting(code: StudentCode, task: Task, cases: list[Case]) -> Call | None:
    """Return the first call on which some code and the solution differ."""
    replies = code.answer(task, cases, code.clock(task.part)) if cases else []
    for case, raw in zip(cases, replies, strict=False):
        reply = answering(raw, case, task)
        if reply.fault or not agrees(task, case.call, reply.value, case.expected):
            return case.call
    return None
