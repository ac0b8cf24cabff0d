"""Rewrite the solution's text: give a task another body, or turn tasks into stubs."""

import ast
import re
from textwrap import dedent, indent

from ..rubric import Task


def definition(tree: ast.Module, task: Task) -> ast.FunctionDef:
    """Return the definition of a task's function."""
    owner = task.id.partition(".")[0]
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == owner]
    for node in classes[0].body if classes else tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == task.name:
            return node
    raise LookupError(f"The solution does not define {task.id}.")


def body_lines(function: ast.FunctionDef) -> slice:
    """Return which lines of its file a function's body takes, after its docstring."""
    first = function.body[0]
    return slice(first.end_lineno if ast.get_docstring(function) else first.lineno - 1, function.end_lineno)


def with_bodies(source: str, bodies: dict[Task, str]) -> str:
    """Return a module with other bodies for some tasks. Their signatures and docstrings stay."""
    tree, lines = ast.parse(source), source.splitlines(keepends=True)
    functions = [(definition(tree, task), body) for task, body in bodies.items()]
    for function, body in sorted(functions, key=lambda pair: -pair[0].lineno):
        lines[body_lines(function)] = [indent(dedent(body).strip("\n"), " " * (function.col_offset + 4)) + "\n"]
    return "".join(lines)


def with_stubs(source: str, labels: dict[Task, str]) -> str:
    """Return a module in which some tasks are stubs, less the private names and imports that only they used."""
    source = with_bodies(source, {task: f'raise NotImplementedError("Task {label}")' for task, label in labels.items()})
    while True:
        tree, lines = ast.parse(source), source.splitlines(keepends=True)
        unused = [node for node in tree.body if is_unused(node, tree)]
        if not unused:
            return re.sub(r"\n{4,}", "\n\n\n", source).rstrip() + "\n"
        for node in reversed(unused):
            start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
            while start and lines[start - 1].startswith("#"):
                start -= 1
            del lines[start : node.end_lineno]
        source = "".join(lines)


def is_unused(node: ast.stmt, tree: ast.Module) -> bool:
    """Return whether a top-level statement only makes private names, or imports, that nothing else uses."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = {alias.asname or alias.name for alias in node.names}
        if getattr(node, "level", 0) or names & {"math", "annotations"}:  # students will want these
            return False
    elif isinstance(node, ast.FunctionDef | ast.ClassDef):
        names = {node.name}
    else:
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    if not names or not (isinstance(node, ast.Import | ast.ImportFrom) or all(name[0] == "_" for name in names)):
        return False
    others = (each for other in tree.body if other is not node for each in ast.walk(other))
    return not any(isinstance(each, ast.Name) and each.id in names for each in others)
