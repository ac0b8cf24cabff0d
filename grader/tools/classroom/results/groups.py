"""Students who give the same wrong answers to a task form a group, whether or not the mistake is a known one."""

from dataclasses import dataclass, field

from ....engine.report.harmless import harmless_line
from ..lms.sheets import csv_text
from .summary import Result


@dataclass
class Group:
    """One set of wrong answers, and who gave it."""

    id: str
    task: str
    name: str  # the known mistake's, or else what the task does
    members: list[Result] = field(default_factory=list)


def groups_of(results: list[Result]) -> list[Group]:
    """Return the groups, the largest first. Those of one are among them, so that a comment outlasts a regrade."""
    groups: dict[str, Group] = {}
    for result in sorted(results, key=lambda result: result.student.id):
        if not result.summary:
            continue
        for task, id, name in result.summary.mistakes:
            groups.setdefault(id, Group(id, task, name)).members.append(result)
    return sorted(groups.values(), key=lambda group: (-len(group.members), group.id))


def groups_csv(groups: list[Group], names: dict[str, str]) -> str:
    """Return a row for each member of each group. `names` are the students', by their folders."""
    rows = [["group", "task", "id", "name"]]
    for group in groups:
        for student in (result.student for result in group.members):
            rows.append([group.id, group.task, harmless_line(student.id), harmless_line(names[student.folder])])
    return csv_text(rows)
