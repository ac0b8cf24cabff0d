"""Undo a student's trial that takes a name from their functions, as `list = [1, 2]` does.

A name is given back only if no function uses it as a variable, so that no meaning is guessed at.
"""

import ast
import builtins
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from types import ModuleType
from typing import Any

from .describe import compiled
from .records import Raised, Rescued
from .rescue import Function, Import, names_of, one_name_each

Definition = Function | Import | ast.ClassDef
# What may follow each word that defines a name. One pattern for all three takes ten times as long.
HEADINGS = [
    re.compile(r"def +\w+"),
    re.compile(r"class +\w+"),
    re.compile(r"import +(?!annotations)(?:\([\w\s,]*|.*)"),
]
WORD = re.compile(r"\w+")
# The place of the argument that is a function or a class, by what is called.
TAKES_A_FUNCTION = {"map": 0, "filter": 0, "defaultdict": 0, "reduce": 0, "isinstance": 1, "issubclass": 1}


def undo_trials(names: dict[str, Any], text: bytes | str, filename: str, called: Collection[str]) -> Iterator[Rescued]:
    """Give back such names in a module that has just run, and yield each. The checks call those in `called`."""
    suspects = hiding_names(names, text if isinstance(text, str) else text.decode("latin-1"))
    body = statements_of(text) if suspects else []
    for name in suspects:
        binders = [node for node in body if name in names_of(node)]
        definitions: list[ast.stmt] = [node for node in binders if isinstance(node, Definition)]
        if not binders or binders[-1] in definitions or not (definitions or hasattr(builtins, name)):
            continue
        uses = list(uses_of(name, names[name], body))
        if all(uses) and (uses or (definitions and name in called)):
            del names[name]
            with suppress(Exception):  # if it failed the first time, that has been noted
                exec(compiled(ast.Module(definitions[-1:], []), filename), names)
            raised = Raised(kind="rebound", name=name, frames=[])
            yield Rescued(what="trial", name=name, file=filename, line=binders[-1].lineno, raised=raised)


def hiding_names(names: dict[str, Any], text: str) -> list[str]:
    """Return a module's variables that may hide something. Most files have none, and need not be parsed."""
    values = [name for name, value in names.items() if not (callable(value) or isinstance(value, ModuleType))]
    variables = [name for name in values if not name.startswith("__")]
    headings = [found for pattern in HEADINGS for found in pattern.findall(text)] if variables else []
    defined = WORD.findall(" ".join(headings))
    return [name for name in variables if name in defined or hasattr(builtins, name)]


@lru_cache(maxsize=8)
def statements_of(text: bytes | str) -> list[ast.stmt]:
    """Return the top level of a file that has run."""
    return list(one_name_each(ast.parse(text).body))


def uses_of(name: str, value: Any, body: list[ast.stmt]) -> Iterator[bool]:
    """Yield, for each use of a module's name in a function or a method, whether this value is unfit for it."""
    methods = [each for node in body if isinstance(node, ast.ClassDef) for each in node.body]
    for function in [node for node in body + methods if isinstance(node, Function)]:
        nodes = [each for part in [function.args, *function.body] for each in ast.walk(part)]
        hints = {each for node in nodes if isinstance(node, ast.arg) for each in ast.walk(node)}
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name and node not in hints]
        is_parameter = any(isinstance(node, ast.arg) and node.arg == name for node in nodes)
        is_local = is_parameter or any(isinstance(use.ctx, ast.Store) for use in uses)
        if is_local and not any(isinstance(node, ast.Global) and name in node.names for node in nodes):
            continue
        unfit = {part for node in nodes for part in parts_that_need_more(node, uses, value)}
        yield from (use in unfit for use in uses)


def parts_that_need_more(node: ast.AST, uses: list[ast.Name], value: Any) -> list[ast.AST]:
    """Return the parts of an expression that must be a function, a class or a module, and not this value."""
    match node:
        case ast.Call(called, arguments):
            place = TAKES_A_FUNCTION.get(ast.unparse(called).rpartition(".")[2], len(arguments))
            passed = arguments[place : place + 1]
            return [called, *(each for argument in passed for each in getattr(argument, "elts", [argument]))]
        case ast.Attribute(holder, attribute) if holder in uses and not hasattr(value, attribute):
            return [holder]
        case ast.Compare(ast.Call(ast.Name("type"))):
            return [each for other in node.comparators for each in getattr(other, "elts", [other])]
        case ast.keyword("key", key):
            return [key]
    return []
