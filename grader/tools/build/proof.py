"""What must hold before a course hands out or uploads anything."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ...engine.front.judge import with_session
from ...engine.intake.files import write_whole
from ...engine.model.errors import GraderFault, UsageError
from ...engine.report.outcome_words import message_for
from ...engine.report.summary import first_to_fix
from ...engine.running.launcher import Launcher
from ..key.answer_key import AnswerKey
from ..key.solution import solution_with

REFUSAL = "Not built, since the solution would not earn full marks"
ADVICE = "(A build holds what the checks import, and the data files that they name in quotes.)"


def prove_solution(key: AnswerKey, launcher: Launcher) -> None:
    """Refuse unless the solution passes the official run, under the course's own seed and limits."""
    key.proven = {check for task in key.course.uses for check in task.checks}  # this is the stricter proof
    try:
        report = with_session(key, launcher, lambda session: session.grade(solution_with(key.course)))
    except GraderFault as fault:
        raise UsageError(f"{REFUSAL}. {' '.join(str(fault).split())}") from None
    if task := first_to_fix(report):
        raise UsageError(f"{REFUSAL}. {task.worst.id}: {' '.join(message_for(task.worst).split())}")


def try_out(files: dict[str, bytes], module: str, *arguments: str) -> None:
    """Unpack a build and run a module in it. Refuse unless that ends well."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST_", "GITHUB_"))}
    with TemporaryDirectory(prefix="grader-") as folder:
        for name, content in files.items():
            write_whole(Path(folder, name), content)
        command, environment = [sys.executable, "-m", module, *arguments], kept | {"PYTHONPATH": folder}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = (done.stderr.strip().splitlines()[-1:] or done.stdout.strip().splitlines()[-2:]) + [ADVICE]
        raise UsageError(f"{REFUSAL} once unpacked: {' '.join(cause)}")
