"""The autograder to upload to Gradescope. autograder.py is what runs there."""

from importlib.metadata import packages_distributions

from ...engine.model.course import Course
from ...engine.running.launcher import Launcher
from ..key.answer_key import AnswerKey
from ..settings.late import require_zone
from .imports import packages_needed
from .package import staff_code, staff_side, stored_files, student_side, template
from .proof import prove_solution, try_out

# tzdata is for zoneinfo, which finds no time zones of the system's in a bare image.
REQUIREMENTS = ["pytest>=8.4,<10", "pytest-timeout>=2.4,<3", "tomli>=2", "tzdata"]


def gradescope_files(course: Course) -> dict[str, bytes]:
    """Return every file of the upload, by name."""
    require_zone(course, for_due=True)
    with Launcher() as launcher:
        prove_solution(AnswerKey(course, launcher), launcher)
    files = {name: template(name) for name in ("setup.sh", "run_autograder", "not_graded.json")}
    files |= student_side(course) | staff_side(course) | stored_files(course, {})
    files["requirements.txt"] = requirements(course).encode()
    files["python-version"] = course.python.encode()
    try_out(files, "grader.tools.build.autograder")
    return files


def requirements(course: Course) -> str:
    """Return what pip must install: ours, what students may use, and what the tools and generators import."""
    packages = {*course.assignment.imports, *packages_needed(staff_code(course))} - {"pytest", "tomli"}
    installed = packages_distributions() if packages else {}  # such as scikit-learn, for sklearn
    names = {name for package in packages for name in installed.get(package, [package])}
    return "".join(f"{line}\n" for line in REQUIREMENTS + sorted(names))
