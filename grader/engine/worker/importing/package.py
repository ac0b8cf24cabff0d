"""Import a submission from memory as the assignment's package, whichever import style it uses."""

import builtins
import re
import sys
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .describe import Avoided, Skipped, compiled, describe
from .lending import halves_of, put_in_loans
from .records import Raised, Rescued, Setup
from .rescue import Announce, Rescue
from .trials import undo_trials

NOT_IMPORTED = re.compile(r"cannot import name '(\w+)'")


class Package:
    """An import finder and loader. `lists`, `.lists` and `lab3.lists` are one and the same module."""

    def __init__(self, setup: Setup, announce: Announce) -> None:
        self.name, self.setup, self.announce = setup["package"], setup, announce
        self.restore_builtins = partial(vars(builtins).update, dict(vars(builtins)))
        self.rescued: list[Rescued] = []
        self.imported: set[str] = set()  # its names in sys.modules
        self.take_sources()

    def take_sources(self) -> None:
        """Import from the setup's files from now on. A given module wins over the student's copy."""
        self.sources = dict(self.setup["sources"])
        self.filenames = {filename for filename, _ in self.sources.values()}
        for name, text in self.setup["given"].items():
            if name.endswith(".py"):
                self.sources[name.removesuffix(".py")] = f"<given {name}>", text
        self.rescues: dict[str, Rescue] = {}  # by file
        self.ran: dict[str, ModuleType] = {}  # by file, since one file may be several modules

    def module(self, own: str) -> Any:
        """Return one of the student's modules."""
        return sys.modules.get(f"{self.name}.{own}") or import_module(f"{self.name}.{own}")

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Claim the names that mean a module of the submission. The standard library always wins."""
        own = self.own_name(name)
        if own is None or name.partition(".")[0] in sys.stdlib_module_names:
            return None
        return ModuleSpec(name, self, is_package=own not in self.sources)  # type: ignore[arg-type]

    def own_name(self, name: str) -> str | None:
        """Return what a name is within the package: '' for the package itself, None if it is not in it."""
        while name not in (self.name, ""):
            own = self.setup["aliases"].get(name, name)
            if any(f"{source}.".startswith(f"{own}.") for source in self.sources):
                return own
            folder, _, name = name.partition(".")
            if folder != self.name and folder not in self.setup["folders"]:
                return None
        return ""

    def create_module(self, spec: ModuleSpec) -> None:
        """Note the name, and let Python make the module."""
        self.imported.add(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """Run a module under its one true name; any other name is pointed at that."""
        own = self.own_name(module.__name__) or ""
        true_name = f"{self.name}.{own}".rstrip(".")
        if module.__name__ != true_name:
            sys.modules[module.__name__] = import_module(true_name)
        elif not own:
            vars(module)["__getattr__"] = partial(self.exported, module)
        elif own in self.sources:
            self.load(own, module)
        elif f"{own}.__init__" in self.sources:
            self.run(f"{own}.__init__", module)

    def load(self, own: str, module: ModuleType) -> None:
        """Run a module's file, unless that has run as another module, and put in what is lent."""
        if own in self.setup["avoided"]:
            raise Avoided(own)
        filename = self.sources[own][0]
        if filename in self.ran:
            sys.modules[module.__name__] = self.ran[filename]
            return
        self.ran[filename] = module
        try:
            self.run(own, module)
        except BaseException:
            del self.ran[filename]
            raise
        put_in_loans(self.setup, filename, module)
        offer_other_cases(module, self.setup["shapes"])

    def run(self, own: str, module: ModuleType) -> None:
        """Run one source file in a module."""
        filename, data = self.prepare(own, module)
        plan, task_names = self.setup["rescue"], self.setup["task_names"]
        if own in plan["modules"] and filename in self.filenames:
            skipped = [line for file, line in plan["skipped"] if file == filename]
            self.rescues[filename] = Rescue(filename, self.describe, self.announce, skipped, self.rescued)
            self.rescues[filename].run(data, vars(module), task_names)
        else:
            exec(compiled(data, filename), vars(module))
        self.restore_builtins()  # the rest of the import needs them
        if filename in self.filenames:
            called = {*task_names, *self.setup["shapes"]} - {*self.setup["constants"]}
            self.rescued += undo_trials(vars(module), self.text_of(filename), filename, called)

    def run_as_main(self, own: str, argv: list[str]) -> None:
        """Run a file as a program. Nothing of it is rescued, since its top level is the work."""
        main = ModuleType("__main__")
        main.__package__ = self.name
        filename, data = self.prepare(own, main)
        code = compiled(data, filename)
        before = sys.modules["__main__"], sys.argv
        sys.modules["__main__"], sys.argv = main, [f"{own}.py", *argv]
        try:
            if self.setup["lent"] or self.setup["avoided"]:
                definitions, code = halves_of(data, filename)
                exec(definitions, vars(main))
                put_in_loans(self.setup, filename, main)
            exec(code, vars(main))
        finally:
            sys.modules["__main__"], sys.argv = before

    def prepare(self, own: str, module: ModuleType) -> tuple[str, bytes]:
        """Give a module the names that its file starts with, and return that file's name and bytes."""
        module.__file__, text = self.sources[own]
        if ".ipynb" in module.__file__.lower():
            vars(module)["display"] = display
        return module.__file__, text.encode("latin-1")

    def exported(self, package: ModuleType, name: str) -> Any:
        """Run `__init__.py` only when a name is wanted from it, so that one bad file cannot stop the rest."""
        if name in self.sources:
            return self.module(name)
        if "__init__" in self.sources and not name.startswith("__") and "__file__" not in vars(package):
            try:
                self.run("__init__", package)
            except Exception:
                if name not in vars(package):
                    del package.__file__
                    raise
        if name not in vars(package):
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
        return vars(package)[name]

    def describe(self, error: BaseException) -> Raised:
        """Describe an exception. One that comes of a name which a rescue left undefined is told as that fault."""
        self.restore_builtins()
        raised = describe(error, self.filenames, self.name)
        holder, name = "", raised.get("name", "")
        if isinstance(error, NameError) and raised["frames"]:
            holder = raised["frames"][-1][0]
        elif isinstance(error, AttributeError) and "owner" in raised:
            holder = getattr(error.obj, "__file__", "")
        elif isinstance(error, ImportError) and (wanted := NOT_IMPORTED.match(raised["message"])):
            holder, name = error.path or "", wanted[1]
        if cause := self.lost(holder, name):
            return self.describe(Skipped(cause).with_traceback(error.__traceback__))
        return raised

    def lost(self, filename: str, name: str) -> Raised | None:
        """Return the fault for which a rescue left a file's name undefined, if it did."""
        return self.rescues[filename].lost.get(name) if filename in self.rescues else None

    def text_of(self, filename: str) -> bytes | str:
        """Return the code that is run for a file, which is less its broken parts if it is rescued."""
        if filename in self.rescues:
            return self.rescues[filename].text
        return dict(self.sources.values())[filename].encode("latin-1")

    def __enter__(self) -> "Package":
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *error: object) -> None:
        sys.meta_path.remove(self)
        self.forget()

    def forget(self) -> None:
        """Have the next import of each module run its source again."""
        while self.imported:
            sys.modules.pop(self.imported.pop(), None)


def offer_other_cases(module: ModuleType, classes: Iterable[str]) -> None:
    """Let a class whose name differs from the handout's only in letter case be found under both."""
    names = vars(module)
    own = [name for name, value in names.items() if isinstance(value, type) and value.__module__ == module.__name__]
    for wanted in classes:
        spellings = [name for name in own if name.lower() == wanted.lower()]
        if len(spellings) == 1:
            names.setdefault(wanted, names[spellings[0]])


def display(*values: object, **options: object) -> None:
    """Be Jupyter's display(), which is not standard output."""
    print(*map(repr, values), sep="\n", file=sys.stderr)
