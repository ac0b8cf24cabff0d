"""The grader's own files in a build: the engine, and as much of an assignment as its parts need.

Whatever folder an assignment comes from, a build holds it as grader/checks/, the default one.
"""

import ast
import posixpath
import re
import sys
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from ...engine.model.assignment import GRADER
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ..key.solution import solution_with

CODE = (".py", ".js", ".css", ".html")
SKIPPED = re.compile(r"(^|/)(\.|__pycache__)")
RECORD = ".built"  # in a folder: the checksum of each file that a build wrote


def student_side(course: Course) -> dict[str, bytes]:
    """Return what grades the written cases: the engine, the parts' checks, and the given files."""
    assignment = course.assignment
    files = {f"grader/{path.name}": text_of(path) for path in GRADER.glob("*.py") if path.name != "__main__.py"}
    files |= code_in(GRADER, "engine")
    modules = [f"grader.checks.test_{module}" for module in course.modules]
    if assignment.scenes:
        modules.append(f"grader.checks.{assignment.scenes}")
        files |= code_in(assignment.folder, f"checks/{assignment.scenes}")
    else:
        files = {name: files[name] for name in files if not name.startswith("grader/engine/player/")}
    code = code_behind(modules, {"checks": assignment.folder})
    for package, path in packages_needed(code).items():
        if package not in ("pytest", *assignment.imports):
            raise UsageError(f"{path} imports {package}, which students do not have. List it in `imports`.")
    files |= {f"grader/checks/given/{name}": data for name, data in assignment.given_files().items()}
    return files | with_data(code) | files_of_tests(course, hidden=False)


def code_in(root: Path, folder: str) -> dict[str, bytes]:
    """Return all the code below a folder, by its names in a build, if `root` is to become grader/."""
    paths = [path for path in files_in(root / folder) if path.suffix in CODE]
    return {f"grader/{path.relative_to(root).as_posix()}": text_of(path) for path in paths}


def files_of_tests(course: Course, hidden: bool) -> dict[str, bytes]:
    """Return the files that the plain tests need, with those of the hidden ones or without."""
    tests = [check.test for task in course.uses for check in task.checks if check.test]
    names = {name for test in tests if hidden or not test.hidden for name in (test.file, *test.files)}
    return {f"grader/{name}": (course.assignment.folder / name).read_bytes() for name in names if name}


def code_behind(modules: list[str], roots: dict[str, Path]) -> dict[str, Path]:
    """Return some modules and what they import from some folders of grader/, each in its own root."""

    def locate(name: str) -> Path | None:
        inside = name.removeprefix("grader/")
        root = roots.get(inside.partition("/")[0]) if inside != name else None
        return root / inside if root and (root / inside).is_file() else None

    return with_imports(modules, locate)


def with_imports(modules: list[str], locate: Callable[[str], Path | None]) -> dict[str, Path]:
    """Return the files of some modules and of all that they import, as far as `locate` finds them."""
    found: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        for name in files_behind(waiting.pop()):
            if name not in found and (path := locate(name)):
                found[name] = path
                waiting += imported_names(name, path.read_bytes())
    return found


def imported_names(name: str, source: bytes) -> Iterator[str]:
    """Yield the dotted name of all that a file imports, anywhere. `name` is its path in the build."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = name.split("/")[: -node.level]  # which is empty for an absolute import
            yield from (".".join(filter(None, [*package, node.module, each.name])) for each in node.names)


def files_behind(dotted: str) -> Iterator[str]:
    """Yield the path of each file that importing a dotted name might run."""
    for stem in accumulate(dotted.split("."), posixpath.join):
        yield from (f"{stem}.py", f"{stem}/__init__.py")


def packages_needed(code: dict[str, Path]) -> dict[str, Path]:
    """Return each installed package that some modules import, with one that does."""
    needed: dict[str, Path] = {}
    for name, path in code.items():
        packages = {dotted.partition(".")[0] for dotted in imported_names(name, path.read_bytes())}
        needed |= dict.fromkeys(packages - {"grader", *sys.stdlib_module_names}, path)
    return needed


def with_data(code: dict[str, Path]) -> dict[str, bytes]:
    """Return some modules, and the data files that those of the assignment name."""
    files = {}
    for name, path in code.items():
        if name.startswith("grader/tools/"):
            continue
        for data in data_named_by(path):
            files[(Path(name).parent / data.relative_to(path.parent)).as_posix()] = data.read_bytes()
    return files | {name: text_of(path) for name, path in code.items()}


def data_named_by(module: Path) -> list[Path]:
    """Return the data files beside or below a module whose name, or folder, it holds in quotes."""
    nodes = ast.walk(ast.parse(module.read_bytes()))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    texts += [text.removeprefix("./").removeprefix(f"{module.parent.name}/") for text in texts]
    # To name a file of tests is not to name all that lies in its folder.
    names = {text if text.endswith(".py") else text.removeprefix("./").partition("/")[0] for text in texts}
    named = [path for path in sorted(module.parent.iterdir()) if path.name in names and path.name[0] != "."]
    inside = [each for path in named for each in files_in(path) if each.suffix != ".py"]
    return [path for path in named if path.is_file()] + inside


def files_in(folder: Path) -> list[Path]:
    """Return the files below a folder, less hidden ones and Python's caches."""
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return [path for path in paths if not SKIPPED.search(path.relative_to(folder).as_posix())]


def built_in(folder: Path) -> dict[str, str]:
    """Return the checksum of each file that a build has written in a folder, by name."""
    if not (folder / RECORD).exists():
        return {}
    record = (folder / RECORD).read_text(encoding="utf-8", errors="replace")
    built = re.findall(r"^(\w{64})  ([^\0\n]+)$", record, re.MULTILINE)
    return {name: digest for digest, name in built if folder.resolve() in (folder / name).resolve().parents}


def solution_files(course: Course, folder: str = "") -> dict[str, bytes]:
    """Return the solution of the course's parts."""
    return {folder + source.name: source.data for source in solution_with(course).modules.values()}


def template(name: str) -> bytes:
    """Return one of the files that a build holds just as they are."""
    return text_of(Path(__file__).with_name("templates") / name)


def text_of(path: Path) -> bytes:
    """Return a text file with Unix line ends, however it was saved."""
    return path.read_bytes().replace(b"\r\n", b"\n")
