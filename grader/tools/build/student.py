"""The students' download. It is not built unless it hides the solution, and gives it full marks."""

import ast
import json
import re
import shlex
from collections.abc import Iterator
from string import Template

from ...engine.model.assignment import GRADER
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.player.scenes import scenes_of
from ..handout.excerpts import excerpts
from ..handout.handout import as_markdown, handout_files
from ..handout.pages import render
from ..key.solution import solution_source, text_in
from ..key.source import GIVEN, is_action, is_free_form, own_functions, parsed, work_of
from .package import solution_files, student_side, template
from .proof import proven, try_out
from .starter import own_starter, part_starter, starter

USUAL_PYTHON = "3.13"  # for CI, and to suggest, if the course states none
READ = """the assignment: open `handout/index.html` in a browser, or [handout/README.md](handout/README.md) on
   GitHub or GitLab."""
TEMPLATES = {
    "check.py": "student_script.py",
    "hand_in.py": "student_script.py",
    "README.md": "student_readme.md",
    "pytest.ini": "student_pytest.ini",
    "grader/start.py": "student_start.py",
    "grader/conftest.py": "student_conftest.py",
    ".gitignore": "student_gitignore",
    ".github/workflows/check.yml": "student_github.yml",
    ".gitlab-ci.yml": "student_gitlab.yml",
    ".vscode/settings.json": "student_vscode_settings.json",
    ".vscode/launch.json": "student_vscode_launch.json",
    ".vscode/extensions.json": "student_vscode_extensions.json",
}
SHORTEST_LEAK = 24  # characters, less spaces; anything shorter turns up by chance
PLAIN_CALL = re.compile(r"([\w,]+=)?\w+\([\w,]*\)")  # such as `n,t=axes(a,b)`, which examples have
AUTHORS = ("handout/", "grader/checks/", "grader/course.json")  # with the starter, an author's own
HELPER = f'If students are to have {{0}}, write "{GIVEN}" in its docstring. If not, make it a task or rename it _{{0}}.'
REWORD = "Reword that, or move a test that holds it to staff/."


def student_files(course: Course) -> dict[str, bytes]:
    """Return every file of the download, by name."""
    work = starter(course)
    has_main = "main.py" in work and "main" not in course.modules
    files = student_side(course) | desk_files(course, has_main)
    ours, theirs = ({name.partition("/")[0] for name in each} for each in (files, work))
    for name in sorted(ours & theirs):
        raise UsageError(f"Not built, since a download has its own {name}. Give the assignment a `package`.")
    files |= work
    if course.assignment.handout.is_dir():
        handout = handout_files(course)
        files |= {f"handout/{name}": data for name, data in (handout | render(handout)).items()}
    files["grader/course.json"] = proven(course, for_students=True)
    for leak in find_leaks(files, course):
        raise UsageError(f"Not built, since the solution would leak: {leak}")
    try_out(files | solution_files(course), "check")
    return files


def desk_files(course: Course, has_main: bool) -> dict[str, bytes]:
    """Return the scripts, the settings for editors and CI, the README, and what check.py reads."""
    assignment, python = course.assignment, course.python or USUAL_PYTHON
    packages = ["pytest", "pytest-timeout", *assignment.imports]
    shown = [task for task in course.tasks if not all(each.test and each.test.hidden for each in task.checks)]
    places = [assignment.prefix] if assignment.prefix else [f"{name}.py" for name in course.modules]
    scene = next(iter(scenes_of(course)), "")
    play = f"| Animate your code | `python -m grader play . --scene {scene} --out {scene}.html` |\n"
    values = {
        "title": as_markdown(course.title),
        "read": READ if assignment.handout.is_dir() else "the assignment, as your course has given it.",
        "work": ", ".join(f"`{place}`" for place in places),
        "task": shlex.quote((shown or course.tasks)[-1].id),
        "main": "| Try things out | `python main.py` |\n" if has_main else "",
        "play": play if scene else "",
        "python": python,
        "packages": " ".join(packages),
        "needs": f"{', '.join(packages[:-1])} and {packages[-1]}",
    }
    files = {"grader/__main__.py": template("student_main.py")} if scene else {}
    for name, source in TEMPLATES.items():
        does = "Check your work" if name == "check.py" else "Make hand-in.zip"
        text = Template(template(source).decode()).safe_substitute(values, script=name, does=does)
        files[name] = text.encode()
    rules = {id: [each.html, f"handout/{each.address}"] for id, each in excerpts(course).items()}
    needs = {"python": python, "imports": list(assignment.imports), "install": packages}
    return files | {"grader/rules.json": json.dumps(rules).encode(), "grader/needs.json": json.dumps(needs).encode()}


def find_leaks(files: dict[str, bytes], course: Course) -> Iterator[str]:
    """Name each copy of a piece of the solution, of any part and however it is spaced, with its cure."""
    assignment = course.assignment
    starters = {f"{assignment.prefix}{module}.py": course.part(module) for module in course.modules}
    if assignment.folder != GRADER:  # what its solution shares with the kit is chance
        files = {name: files[name] for name in files if name in starters or name.startswith(AUTHORS)}
    texts = {name: squeezed(files[name].decode(errors="replace")) for name in files}
    on_purpose = [squeezed(data.decode(errors="replace")) for data in assignment.given_files().values()]
    for name, part in starters.items():
        if texts.get(name) == squeezed(solution_source(assignment, part.name)):
            yield f"starter/{part.name}.py is the solution itself. Replace it, or delete it to have one made."
        if is_free_form(part) or own_starter(part) is not None:
            on_purpose.append(squeezed(part_starter(course, part)))
    for path in sorted(assignment.solution.glob("*.py")):
        for owner, line, code in secrets(text_in(path)):
            for name in texts if not any(code in text for text in on_purpose) else []:
                if code in texts[name]:
                    cure = HELPER.format(owner) if name in starters and owner else REWORD
                    yield f"{name.removeprefix('grader/')} holds line {line} of the solution's {path.name}. {cure}"


def secrets(source: str) -> Iterator[tuple[str, int, str]]:
    """Yield each function's body, each long statement in one, and a program's loops.

    Each comes after the name of the function or class that holds it, and its line number.
    """
    lines = source.split("\n")
    for top in parsed(source).body:
        loops = [node for node in ast.walk(top) if isinstance(node, ast.While | ast.For)]
        stretches: list[list[ast.stmt]] = [[loop] for loop in loops if is_action(top)]
        for body in filter(None, map(work_of, own_functions([top]))):
            inner = [each for node in body for each in ast.walk(node) if isinstance(each, ast.stmt)]
            stretches += [body, *([each] for each in inner)]
        for stretch in stretches:
            start, end = stretch[0].lineno, stretch[-1].end_lineno
            code = squeezed("\n".join(lines[start - 1 : end])).removeprefix("return")
            if len(code) >= SHORTEST_LEAK and not PLAIN_CALL.fullmatch(code):
                yield getattr(top, "name", ""), start, code


def squeezed(text: str) -> str:
    """Return text without its spaces, Python comments and prompts."""
    return re.sub(r"(?<!\S)# .*|^(>>>|\.\.\.)|\s", "", text, flags=re.MULTILINE)
