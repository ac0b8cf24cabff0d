"""Refuse a word of `forbid` or `require` that the kit cannot look for, since it would be ignored."""

import ast
import builtins
import keyword
import pkgutil
import sys
from collections.abc import Iterator
from difflib import get_close_matches

from ...engine.model.errors import UsageError
from ...engine.worker.rules.constructs import CONSTRUCTS
from ...rubric import Task
from .solution import solution_tree

# The modules whose functions, classes and methods may be named without them, as sqrt and most_common are.
COMMON_MODULES = """builtins math cmath random statistics itertools functools operator collections heapq bisect
string re copy decimal fractions datetime time calendar textwrap array queue csv json io os os.path sys pathlib"""


def vet_rules(task: Task) -> None:
    """Raise the error of the first word that a task forbids or requires in vain."""
    for word in map(str, [*task.forbid, *task.require]):
        if word in task.forbid and word in task.require:
            raise UsageError(f"{task.place}: {task.id} both forbids and requires {word!r}.")
        if word not in known_words(word, task):
            known = sorted(set(known_words(word, task)))
            near = [each for each in known if each.endswith(f".{word}")]
            near += get_close_matches(word, CONSTRUCTS, 1, 0.75) + get_close_matches(word, known, 1, 0.75)
            cure = "Name a function, a method, a module, a keyword, an operator, comprehension or recursion."
            if word.isidentifier() and not keyword.iskeyword(word):
                cure += " Write a function with its module, as in math.sqrt."
            cure = f"Did you mean {near[0]!r}?" if near else cure
            raise UsageError(f"{task.place}: the kit cannot look for {word!r} in {task.id}. {cure}")


def known_words(word: str, task: Task) -> Iterator[str]:
    """Yield the words that can be looked for and may be like this one. Those that need an import come last."""
    assignment = task.part.assignment
    packages = [name.partition(".")[0] for name in assignment.imports]
    modules = {*sys.stdlib_module_names, *packages}
    yield from CONSTRUCTS | modules
    owner = word.rpartition(".")[0]
    if not owner:
        for module in [*COMMON_MODULES.split(), *packages]:
            for name, value in members_of(module).items():
                yield from [name, *(dir(value) if isinstance(value, type) else [])]
        yield from ("exit", "quit", "help")  # which not every Python has
    elif owner.partition(".")[0] in modules or hasattr(builtins, owner):
        yield from (f"{owner}.{name}" for name in members_of(f"builtins.{owner}") or members_of(owner))
        yield from [word] if members_of(word) else []  # a submodule
    given = [name.removesuffix(".py") for name in assignment.given if name.endswith(".py")]
    for module in [*assignment.parts, *given]:
        tree = solution_tree(assignment, module)
        bodies = {module: tree.body} | {node.name: node.body for node in tree.body if isinstance(node, ast.ClassDef)}
        for holder, body in bodies.items():
            yield from (f"{holder}.{node.name}" for node in body if isinstance(node, ast.FunctionDef))
    if owner:
        yield from (f"{module}.{name}" for module in COMMON_MODULES.split() for name in members_of(module))


def members_of(name: str) -> dict[str, object]:
    """Return what a module or a class of this dotted name holds, or nothing if there is none."""
    try:
        holder = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return {}
    return {each: getattr(holder, "__dict__", {}).get(each) for each in dir(holder) if not keyword.iskeyword(each)}
