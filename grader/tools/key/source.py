"""Rewrite the solution's text: give a task another body, or turn tasks into stubs."""

import ast
import re
import sys
from textwrap import dedent, indent

from ...rubric import Task


def definition(tree: ast.Module, task: Task) -> ast.stmt:
    """Return the statement that defines a task's function, class or constant."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == task.target.cls]
    for node in classes[0].body if classes else tree.body:
        is_right_kind = isinstance(node, ast.FunctionDef) or task.target.kind in ("value", "class")
        if is_right_kind and task.name in names_made_by(node):
            return node
    raise LookupError(f"The solution does not define {task.id}.")


def names_made_by(node: ast.stmt) -> set[str]:
    """Return the names that a statement defines."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


def with_bodies(source: str, bodies: dict[Task, str]) -> str:
    """Return a module with other bodies for some tasks. Their signatures and docstrings stay; their comments go.

    A program's body is its whole file, and a constant's is the lines that stand in its place.
    """
    for task, body in bodies.items():
        if task.target.kind == "program":
            return dedent(body).strip("\n") + "\n"
    tree, lines = ast.parse(source), lines_of(source)
    functions = [(definition(tree, task), body) for task, body in bodies.items()]
    for function, body in sorted(functions, key=lambda pair: -pair[0].lineno):
        if not isinstance(function, ast.FunctionDef):
            lines[function.lineno - 1 : function.end_lineno] = [dedent(body).strip("\n") + "\n"]
            continue
        first = function.body[0]
        margin = lines[first.lineno - 1].encode()[: first.col_offset].decode()
        if margin.strip():  # as in `def double(x): return 2 * x`
            start, head, margin = (
                first.lineno - 1,
                f"{margin.rstrip()}\n",
                margin_of(lines[function.lineno - 1]) + "    ",
            )
        else:
            start, head = body_start(function, lines), ""
        lines[start : body_end(function, lines)] = [head + indent(dedent(body).strip("\n"), margin) + "\n"]
    return "".join(lines)


def lines_of(source: str) -> list[str]:
    """Return a text's lines with their ends, as Python counts them."""
    return [f"{line}\n" for line in source.removesuffix("\n").split("\n")]


def margin_of(line: str) -> str:
    """Return the spaces or tabs that a line starts with."""
    return line[: len(line) - len(line.lstrip())]


def body_start(function: ast.FunctionDef, lines: list[str]) -> int:
    """Return the index of the first line after a function's docstring, or else after its signature."""
    first = function.body[0]
    if ast.get_docstring(function) is not None:
        return first.end_lineno or first.lineno
    start = min(each.lineno for each in [first, *getattr(first, "decorator_list", [])]) - 1
    while not lines[start - 1].partition("#")[0].strip():
        start -= 1
    return start


def body_end(function: ast.FunctionDef, lines: list[str]) -> int:
    """Return the index of the first line after a function, and after any comments that are indented under it."""
    end = function.end_lineno or function.lineno
    for index in range(end, len(lines)):
        if lines[index].strip():
            if len(margin_of(lines[index])) <= function.col_offset:
                break
            end = index + 1
    return end


def with_stubs(source: str, labels: dict[Task, str]) -> str:
    """Return a module in which some tasks are stubs, less the private names and imports that only they used."""
    programs = [task for task in labels if task.target.kind == "program"]
    source = with_bodies(source, {task: stub_of(task, label) for task, label in labels.items() if task not in programs})
    # Of a program's file, only the other tasks and what they use are not the program itself.
    wanted = {task.target.cls or task.name for task in programs[0].part.tasks} if programs else None
    while True:
        tree, lines = ast.parse(source), lines_of(source)
        unused = [node for node in tree.body if is_unused(node, tree, wanted)]
        if not unused:
            return re.sub(r"\n{4,}", "\n\n\n", source).rstrip() + "\n"
        for node in reversed(unused):
            start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
            while start and lines[start - 1].startswith("#"):
                start -= 1
            del lines[start : node.end_lineno]
        source = "".join(lines)


def stub_of(task: Task, label: str) -> str:
    """Return what stands in the place of a task that is not written."""
    if task.target.kind == "value":
        return f"# Task {label}: define {task.name} here."
    return f'raise NotImplementedError("Task {label}")'


def is_unused(node: ast.stmt, tree: ast.Module, wanted: set[str] | None) -> bool:
    """Return whether a top-level statement can go: nothing uses its names, and they are private, or not `wanted`."""
    names = names_made_by(node)
    if isinstance(node, ast.Import | ast.ImportFrom):
        module = (node.module or "") if isinstance(node, ast.ImportFrom) else node.names[0].name
        is_standard = not getattr(node, "level", 0) and module.partition(".")[0] in sys.stdlib_module_names
        if not is_standard or names & {"math", "annotations"}:  # students will want these
            return False
    elif wanted is None:
        if not names or not all(name[0] == "_" for name in names):
            return False
    elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign):
        return True
    elif names & wanted:
        return False
    others = (each for other in tree.body if other is not node for each in ast.walk(other))
    return not any(isinstance(each, ast.Name) and each.id in names for each in others)
