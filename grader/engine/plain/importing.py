"""What a test gets when it imports: stand-ins for the student's modules, and the files beside it, all afresh."""

import __future__

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn, cast

from ..model.plain_test import PlainTest
from .fence import Stopped
from .inner_pytest import with_explained_asserts
from .link import Link

FOLDERS = ("src", "solution", "submission", "test", "tests")  # as tests often put before a module's name
OWN = {"__name__", "__spec__", "__loader__", "__package__", "__class__", "__path__", "__file__", "__cached__"}
GRADESCOPE = [
    "gradescope_utils",
    *(f"gradescope_utils.autograder_utils{each}" for each in ("", ".decorators", ".files")),
]
REFUSED = ("partial_credit", "leaderboard", "hide_errors")
HONOURED = ("weight", "visibility", "number", "tags")  # of the decorators of gradescope-utils
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


class Lost:
    """In place of a name that a test file could not get. Only a test that uses it fails, and with this error."""

    def __init__(self, importer: "Importer", cause: object) -> None:
        self.__lost__ = importer, cause

    def __call__(self, *arguments: Any, **named: Any) -> "Lost":
        return self if self.__lost__[0].is_importing else self.__mro_entries__()

    def __getattr__(self, name: str) -> "Lost":
        if name.startswith("_"):
            raise AttributeError(name)
        return self()

    def __mro_entries__(self, *arguments: Any) -> NoReturn:
        importer, cause = self.__lost__
        importer.link.fence.stop(cause)

    __iter__ = __bool__ = __eq__ = __ne__ = __mro_entries__


class Importer:
    """An import finder and loader for one run of one test. On the solution, nothing is known of the `test`."""

    def __init__(self, link: Link, folder: Path, test: PlainTest | None) -> None:
        self.link, self.folder = link, folder
        self.names = test.names if test else None
        self.imports = test.imports if test else []
        self.fetched: dict[tuple[str, str, int], Any] = {}  # what came with an import; good until the next call
        assignment = link.code.course.assignment
        given = [name.removesuffix(".py") for name in assignment.given if name.endswith(".py")]
        self.own, self.packages = {*assignment.parts, *given}, {assignment.package, *FOLDERS}
        self.imported: dict[str, Any] = {}  # each of the student's modules, as the worker holds it
        self.is_importing = True
        self.is_probing = False  # the statement at hand asks whether a name is there
        modules_in(folder)  # before the fence is up
        self.made: list[str] = []  # the name of each module, as often as it has been imported
        self.aside: dict[str, ModuleType] = {}
        self.stand_ins: list[ModuleType] = []  # kept, since the link knows them by their ids

    def swap(self, *error: object) -> None:
        """Put this finder and its modules in the place of any that have their names, or else put those back."""
        claimed = {*self.own, *self.packages, *self.made, *modules_in(self.folder), *GRADESCOPE}
        claimed |= {f"{package}.{own}" for package in self.packages for own in self.own}
        aside = {name: sys.modules.pop(name) for name in claimed if name in sys.modules}
        sys.modules.update(self.aside)
        self.aside = aside
        sys.meta_path.remove(self) if self in sys.meta_path else sys.meta_path.insert(0, self)

    __enter__ = __exit__ = swap

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        first, _, rest = name.partition(".")
        bare = rest if rest and first in self.packages else name
        pieces, loader = bare.split("."), cast(Loader, self)
        if bare in self.own:
            spec = ModuleSpec(name, loader, loader_state=bare)
        elif name in self.packages or first in GRADESCOPE:
            spec = ModuleSpec(name, loader, is_package=True)
        elif pieces[0] in modules_in(self.folder) and (file := source_at(self.folder.joinpath(*pieces))):
            spec = ModuleSpec(name, loader, origin=str(file), is_package=file.stem == "__init__")
        else:
            return None
        self.made.append(name)
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return self.stand_in(spec.name, spec.loader_state) if spec.loader_state else None

    def exec_module(self, module: ModuleType) -> None:
        spec: Any = module.__spec__
        if spec.loader_state:
            self.load(spec.loader_state, module)
        elif spec.origin:
            self.run(Path(spec.origin), module)
        elif spec.name.startswith("gradescope_utils"):
            decorators = {name: decorator(name) for name in (*HONOURED, *REFUSED)}
            vars(module).update(decorators, check_submitted_files=self.missing_files, JSONTestRunner=None)

    def get_code(self, name: str) -> NoReturn:
        """Refuse runpy, and `inspect.getsource`."""
        self.link.fence.stop("source")

    get_source = get_code

    def load(self, own: str, module: ModuleType) -> None:
        """Import one of the student's modules in the worker. To import it again under one name runs it again."""
        link, is_reload = self.link, id(module) in self.link.numbers
        again = is_reload or self.made.count(module.__name__) > 1
        try:
            if fault := link.code.unloadable.get(own) if link.task.target.kind != "program" else None:
                link.stop(fault)
            wanted = tuple(name for name in self.imports if name in self.names.get(own, ())) if self.names else ()
            self.imported[own], values = link.ask("import", own, again, module if is_reload else None, wanted)
            self.fetched = {(own, name, link.calls): value for name, value in values if name in wanted}
            link.numbers[id(module)] = link.numbers[id(self.imported[own])]
        except BaseException as error:
            if own == link.task.part.name:
                raise
            self.imported[own] = self.lost(error)

    def stand_in(self, name: str, own: str) -> ModuleType:
        """Return a module whose every attribute is that of one of the student's."""
        importer = self

        class StudentsModule(ModuleType):
            def __getattribute__(self, name: str) -> Any:
                is_local = name in OWN or own not in importer.imported
                return super().__getattribute__(name) if is_local else importer.attribute(own, name)

            def __setattr__(self, name: str, value: Any) -> None:
                if name in OWN:
                    super().__setattr__(name, value)
                else:
                    setattr(importer.imported[own], name, value)

            def __delattr__(self, name: str) -> None:
                delattr(importer.imported[own], name)

            def __dir__(self) -> list[str]:
                return dir(importer.imported[own])

        module = StudentsModule(name)
        module.__file__ = str(Path(self.link.fence.folder, f"{own}.py"))
        self.stand_ins.append(module)
        return module

    def attribute(self, own: str, name: str) -> Any:
        """Return an attribute of a module. `import *` brings only what the solution has, so it hides nothing else."""
        if name == "__all__":
            return [each for each in self.names_of(own) if not each.startswith("_")]
        if self.is_importing and self.names and self.names.get(own, {}).get(name) and name in sys.stdlib_module_names:
            return import_module(name)
        if name == "__dict__":  # where `inspect` looks for what can give it the source
            return vars(self.imported[own]) | {"__loader__": self}
        if self.is_importing and self.names is None:
            self.imports.append(name)
        if (key := (own, name, self.link.calls)) in self.fetched:
            self.link.transcript.end("getattr", name, ("", name), self.fetched[key])
            return self.fetched[key]
        try:
            return getattr(self.imported[own], name)
        except (AttributeError, Stopped) as error:
            if name.startswith("__") or self.is_probing:
                raise
            return self.lost(error)

    def names_of(self, own: str) -> dict[str, bool]:
        """Return the solution's names in a module, and whether each is a module."""
        return dict(self.link.ask("names", self.imported[own]) if self.names is None else self.names.get(own, {}))

    def lost(self, error: BaseException) -> Lost:
        """Return what stands for a name that an error has kept a test file from getting, or else raise that error."""
        fence = self.link.fence
        if not (self.is_importing and self.names is not None and self.link.code.running()):
            raise error
        cause, fence.cause = fence.cause or error, None
        return Lost(self, cause)

    def run(self, path: Path, module: ModuleType) -> None:
        """Run a test's file, statement by statement. A definition that fails for a student loses only its own names."""
        fence = self.link.fence
        with fence.lowered():
            text, statements = statements_of(path)
            self.link.patches.watch(text, tuple(self.link.code.course.assignment.imports))
        fence.modules.add(module.__name__)
        module.__package__ = module.__package__ or "tests"  # for `from .helpers import`
        fence.files.add(str(path))
        module.__file__ = str(Path(fence.folder, path.relative_to(self.folder)))
        for code, names in statements:
            before = dict(vars(module)) if ("*",) in code.co_consts else {}
            self.is_probing = "hasattr" in code.co_names
            try:
                exec(code, vars(module))
                vars(module).update({name: before[name] for name in before if type(vars(module)[name]) is Lost})
            except (Exception, Stopped) as error:
                if not names:
                    raise
                vars(module).update(dict.fromkeys(names, self.lost(error)))

    def missing_files(self, paths: list[str], base: str = "") -> list[str]:
        """Stand in for check_submitted_files of gradescope-utils."""
        self.link.said = None
        return [path for path in paths if Path(path).stem not in self.link.code.submission.modules]


def decorator(name: str) -> Callable[..., Any]:
    """Return one of the decorators of gradescope-utils, which need not be installed."""

    def given(*arguments: Any, **named: Any) -> Callable[[Any], Any]:
        def mark(function: Any) -> Any:
            setattr(function, f"__{name}__", next(iter([*arguments, *named.values()]), True))
            return function

        return mark

    return given


@cache
def modules_in(folder: Path) -> set[str]:
    """Return the names that can be imported from a folder. The standard library's win."""
    return {each.stem for each in folder.iterdir() if source_at(folder / each.stem)} - sys.stdlib_module_names


@cache
def source_at(place: Path) -> Path | None:
    """Return the file of the module or the package at a place, if there is one."""
    return next((file for file in (Path(f"{place}.py"), place / "__init__.py") if file.is_file()), None)


@cache
def statements_of(path: Path) -> tuple[str, list[tuple[CodeType, set[str]]]]:
    """Return a file's text, and the code of each statement. That of a definition comes with its names."""
    data = path.read_bytes()
    tree, statements = with_explained_asserts(data, path), []
    flags = __future__.annotations.compiler_flag if b"__future__ import annotations" in data else 0
    for node in tree.body:
        targets = [*getattr(node, "targets", []), *filter(None, [getattr(node, "target", None)])]
        names = {each.id for each in targets if isinstance(each, ast.Name)} | {getattr(node, "name", "")}
        code = compile(ast.Module([node], []), str(path), "exec", flags, dont_inherit=True)
        statements.append((code, names - {""} if isinstance(node, DEFINITIONS) else set()))
    return data.decode(errors="replace"), statements
