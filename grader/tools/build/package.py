"""The grader's own files in a build: the engine, and as much of one assignment as the chosen parts need.

Whatever folder an assignment comes from, a build holds it as grader/checks/, and so as the default one.
"""

import ast
import re
from pathlib import Path

from ...engine.advice.hints import HintTable
from ...engine.front.stored import stored_text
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
    if assignment.scenes:
        modules.append(f"grader.checks.{assignment.scenes}")
        scenes = [path for path in files_in(assignment.checks / assignment.scenes) if path.suffix in CODE]
        files |= {name_in_build(path, assignment.folder): text_of(path) for path in scenes}
    code = code_behind(course, modules, ["checks"])
    for package, path in packages_needed(code).items():
        if package not in ("pytest", *assignment.imports):
            raise UsageError(f"{path} imports {package}, which students do not have. List it in `imports`.")
    given = {f"grader/checks/given/{name}": data for name, data in assignment.given_files().items()}
    return files | with_data(code) | tests_in_build(course, hidden=False) | given


def staff_code(course: Course) -> dict[str, Path]:
    """Return the modules that the official run on Gradescope adds: its tools and the generators."""
    modules = ["grader.tools.build.autograder", *(f"grader.staff.parts.{module}" for module in course.modules)]
    return code_behind(course, modules, ["checks", "staff", "tools"])


def staff_side(course: Course) -> dict[str, bytes]:
    """Return those modules, with the hidden tests, the known mistakes and the solution."""
    files = with_data(staff_code(course)) | tests_in_build(course, hidden=True)
    for module in course.modules:
        if (path := course.assignment.staff / "parts" / f"{module}.toml").is_file():
            files[name_in_build(path, course.assignment.folder)] = text_of(path)
    return files | solution_files(course, "solution/")


def files_of_tests(course: Course, hidden: bool) -> list[str]:
    """Return the files that the plain tests need, from the assignment's folder: with the hidden ones', or without."""
    tests = [check.test for task in course.uses for check in task.checks if check.test]
    names = {name for test in tests if hidden or not test.hidden for name in (test.file, *test.files)}
    return sorted(names - {""})


def tests_in_build(course: Course, hidden: bool) -> dict[str, bytes]:
    """Return those files, by their names in a build."""
    return {f"grader/{name}": (course.assignment.folder / name).read_bytes() for name in files_of_tests(course, hidden)}


def code_behind(course: Course, modules: list[str], folders: list[str]) -> dict[str, Path]:
    """Return some modules, and all that they import from some folders of grader/, by their names in a build."""

    def locate(name: str) -> Path | None:
        for folder in folders:
            if name.startswith(f"grader/{folder}/"):
                path = (GRADER if folder == "tools" else course.assignment.folder) / name.removeprefix("grader/")
                return path if path.is_file() else None
        return None

    return with_imports(modules, locate)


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
    """Return the data files beside or below a module whose name, or whose folder's, it holds in quotes."""
    nodes = ast.walk(ast.parse(module.read_bytes()))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    texts += [text.removeprefix("./").removeprefix(f"{module.parent.name}/") for text in texts]
    # To name a file of tests is not to name all that lies in its folder.
    names = {text if text.endswith(".py") else text.removeprefix("./").partition("/")[0] for text in texts}
    named = [path for path in sorted(module.parent.iterdir()) if path.name in names and path.name[0] != "."]
    inside = [each for path in named if path.is_dir() for each in files_in(path) if each.suffix != ".py"]
    return [path for path in named if path.is_file()] + inside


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
