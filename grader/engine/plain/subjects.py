"""Decide which function, method, class or constant of the solution a test is about."""

import ast
import re
from collections import Counter
from typing import Any

from ..model.errors import UsageError
from ..model.submission import Submission
from ..model.target import Target
from .transcript import Definition, Transcript


class Subjects:
    """What the solution defines. Where two files have one name, that of `module` counts."""

    def __init__(self, solution: Submission, module: str) -> None:
        self.program = Target("program", module)
        self.targets: dict[Definition, Target] = {}
        self.nodes: dict[str, tuple[Target, Any]] = {}  # by id
        for name in sorted(solution.modules, key=lambda name: name == module):
            try:
                self.tree = ast.parse(solution.modules[name].data)
            except SyntaxError as error:
                raise UsageError(f"The solution's {name}.py, line {error.lineno}: {error.msg}") from None
            for node in self.tree.body:
                self.add(node, name)

    def add(self, node: ast.stmt, module: str) -> None:
        """Keep what a statement defines. A class stands for its constructor, if it has one of its own."""
        if isinstance(node, ast.FunctionDef):
            self.targets["", node.name] = Target("function", module, node.name)
        elif isinstance(node, ast.ClassDef):
            self.targets[node.name, "__init__"] = Target("class", module, node.name)
            for method in (each for each in node.body if isinstance(each, ast.FunctionDef)):
                target = Target.named(f"{node.name}.{method.name}", "")._replace(module=module)
                self.targets[node.name, method.name], self.nodes[target.id] = target, (target, method)
            self.targets["", node.name] = self.targets[node.name, "__init__"]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names = [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and type(each.ctx) is ast.Store]
            self.targets |= {("", name): Target("value", module, name) for name in names}
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.nodes[f"{module}.{node.name}"] = self.targets["", node.name], node

    def documented(self, id: str) -> tuple[Target, str]:
        """Return what the docstring of some id is about, and that docstring. The module's own has the file's name."""
        if id.removesuffix(".py") == self.program.module:
            return self.fallback([]), ast.get_docstring(self.tree) or ""
        target, node = self.nodes.get(id, (self.program, None))
        return target, (node and ast.get_docstring(node)) or ""

    def among(self, names: set[str], transcript: Transcript) -> list[Target]:
        """Return the constants and classes that a test names, and then what it has used. Or else all that it names."""
        named = [self.targets["", name] for name in sorted(names) if ("", name) in self.targets]
        called = [self.targets[key] for key in transcript.used or transcript.seen if key in self.targets]
        return [target for target in named if target.kind != "function"] + called or named

    def of(self, tests: list[str], uses: list[list[Target]]) -> list[Target | None]:
        """Return which of the things that each test uses it is about.

        A function or a method comes first. Of several it is one that the test is named after, or else the one
        that the fewest tests use, or else the last.
        """
        counts = Counter(target for used in uses for target in set(used))

        def subject(test: str, used: list[Target]) -> Target | None:
            def rank(target: Target) -> tuple[int, ...]:
                name = letters(target.cls if target.kind == "constructor" else target.name)
                parts = reversed(test.partition("[")[0].split("::"))
                in_name = [len(name) if name in letters(each) else 0 for each in parts]
                return target.kind in ("function", "method"), *in_name, target.kind != "value", -counts[target]

            return max(reversed(used), key=rank, default=None)

        return [self.program] * len(tests) if self.runs({"input", "stdin"}) else list(map(subject, tests, uses))

    def fallback(self, subjects: list[Target | None]) -> Target:
        """Return the task for a test that is about nothing in particular: the program, or else the first."""
        own = [each for each in [*subjects, *self.targets.values()] if each and each.module == self.program.module]
        is_library = any(each.kind != "value" for each in own) and not self.runs({"input", "stdin", "print"})
        return own[0] if is_library else self.program

    def runs(self, names: set[str]) -> bool:
        """Return whether to import the module is to call any of some names, as a program calls input()."""
        functions = {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        waiting: list[ast.AST] = [
            node for node in self.tree.body if node not in functions.values() and not is_guard(node)
        ]
        while waiting:
            calls = [node.func for node in ast.walk(waiting.pop()) if isinstance(node, ast.Call)]
            called = set(re.findall(r"\w+", " ".join(map(ast.unparse, calls))))
            if called & names:
                return True
            waiting += [functions.pop(name) for name in called & functions.keys()]
        return False


def is_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)


def letters(name: str) -> str:
    return re.sub(r"^test|_", "", name.lower())
