"""Follow the imports of some Python files, to find all that a build must hold for them to run."""

import ast
import sys
from collections.abc import Callable, Iterator
from pathlib import Path


def imported_names(name: str, source: bytes) -> Iterator[str]:
    """Yield the dotted name of all that a file imports, inside functions too. `name` is its path in the build."""
    package = name.split("/")[:-1]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else []
            module = ".".join([*start, node.module] if node.module else start)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def files_behind(dotted: str) -> Iterator[str]:
    """Yield the path of each file that importing a dotted name might run."""
    words = dotted.split(".")
    for count in range(1, len(words) + 1):
        stem = "/".join(words[:count])
        yield from (f"{stem}.py", f"{stem}/__init__.py")


def with_imports(modules: list[str], locate: Callable[[str], Path | None]) -> dict[str, Path]:
    """Return the files of some modules and of all that they import, as far as `locate` finds those."""
    found: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        for name in files_behind(waiting.pop()):
            if name not in found and (path := locate(name)):
                found[name] = path
                waiting += imported_names(name, path.read_bytes())
    return found


def packages_needed(code: dict[str, Path]) -> dict[str, Path]:
    """Return each package, beyond the standard library, that some modules import, with one that does."""
    imports = [(dotted, path) for name, path in code.items() for dotted in imported_names(name, path.read_bytes())]
    needed = {dotted.partition(".")[0]: path for dotted, path in imports}
    return {package: path for package, path in needed.items() if package not in {"grader", *sys.stdlib_module_names}}
