"""The autograder to upload to Gradescope. autograder.py is what runs there."""

from ...course import Course
from ...worker.launcher import Launcher
from ..key import StaffKey
from ..kit import solution_source
from .package import EACH_PART, STUDENT_SIDE, package_files, stored_course, template
from .proof import prove_solution

STAFF_SIDE = [
    *("staff/*.py", "staff/build/__init__.py", "staff/build/autograder.py"),
    *("staff/parts/*.py", "staff/parts/{}.toml"),
]


def gradescope_files(course: Course) -> dict[str, bytes]:
    """Return every file of the upload, by name."""
    with Launcher() as launcher:
        prove_solution(StaffKey(course, launcher), launcher)
    files = {name: template(name) for name in ("setup.sh", "run_autograder", "not_graded.json")}
    files |= {f"solution/collisions/{module}.py": solution_source(module).encode() for module in course.modules}
    return files | package_files(course, STUDENT_SIDE + EACH_PART + STAFF_SIDE) | stored_course(course, {})
