"""What a test gets when it imports: stand-ins for the student's modules, and the files beside it, all afresh."""

import __future__

import ast
import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from ..grading.internals import assertion
from .fence import Stopped
from .link import Link
from .tape import is_timed

FOLDERS = ("src", "solution", "submission", "test", "tests")  # as tests often put before a module's name
OWN = {"__name__", "__spec__", "__loader__", "__package__", "__class__", "__path__", "__file__", "__cached__"}
GRADESCOPE = "gradescope_utils"
REFUSED = ("partial_credit", "leaderboard", "hide_errors")  # of its decorators
HONOURED = ("weight", "visibility", "number", "tags")


class Lost:
    """In place of a name that a test file could not get. Only a test that uses it fails, for this cause."""

    def __init__(self, importer: "Importer", cause: object) -> None:
        self._importer, self._cause = importer, cause

    def _stop(self, *arguments: Any) -> NoReturn:
        self._importer.link.fence.stop(self._cause)

    def __call__(self, *arguments: Any, **named: Any) -> "Lost":
        return self if self._importer.is_importing else self._stop()

    def __getattr__(self, name: str) -> "Lost":
        if name.startswith("_"):
            raise AttributeError(name)
        return self()

    __mro_entries__ = __iter__ = __len__ = __bool__ = __eq__ = __ne__ = _stop


class StudentsModule(ModuleType):
    """Has every attribute of one of the student's modules, once the worker has imported that."""

    def __getattribute__(self, name: str) -> Any:
        spec: Any = None if name in OWN else self.__spec__
        if spec and spec.loader_state in spec.loader.imported:
            return spec.loader.attribute(spec.loader_state, name)
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in OWN:
            super().__setattr__(name, value)
        else:
            setattr(in_the_worker(self), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(in_the_worker(self), name)

    def __dir__(self) -> list[str]:
        return dir(in_the_worker(self))


def in_the_worker(module: Any) -> Any:
    """Return the stand-in that a StudentsModule passes everything to."""
    return module.__loader__.imported[module.__spec__.loader_state]


class Importer:
    """An import finder and loader for one run of one test, whose file is in `folder`."""

    def __init__(self, link: Link, folder: Path) -> None:
        self.link, self.test, self.folder = link, link.test, folder
        assignment = link.code.course.assignment
        given = [name.removesuffix(".py") for name in assignment.given if name.endswith(".py")]
        self.own, self.packages = {*assignment.parts, *given}, {assignment.package, *FOLDERS}
        self.imported: dict[str, Any] = {}  # each of the student's modules, as the worker holds it
        self.fetched: dict[tuple[str, str, int], Any] = {}  # with an import; good until the next call
        self.is_importing = True
        self.is_probing = False  # the statement at hand asks whether a name is there
        self.made: list[str] = []  # the name of each module, as often as it has been imported
        self.aside: dict[str, ModuleType] = {}
        self.stand_ins: list[ModuleType] = []  # kept, since the link knows them by their ids

    def swap(self, *error: object) -> None:
        """Put this finder and its modules in the place of any that have their names, or else put those back."""
        claimed = {*self.own, *self.packages, *self.made, *modules_in(self.folder)}
        claimed |= {f"{package}.{own}" for package in self.packages for own in self.own}
        aside = {name: sys.modules.pop(name) for name in claimed if name in sys.modules}
        sys.modules.update(self.aside)
        self.aside = aside
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        else:
            sys.meta_path.insert(0, self)

    __enter__ = __exit__ = swap

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        first, _, rest = name.partition(".")
        bare = rest if rest and first in self.packages else name
        pieces = bare.split(".")
        loader: Any = self
        if bare in self.own:
            spec = ModuleSpec(name, loader, loader_state=bare)
        elif name in self.packages or first == GRADESCOPE:
            spec = ModuleSpec(name, loader, is_package=True)
        elif pieces[0] in modules_in(self.folder) and (file := source_at(self.folder.joinpath(*pieces))):
            spec = ModuleSpec(name, loader, origin=str(file), is_package=file.stem == "__init__")
        else:
            return None
        self.made.append(name)
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return StudentsModule(spec.name) if spec.loader_state else None

    def exec_module(self, module: Any) -> None:
        spec = module.__spec__
        if spec.loader_state:
            self.load(spec.loader_state, module)
        elif spec.origin:
            self.run(Path(spec.origin), module)
        elif spec.name.startswith(GRADESCOPE):
            decorators = {name: partial(decorator, name) for name in (*HONOURED, *REFUSED)}
            vars(module).update(decorators, check_submitted_files=self.missing_files, JSONTestRunner=None)

    def get_code(self, name: str) -> NoReturn:
        """Refuse runpy, and `inspect.getsource`."""
        self.link.fence.stop("source")

    get_source = get_code

    def load(self, own: str, module: ModuleType) -> None:
        """Import one of the student's modules in the worker. To import it again under one name runs it again."""
        link = self.link
        into = module if id(module) in link.numbers else None  # it is being reloaded
        again = into is not None or self.made.count(module.__name__) > 1
        wanted = tuple(name for name in self.test.imports if name in self.test.names.get(own, ()))
        module.__file__ = str(Path(link.fence.folder, f"{own}.py"))
        self.stand_ins.append(module)
        try:
            if own in link.code.unloadable and not link.is_program:
                link.stop(link.code.unloadable[own])
            self.imported[own], values = link.ask("import", own, again, into, wanted)
            self.fetched = {(own, name, link.calls): value for name, value in values if name in wanted}
            link.numbers[id(module)] = link.numbers[id(self.imported[own])]
        except BaseException as error:
            if own == link.task.part.name:
                raise
            self.imported[own] = self.lost(error)
        if link.is_survey:
            self.test.names = self.test.names | {own: dict(link.ask("names", self.imported[own]))}

    def attribute(self, own: str, name: str) -> Any:
        """Return an attribute of a module. `import *` brings only what the solution has, so it hides nothing else."""
        link, module, names = self.link, self.imported[own], self.test.names.get(own, {})
        if name == "__all__":
            return [each for each in names if not each.startswith("_")]
        if name == "__dict__":  # where `inspect` looks for what can give it the source
            return vars(module) | {"__loader__": self}
        if self.is_importing and names.get(name) and name in sys.stdlib_module_names:
            return import_module(name)
        if self.is_importing and link.is_survey:
            self.test.imports = sorted({*self.test.imports, name})
        if (key := (own, name, link.calls)) in self.fetched:
            link.transcript.end(link.transcript.begin("getattr", (module, name), True), self.fetched[key])
            return self.fetched[key]
        try:
            return getattr(module, name)
        except (AttributeError, Stopped) as error:
            if name.startswith("__") or self.is_probing:
                raise
            return self.lost(error)

    def lost(self, error: BaseException) -> Lost:
        """Return what stands for a name that an error has kept a test file from getting, or else raise that error."""
        link = self.link
        if link.is_survey or not self.is_importing or not link.code.running():
            raise error
        cause, link.fence.cause = link.fence.cause or error, None
        return Lost(self, cause)

    def require(self, values: Iterable[Any]) -> None:
        """Let the test begin, unless it needs something that its file could not get."""
        self.is_importing = False
        for value in values:
            if type(value) is Lost:
                value._stop()

    def run(self, path: Path, module: ModuleType) -> None:
        """Run a test's file, statement by statement. A definition that fails for a student loses only its own names."""
        link, names = self.link, vars(module)
        with link.fence.lowered():
            text, statements = statements_of(path)
            link.patches.watch(text, tuple(link.packages))
        link.tape.is_timed |= is_timed(text)
        link.fence.modules.add(module.__name__)
        link.fence.files.add(str(path))
        module.__package__ = module.__package__ or "tests"  # for `from .helpers import`
        module.__file__ = str(Path(link.fence.folder, path.relative_to(self.folder)))
        for code, defined in statements:
            before = dict(names) if ("*",) in code.co_consts else {}
            self.is_probing = "hasattr" in code.co_names
            try:
                exec(code, names)
                names.update({name: before[name] for name in before if type(names[name]) is Lost})
            except (Exception, Stopped) as error:
                if not defined:
                    raise
                names.update(dict.fromkeys(defined, self.lost(error)))

    def missing_files(self, paths: list[str], base: str = "") -> list[str]:
        """Stand in for check_submitted_files of gradescope-utils."""
        return [path for path in paths if Path(path).stem not in self.link.code.submission.modules]


def decorator(name: str, /, *arguments: Any, **named: Any) -> Callable[[Any], Any]:
    """Stand in for one of the decorators of gradescope-utils, which need not be installed."""

    def mark(function: Any) -> Any:
        setattr(function, f"__{name}__", [*arguments, *named.values(), True][0])
        return function

    return mark


@cache
def modules_in(folder: Path) -> set[str]:
    """Return the names that can be imported from a folder. The standard library's win."""
    names = {each.stem for each in folder.iterdir() if source_at(folder / each.stem)}
    return names - sys.stdlib_module_names


@cache
def source_at(place: Path) -> Path | None:
    """Return the file of the module or the package at a place, if there is one."""
    return next(filter(Path.is_file, [Path(f"{place}.py"), place / "__init__.py"]), None)


@cache
def statements_of(path: Path) -> tuple[str, list[tuple[CodeType, list[str]]]]:
    """Return a file's text, and the code of each statement with the names that it defines."""
    data = path.read_bytes()
    tree, statements = ast.parse(data, str(path)), []
    assertion.rewrite.rewrite_asserts(tree, data, str(path))
    flags = __future__.annotations.compiler_flag if b"__future__ import annotations" in data else 0
    for node in tree.body:
        code = compile(ast.Module([node], []), str(path), "exec", flags, dont_inherit=True)
        statements.append((code, names_defined_by(node)))
    return data.decode(errors="replace"), statements


def names_defined_by(node: ast.stmt) -> list[str]:
    """Return the names that a `def`, a `class` or an assignment defines."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]  # and not a comprehension's
    names = [each for target in targets for each in ast.walk(target)]
    return [each.id for each in names if isinstance(each, ast.Name) and type(each.ctx) is ast.Store]
