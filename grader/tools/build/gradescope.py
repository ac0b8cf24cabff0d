"""The autograder to upload to Gradescope. autograder.py is what runs there."""

from importlib.metadata import packages_distributions

from ...engine.model.assignment import GRADER
from ...engine.model.course import Course
from ..settings.scheme import require_zone
from . import package
from .proof import proven, try_out

AUTOGRADER = "grader.tools.build.autograder"
# tzdata is for zoneinfo, which finds no time zones of the system's in a bare image.
REQUIREMENTS = ["pytest>=8.4,<10", "pytest-timeout>=2.4,<3", "tomli>=2", "tzdata"]


def gradescope_files(course: Course) -> dict[str, bytes]:
    """Return every file of the upload, by name."""
    require_zone(course, for_due=True)
    folder = course.assignment.folder
    files = {"grader/course.json": proven(course), "python-version": course.python.encode()}
    files |= {name: package.template(name) for name in ("setup.sh", "run_autograder", "not_graded.json")}
    files |= package.student_side(course) | package.solution_files(course, "solution/")
    modules = [AUTOGRADER, *(f"grader.staff.parts.{module}" for module in course.modules)]
    code = package.code_behind(modules, {"checks": folder, "staff": folder, "tools": GRADER})
    files |= package.with_data(code) | package.files_of_tests(course, hidden=True)
    for name in (f"staff/parts/{module}.toml" for module in course.modules):
        if (folder / name).is_file():
            files[f"grader/{name}"] = package.text_of(folder / name)
    imports = {*course.assignment.imports, *package.packages_needed(code)} - {"pytest", "tomli"}
    installed = packages_distributions() if imports else {}  # such as scikit-learn, for sklearn
    names = sorted({name for each in imports for name in installed.get(each, [each])})
    files["requirements.txt"] = "".join(f"{line}\n" for line in REQUIREMENTS + names).encode()
    try_out(files, AUTOGRADER)
    return files
