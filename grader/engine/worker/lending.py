"""Put other functions in place of a student's: the reference's for a refund, or a stand-in for one that hangs."""

import sys
from types import ModuleType
from typing import Any


def lend(module: ModuleType, source: str, tasks: list[str]) -> None:
    """Give a student's module some tasks from the reference's version of it."""
    package, _, own = module.__name__.partition(".")
    reference = sys.modules[f"{package}._lent_{own}"] = ModuleType(f"{package}._lent_{own}")
    reference.__package__ = package
    exec(compile(source, "<reference>", "exec", dont_inherit=True), vars(reference))
    for task in tasks:
        owner, name = task.split(".")
        put(module, task, getattr(reference if owner == own else getattr(reference, owner), name))
    for name, value in list(vars(reference).items()):
        if isinstance(value, type) and not name.startswith("_"):  # so that it builds the student's objects
            setattr(reference, name, vars(module).get(name, value))


def put(module: ModuleType, task: str, function: Any) -> None:
    """Put a function in place of a task's, and of any second name for it, such as `__sub__ = diff`."""
    owner, name = task.split(".")
    holder = module if module.__name__.partition(".")[2] == owner else getattr(module, owner, None)
    if isinstance(holder, type | ModuleType):
        old = vars(holder).get(name, function)
        for each in [name, *(other for other, value in vars(holder).items() if value is old)]:
            setattr(holder, each, function)
