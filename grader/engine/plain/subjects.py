"""Decide which function, method, class or constant of the solution a test is about."""

import ast
import re
from collections import Counter

from ..model.target import Target
from .transcript import Definition


def definitions_in(tree: ast.Module, module: str) -> dict[Definition, Target]:
    """Return what a module defines. A class stands for its constructor, if it has one of its own."""
    found: dict[Definition, Target] = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            found["", node.name] = Target("function", module, node.name)
        elif isinstance(node, ast.ClassDef):
            found[node.name, "__init__"] = Target("class", module, node.name)
            for method in (each.name for each in node.body if isinstance(each, ast.FunctionDef)):
                found[node.name, method] = Target.named(f"{node.name}.{method}", "")._replace(module=module)
            found["", node.name] = found[node.name, "__init__"]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for name in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(name, ast.Name):
                    found["", name.id] = Target("value", module, name.id)
    return found


def subject_of(test: str, used: list[Target], counts: Counter[Target]) -> Target | None:
    """Return which of the things that a test uses it is about. `counts` says how many tests use each.

    That is one which it is named after. Or else it is a function or a method, the one that the fewest tests use,
    and of those the last.
    """

    def rank(target: Target) -> tuple[int, ...]:
        name = letters(target.cls if target.kind == "constructor" else target.name)
        is_called = target.kind in ("function", "method")
        in_name = [len(name) * (name in letters(each)) for each in reversed(test.partition("[")[0].split("::"))]
        return is_called, *in_name, target.kind != "value", -counts[target]

    return max(reversed(used), key=rank, default=None)


def letters(name: str) -> str:
    return re.sub(r"^test|_", "", name.lower())


def reads_input(tree: ast.Module) -> bool:
    """Return whether to import a module makes it read typed lines. Every test is then about the program."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    is_guard = re.compile(r"if .*__name__").match
    waiting: list[ast.AST] = [
        node for node in tree.body if node not in functions.values() and not is_guard(ast.unparse(node))
    ]
    while waiting:
        calls = [ast.unparse(node.func) for node in ast.walk(waiting.pop()) if isinstance(node, ast.Call)]
        if any(name == "input" or "stdin" in name for name in calls):
            return True
        waiting += [functions.pop(part) for name in calls for part in re.findall(r"\w+", name) if part in functions]
    return False
