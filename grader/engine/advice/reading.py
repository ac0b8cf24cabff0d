"""Find things in a student's text: a function, its loops, its names. Nothing here runs it, or fails on it."""

import ast
import warnings
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

from ...calls import Call, walk

LONGEST = 40_000  # characters; Python 3.10's parser can crash on one expression that is much longer
DEEPEST = 60  # levels of a tree
IN_PLACE = ("append", "extend", "insert", "remove", "sort", "reverse", "clear", "shuffle")  # these give None
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
Node = TypeVar("Node", bound=ast.AST)


@lru_cache(maxsize=8)
def parsed(source: str) -> ast.Module:
    """Return a file's tree. It is empty if the text is too long, nests too deeply or is not Python."""
    empty = ast.Module([], [])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source) if len(source) <= LONGEST else empty
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return empty
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return empty if level else tree


def statements_in(node: ast.AST) -> Iterator[ast.AST]:
    """Yield every statement below a node, without going through any expression."""
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in getattr(node, field, ()):
            yield child
            yield from statements_in(child)


def inside(node: ast.AST, kind: type[Node]) -> Iterator[Node]:
    """Yield the nodes of one kind below a node, in the order written, less those of functions and classes in it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, kind):
            yield child
        if not isinstance(child, SCOPES):
            yield from inside(child, kind)


def holds(node: ast.stmt | ast.expr, line: int) -> bool:
    """Return whether a line is one of a node's."""
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def code_of(node: ast.AST) -> str:
    """Return a node as Python, short enough to quote. Two that are written alike give the same."""
    try:
        code = ast.unparse(node)
    except ValueError:  # such as a number of thousands of digits
        return "..."
    return code if len(code) <= 60 else f"{code[:57]}..."


def called_name(node: ast.AST) -> str:
    """Return the name of the function or method that a node calls, if it is a call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def bindings(scope: ast.AST) -> dict[str, list[int]]:
    """Return the lines on which a function, a class or a file gives each of its names a value."""
    lines: dict[str, list[int]] = {}
    for node in inside(scope, ast.AST):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                lines.setdefault(name, []).append(node.lineno)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                lines.setdefault(name, []).append(node.lineno)
            case ast.alias():
                lines.setdefault(node.asname or node.name.partition(".")[0], []).append(node.lineno)
    return lines


def always_leaves(block: list[ast.stmt]) -> bool:
    """Return whether some statements surely end in a return or a raise, and so never run past their end."""
    for statement in block:
        match statement:
            case ast.Return() | ast.Raise():
                return True
            case ast.If(body=body, orelse=otherwise) if always_leaves(body) and always_leaves(otherwise):
                return True
            case ast.While(test=ast.Constant(value=True)) if not any(inside(statement, ast.Break)):
                return True
    return False


def size_of(call: Call | None) -> tuple[int, int]:
    """Return how much a call is given: its parts and words, and then the sum of its whole numbers."""
    given = [*call.arguments, *(call.typed or ()), *call.files.values()] if call else []
    parts = sum(1 + len(part.split()) if isinstance(part, str) else 1 for part in walk(given))
    return parts, sum(abs(each) for each in given if type(each) is int)


@dataclass
class Function:
    """One function of the student's. For code outside every function, or text that cannot be read, the file."""

    node: ast.FunctionDef | ast.Module
    file: ast.Module

    @classmethod
    def at(cls, source: str, line: int) -> "Function":
        """Return the innermost function that holds a line."""
        file = parsed(source)
        around = [node for node in ast.walk(file) if isinstance(node, ast.FunctionDef) and holds(node, line)]
        return cls(around[-1] if around else file, file)

    @classmethod
    @lru_cache(maxsize=8)
    def named(cls, source: str, name: str) -> "Function | None":
        """Return the function or method of a name, if a file has just one and no decorator has altered it."""
        file = parsed(source)
        found = [node for node in statements_in(file) if isinstance(node, ast.FunctionDef) and node.name == name]
        return cls(found[0], file) if len(found) == 1 and not found[0].decorator_list else None

    @property
    def name(self) -> str:
        """Its name; a file has none."""
        return self.node.name if isinstance(self.node, ast.FunctionDef) else ""

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing but a docstring, `pass`, `...` or a bare `return`."""
        texts = [node for node in self.node.body if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)]
        return all(node in texts or code_of(node) in ("pass", "return") for node in self.node.body)

    @cached_property
    def parameters(self) -> list[str]:
        """The names of its parameters."""
        if isinstance(self.node, ast.Module):
            return []
        return [parameter.arg for parameter in self.node.args.posonlyargs + self.node.args.args]

    def all(self, kind: type[Node]) -> list[Node]:
        """Return its nodes of one kind."""
        return [node for node in self.nodes if isinstance(node, kind)]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """All of its nodes, in the order written."""
        return list(inside(self.node, ast.AST))

    @cached_property
    def loops(self) -> list[ast.For | ast.While]:
        """Its loops, each before those inside it."""
        return [node for node in self.all(ast.stmt) if isinstance(node, ast.For | ast.While)]

    def on_line(self, line: int) -> list[ast.expr]:
        """Return its expressions that take in a line."""
        return [node for node in self.all(ast.expr) if holds(node, line)]

    def empty_parameter(self, call: Call | None) -> tuple[str, object] | None:
        """Return the parameter to which a call of this function gave an empty list, tuple or text, and that value."""
        if call and call.target.name == self.name:
            for name, value in zip(self.parameters, call.arguments, strict=False):
                if type(value) in (list, tuple, str) and not value:
                    return name, value
        return None

    def other_kind_of_empty(self, name: str, value: object, lines: Container[int]) -> str:
        """Say so if, on some lines, it tests a parameter for () alone and was given [], or the other way round."""
        tests = {code_of(node) for node in self.all(ast.Compare) if node.lineno in lines}
        wrong = {"[]": "()", "()": "[]"}.get(repr(value))
        if f"{name} == {wrong}" in tests and f"{name} == {value!r}" not in tests:
            return f"Here {name} is {value!r}, which is not equal to {wrong}. Which cases does that test miss?"
        return ""

    def gives_none(self, node: ast.AST | None) -> str:
        """Say so if a node calls print, or a list's method that gives None, and no function of the file's own."""
        name = called_name(node) if node else ""
        if any(isinstance(each, ast.FunctionDef) and each.name == name for each in ast.walk(self.file)):
            return ""
        if name == "print":
            return "print() shows a value, but gives None. Is that None wanted?"
        if name in IN_PLACE and isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return f"On line {node.lineno}, .{name}() changes the list itself and gives None. Where does that None go?"
        return ""

    def set_to_none(self, name: str) -> str:
        """Say so if a name is given the None of such a call, as in x = x.append(1)."""
        assignments = [node for node in self.all(ast.Assign) if name in map(code_of, node.targets)]
        return next(filter(None, (self.gives_none(node.value) for node in assignments)), "")
