"""The grader's own files in a build: the engine, and as much of one assignment as the chosen parts need.

Whatever folder an assignment comes from, a build holds it as grader/checks/, and so as the default one.
"""

import ast
import re
from pathlib import Path

from ...engine.front.stored import stored_text
from ...engine.grading.hints import HintTable
from ...engine.model.assignment import GRADER
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ..key.solution import solution_source
from .imports import packages_needed, with_imports

CODE = (".py", ".js", ".css", ".html")
RECORD = ".built"  # in a folder: the checksum of each file that a build wrote


def student_side(course: Course) -> dict[str, bytes]:
    """Return what grades the written cases: the engine, the chosen parts' checks, and the given files."""
    assignment = course.assignment
    engine = [*GRADER.glob("*.py"), *(path for path in files_in(GRADER / "engine") if path.suffix in CODE)]
    if not assignment.scenes:
        engine = [path for path in engine if not path.is_relative_to(GRADER / "engine" / "player")]
    files = {name_in_build(path, GRADER): text_of(path) for path in engine if path.name != "__main__.py"}
    modules = [f"grader.checks.test_{module}" for module in course.modules]
    checks = {}
    if assignment.scenes:
        modules.append(f"grader.checks.{assignment.scenes}")
        scenes = [path for path in files_in(assignment.checks / assignment.scenes) if path.suffix in CODE]
        checks = {name_in_build(path, assignment.folder): text_of(path) for path in scenes}
    checks |= needed_by(course, modules, ["checks"])
    for package, name in packages_needed(checks).items():
        if package not in ("pytest", *assignment.imports):
            where = assignment.folder / name.removeprefix("grader/")
            raise UsageError(f"{where} imports {package}, which students do not have. List it in `imports`.")
    return files | checks | {f"grader/checks/given/{name}": data for name, data in assignment.given_files().items()}


def staff_side(course: Course) -> dict[str, bytes]:
    """Return what the official run on Gradescope adds: its tools, the generators, the mistakes and the solution."""
    modules = ["grader.tools.build.autograder", *(f"grader.staff.parts.{module}" for module in course.modules)]
    files = needed_by(course, modules, ["checks", "staff", "tools"])
    for module in course.modules:
        if (path := course.assignment.staff / "parts" / f"{module}.toml").is_file():
            files[name_in_build(path, course.assignment.folder)] = text_of(path)
    return files | solution_files(course, "solution/")


def needed_by(course: Course, modules: list[str], folders: list[str]) -> dict[str, bytes]:
    """Return some modules, all that they import from some folders of grader/, and the data files that they name."""
    own = course.assignment.folder

    def locate(name: str) -> Path | None:
        for folder in folders:
            if name.startswith(f"grader/{folder}/"):
                path = (GRADER if folder == "tools" else own) / name.removeprefix("grader/")
                return path if path.is_file() else None
        return None

    files = {}
    for name, path in with_imports(modules, locate).items():
        files[name] = text_of(path)
        if not name.startswith("grader/tools/"):
            files |= {name_in_build(data, own): data.read_bytes() for data in data_named_by(path)}
    return files


def data_named_by(module: Path) -> list[Path]:
    """Return the data files beside or below a module whose name, or whose folder's, it holds in quotes."""
    nodes = ast.walk(ast.parse(module.read_bytes()))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    names = {text.partition("/")[0] for text in texts}
    data = [path for path in files_in(module.parent) if path.suffix != ".py"]
    return [path for path in data if path.relative_to(module.parent).parts[0] in names]


def files_in(folder: Path) -> list[Path]:
    """Return the files below a folder, less hidden ones and Python's caches."""
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    skipped = (".", "__pycache__")
    return [path for path in paths if not any(part.startswith(skipped) for part in path.relative_to(folder).parts)]


def built_in(folder: Path) -> dict[str, str]:
    """Return the checksum of each file that a build has written in a folder, by name."""
    record = (folder / RECORD).read_text(encoding="utf-8", errors="replace") if (folder / RECORD).exists() else ""
    built = {name: digest for digest, name in re.findall(r"^(\w{64})  ([^\0\n]+)$", record, re.MULTILINE)}
    return {name: built[name] for name in built if (folder / name).resolve().is_relative_to(folder.resolve())}


def name_in_build(path: Path, root: Path) -> str:
    """Return where a file goes, if `root` is to become grader/."""
    return f"grader/{path.relative_to(root).as_posix()}"


def solution_files(course: Course, folder: str = "") -> dict[str, bytes]:
    """Return the solution of the course's parts."""
    return {
        f"{folder}{course.assignment.prefix}{module}.py": solution_source(course.assignment, module).encode()
        for module in course.modules
    }


def stored_files(course: Course, hint_tables: dict[str, HintTable]) -> dict[str, bytes]:
    """Return the file that holds the course's settings, and the answers and hints that the solution gives."""
    return {"grader/course.json": stored_text(course, hint_tables).encode()}


def template(name: str) -> bytes:
    """Return one of the files that a build holds just as they are."""
    return text_of(Path(__file__).with_name("templates") / name)


def text_of(path: Path) -> bytes:
    """Return a text file with Unix line ends, however it was saved."""
    return path.read_bytes().replace(b"\r\n", b"\n")
