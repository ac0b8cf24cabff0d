"""The handout as one course hands it out: with its own parts, title, points and rules."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote

from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.player.scenes import all_scenes, scenes_of
from ...rubric import Part, Task
from ..key.solution import text_in
from .markdown import FRONT, Node, address_of, files_linked_by, headings_of, is_page, parse
from .points import POINTS, in_words, part_points

CODE_OR_COMMENT = re.compile(r"(?P<code>(?P<marks>`+|~{3,}).*?(?P=marks))|<!--.*?-->", flags=re.DOTALL)
NEEDED = "no points, but needed first"
NO_POINTS = (
    "> **This part earns no points in this course.** It is here because {parts} cannot run without it. "
    "Write it first, or copy in your earlier work if you have some."
)
OFFICIAL_PYTHON = (
    "The official run uses **Python {version}**. Use the same if you can: what only a newer Python has fails there."
)
BROKEN_FILES = "When a file is broken"
NO_RESCUE = (
    "In this course, a file that Python cannot import earns nothing, whatever else is in it. That includes a syntax "
    "error, an import that fails, and a line outside every function that crashes or waits for input. The report names "
    "the file and the line: mend it before you hand in."
)


def handout_files(course: Course) -> dict[str, bytes]:
    """Return the front page, a page for each part that students write, and all that those link to."""
    pages = {FRONT: front_page(course)} | {f"{name}.md": part_page(course, name) for name in course.modules}
    left_out = {f"{name}.md" for name in course.assignment.parts} - set(pages)
    files, waiting = {}, list(pages)
    for name in waiting:  # which grows
        if name in files or name in left_out:
            continue
        content = linked_file(course.assignment, name)
        if content is not None and is_page(name):
            text = pages.get(name) or read_page(course.assignment, name)
            waiting += files_linked_by(text)
            for page in left_out:  # only the words of a link to it stay
                text = re.sub(rf"\[([^][]*)\]\((\./)?{re.escape(page)}[^)]*\)", r"\1", text)
            files[name] = text.encode()
        elif content is not None:
            files[name] = content
    return files


def linked_file(assignment: Assignment, name: str) -> bytes | None:
    """Return the file that a link names, if it is there and lies inside the handout's folder."""
    path = assignment.handout / name
    inside = path.is_relative_to(assignment.handout) and ".." not in Path(name).parts
    return path.read_bytes() if inside and path.is_file() else None


def read_page(assignment: Assignment, name: str) -> str:
    """Return the text of a page, less its <!-- comments -->, which are not meant for students."""
    text = text_in(assignment.handout / name)
    return CODE_OR_COMMENT.sub(lambda match: match["code"] or "", text)


def front_page(course: Course) -> str:
    """Return README.md with the course's title, parts and rules, and commands that work for it."""
    text = read_page(course.assignment, FRONT)
    if course.title != course.assignment.title:
        text = re.sub(r"\A\s*# .*", lambda _: f"# {as_markdown(course.title)}", text)
    for name in course.assignment.parts:
        link = rf"\[[^][]*\]\((?:\./)?{quote(name)}\.md\)"
        row_or_item = rf"^(?:\|.*|(?:[-*+]|\d+[.)]) +\**){link}.*\n?(?:  +\S.*\n?)*"
        worth = in_words(part_points(course, name)) if name in course.parts else NEEDED
        for entry in re.findall(row_or_item, text, flags=re.MULTILINE):
            new = re.sub(POINTS, worth, entry, count=1) if name in course.modules else ""
            text = text.replace(entry, new)
    text = with_own_commands(text, course)
    if course.python:
        text = with_python(text, course.python)
    return text if course.rescue else without_rescue(text)


def with_own_commands(text: str, course: Course) -> str:
    """Return a page whose `--task` and `--scene` name the course's own. With no scene, a line goes."""
    ids = [task.id for task in course.tasks]
    example = next((task.id for task in course.tasks if task.name != "__init__"), ids[0])
    text = re.sub(r"(?<=--task )\w+\.\w+", lambda id: id[0] if id[0] in ids else example, text)
    own = scenes_of(course)
    graded = [name for name, scene in own.items() if scene.part in course.parts] or list(own)
    for name in all_scenes(course.assignment).keys() - set(graded):
        for line in re.findall(rf"^.*--scene {name}\b.*\n?", text, flags=re.MULTILINE):
            text = text.replace(line, re.sub(rf"\b{name}\b", graded[0], line) if graded else "")
    return text


def with_python(text: str, version: str) -> str:
    """Return a page that names the official Python, after its first paragraph on versions, or last."""
    lines, sentence = text.splitlines(), OFFICIAL_PYTHON.format(version=version)
    paragraphs = [block for block in parse(text).children if block.type == "paragraph"]
    ends = [each.map[1] for each in paragraphs if each.map and re.search(r"Python\s3", each.source)]
    lines.insert(min(ends, default=len(lines)), f"\n{sentence}")
    return "\n".join(lines) + "\n"


def without_rescue(text: str) -> str:
    """Return a page whose section on broken files says that they earn nothing. It may be added."""
    lines = text.splitlines()
    for heading in headings_of(text):
        if heading.text == BROKEN_FILES:
            after = [heading, *heading.section][-1].next_sibling
            section = [f"{'#' * int(heading.tag[1])} {BROKEN_FILES}", "", NO_RESCUE, ""]
            lines[heading.line : after.line if after else None] = section
            return "\n".join(lines) + "\n"
    return f"{text.rstrip()}\n\n## {BROKEN_FILES}\n\n{NO_RESCUE}\n"


def part_page(course: Course, name: str) -> str:
    """Return a part's page with the course's points in its headings. An ungraded one says so."""
    text = read_page(course.assignment, f"{name}.md")
    lines, headings = text.split("\n"), headings_of(text)
    points = {each: in_words(part_points(course, name)) for each in headings[:1] if each.tag == "h1"}
    for task, heading in task_headings(course.part(name), text).items():
        says_bonus = "bonus" in re.sub(POINTS, "", heading.source).lower()
        points[heading] = in_words(course.points_of(task), bonus=task.bonus and not says_bonus)
    for heading, words in points.items():
        lines[heading.line] = re.sub(POINTS, words, lines[heading.line], count=1)
    if name not in course.parts:
        users = [part.title for part in map(course.part, course.parts) if name in part.needs]
        note = NO_POINTS.format(parts=as_markdown(" and ".join(users) or "the rest"))
        lines.insert(1 if lines[0].startswith("# ") else 0, f"\n{note}\n")
    return "\n".join(lines)


def links_to_tasks(course: Course) -> dict[str, str]:
    """Return the address of each task's heading in the built handout, by id."""
    return {
        task.id: f"{quote(address_of(f'{name}.md'))}#{quote(heading.anchor)}"
        for name in course.parts
        for task, heading in task_headings(course.part(name), part_page(course, name)).items()
    }


@cache
def task_headings(part: Part, markdown: str) -> dict[Task, Node]:
    """Return the heading that each task is described under. Where that is in doubt, it has none.

    A page is all about a program that is its part's only task, so for that the title will do.
    """
    found, headings = {}, headings_of(markdown)
    sources = {heading: heading.source.replace("\\", "") for heading in headings}
    for task in part.tasks:
        for pattern in ways_to_name(task):
            if named := [each for each in headings if re.search(pattern, sources[each])]:
                named = [each for each in named if each is not headings[0]] or named
                first, *rivals = sorted(named, key=lambda each: each.tag)
                if not rivals or rivals[0].tag != first.tag:
                    found[task] = first
                break
    if len(part.tasks) == 1 and part.tasks[0].target.kind == "program" and headings:
        found.setdefault(part.tasks[0], headings[0])
    return found


def ways_to_name(task: Task) -> Iterator[str]:
    """Yield patterns for a heading that names a task, the surest first."""
    owner, name = map(re.escape, task.id.split(".", 1))
    yield rf"(?<![\w.]){owner}\.{name}(?!\w)"
    if task.name and [other.name for other in task.part.tasks].count(task.name) == 1:
        yield rf"`(def )?{name}`|(?<![\w.]){name}\("
        # A plain word is a name only where it stands alone: "Task 2: count (5 points)".
        alone = rf"(^|[:.)–—-] +)\**{name}\**( +\(.*\))?$"
        yield rf"(?<![\w.]){name}(?!\w)" if "_" in name else alone
    if task.name == "__init__":
        yield rf"(?<![\w.]){owner}\("


def as_markdown(text: str) -> str:
    """Return text as one line of Markdown that shows just that text."""
    return re.sub(r"[][\\`*_<>#$&|~]", r"\\\g<0>", " ".join(text.split()))
