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
    is_shown: bool = True  # not if another group says the same of all its members. Its id still holds.


def groups_of(results: list[Result]) -> list[Group]:
    """Return the groups, the largest first. Those of one are among them, so that a comment outlasts a regrade."""
    groups: dict[str, Group] = {}
    nested = set()  # the id of a known mistake, with that of one set of answers to which it leads
    for result in sorted(results, key=lambda result: result.student.id):
        if not result.summary:
            continue
        for task, name, *ids in result.summary.mistakes:
            for id in ids:
                groups.setdefault(id, Group(id, task, name)).members.append(result)
            if len(ids) > 1:
                nested.add(tuple(ids))
    for known, answers in nested:
        is_wider = len(groups[known].members) > len(groups[answers].members)
        groups[answers if is_wider else known].is_shown = False
    return sorted(groups.values(), key=lambda group: (-len(group.members), group.id))


def groups_csv(groups: list[Group], names: dict[str, str]) -> str:
    """Return a row for each member of each group. `names` are the students', by their folders."""
    rows = [["group", "task", "id", "name"]]
    for group in groups:
        for student in (result.student for result in group.members):
            rows.append([group.id, group.task, harmless_line(student.id), harmless_line(names[student.folder])])
    return csv_text(rows)
