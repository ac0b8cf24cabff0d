"""Find the heading that each task is described under, in Markdown that has no markers for it."""

import re

from ...rubric import Part, Task
from .markdown import Heading


def task_headings(part: Part, headings: list[Heading]) -> dict[Task, Heading]:
    """Return the heading of each of a part's tasks that has one. Where that is in doubt, it has none.

    A page is all about a program that is its part's only task, so for that the title will do.
    """
    found = {}
    for task in part.tasks:
        for pattern in ways_to_name(task):
            named = [heading for heading in headings if re.search(pattern, heading.source.replace("\\", ""))]
            below_title = [heading for heading in named if heading is not headings[0]] or named
            if below_title:
                highest = min(heading.level for heading in below_title)
                candidates = [heading for heading in below_title if heading.level == highest]
                if len(candidates) == 1:
                    found[task] = candidates[0]
                break
    if len(part.tasks) == 1 and part.tasks[0].target.kind == "program" and headings:
        found.setdefault(part.tasks[0], headings[0])
    return found


def ways_to_name(task: Task) -> list[str]:
    """Return patterns for a heading that names a task, the surest first."""
    owner, name = map(re.escape, task.id.split(".", 1))
    patterns = [rf"(?<![\w.]){owner}\.{name}(?!\w)"]
    if task.name and [other.name for other in task.part.tasks].count(task.name) == 1:
        patterns.append(rf"`(def )?{name}`|(?<![\w.]){name}\(")
        # A plain word, such as count, is a name only where it stands alone: "Task 2: count (5 points)".
        patterns.append(rf"(?<![\w.]){name}(?!\w)" if "_" in name else rf"(^|[:.)–—-] +)\**{name}\**( +\(.*\))?$")
    if task.name == "__init__":
        patterns.append(rf"(?<![\w.]){owner}\(")
    return patterns
