"""Undo a student's trial that takes a name from their functions, as `list = [1, 2]` or `count = count("a")` does.

A name is given back only if no function uses it as a variable, so that no function's meaning is guessed at.
"""

import ast
import builtins
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from types import ModuleType
from typing import Any

from .records import Raised, Rescued
from .rescue import Function, names_of, one_name_each

DEFINITIONS = Function | ast.ClassDef | ast.Import | ast.ImportFrom
HEADING = re.compile(r"(?:def|class) +\w+|import +(?:\([\w\s,]*|.*)")
TAKES_A_FUNCTION = {"map": 0, "filter": 0, "defaultdict": 0, "reduce": 0, "isinstance": 1, "issubclass": 1}  # and where


def undo_trials(names: dict[str, Any], text: bytes | str, filename: str, called: Collection[str]) -> Iterator[Rescued]:
    """Give back such names in a module that has just run, and yield each. `called` are those that the checks call."""
    values = [name for name, value in names.items() if not (callable(value) or isinstance(value, ModuleType))]
    headings = HEADING.findall(text if isinstance(text, str) else text.decode("latin-1")) if values else []
    known = {*vars(builtins), *re.findall(r"\w+", " ".join(headings))}  # so that few files need to be parsed
    for name in [name for name in values if name in known and not name.startswith("__")]:
        tree = tree_of(text)
        binders = [each for node in tree.body for each in one_name_each(node) if name in names_of(each)]
        definitions = [node for node in binders if isinstance(node, DEFINITIONS)]
        if not binders or isinstance(binders[-1], DEFINITIONS) or not (definitions or hasattr(builtins, name)):
            continue
        uses = [is_needed_back(use, around, names[name]) for use, around in uses_of(name, tree)]
        if all(uses) and (uses or (definitions and name in called)):
            del names[name]
            with suppress(Exception):  # if it failed the first time, that has been noted
                exec(compile(ast.Module([*definitions[-1:]], []), filename, "exec", dont_inherit=True), names)
            raised = Raised(kind="rebound", name=name, frames=[])
            yield Rescued(what="trial", name=name, file=filename, line=binders[-1].lineno, raised=raised)


@lru_cache(maxsize=8)
def tree_of(text: bytes | str) -> ast.Module:
    """Return the tree of a file that has run."""
    return ast.parse(text)


def uses_of(name: str, tree: ast.Module) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each use of a module's name in its functions and methods, and the expression around that."""
    scopes = [each for node in tree.body for each in (node.body if isinstance(node, ast.ClassDef) else [node])]
    for function in [node for node in scopes if isinstance(node, Function)]:
        nodes = [each for part in [function.args, *function.body] for each in ast.walk(part)]
        is_global = any(isinstance(node, ast.Global) and name in node.names for node in nodes)
        variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        if is_global or name not in variables | {node.arg for node in nodes if isinstance(node, ast.arg)}:
            for around in [node for node in nodes if not isinstance(node, ast.arg | ast.Tuple | ast.List | ast.Set)]:
                parts = [each for part in ast.iter_child_nodes(around) for each in [part, *getattr(part, "elts", [])]]
                yield from ((part, around) for part in parts if isinstance(part, ast.Name) and part.id == name)


def is_needed_back(use: ast.AST, around: ast.AST, value: Any) -> bool:
    """Return whether a use of a name makes sense only with a function, a class or a module, and not with this value."""
    match around:
        case ast.Call(func=called, args=arguments):
            place = TAKES_A_FUNCTION.get(ast.unparse(called).rpartition(".")[2], len(arguments))
            return use is called or any(use in ast.walk(each) for each in arguments[place : place + 1])
        case ast.Attribute(attr=name):
            return not hasattr(value, name)
        case ast.Compare(left=ast.Call(func=ast.Name("type"))) | ast.keyword("key"):
            return True
    return False
