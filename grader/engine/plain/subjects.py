"""Decide which function, method, class or constant of the solution a test is about."""

import ast
import re
from collections import Counter
from typing import Any

from ..model.errors import UsageError
from ..model.submission import Submission
from ..model.target import Target
from .importing import names_defined_by
from .transcript import Definition, Transcript

READING = {"input", "stdin"}


class Subjects:
    """What the solution defines. Where two files have one name, that of `module` counts."""

    def __init__(self, solution: Submission, module: str) -> None:
        self.program = Target("program", module)
        self.targets: dict[Definition, Target] = {}
        self.nodes: dict[str, tuple[Target, Any]] = {}  # by id
        for name in sorted(solution.modules, key=lambda name: name == module):
            try:
                tree = ast.parse(solution.modules[name].data)
            except SyntaxError as error:
                raise UsageError(f"The solution's {name}.py, line {error.lineno}: {error.msg}") from None
            for node in tree.body:
                self.add(node, name)
        self.called = called_on_import(tree)
        self.nodes[module] = self.nodes[self.program.id] = self.fallback([]), tree

    def add(self, node: ast.stmt, module: str) -> None:
        """Keep what a statement defines. A class stands for its constructor, if it has one of its own."""
        for name in names_defined_by(node):
            target = Target("function" if isinstance(node, ast.FunctionDef) else "value", module, name)
            if isinstance(node, ast.ClassDef):
                self.targets[name, "__init__"] = Target("class", module, name)
                for method in (each for each in node.body if isinstance(each, ast.FunctionDef)):
                    own = Target.named(f"{name}.{method.name}", "")._replace(module=module)
                    self.targets[name, method.name], self.nodes[own.id] = own, (own, method)
                target = self.targets[name, "__init__"]
            self.targets["", name] = target
            if target.kind != "value":
                self.nodes[f"{module}.{name}"] = target, node

    def among(self, names: set[str], transcript: Transcript) -> list[Target]:
        """Return the constants and classes that a test names, and then what it has used. Or else all that it names."""
        named = [self.targets["", name] for name in sorted(names) if ("", name) in self.targets]
        used = [self.targets[key] for key in transcript.used or transcript.seen if key in self.targets]
        return [target for target in named if target.kind != "function"] + used or named

    def choose(self, test: str, used: list[Target], counts: Counter[Target]) -> Target | None:
        """Return which of the things that a test uses it is about. `counts` says how many tests use each.

        A function or a method comes first. Of several it is one that the test is named after, or else the one
        that the fewest tests use, or else the last.
        """
        words = [letters(each) for each in reversed(test.partition("[")[0].split("::"))]

        def rank(target: Target) -> tuple[int, ...]:
            name = letters(target.cls if target.kind == "constructor" else target.name)
            in_name = [len(name) if name in each else 0 for each in words]
            return target.kind in ("function", "method"), *in_name, target.kind != "value", -counts[target]

        return self.program if self.called & READING else max(reversed(used), key=rank, default=None)

    def fallback(self, subjects: list[Target | None]) -> Target:
        """Return the task for a test that is about nothing in particular: the program, or else the first."""
        own = [each for each in [*subjects, *self.targets.values()] if each and each.module == self.program.module]
        is_library = any(each.kind != "value" for each in own) and not self.called & {*READING, "print"}
        return own[0] if is_library else self.program


def called_on_import(tree: ast.Module) -> set[str]:
    """Return the names that may be called when a module is imported, as a program calls input()."""
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    guards = [node for node in tree.body if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)]
    waiting = [node for node in tree.body if node not in [*defined.values(), *guards]]
    called: set[str] = set()
    while waiting:
        calls = [node.func for node in ast.walk(waiting.pop()) if isinstance(node, ast.Call)]
        called.update(re.findall(r"\w+", " ".join(map(ast.unparse, calls))))
        waiting += [defined.pop(name) for name in called & defined.keys()]
    return called


def letters(name: str) -> str:
    return re.sub(r"^test|_", "", name.lower())
