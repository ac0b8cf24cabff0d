"""The autograder to upload to Gradescope. autograder.py is what runs there."""

from ...engine.course import Course
from ...engine.worker.launcher import Launcher
from ..answer_key import AnswerKey
from .package import EACH_PART, STUDENT_SIDE, package_files, solution_files, stored_course, template
from .proof import prove_solution, try_out

STAFF_SIDE = [
    *("staff/*.py", "tools/*.py", "tools/build/__init__.py", "tools/build/autograder.py", "tools/build/proof.py"),
    *("staff/parts/*.py", "staff/parts/{}.toml"),
]


def gradescope_files(course: Course) -> dict[str, bytes]:
    """Return every file of the upload, by name."""
    with Launcher() as launcher:
        prove_solution(AnswerKey(course, launcher), launcher)
    files = {name: template(name) for name in ("setup.sh", "run_autograder", "not_graded.json")}
    files |= package_files(course, STUDENT_SIDE + EACH_PART + STAFF_SIDE)
    files |= solution_files(course, "solution/") | stored_course(course, {})
    try_out(files, "grader.tools.build.autograder")
    return files
