"""Mechanical mutants of the solution: each has one operator, comparison, constant, name or statement changed."""

import ast
import difflib
import json
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...rubric import Part
from ..key.generate import shared_rules
from ..key.mistakes import staff_notes
from ..key.solution import solution_source

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add], ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult], ast.Mod: [ast.Sub], ast.FloorDiv: [ast.Div], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In],
}  # fmt: skip
# Names that are mixed up, beside any two that differ in one letter. MIXED_UP in staff/parts/__init__.py adds more.
MIXED_UP = [("self", "other"), ("min", "max"), ("any", "all"), ("ceil", "floor")]


class Names(NamedTuple):
    """What may be written in place of a name in one function."""

    variables: list[str]
    attributes: list[str]
    pairs: list[tuple[str, str]]


@dataclass
class Mutant:
    """A module of the solution with one change in one function."""

    part: str
    function: str  # such as Account.deposit, or bank._is_overdrawn
    line: str  # the changed line; for a dropped statement, "drop: " and its first line
    source: str
    diff: str

    def reason(self, part: Part) -> str:
        """Why no graded input can tell it from the solution, if the part's TOML file says so."""
        listed = staff_notes(part).get("equivalent", [])
        return next((each["reason"] for each in listed if any(self.is_named(each, n) for n in each["lines"])), "")

    def next_step(self) -> str:
        """Say what to do if it earns full marks, with the entry that would excuse it."""
        return (
            f"Add a case that it fails. If there can be none, say why in staff/parts/{self.part}.toml:\n"
            f'    [[equivalent]]\n    function = "{self.function}"\n    reason = "..."\n'
            f"    lines = [{json.dumps(self.line, ensure_ascii=False)}]"
        )

    def is_named(self, entry: dict[str, Any], line: str) -> bool:
        """Return whether a listed line is this one. Versions of Python differ in brackets and quotes."""
        return entry["function"] == self.function and bare(line) == bare(self.line)


def bare(line: str) -> str:
    """Return a line without its spaces, round brackets and quotes."""
    return re.sub(r"""[\s()'"]""", "", line)


def mutants_of(part: Part) -> list[Mutant]:
    """Return every different mutant of a part's tasks and private helpers."""
    tree = ast.parse(solution_source(part.assignment, part.name))
    original = ast.unparse(tree)
    found: dict[str, Mutant] = {}
    for name, function in functions_of(tree, part):
        for dropped in mutate(function, names_in(function, tree, part)):
            source = ast.unparse(tree)
            if source != original:
                lines = list(difflib.unified_diff(original.splitlines(), source.splitlines(), n=0, lineterm=""))[3:]
                lines = [f"{line[0]} {line[1:].strip()}" for line in lines]
                line = f"drop: {lines[0][2:]}" if dropped else next(line[2:] for line in lines if line[0] == "+")
                found.setdefault(source, Mutant(part.name, name, line, source, "\n".join(lines)))
    return list(found.values())


def functions_of(tree: ast.Module, part: Part) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Yield the functions that students write, or write their own version of."""
    ids = {task.id for task in part.tasks}
    for top in tree.body:
        owner, nodes = (top.name, top.body) if isinstance(top, ast.ClassDef) else (part.name, [top])
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                name = f"{owner}.{node.name}"
                if name in ids or re.search(r"\b_[^_]", name):
                    yield name, node


def names_in(function: ast.FunctionDef, tree: ast.Module, part: Part) -> Names:
    """Return what may be written in place of a name, and in place of a field."""
    nodes = list(ast.walk(function))
    local = [node.arg for node in nodes if isinstance(node, ast.arg)]
    local += [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    fields = [node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    pairs = MIXED_UP + shared_rules(part.assignment).get("MIXED_UP", [])
    return Names(sorted({*local, "min", "max", "any", "all"}), sorted({*fields, "floor"}), pairs)


def mutate(node: ast.AST, names: Names) -> Iterator[bool]:
    """Make each change below a node in turn, pause, and undo it. Yield whether the change drops a statement."""
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "input":  # a prompt is not graded
        return
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "exc"):
            continue
        for index, child in enumerate(value if isinstance(value, list) else [value]):
            is_docstring = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
            if isinstance(child, ast.AST) and not is_docstring:
                for other in alternatives(child, names):
                    changed = [*value[:index], other, *value[index + 1 :]] if isinstance(value, list) else other
                    setattr(node, field, changed)
                    yield isinstance(other, ast.Pass)
                    setattr(node, field, value)
                yield from mutate(child, names)


def alternatives(node: ast.AST, names: Names) -> list[Any]:
    """Return what a slip of the hand might put in place of a node."""
    match node:
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(value=str(value)):
            return [ast.Constant(value[1:]), ast.Constant(value.replace("2", "3"))]
        case ast.Name(id=name, ctx=ast.Load()):
            return [altered(node, id=other) for other in mixed_up(name, names.variables, names.pairs)]
        case ast.Attribute(attr=name):
            return [altered(node, attr=other) for other in mixed_up(name, names.attributes, names.pairs)]
        case ast.UnaryOp():
            return [node.operand]
        case ast.Call(args=[first, second, *rest]):
            return [altered(node, args=[second, first, *rest])]
        case ast.Call(func=ast.Name(id="abs"), args=[inside]):
            return [inside]
        case ast.stmt():
            return [ast.Pass()]
    return [operator() for operator in OPERATORS.get(type(node), [])]


def altered(node: ast.AST, **fields: Any) -> ast.AST:
    """Return a copy of a node with some fields changed."""
    other = copy(node)
    vars(other).update(fields)
    return other


def mixed_up(name: str, names: list[str], pairs: list[tuple[str, str]]) -> list[str]:
    """Return a name's partners, and the nearest of the names that differ from it in one letter."""
    near = [other for other in names if len(other) == len(name) and sum(map(str.__ne__, name, other)) == 1]
    near.sort(key=lambda other: abs(sum(map(ord, name)) - sum(map(ord, other))))
    return [other for other in names if (name, other) in pairs or (other, name) in pairs] + near[:1]
