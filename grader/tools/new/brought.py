"""Sort out the files that a teacher brings: which is which part, and what each of them needs."""

import argparse
import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from ...engine.model.errors import UsageError
from ..build.package import data_named_by, files_in, imported_names, with_imports
from ..key.solution import text_in, tree_of
from ..key.source import Function

TESTS = re.compile(r"conftest|tests?|test_.*|.*_test")
OUR_OWN = {"pytest", "gradescope_utils"}  # tests may import these, and students need install nothing more


class Brought:
    """The files that the options of `grader new` name. A folder stands for the files in it."""

    def __init__(self, options: argparse.Namespace) -> None:
        among = found_in(options.tests)
        self.tests = [path for path in among if path.suffix == ".py" and has_tests(path)]
        self.runs = [path for path in among if path.suffix == ".in"]
        for path in among:
            if path.suffix == ".out" and not path.with_suffix(".in").is_file():
                raise UsageError(f"{path} has no {path.stem}.in beside it. For a run with no input, make an empty one.")
        self.given = by_name([each for top in options.given for each in named_from(top)])
        taken = {*self.tests, *self.given.values()}
        solution = [path for path in modules_in(options.solution, "--solution") if path not in taken]
        self.solution = by_name([(path.stem, path) for path in solution])
        self.init = self.solution.pop("__init__", None)  # if the solution is a package
        if not self.solution:
            raise UsageError("--solution names no Python file, beyond those that are tests or are given.")
        if options.tests and not (self.tests or self.runs):
            raise UsageError("--tests names no file with a test_ function or method in it, and no NAME.in.")
        self.starters = self.matched([path for path in modules_in(options.starter, "--starter") if path not in taken])
        self.needs = {name: self.parts_imported_by(path) - {name} for name, path in self.solution.items()}
        self.parts = sorted(self.solution, key=lambda name: len(self.needs[name]))

    def matched(self, starters: list[Path]) -> dict[str, Path]:
        """Return each starter by its part. A lone one needs no right name, but gives its own if the tests import it."""
        found = by_name([(path.stem, path) for path in starters if path.stem != "__init__"])
        if len(found) == len(self.solution) == 1:
            (theirs,), (ours,) = found, self.solution
            imported = {words[0] for test in self.tests for words in imports_of(test)}
            name = theirs if theirs in imported and ours not in imported else ours
            self.solution, found = {name: self.solution[ours]}, {name: found[theirs]}
        for name in found.keys() - self.solution.keys():
            raise UsageError(f"The starter {found[name]} has the name of no file of the solution. Is it for --given?")
        return found

    def parts_imported_by(self, path: Path) -> set[str]:
        """Return the parts that a file imports, itself or through other parts."""
        found: set[str] = set()
        waiting = [path]
        while waiting:
            more = {word for words in imports_of(waiting.pop()) for word in words[:2] if word in self.solution} - found
            found |= more
            waiting += [self.solution[name] for name in more]
        return found

    def part_of(self, path: Path) -> str:
        """Return the part that a test file or a run is about: the last that it imports, or else the one it names."""
        code = [each for each in self.support_of(path).values() if each.suffix == ".py"] if path in self.tests else []
        imported = {name for each in code for name in self.parts_imported_by(each)}
        if imported:
            return max(imported, key=lambda name: (name in path.stem, self.parts.index(name)))
        tops = [name for name in self.parts if not any(name in needs for needs in self.needs.values())]
        words = " ".join([path.parent.name, path.stem, *map(text_in, code)])
        named = [name for name in self.parts if re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", words)]
        if len(candidates := named if len(named) == 1 else tops) != 1:
            raise UsageError(f"Which file is {path} about? Put it in a folder that is named as that file is, less .py.")
        return candidates[0]

    def support_of(self, test: Path) -> dict[str, Path]:
        """Return a test file and what it needs from its folder, by name: its helpers, its data and any conftest.py."""
        students = {f"{name}.py" for name in self.solution} | {name for name in self.given if name.endswith(".py")}

        def locate(name: str) -> Path | None:
            name = re.sub("^tests?/", "", name)
            path = test.parent / name
            is_theirs = name in students or (self.init and path.is_relative_to(self.init.parent))
            return path if path.is_file() and not is_theirs else None

        code = [test, *with_imports([*imported_names(test.name, test.read_bytes()), "conftest"], locate).values()]
        data = [path for module in code for path in data_named_by(module) if path.name not in students]
        return {path.relative_to(test.parent).as_posix(): path for path in code + data}

    def installed_packages(self) -> list[str]:
        """Return the installed packages that the files import. Refuse a solution whose own helper was not brought."""
        own = {*self.solution, *(re.split(r"[./]", name)[0] for name in self.given), *sys.stdlib_module_names, *OUR_OWN}
        code = [*self.solution.values(), *self.given.values()]
        imported = set()
        for path in code + [each for test in self.tests for each in self.support_of(test).values()]:
            for name in {words[0] for words in imports_of(path)} - own if path.suffix == ".py" else ():
                if not (path.parent / f"{name}.py").exists():
                    imported.add(name)
                elif path in code:
                    cure = "Add it to --given if students get it, or to --solution if they write it."
                    raise UsageError(f"{path} imports {name}.py. {cure}")
        return sorted(imported & packages_distributions().keys()) if imported else []


def found_in(paths: list[Path]) -> list[Path]:
    """Return some files, and those in some folders, each once."""
    for path in paths:
        if not path.exists():
            raise UsageError(f"No such file or folder: {path}")
    files = [each for path in paths for each in (files_in(path) if path.is_dir() else [path])]
    return list(dict.fromkeys(path.parent.resolve() / path.name for path in files))


def named_from(top: Path) -> list[tuple[str, Path]]:
    """Return a file by its name, or each file of a folder by its path from outside that folder."""
    outside = top.resolve().parent if top.is_dir() else top.parent.resolve()
    return [(path.relative_to(outside).as_posix(), path) for path in found_in([top])]


def modules_in(paths: list[Path], option: str) -> list[Path]:
    """Return the Python files that an option names, or that lie directly in its folders and are no tests."""
    for path in paths:
        if path.is_file() and path.suffix != ".py":
            raise UsageError(f"{option} takes .py files, unlike {path}. Export a notebook, and put data in --given.")
    inside = [each for path in paths for each in sorted(path.glob("*.py")) if not TESTS.fullmatch(each.stem)]
    return found_in([path for path in paths if not path.is_dir()] + inside)


def by_name(files: list[tuple[str, Path]]) -> dict[str, Path]:
    """Return some files by their names, unless two have one name."""
    found: dict[str, Path] = {}
    for name, path in files:
        if found.setdefault(name, path) != path:
            raise UsageError(f"{found[name]} and {path} have the same name, and students can have only one of them.")
    return found


def has_tests(path: Path) -> bool:
    """Return whether a Python file defines a test."""
    names = [node.name for node in ast.walk(tree_of(path)) if isinstance(node, Function)]
    return path.name != "conftest.py" and any(name.startswith("test") for name in names)


def imports_of(path: Path) -> list[list[str]]:
    """Return the words of each dotted name that a file imports."""
    return [name.split(".") for name in imported_names("", ast.unparse(tree_of(path)).encode())]
