"""The students' download. It is not built unless it hides the solution, and gives the solution full marks."""

from dataclasses import replace

from ...engine.course import Course
from ...engine.errors import UsageError
from ...engine.worker.launcher import Launcher
from ..answer_key import AnswerKey
from .handout import as_markdown, handout_files
from .leaks import find_leaks
from .package import EACH_PART, STUDENT_SIDE, package_files, solution_files, stored_course, template
from .pages import render
from .proof import prove_solution, try_out
from .starter import starter_files

TEMPLATES = {
    "pytest.ini": "student_pytest.ini",
    "grader/__main__.py": "student_main.py",
    ".github/workflows/check.yml": "student_github.yml",
    ".gitlab-ci.yml": "student_gitlab.yml",
    ".gitignore": "student_gitignore",
}


def student_files(course: Course) -> dict[str, bytes]:
    """Return every file of the download, by name."""
    handout = handout_files(course)
    readme = (
        template("student_readme.md")
        .decode()
        .format(title=as_markdown(course.title), task=course.tasks[-1].id, package=course.assignment.package)
    )
    files = {name: text.encode() for name, text in (starter_files(course) | {"README.md": readme}).items()}
    files |= {f"handout/{name}": content for name, content in (handout | render(handout)).items()}
    files |= {name: template(source) for name, source in TEMPLATES.items()}
    files |= package_files(course, STUDENT_SIDE + EACH_PART)
    with Launcher() as launcher:
        key = AnswerKey(course, launcher)
        prove_solution(key, launcher)
        hint_tables = {task.id: key.hint_table(task).to_json() for task in course.tasks if course.show_hints}
    files |= stored_course(replace(course, seed=0, visibility=Course.visibility, column=""), hint_tables)
    if leaks := find_leaks(files, course.assignment):
        raise UsageError(f"Not built, since the solution would leak: {'; '.join(leaks[:3])}.")
    try_out(files | solution_files(course), "pytest", "--disable-plugin-autoload", "-p", "timeout")
    return files
