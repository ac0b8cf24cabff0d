"""What must hold before a course hands out or uploads anything."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ...engine.front.judge import with_session
from ...engine.front.stored import stored_text
from ...engine.intake.files import write_whole
from ...engine.model.course import Course
from ...engine.model.errors import GraderFault, UsageError
from ...engine.report.outcome_words import message_for
from ...engine.report.summary import first_to_fix
from ...engine.running.launcher import Launcher
from ..key.answer_key import AnswerKey

REFUSAL = "Not built, since the solution would not earn full marks"
ADVICE = "(A build holds what the checks import, and the data files that they name in quotes.)"


def proven(course: Course, for_students: bool = False) -> bytes:
    """Return a build's course.json, or refuse if the solution does not pass the official run."""
    with Launcher() as launcher:
        key = AnswerKey(course, launcher).without_proof()  # this one has the course's own limits
        try:
            report = with_session(key, launcher, lambda judge: judge.grade(key.solution.submission))
        except GraderFault as fault:
            raise UsageError(f"{REFUSAL}. {' '.join(str(fault).split())}") from None
        if task := first_to_fix(report):
            why = " ".join(message_for(task.worst).split())
            raise UsageError(f"{REFUSAL}. {task.worst.id}: {why}")
        if not for_students:
            return stored_text(course, {}).encode()
        hints = {task.id: key.hint_table(task) for task in course.tasks if course.show_hints}
    return stored_text(course.for_students(), hints).encode()


def try_out(files: dict[str, bytes], module: str) -> None:
    """Unpack a build and run a module in it. Refuse unless that ends well."""
    done = run_among(files, "-m", module)
    if done.returncode:
        cause = done.stderr.strip().splitlines()[-1:] or done.stdout.strip().splitlines()[-2:]
        raise UsageError(f"{REFUSAL} once unpacked: {' '.join(cause)} {ADVICE}")


def run_among(files: dict[str, bytes], *arguments: str, path: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Run Python, with nothing typed, among some files. It can import those, and what `path` holds."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST_", "GITHUB_"))}
    with TemporaryDirectory(prefix="grader-") as folder:
        for name, content in files.items():
            write_whole(Path(folder, name), content)
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            env=kept | {"PYTHONPATH": str(path or folder), "PYTHONUTF8": "1"},
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
