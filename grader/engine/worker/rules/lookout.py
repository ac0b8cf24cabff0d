"""Watch calls for what their task forbids or requires.

Each function of the student's that is entered is read, with its branches that are not taken and the assignments
outside it that it depends on. What it calls is watched too, since an alias may show only then.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, reduce
from types import CodeType, FrameType, ModuleType
from typing import Any

from ..importing.package import Package
from ..importing.records import Place
from .constructs import Definition, constructs_of, own_nodes


class Lookout:
    """Keeps the first use of each of a task's words, during one request."""

    def __init__(self, forbid: list[str], require: list[str], package: Package) -> None:
        self.forbid, self.package = forbid, package
        self.wanted = {*forbid, *require}  # and not found yet
        self.in_comprehensions = "comprehension" not in require  # or a ban on loops would leave no way to write one
        self.found: dict[str, Place] = {}
        self.seen: set[CodeType | ast.AST] = set()
        # The names between the words' dots, which rule out most calls quickly. heapq's functions are _heapq's.
        self.steps = {mark + step for word in self.wanted for step in word.split(".") for mark in ("", "_")}
        owners = {*package.sources, *package.setup["shapes"]}
        # The assignment's own functions and methods, such as primes.is_prime, by their last names.
        self.own_words = {word.rpartition(".")[2]: word for word in self.wanted if word.rpartition(".")[0] in owners}

    @property
    def forbidden(self) -> tuple[str, Place] | None:
        """The first forbidden word that was used, and where."""
        return next(((word, place) for word, place in self.found.items() if word in self.forbid), None)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Look at everything that is called meanwhile, in any thread."""
        threading = sys.modules.get("threading", sys)
        for module in (threading, sys):
            module.setprofile(self.notice)
        try:
            yield
        finally:
            for module in (sys, threading):
                module.setprofile(None)

    def notice(self, frame: FrameType, event: str, called: Any) -> None:
        """Look at a function as it is called. This runs on the student's clock, so it does little for most."""
        if event == "c_call":
            is_like = called.__name__ in self.steps or called.__module__ in self.steps
            if is_like and frame.f_code.co_filename in self.package.filenames:
                self.note(names_of(called), frame)
        elif event == "call":
            code, caller = frame.f_code, frame.f_back
            if code.co_filename in self.package.filenames:
                if code not in self.seen:
                    self.seen.add(code)
                    self.read(frame)
                elif caller and "recursion" in self.wanted and is_recursive(frame):
                    self.note(["recursion"], caller)
            if code.co_name in self.steps and caller and caller.f_code.co_filename in self.package.filenames:
                self.note(self.names_of_entered(frame), caller)

    def note(self, words: list[str], frame: FrameType, line: int = 0) -> None:
        """Keep where some words are used, if they are wanted."""
        for word in filter(self.wanted.__contains__, words):
            self.wanted.remove(word)
            self.found[word] = frame.f_code.co_filename, line or frame.f_lineno, frame.f_code.co_name
        if not self.wanted:
            sys.setprofile(None)  # the rest can run at full speed

    def names_of_entered(self, frame: FrameType) -> list[str]:
        """Return the words for a function, written in Python, that the student's code has called."""
        name, module = frame.f_code.co_name, str(frame.f_globals.get("__name__"))
        if module.partition(".")[0] in (self.package.name, "__main__"):
            return [self.own_words.get(name, "")]
        return [f"{module}.{name}"]

    def read(self, frame: FrameType) -> None:
        """Look through the text of a function, or a program, that has just been entered."""
        code = frame.f_code
        if code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            return  # a helper that is being imported
        file = file_of(self.package.text_of(code.co_filename))
        waiting = list(file.scopes.get((code.co_name, code.co_firstlineno), []))
        while waiting:
            scope = waiting.pop()
            nodes = sorted(own_nodes(scope), key=lambda node: vars(node)["lineno"])
            own = bound_in(nodes)
            local = {*code.co_varnames, *code.co_freevars, *code.co_cellvars, *own}
            imports = {name: path for name, path in file.imports.items() if name not in own}
            for node in nodes:
                words = constructs_of(node, self.in_comprehensions) + self.spelt(node, imports)
                if isinstance(node, ast.Name) and node.id not in local:
                    words += self.named(frame.f_globals.get(node.id, frame.f_builtins.get(node.id)))
                    assignments = [each for each in file.assignments.get(node.id, []) if each not in self.seen]
                    self.seen.update(assignments)
                    waiting += assignments
                self.note(words, frame, vars(node)["lineno"])

    def spelt(self, node: ast.AST, imports: dict[str, str]) -> list[str]:
        """Return the words for a name as it is written, such as m.sqrt below `import math as m`."""
        path = path_of(node, imports)
        if path and self.package.own_name(path.partition(".")[0]) is None:
            steps = path.split(".")
            return [*steps, *(".".join(steps[: index + 1]) for index in range(1, len(steps)))]
        is_wanted = isinstance(node, ast.Attribute) and node.attr in self.wanted
        return [vars(node)["attr"]] if is_wanted and vars(node)["attr"] not in self.own_attributes else []

    def named(self, value: Any) -> list[str]:
        """Return the words for what a name stands for. The student's own things have none."""
        if not (callable(value) or isinstance(value, ModuleType)):
            return []
        module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if str(module).partition(".")[0] in (self.package.name, "__main__"):
            return []
        return names_of(value) + [word for word in self.wanted if "." in word and value_of(word) is value]

    @cached_property
    def own_attributes(self) -> set[str]:
        """The attributes that the student's code and the given code have, so that to read one proves nothing."""
        texts = [self.package.text_of(filename) for filename, _ in self.package.sources.values()]
        return {name for text in texts for name in file_of(text).attributes}


class File:
    """What is looked up in the text of one file."""

    def __init__(self, tree: ast.Module) -> None:
        self.scopes: dict[tuple[str, int], list[ast.AST]] = {("<module>", 1): [tree]}  # by name and first line
        self.imports: dict[str, str] = {}  # a name: the dotted one that it is imported from
        self.attributes: set[str] = set()
        for node in ast.walk(tree):
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                    self.scopes.setdefault((getattr(node, "name", "<lambda>"), first), []).append(node)
                case ast.Import(names):
                    paths = [(each.asname, each.name if each.asname else each.name.partition(".")[0]) for each in names]
                    self.imports |= {name or path: path for name, path in paths}
                case ast.ImportFrom(module, names, 0):
                    self.imports |= {each.asname or each.name: f"{module}.{each.name}" for each in names}
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    self.attributes.add(name)
                case ast.Module() | ast.ClassDef():
                    self.attributes |= bound_in(list(own_nodes(node)))
        self.assignments: dict[str, list[ast.AST]] = {}  # outside every function, by each name that they set
        for node in (each for each in tree.body if isinstance(each, ast.Assign | ast.AnnAssign)):
            for name in bound_in(list(own_nodes(node))):
                self.assignments.setdefault(name, []).append(node)


def path_of(node: ast.AST, imports: dict[str, str]) -> str:
    """Return the dotted name that an expression spells by way of an import, if it does."""
    if isinstance(node, ast.Attribute) and (path := path_of(node.value, imports)):
        return f"{path}.{node.attr}"
    return imports.get(node.id, "") if isinstance(node, ast.Name) else ""


@lru_cache(maxsize=16)
def file_of(text: bytes | str) -> File:
    """Return the file with this text. One that does not parse is never run."""
    try:
        return File(ast.parse(text))
    except (SyntaxError, ValueError):
        return File(ast.parse(""))


def bound_in(nodes: list[ast.AST]) -> set[str]:
    """Return the names that some nodes define, other than by importing."""
    variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return variables | parameters | {node.name for node in nodes if isinstance(node, Definition | ast.ClassDef)}


def names_of(value: Any) -> list[str]:
    """Return the words for a function, a class or a module: as sqrt, math and math.sqrt, or sort and list.sort."""
    name, module = str(getattr(value, "__name__", "")), str(getattr(value, "__module__", "")).lstrip("_")
    return [name, module.partition(".")[0], f"{module}.{name}", str(getattr(value, "__qualname__", ""))]


def value_of(word: str) -> Any:
    """Return what a dotted name stands for, if its module has been imported."""
    module, *names = word.split(".")
    return reduce(lambda holder, name: getattr(holder, name, None), names, sys.modules.get(module))


def is_recursive(frame: FrameType) -> bool:
    """Return whether a function that has just been entered was running already, and not just another of its def."""
    code, outer = frame.f_code, frame.f_back
    while outer and code.co_name not in ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"):
        if outer.f_code is code and all(
            outer.f_locals.get(name) is frame.f_locals.get(name) for name in code.co_freevars
        ):
            return True
        outer = outer.f_back
    return False
