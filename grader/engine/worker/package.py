"""Import a submission from memory as the assignment's package, whichever import style it uses."""

import builtins
import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .describe import Avoided, Unreadable
from .lending import lend, put
from .protocol import Setup


class Package:
    """An import finder and loader. `lists`, `.lists` and `lab3.lists` are one and the same module."""

    def __init__(self, setup: Setup) -> None:
        self.name, self.sources, self.aliases = setup["package"], setup["sources"], setup["aliases"]
        self.folders = {self.name, *setup["folders"]}
        self.lent, self.avoided = setup["lent"], setup["avoided"]
        self.filenames = {filename for filename, _ in self.sources.values()}
        self.restore_builtins = partial(vars(builtins).update, dict(vars(builtins)))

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
            if own in self.avoided.get(own, []):
                raise Avoided(own)
            self.run(own if own in self.sources else f"{own}.__init__", module)
            for task in self.avoided.get(own, []):
                put(module, task, Avoided(task).stand_in())
            if own in self.lent:
                lend(module, *self.lent[own])

    def run(self, own: str, module: ModuleType) -> None:
        """Run one source file in a module."""
        if own in self.sources:
            module.__file__, text = self.sources[own]
            try:
                code = compile(text.encode("latin-1"), module.__file__, "exec", dont_inherit=True)
            except (SyntaxError, ValueError) as error:
                if any(sign in error.args[0].lower() for sign in ("null bytes", "utf-8")):
                    raise Unreadable(module.__file__) from None
                raise
            exec(code, vars(module))
            self.restore_builtins()  # the rest of the import needs them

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
