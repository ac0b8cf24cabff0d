"""Mutants of the solution: each has one operator, constant, name or statement changed."""

import ast
import difflib
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ...answers import Answers
from ...engine.grading.session import PytestSession
from ...engine.running.student_code import StudentCode
from ...rubric import Part
from ..build.starter import own_starter
from ..key.generate import shared_rules
from ..key.solution import solution_tree, solution_with
from ..key.source import definition, functions_in, is_action, is_filler, is_free_form, left_as_it_is, names_made_by
from .trials import parts_touched

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add], ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult], ast.Mod: [ast.Sub], ast.FloorDiv: [ast.Div], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In],
}  # fmt: skip
# Names that are mixed up, beside any two that differ in one letter. An assignment may add more.
MIXED_UP = [("self", "other"), ("min", "max"), ("any", "all"), ("ceil", "floor")]
UNGRADED = ("annotation", "returns", "decorator_list", "exc")  # fields of a node
Slips = Callable[[ast.AST], list[Any]]  # gives the nodes that might be written for one


class Mutant(NamedTuple):
    """A module of the solution with one change in one function."""

    part: str
    function: str  # such as Account.deposit, bank._is_overdrawn, or fuel.py for a top level
    line: str  # the changed line; for a dropped statement, "drop: " and its first line
    source: str
    diff: str
    change: str  # in words, with its place


def bare(line: str) -> str:
    """Return a line less its spaces, round brackets and quotes, which Pythons write differently."""
    return re.sub(r"""[\s()'"]""", "", line)


def is_caught(session: PytestSession, mutant: Mutant) -> bool:
    """Return whether a mutant fails a check of its part, or of any that may test a free-form one."""
    key, course, sources = session.key, session.key.course, {mutant.part: mutant.source}
    parts = parts_touched(course, sources) if is_free_form(course.part(mutant.part)) else [mutant.part]
    checks = [check for task in course.tasks if task.part.name in parts for check in task.checks]
    checks.sort(key=lambda check: check.task.id != mutant.function)  # its own are likeliest to fail
    key.prepare(checks)
    code = StudentCode(solution_with(course, sources), course, session.launcher)
    return any(session.run(check, Answers(check, code, partial(key.generated, check))) for check in checks)


def mutants_of(part: Part) -> list[Mutant]:
    """Return every different mutant of what students write in a part."""
    tree = solution_tree(part.assignment, part.name)
    original, found = ast.unparse(tree), dict[str, Mutant]()
    pairs = MIXED_UP + shared_rules(part.assignment).get("MIXED_UP", [])
    fields = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)} | {"floor"}
    for name, piece, left_alone in students_code(tree, part):
        variables = {node.arg for node in ast.walk(piece) if isinstance(node, ast.arg)}
        variables |= names_made_by(ast.Module([piece], [])) | {"min", "max", "any", "all"}
        slips = partial(alternatives, variables=variables, fields=fields, pairs=pairs)
        for number, change in mutate(piece, slips, left_alone):
            if (source := ast.unparse(tree)) != original and source not in found:
                diff = difference(original, source)
                added = [each[2:] for each in diff if each[0] == "+"]
                line = added[0] if change else f"drop: {diff[0][2:]}"
                change = change or "this statement is left out"
                words = f"{part.name}.py, line {number}: no check notices if {change}"
                found[source] = Mutant(part.name, name, line, source, "\n".join(diff), words)
    return list(found.values())


def difference(old: str, new: str) -> list[str]:
    """Return the lines that differ between two texts, each after a - or a +."""
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))
    return [f"{line[0]} {line[1:].strip()}" for line in lines[3:]]


def students_code(tree: ast.Module, part: Part) -> Iterator[tuple[str, Any, list[ast.stmt]]]:
    """Yield each piece that students write: its id, its node, and the statements to leave alone."""
    ids = {task.id for task in part.tasks}
    handed_out = left_as_it_is(tree, own_starter(part) or "", part.name)
    for id, node in functions_in(tree, part.name).items():
        is_helper = re.search(r"\b_[^_]", id) or is_free_form(part)
        if id in ids or (is_helper and id not in handed_out):
            yield id, node, []
    for task in part.tasks:
        if task.target.kind == "value":
            yield task.id, tree, [node for node in tree.body if node is not definition(tree, task)]
        elif task.target.kind == "program":
            definitions = [node for node in tree.body if not is_action(node)]
            yield task.id, tree, [node for node in definitions if not isinstance(node, ast.Assign)]


def mutate(node: Any, slips: Slips, left_alone: list[ast.stmt]) -> Iterator[tuple[int, str]]:
    """Make each change below a node, yield its line and its words (none for a drop), and undo it."""
    for field, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            if not is_graded(node, field, child) or child in left_alone:
                continue
            shown: Any = child if hasattr(child, "lineno") else node  # an operator is shown in use
            before = ast.unparse(shown)
            for other in slips(child):
                changed = [*children[:index], other, *children[index + 1 :]]
                setattr(node, field, changed if children is value else other)
                after = ast.unparse(other if shown is child else node)
                words = f"`{before:.60}` becomes `{after:.60}`"
                yield shown.lineno, "" if isinstance(other, ast.Pass) else words
                setattr(node, field, value)
            yield from mutate(child, slips, [])


def is_graded(node: ast.AST, field: str, child: Any) -> bool:
    """Return whether a piece of a node is code that counts: no type hint, prompt or complaint."""
    match node:
        case ast.Call(ast.Name("input")):
            return False
        case ast.Call(function, [ast.Constant(str()) | ast.JoinedStr()]) if ast.unparse(function).endswith("exit"):
            return False
        case ast.Call(keywords=named) if any(ast.unparse(each).endswith("stderr") for each in named):
            return False
    return field not in UNGRADED and isinstance(child, ast.AST) and not is_filler(child)


def alternatives(node: ast.AST, variables: set[str], fields: set[str], pairs: list[Any]) -> list[Any]:
    """Return what a slip of the hand might put in place of a node."""
    match node:
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(value=str(value)):
            return [ast.Constant(value[1:]), ast.Constant(value.replace("2", "3"))]
        case ast.Name(id=name, ctx=ast.Load()):
            return [ast.Name(other) for other in mixed_up(name, variables, pairs)]
        case ast.Attribute(attr=name):
            return [ast.Attribute(node.value, other) for other in mixed_up(name, fields, pairs)]
        case ast.UnaryOp():
            return [node.operand]
        case ast.Call(args=[first, second, *rest]):
            return [ast.Call(node.func, [second, first, *rest], node.keywords)]
        case ast.Call(func=ast.Name(id="abs"), args=[inside]):
            return [inside]
        case ast.stmt():
            return [ast.Pass()]
    return [operator() for operator in OPERATORS.get(type(node), [])]


def mixed_up(name: str, names: set[str], pairs: list[Any]) -> list[str]:
    """Return a name's partners, and the nearest of the names that differ from it in one letter."""
    partners = [other for other in sorted(names) if (name, other) in pairs or (other, name) in pairs]
    as_long = [other for other in sorted(names) if len(other) == len(name)]
    near = [other for other in as_long if sum(map(str.__ne__, name, other)) == 1]
    near.sort(key=lambda other: abs(sum(map(ord, name)) - sum(map(ord, other))))
    return partners + near[:1]
