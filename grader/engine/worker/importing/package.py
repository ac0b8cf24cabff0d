"""Import a submission from memory as the assignment's package, whichever import style it uses."""

import builtins
import re
import sys
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from .describe import Avoided, Skipped, Unreadable, describe
from .lending import halves_of, lend, put, take_over
from .records import Raised, Rescued, Setup
from .rescue import Announce, Rescue
from .trials import undo_trials


class Package:
    """An import finder and loader. `lists`, `.lists` and `lab3.lists` are one and the same module."""

    def __init__(self, setup: Setup, announce: Announce) -> None:
        self.name, self.aliases, self.setup, self.announce = setup["package"], setup["aliases"], setup, announce
        self.folders = {self.name, *setup["folders"]}
        self.restore_builtins = partial(vars(builtins).update, dict(vars(builtins)))
        self.rescued: list[Rescued] = []
        self.take_sources()

    def take_sources(self) -> None:
        """Import from the setup's files from now on. A given module wins over the student's copy of it."""
        given = {
            name[:-3]: (f"<given {name}>", text) for name, text in self.setup["given"].items() if name.endswith(".py")
        }
        sources = self.setup["sources"]
        self.sources = sources | given
        self.filenames = {filename for filename, _ in sources.values()}
        self.rescues: dict[str, Rescue] = {}  # by file
        self.ran: dict[str, ModuleType] = {}  # by file, since one file may be several modules

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Claim the names that mean a module of the submission. The standard library always wins."""
        own = self.own_name(name)
        if own is None or name.partition(".")[0] in sys.stdlib_module_names:
            return None
        return ModuleSpec(name, self, is_package=own not in self.sources)  # type: ignore[arg-type]

    def own_name(self, name: str) -> str | None:
        """Return what this name is within the package: '' for the package itself, None if it is not in it."""
        while name != self.name:
            own = self.aliases.get(name, name)
            if own in self.sources or any(source.startswith(f"{own}.") for source in self.sources):
                return own
            folder, _, name = name.partition(".")
            if folder not in self.folders:
                return None
            name = name or self.name
        return ""

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make the module."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a module under its one true name; any other name is pointed at that."""
        own = self.own_name(module.__name__) or ""
        true_name = f"{self.name}.{own}".rstrip(".")
        if module.__name__ != true_name:
            sys.modules[module.__name__] = import_module(true_name)
        elif not own:
            vars(module)["__getattr__"] = lambda name: self.exported(module, name)
        else:
            self.load(own, module)

    def load(self, own: str, module: ModuleType) -> None:
        """Run a module's file, unless that has run as another module, and put in what is lent or avoided."""
        if own in self.setup["avoided"]:
            raise Avoided(own)
        if own not in self.sources:
            self.run(f"{own}.__init__", module)
            return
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
        self.stand_in(filename, module)
        self.offer_other_cases(module)

    def stand_in(self, filename: str, module: ModuleType) -> None:
        """Put into a file's module whatever is lent, and a stop in place of each task that never finishes."""
        for part, held_in in self.setup["replaced"].items():
            if held_in == filename != self.sources[part][0]:
                take_over(module, import_module(f"{self.name}.{part}"))
        for part in [name for name, (file, _) in self.sources.items() if file == filename]:
            for id, target in self.setup["avoided"].items():
                if target and target[1] == part:
                    put(module, target, Avoided(id).stand_in())
            if part in self.setup["lent"]:
                lend(module, self.name, *self.setup["lent"][part], self.sources[part][1].encode("latin-1"))

    def run_as_main(self, own: str, argv: list[str]) -> None:
        """Run a file as a program. Nothing of it is rescued, since its top level is the work."""
        filename, text = self.sources[own]
        main, data = ModuleType("__main__"), text.encode("latin-1")
        main.__file__, main.__package__ = filename, self.name
        vars(main).update(names_for(filename))
        code = compiled(data, filename)
        before = sys.modules["__main__"], sys.argv
        sys.modules["__main__"], sys.argv = main, [f"{own}.py", *argv]
        try:
            if self.setup["lent"] or self.setup["avoided"]:
                definitions, code = halves_of(data, filename)
                exec(definitions, vars(main))
                self.stand_in(filename, main)
            exec(code, vars(main))
        finally:
            sys.modules["__main__"], sys.argv = before

    def offer_other_cases(self, module: ModuleType) -> None:
        """Let a class whose name differs from the handout's only in letter case be found under both."""
        names = vars(module)
        classes = [name for name, value in names.items() if isinstance(value, type)]
        classes = [name for name in classes if names[name].__module__ == module.__name__]
        for wanted in self.setup["shapes"]:
            spellings = [name for name in classes if name.lower() == wanted.lower()]
            if len(spellings) == 1:
                names.setdefault(wanted, names[spellings[0]])

    def run(self, own: str, module: ModuleType) -> None:
        """Run one source file in a module."""
        if own not in self.sources:
            return
        filename, text = self.sources[own]
        module.__file__, data = filename, text.encode("latin-1")
        vars(module).update(names_for(filename))
        if own in self.setup["rescue"]["modules"] and filename in self.filenames:
            from_earlier = [line for file, line in self.setup["rescue"]["skipped"] if file == filename]
            rescue = self.rescues[filename] = Rescue(filename, self.describe, self.announce, from_earlier, self.rescued)
            with suppress(SyntaxError):  # only to hear if its characters cannot be read
                compiled(data, filename)
            rescue.run(data, vars(module), self.setup["task_names"])
        else:
            exec(compiled(data, filename), vars(module))
        self.restore_builtins()  # the rest of the import needs them
        if filename in self.filenames:
            called = {*self.setup["task_names"], *self.setup["shapes"]} - {*self.setup["constants"]}
            self.rescued += undo_trials(vars(module), self.text_of(filename), filename, called)

    def describe(self, error: BaseException) -> Raised:
        """Describe an exception. One that comes of a name which a rescue left undefined is told as that fault."""
        self.restore_builtins()
        raised = describe(error, self.filenames, self.name)
        holder, name = "", raised.get("name", "")
        if isinstance(error, NameError) and raised["frames"]:
            holder = raised["frames"][-1][0]
        elif isinstance(error, AttributeError) and "owner" in raised:
            holder = getattr(error.obj, "__file__", "")
        elif isinstance(error, ImportError) and (wanted := re.match(r"cannot import name '(\w+)'", raised["message"])):
            holder, name = error.path or "", wanted[1]
        if cause := self.lost(holder, name):
            return describe(Skipped(cause).with_traceback(error.__traceback__), self.filenames, self.name)
        return raised

    def lost(self, filename: str, name: str) -> Raised | None:
        """Return the fault for which a rescue left a file's name undefined, if it did."""
        return self.rescues[filename].lost.get(name) if filename in self.rescues else None

    def text_of(self, filename: str) -> bytes | str:
        """Return the code that is run for a file, which is less its broken parts if it is rescued."""
        if filename in self.rescues:
            return self.rescues[filename].text
        return next(text for name, text in self.sources.values() if name == filename).encode("latin-1")

    def exported(self, package: ModuleType, name: str) -> Any:
        """Run `__init__.py` only when a name is wanted from it, so that one bad file cannot stop the rest."""
        if name in self.sources:
            return import_module(f"{self.name}.{name}")
        if not name.startswith("__") and "__file__" not in vars(package):
            try:
                self.run("__init__", package)
            except Exception:
                if name not in vars(package):
                    del package.__file__
                    raise
        if name not in vars(package):
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
        return vars(package)[name]

    def __enter__(self) -> "Package":
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *error: object) -> None:
        sys.meta_path.remove(self)
        self.forget()

    def forget(self) -> None:
        """Have the next import of each module run its source again."""
        for name, module in list(sys.modules.items()):
            if getattr(module, "__loader__", None) is self:
                del sys.modules[name]


def names_for(filename: str) -> dict[str, Any]:
    """Return the names that a file starts with. A notebook has Jupyter's display(), which is not standard output."""
    if ".ipynb" not in filename.lower():
        return {}
    return {"display": lambda *values, **options: print(*map(repr, values), sep="\n", file=sys.stderr)}


@lru_cache(maxsize=64)
def compiled(data: bytes, filename: str) -> CodeType:
    """Return a file's code."""
    try:
        return compile(data, filename, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        if any(sign in error.args[0].lower() for sign in ("null bytes", "utf-8")):
            raise Unreadable(filename) from None
        raise
