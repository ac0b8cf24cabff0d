"""Find things in a student's text: a function, its loops, its names. Nothing here runs it."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from ...calls import Call, walk

LONGEST = 40_000  # characters; Python 3.10's parser can crash on a much longer expression
DEEPEST = 60  # levels of a tree
IN_PLACE = ("append", "extend", "insert", "remove", "sort", "reverse", "clear", "shuffle")
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
Node = TypeVar("Node", bound=ast.AST)


@lru_cache(maxsize=8)
def parsed(source: str) -> ast.Module:
    """Return a file's tree. It is empty if the text is too long, too deep or not Python."""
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


def statements_in(node: ast.AST, kind: type[Node]) -> Iterator[Node]:
    """Yield every statement of one kind below a node, each before those inside it."""
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in getattr(node, field, ()):
            if isinstance(child, kind):
                yield child
            yield from statements_in(child, kind)


def inside(node: ast.AST, kind: type[Node]) -> Iterator[Node]:
    """Yield the nodes of one kind below a node, less those of the functions and classes in it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, kind):
            yield child
        if not isinstance(child, SCOPES):
            yield from inside(child, kind)


def head_of(statement: ast.stmt) -> list[ast.expr]:
    """Return a statement's own expressions: of an `if` or a loop, those before the colon."""
    return [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]


def lines_in(node: ast.stmt | ast.expr) -> range:
    """Return the numbers of a node's lines."""
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def code_of(node: ast.AST) -> str:
    """Return a node as Python, short enough to quote. Two that are written alike give the same."""
    try:
        code = ast.unparse(node)
    except ValueError:  # such as a number of thousands of digits
        return "..."
    return code if len(code) <= 60 else f"{code[:57]}..."


def called_name(node: ast.AST | None) -> str:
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
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                lines.setdefault(name, []).append(node.lineno)
            case ast.alias(name, other_name):
                lines.setdefault(other_name or name.partition(".")[0], []).append(node.lineno)
    return lines


def size_of(call: Call | None) -> tuple[int, int]:
    """Return how much a call is given: its parts and words, and the sum of its whole numbers."""
    given = [*call.arguments, *(call.typed or ()), *call.files.values()] if call else []
    parts = sum(1 + len(part.split()) if isinstance(part, str) else 1 for part in walk(given))
    return parts, sum(abs(each) for each in given if type(each) is int)


@dataclass
class Function:
    """One function of the student's. For code outside every function it is the file, with no name."""

    node: ast.FunctionDef | ast.Module
    file: ast.Module
    name: str = ""

    @classmethod
    def at(cls, source: str, line: int) -> "Function":
        """Return the innermost function that holds a line."""
        file = parsed(source)
        around = [node for node in statements_in(file, ast.FunctionDef) if line in lines_in(node)]
        return cls(around[-1], file, around[-1].name) if around else cls(file, file)

    @classmethod
    @lru_cache(maxsize=16)
    def named(cls, source: str, name: str) -> "Function | None":
        """Return the function of a name, if a file has just one and no decorator has altered it."""
        file = parsed(source)
        found = [node for node in statements_in(file, ast.FunctionDef) if node.name == name]
        return cls(found[0], file, name) if len(found) == 1 and not found[0].decorator_list else None

    def all(self, kind: type[Node]) -> list[Node]:
        """Return its nodes of one kind, in the order written."""
        return list(inside(self.node, kind))

    def on_line(self, line: int) -> list[ast.expr]:
        """Return its expressions that take in a line."""
        return [node for node in self.all(ast.expr) if line in lines_in(node)]

    def empty_parameter(self, call: Call | None) -> str:
        """Return a parameter to which a call of this function gave an empty list, tuple or text."""
        if call and call.target.name == self.name:
            for parameter, value in zip(self.all(ast.arg), call.arguments, strict=False):
                if type(value) in (list, tuple, str) and not value:
                    return parameter.arg
        return ""
