"""Take out of the solution what students are to write: for a starter, and for a loan."""

import ast
import re
import sys
from collections.abc import Collection
from functools import cache

from ...rubric import Part, Task
from .solution import solution_source
from .source import (
    Function,
    Import,
    definition,
    is_action,
    is_free_form,
    is_given,
    names_made_by,
    names_used_by,
    own_functions,
    parsed,
    replaced,
    statements_of,
    with_bodies,
)


@cache
def lendable(part: Part, allowed: frozenset[Task]) -> str:
    """Return a module of the solution with only these tasks, and the constants that they may need."""
    others = [task for task in part.tasks if task not in allowed or task.target.kind == "program"]
    labels = {task: task.id for task in others if task.target.kind != "value"}
    return with_stubs(part, solution_source(part.assignment, part.name), labels)


def with_stubs(part: Part, source: str, labels: dict[Task, str], asked: Collection[str] = ()) -> str:
    """Return a module with stubs for some tasks, less what only they used, and what tries them out.

    A free-form file keeps only the tasks, the `asked` names, what is given, and what those use.
    """
    programs = [task for task in labels if task.target.kind == "program"]
    ending = "".join(f"# Task {labels[task]}: write the program here.\n" for task in programs)
    if programs and programs == part.tasks:
        return ending
    tree, named = parsed(source), {task: labels[task] for task in labels if task not in programs}
    constants = {task.name: task for task in named if task.target.kind == "value"}
    wanted = {name for task in part.tasks for name in (task.target.cls, task.name)}
    tried = {"__name__", *wanted}
    trials = [node for node in filter(is_action, tree.body) if programs or names_used_by([node]) & tried]
    trials += [node for node in tree.body if names_made_by(node) & constants.keys()]
    spare = {name for node in statements_of(tree.body) for name in names_made_by(node)}
    if not is_free_form(part):
        functions = {node.name for node in tree.body if isinstance(node, Function)}
        spare = {name for name in spare if name[0] == "_"} | (functions & names_used_by(trials))
    spare -= {*asked, *wanted}
    source = pruned(replaced(source, dict.fromkeys(trials, "") | stubs_in(tree, named)), spare)
    unused = [constants[name] for name in constants.keys() - names_used_by([parsed(source)])]
    source = with_bodies(source, {task: f"# Task {labels[task]}: define {task.name} here." for task in unused})
    return f"{source}\n\n{ending}" if ending else source


def with_blanks(source: str, tested: set[str]) -> str:
    """Return a free-form module less its actions, its methods' bodies, and all that is tested."""
    top = parsed(source).body
    blanks = dict.fromkeys(filter(is_action, top), "")
    for function in own_functions(top):
        if function.name in tested or function not in top:
            blanks[function] = "raise NotImplementedError"
    for node in statements_of(top):
        names = sorted(names_made_by(node) & tested)
        if names and isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            blanks[node] = "\n".join(f"{name} = ...  # for you to define" for name in names)
    source = replaced(source, blanks)
    for node in top:  # a decorator of the solution's own goes too
        if isinstance(node, Function | ast.ClassDef) and not is_given(node):
            source = re.sub(rf"^[ \t]*@{node.name}\b.*\n", "", source, flags=re.MULTILINE)
    return source


def stubs_in(tree: ast.Module, labels: dict[Task, str]) -> dict[ast.stmt, str]:
    """Return what takes the place of the function's body, or the constant, that each task is."""
    stubs: dict[ast.stmt, str] = {}
    for task, label in labels.items():
        node, stub = definition(tree, task), f'raise NotImplementedError("Task {label}")'
        if isinstance(node, ast.ClassDef):  # a method that is a task of its own says so
            stubs = dict.fromkeys(own_functions(node.body), stub) | stubs
        elif isinstance(node, Function):
            stubs[node] = stub
        else:  # one line may make several constants
            stubs[node] = f"{stubs.get(node, '')}{task.name} = ...  # Task {label}\n"
    return stubs


def pruned(source: str, spare: set[str]) -> str:
    """Return a module less the standard imports, and the spare names, that the rest does not need."""
    tree = parsed(source)
    going = {node for node in statements_of(tree.body) if can_go(node, spare, node not in tree.body)}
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
    """Return whether a statement of a module, or of a class, may be left out if nothing uses it."""
    names = names_made_by(node)
    if isinstance(node, Import):
        module = ast.unparse(node).split()[1].removesuffix(",").partition(".")[0]
        is_wanted = names & {"math", "annotations", "*"}  # by students too
        return module in sys.stdlib_module_names and not is_wanted
    if is_member and (isinstance(node, ast.AnnAssign) or any(name.endswith("__") for name in names)):
        return False  # a field, or a method that Python calls
    return bool(names) and names <= spare and not is_given(node)
