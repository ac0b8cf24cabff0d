"""What must hold before a course hands out or uploads anything."""

from ...errors import GraderFault, UsageError
from ...referee import with_referee
from ...worker.launcher import Launcher
from ..key import StaffKey
from ..kit import solution_with


def prove_solution(key: StaffKey, launcher: Launcher) -> None:
    """Refuse unless the solution passes the official run, under the course's own seed and limits."""
    refusal = "Not built, since the solution would not earn full marks."
    try:
        report = with_referee(key, launcher, lambda referee: referee.grade(solution_with(key.course.modules)))
    except GraderFault as fault:
        raise UsageError(f"{refusal} {' '.join(str(fault).split())}") from None
    if task := report.first_to_fix:
        raise UsageError(f"{refusal} {task.worst.id}: {' '.join(task.worst.message.split())}")
