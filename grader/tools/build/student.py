"""The students' download. It is not built unless it hides the solution, and gives it full marks."""

import json
import shlex
from string import Template

from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.player.scenes import scenes_of
from ..handout.excerpts import excerpts
from ..handout.handout import as_markdown, handout_files, links_to_tasks
from ..handout.pages import render
from .leaks import find_leaks
from .package import solution_files, student_side, template
from .proof import proven, try_out
from .starter import starter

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


def student_files(course: Course) -> dict[str, bytes]:
    """Return every file of the download, by name."""
    work = starter(course)
    has_main = "main.py" in work and "main" not in course.modules
    files = student_side(course) | desk_files(course, has_main)
    ours, theirs = ({name.partition("/")[0] for name in each} for each in (files, work))
    for name in sorted(ours & theirs):
        raise UsageError(f"Not built, since a download has its own {name}. Give the assignment a `package`.")
    files |= work
    rules = {}
    if course.assignment.handout.is_dir():
        handout = handout_files(course)
        files |= {f"handout/{name}": data for name, data in (handout | render(handout)).items()}
        links = links_to_tasks(course)
        rules = {id: [html, f"handout/{links[id]}"] for id, html in excerpts(course.tasks).items()}
    files["grader/rules.json"] = json.dumps(rules).encode()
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
    needs = {"python": python, "imports": list(assignment.imports), "install": packages}
    return files | {"grader/needs.json": json.dumps(needs).encode()}
