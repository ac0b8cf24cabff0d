"""Rewrite the solution's text: give a task another body, or turn tasks into stubs."""

import ast
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from textwrap import dedent, indent
from typing import TypeGuard

from ...rubric import Part, Task

Function = ast.FunctionDef | ast.AsyncFunctionDef
DEFINITIONS = Function | ast.ClassDef | ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom
GIVEN = "Given:"  # in the docstring of a function or class that students are meant to have


def definition(tree: ast.Module, task: Task) -> ast.stmt:
    """Return the statement that defines a task's function, class or constant."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == task.target.cls]
    for node in classes[0].body if classes else tree.body:
        is_right_kind = is_function(node) or task.target.kind in ("value", "class")
        if is_right_kind and task.name in names_made_by(node):
            return node
    raise LookupError(f"The solution does not define {task.id}.")


def names_made_by(node: ast.AST) -> set[str]:
    """Return the names that a statement defines."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, Function | ast.ClassDef):
        return {node.name}
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


def with_bodies(source: str, bodies: dict[Task, str]) -> str:
    """Return a module with other bodies for some tasks. Their signatures and docstrings stay; their comments go.

    A program's body is its whole file, and a constant's is the lines that stand in its place.
    """
    for task, body in bodies.items():
        if task.target.kind == "program":
            return dedent(body).strip("\n") + "\n"
    tree = ast.parse(source)
    return replaced(source, {definition(tree, task): body for task, body in bodies.items()})


def replaced(source: str, texts: Mapping[ast.stmt, str]) -> str:
    """Return a module with other text for some statements, or for a function's body. With no text, it goes whole."""
    lines, tree = lines_of(source), ast.parse(source)
    inner = {each for node in texts for each in ast.walk(node) if each is not node}
    places = {(node.lineno, node.col_offset) for node, text in texts.items() if not text}
    classes = [node.body for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    emptied = [body[0].lineno for body in classes if all((each.lineno, each.col_offset) in places for each in body)]
    for node in sorted(set(texts) - inner, key=lambda node: (-node.lineno, -node.col_offset)):
        text = dedent(texts[node]).strip("\n")
        if text and is_function(node):
            first = node.body[0]
            start, end = body_start(node, lines), body_end(node, lines)
        else:
            first, text = node, "pass" if node.lineno in emptied else text
            start, end = start_with_comments(node, lines), node.end_lineno or node.lineno
        head, margin = "", lines[first.lineno - 1].encode()[: first.col_offset].decode()
        if margin.strip():  # as in `def double(x): return 2 * x`
            start, head = first.lineno - 1, f"{margin.rstrip()}\n"
            margin = margin_of(lines[node.lineno - 1]) + "    " * head.endswith(":\n")
        lines[start:end] = [head + (indent(text, margin) + "\n" if text else "")]
    return "".join(lines)


def start_with_comments(node: ast.stmt, lines: list[str]) -> int:
    """Return the index of a statement's first line, counting its decorators and the comments just above."""
    start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return start


def lines_of(source: str) -> list[str]:
    """Return a text's lines with their ends, as Python counts them."""
    return [f"{line}\n" for line in source.removesuffix("\n").split("\n")]


def margin_of(line: str) -> str:
    """Return the spaces or tabs that a line starts with."""
    return line[: len(line) - len(line.lstrip())]


def body_start(function: Function, lines: list[str]) -> int:
    """Return the index of the first line after a function's docstring, or else after its signature."""
    first = function.body[0]
    if ast.get_docstring(function) is not None:
        return first.end_lineno or first.lineno
    start = min(each.lineno for each in [first, *getattr(first, "decorator_list", [])]) - 1
    while not lines[start - 1].partition("#")[0].strip():
        start -= 1
    return start


def body_end(function: Function, lines: list[str]) -> int:
    """Return the index of the first line after a function, and after any comments that are indented under it."""
    end = function.end_lineno or function.lineno
    for index in range(end, len(lines)):
        if lines[index].strip():
            if len(margin_of(lines[index])) <= function.col_offset:
                break
            end = index + 1
    return end


def with_stubs(source: str, labels: dict[Task, str], asked: Collection[str] = ()) -> str:
    """Return a module in which some tasks are stubs, less what only they used, and less any lines that try them out.

    A free-form file keeps no definition but the tasks, the `asked` names, what is marked as given, and what those use.
    """
    tasks = next(iter(labels)).part.tasks if labels else []
    named = [task for task in tasks if task.target.kind != "program"]
    program = "".join(f"# Task {labels[task]}: write the program here.\n" for task in labels if task not in named)
    if program and not named:
        return program
    tree = ast.parse(source)
    stubs = stubs_in(tree, {task: labels[task] for task in named if task in labels})
    constants = {task.name for task in labels if task.target.kind == "value"}
    wanted = {name for task in named for name in (task.target.cls, task.name)}
    trials = [node for node in tree.body if is_trial(node, wanted, constants) or (program and is_action(node))]
    if tasks and is_free_form(tasks[0].part):
        spare = {name for node in statements_of(tree) for name in names_made_by(node)}
    else:
        spare = names_used_by(trials) & {node.name for node in filter(is_function, tree.body)}
        spare |= {name for node in statements_of(tree) for name in names_made_by(node) if name[0] == "_"}
    source = pruned(replaced(source, dict.fromkeys(trials, "") | stubs), spare - wanted - set(asked))
    tree = ast.parse(source)
    for_comments = [task for task in labels if task.target.kind == "value" and task.name not in names_used_by([tree])]
    comments = {definition(tree, task): f"# Task {labels[task]}: define {task.name} here." for task in for_comments}
    source = replaced(source, comments)
    return f"{source}\n\n{program}" if program else source


def is_free_form(part: Part) -> bool:
    """Return whether students choose a file's helpers and constants: it is a program, or plain tests grade it."""
    has_tests = any(check.test for task in part.tasks for check in task.checks)
    return has_tests or not part.tasks or any(task.target.kind == "program" for task in part.tasks)


def stubs_in(tree: ast.Module, labels: dict[Task, str]) -> dict[ast.stmt, str]:
    """Return what takes the place of each function's body, or of each constant, that some tasks are."""
    stubs: dict[ast.stmt, str] = {}
    for task, label in labels.items():
        node, stub = definition(tree, task), f'raise NotImplementedError("Task {label}")'
        if isinstance(node, ast.ClassDef):  # a method that is a task of its own says so
            stubs = {each: stub for each in statements_of(node) if is_function(each) and not is_given(each)} | stubs
        elif is_function(node):
            stubs[node] = stub
        else:  # one line may make several constants
            stubs[node] = f"{stubs.get(node, '')}{task.name} = ...  # Task {label}\n"
    return stubs


def is_action(node: ast.stmt) -> bool:
    """Return whether a statement is a part of what a file does when it is run, and no definition."""
    return not (isinstance(node, DEFINITIONS) or is_filler(node))


def is_trial(node: ast.stmt, tasks: set[str], constants: set[str]) -> bool:
    """Return whether a top-level statement tries some tasks out, or has a hand in making one of some constants."""
    tries = is_action(node) and names_used_by([node]) & {"__name__", *tasks}
    return bool(tries or names_made_by(node) & constants)


def pruned(source: str, spare: set[str]) -> str:
    """Return a module less the standard imports, and the definitions of some names, that the rest has no need of."""
    tree = ast.parse(source)
    going = {node for node in statements_of(tree) if can_go(node, spare, is_member=node not in tree.body)}
    while True:
        used = names_used_by([tree], less=going)
        needed = {node for node in going if names_made_by(node) & used}
        if not needed:
            break
        going -= needed
    source = replaced(source, dict.fromkeys(going, ""))
    source = re.sub(r"\n{3,}(?=[ \t])", "\n\n", source)  # inside a class, one blank line is enough
    return re.sub(r"\n{4,}", "\n\n\n", source).strip("\n") + "\n"


def can_go(node: ast.stmt, spare: set[str], is_member: bool) -> bool:
    """Return whether a statement of a module, or a member of a class, may be left out if nothing uses it."""
    names = names_made_by(node)
    if isinstance(node, ast.Import | ast.ImportFrom):
        module = (node.module or "") if isinstance(node, ast.ImportFrom) else node.names[0].name
        is_standard = not getattr(node, "level", 0) and module.partition(".")[0] in sys.stdlib_module_names
        return is_standard and not names & {"math", "annotations", "*"}  # students will want these
    if is_member and (isinstance(node, ast.AnnAssign) or any(name.endswith("__") for name in names)):
        return False  # a field, or a method that Python calls
    return bool(names) and names <= spare and not is_given(node)


def statements_of(holder: ast.Module | ast.ClassDef) -> Iterator[ast.stmt]:
    """Yield the statements of a module or a class, and of each class in it that is not given."""
    for node in holder.body:
        yield node
        if isinstance(node, ast.ClassDef) and not is_given(node):
            yield from statements_of(node)


def functions_in(tree: ast.Module, module: str) -> dict[str, Function]:
    """Return a module's functions and methods that are not marked as given, by the ids that they have as tasks."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and not is_given(node)]
    bodies = [(module, tree.body), *((node.name, node.body) for node in classes)]
    members = [(owner, node) for owner, body in bodies for node in body]
    return {f"{owner}.{node.name}": node for owner, node in members if is_function(node) and not is_given(node)}


def left_as_it_is(tree: ast.Module, starter: str, module: str) -> set[str]:
    """Return the ids of the solution's functions and methods that an author's starter already has whole."""
    try:
        theirs = functions_in(ast.parse(starter), module)
    except SyntaxError:  # it has blanks to fill in
        return set()

    def work(function: Function) -> list[str]:
        return [ast.dump(node) for node in function.body if not is_filler(node)]

    return {id for id, ours in functions_in(tree, module).items() if id in theirs and work(theirs[id]) == work(ours)}


def names_used_by(nodes: Sequence[ast.AST], less: Collection[ast.AST] = ()) -> set[str]:
    """Return the names and the attributes that some code uses, outside some pieces of it."""
    inner = {each for node in nodes for each in ast.walk(node)} - {each for node in less for each in ast.walk(node)}
    names = {each.id for each in inner if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    return names | {each.attr for each in inner if isinstance(each, ast.Attribute)}


def is_function(node: ast.AST) -> TypeGuard[Function]:
    """Return whether a node is a `def`."""
    return isinstance(node, Function)


def is_filler(node: ast.AST) -> bool:
    """Return whether a statement does nothing: it is a docstring, `...` or `pass`."""
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def is_given(node: ast.stmt) -> bool:
    """Return whether students are meant to have a function or class as the solution has it."""
    return isinstance(node, Function | ast.ClassDef) and GIVEN in (ast.get_docstring(node) or "")
