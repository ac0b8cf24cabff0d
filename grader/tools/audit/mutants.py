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
from ..build.starter import own_starter
from ..key.generate import shared_rules
from ..key.mistakes import staff_notes
from ..key.solution import solution_source
from ..key.source import definition, functions_in, is_action, is_filler, is_free_form, left_as_it_is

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
    function: str  # such as Account.deposit, bank._is_overdrawn, or fuel.py for a program's top level
    line: str  # the changed line; for a dropped statement, "drop: " and its first line
    source: str
    diff: str
    change: str  # in words, with its place

    def reason(self, part: Part) -> str:
        """Why no graded input can tell it from the solution, if the part's TOML file says so."""
        listed = staff_notes(part).get("equivalent", [])
        return next((each["reason"] for each in listed if any(self.is_named(each, n) for n in each["lines"])), "")

    def is_named(self, entry: dict[str, Any], line: str) -> bool:
        """Return whether a listed line is this one. Versions of Python differ in brackets and quotes."""
        return entry["function"] == self.function and bare(line) == bare(self.line)


def bare(line: str) -> str:
    """Return a line without its spaces, round brackets and quotes."""
    return re.sub(r"""[\s()'"]""", "", line)


def next_step(missed: list[Mutant]) -> str:
    """Say what to do about one function's mutants that earn full marks, with the entry that excuses them."""
    lines = json.dumps(list(dict.fromkeys(mutant.line for mutant in missed)), ensure_ascii=False)
    return (
        f"Add a test that fails on each. If there can be none, say why in staff/parts/{missed[0].part}.toml:"
        f'\n    [[equivalent]]\n    function = "{missed[0].function}"\n    reason = "..."\n    lines = {lines}'
    )


def mutants_of(part: Part) -> list[Mutant]:
    """Return every different mutant of what students write in a part."""
    tree = ast.parse(solution_source(part.assignment, part.name))
    original = ast.unparse(tree)
    found: dict[str, Mutant] = {}
    for name, node, left_alone in students_code(tree, part):
        for number, words in mutate(node, names_in(node, tree, part), left_alone):
            source = ast.unparse(tree)
            if source != original:
                lines = list(difflib.unified_diff(original.splitlines(), source.splitlines(), n=0, lineterm=""))[3:]
                lines = [f"{line[0]} {line[1:].strip()}" for line in lines]
                line = next(line[2:] for line in lines if line[0] == "+") if words else f"drop: {lines[0][2:]}"
                change = f"{part.name}.py, line {number}: no check notices if {words or 'this statement is left out'}"
                found.setdefault(source, Mutant(part.name, name, line, source, "\n".join(lines), change))
    return list(found.values())


def students_code(tree: ast.Module, part: Part) -> Iterator[tuple[str, ast.AST, list[ast.stmt]]]:
    """Yield each piece that students write a version of: its id, its node, and the statements to leave alone."""
    ids, handed_out = {task.id for task in part.tasks}, left_as_it_is(tree, own_starter(part) or "", part.name)
    for id, node in functions_in(tree, part.name).items():
        is_helper = re.search(r"\b_[^_]", id) or is_free_form(part)
        if id in ids or (is_helper and id not in handed_out):
            yield id, node, []
    for task in part.tasks:
        if task.target.kind == "value":
            yield task.id, tree, [node for node in tree.body if node is not definition(tree, task)]
        elif task.target.kind == "program":
            yield task.id, tree, [node for node in tree.body if not (is_action(node) or isinstance(node, ast.Assign))]


def names_in(function: ast.AST, tree: ast.Module, part: Part) -> Names:
    """Return what may be written in place of a name, and in place of a field."""
    nodes = list(ast.walk(function))
    local = [node.arg for node in nodes if isinstance(node, ast.arg)]
    local += [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    fields = [node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    pairs = MIXED_UP + shared_rules(part.assignment).get("MIXED_UP", [])
    return Names(sorted({*local, "min", "max", "any", "all"}), sorted({*fields, "floor"}), pairs)


def mutate(node: ast.AST, names: Names, left_alone: list[ast.stmt]) -> Iterator[tuple[int, str]]:
    """Make each change below a node in turn, pause, and undo it.

    Yield its line, and the change in words. A dropped statement has no words.
    """
    if isinstance(node, ast.Call) and is_ungraded(node):
        return
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "exc"):
            continue
        for index, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.AST) and not is_filler(child) and child not in left_alone:
                is_operator = not hasattr(child, "lineno")
                before = ast.unparse(node if is_operator else child)
                for other in alternatives(child, names):
                    changed = [*value[:index], other, *value[index + 1 :]] if isinstance(value, list) else other
                    setattr(node, field, changed)
                    words = f"`{before:.60}` becomes `{ast.unparse(node if is_operator else other):.60}`"
                    yield vars(node if is_operator else child)["lineno"], "" if isinstance(other, ast.Pass) else words
                    setattr(node, field, value)
                yield from mutate(child, names, [])


def is_ungraded(call: ast.Call) -> bool:
    """Return whether a call's arguments are only a prompt, or words for the error stream."""
    name, texts = ast.unparse(call.func), [each for each in call.args if isinstance(each, ast.Constant | ast.JoinedStr)]
    is_complaint = name.endswith("exit") and any(isinstance(getattr(each, "value", ""), str) for each in texts)
    return name == "input" or is_complaint or any(ast.unparse(each).endswith("stderr") for each in call.keywords)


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
