"""Where the solution, the starter and the handout are: beside the package in a checkout, inside it in a wheel."""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ..submission import Source, Submission

PACKAGE = Path(__file__).resolve().parent.parent
KIT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
SOLUTION = KIT / "solution" / "collisions"
HANDOUT = KIT / "handout"


@cache
def solution_source(module: str) -> str:
    """Return the text of one module of the solution."""
    return (SOLUTION / f"{module}.py").read_text(encoding="utf-8")


def submission_of(sources: dict[str, str]) -> Submission:
    """Return the submission that has these texts as its modules."""
    return Submission({name: Source(f"collisions/{name}.py", text.encode()) for name, text in sources.items()})


def solution_with(modules: list[str], changed: dict[str, str] | None = None) -> Submission:
    """Return the solution as a submission, with other texts for some of its modules."""
    return submission_of({module: solution_source(module) for module in modules} | (changed or {}))


def reference(module: str) -> Any:
    """Import a module of the solution into this process, for a generator or a rule of clear cases to use."""
    vars(sys.modules.setdefault("_reference", ModuleType("_reference")))["__path__"] = [str(SOLUTION)]
    return import_module(f"_reference.{module}")
