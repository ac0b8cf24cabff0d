"""The students' download. It is not built unless it hides the solution, and gives the solution full marks."""

import json
import shlex
from string import Template

from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.player.scenes import scenes_of
from ...engine.running.launcher import Launcher
from ..handout.excerpts import excerpts
from ..handout.handout import as_markdown, handout_files
from ..handout.pages import render
from ..key.answer_key import AnswerKey
from .leaks import find_leaks
from .package import solution_files, stored_files, student_side, template
from .proof import prove_solution, try_out
from .starter import starter

USUAL_PYTHON = "3.13"  # for CI, and to suggest, if the course states none
READ = """the assignment: open `handout/index.html` in a browser, or [handout/README.md](handout/README.md) on
   GitHub or GitLab."""
SCRIPTS = {"check.py": "Check your work", "hand_in.py": "Make hand-in.zip"}
COPIED = {
    "pytest.ini": "student_pytest.ini",
    "grader/start.py": "student_start.py",
    "grader/conftest.py": "student_conftest.py",
    ".gitignore": "student_gitignore",
    ".vscode/settings.json": "student_vscode_settings.json",
    ".vscode/launch.json": "student_vscode_launch.json",
    ".vscode/extensions.json": "student_vscode_extensions.json",
}
FILLED_IN = {
    "README.md": "student_readme.md",
    ".github/workflows/check.yml": "student_github.yml",
    ".gitlab-ci.yml": "student_gitlab.yml",
}


def student_files(course: Course) -> dict[str, bytes]:
    """Return every file of the download, by name."""
    work = starter(course)
    files = student_side(course) | desk_files(course, "main.py" in work and "main" not in course.modules)
    if clashes := sorted({name.partition("/")[0] for name in files} & {name.partition("/")[0] for name in work}):
        raise UsageError(f"Not built, since a download has its own {clashes[0]}. Give the assignment a `package`.")
    files |= work
    if course.assignment.handout.is_dir():
        handout = handout_files(course)
        files |= {f"handout/{name}": content for name, content in (handout | render(handout)).items()}
    with Launcher() as launcher:
        key = AnswerKey(course, launcher)
        prove_solution(key, launcher)
        hint_tables = {task.id: key.hint_table(task) for task in course.tasks if course.show_hints}
    files |= stored_files(course.for_students(), hint_tables)
    if leak := next(find_leaks(files, course), None):
        raise UsageError(f"Not built, since the solution would leak: {leak}")
    try_out(files | solution_files(course), "check")
    return files


def filled_in(name: str, **values: str) -> bytes:
    """Return a template with a value in place of each $name."""
    return Template(template(name).decode()).substitute(values).encode()


def desk_files(course: Course, has_main: bool) -> dict[str, bytes]:
    """Return the scripts, the settings for editors and CI, the README, and the data that check.py reads."""
    imports, python = list(course.assignment.imports), course.python or USUAL_PYTHON
    packages = ["pytest", "pytest-timeout", *imports]
    shown = [task for task in course.tasks if not all(check.test and check.test.hidden for check in task.checks)]
    own_files = [f"`{module}.py`" for module in course.modules]
    values = {
        "title": as_markdown(course.title),
        "read": READ if course.assignment.handout.is_dir() else "the assignment, as your course has given it.",
        "work": f"`{course.assignment.prefix}`" if course.assignment.prefix else ", ".join(own_files),
        "task": shlex.quote((shown or course.tasks)[-1].id),
        "main": "| Try things out | `python main.py` |\n" if has_main else "",
        "python": python,
        "packages": " ".join(packages),
        "needs": f"{', '.join(packages[:-1])} and {packages[-1]}",
        "play": "",
    }
    files = {name: template(source) for name, source in COPIED.items()}
    if scenes := scenes_of(course):
        scene = next(iter(scenes))
        values["play"] = f"| Animate your code | `python -m grader play . --scene {scene} --out {scene}.html` |\n"
        files["grader/__main__.py"] = template("student_main.py")
    files |= {name: filled_in(source, **values) for name, source in FILLED_IN.items()}
    files |= {name: filled_in("student_script.py", script=name, does=does) for name, does in SCRIPTS.items()}
    rules = {id: [excerpt.html, f"handout/{excerpt.address}"] for id, excerpt in excerpts(course).items()}
    needs = {"python": python, "imports": imports, "install": packages}
    return files | {"grader/rules.json": json.dumps(rules).encode(), "grader/needs.json": json.dumps(needs).encode()}
