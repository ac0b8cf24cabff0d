"""The handout as one course hands it out: its parts only, with its own title, points and rules."""

import re
from pathlib import Path
from urllib.parse import quote

from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.player.scenes import all_scenes, scenes_of
from ...rubric import total
from .markdown import FRONT, MARKDOWN, file_named_by, headings_of, is_page, references_in
from .task_headings import task_headings

POINTS = r"(\d+(?:\.\d+)?) (?:bonus )?points?"
CODE_OR_COMMENT = re.compile(r"(?P<code>(?P<marks>`+|~{3,}).*?(?P=marks))|<!--.*?-->", flags=re.DOTALL)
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
    """Return the front page, a page for each part that students write, and every file that those lead to."""
    pages = {FRONT: front_page(course)} | {f"{name}.md": part_page(course, name) for name in course.modules}
    left_out = {f"{name}.md" for name in course.assignment.parts} - set(pages)
    others = {}
    unread = list(pages.values())
    while unread:
        for name in map(file_named_by, references_in(MARKDOWN.parse(unread.pop(0)))):
            if name in pages or name in left_out or (content := linked_file(course.assignment, name)) is None:
                continue
            if is_page(name):
                pages[name] = read_page(course, name)
                unread.append(pages[name])
            else:
                others[name] = content
    return {name: without_links(text, left_out).encode() for name, text in pages.items()} | others


def linked_file(assignment: Assignment, name: str) -> bytes | None:
    """Return the file that a link names, if it is there and lies inside the handout's folder."""
    path = assignment.handout / name
    inside = path.is_relative_to(assignment.handout) and ".." not in Path(name).parts
    return path.read_bytes() if inside and path.is_file() else None


def without_links(text: str, pages: set[str]) -> str:
    """Return a page in which only the words are left of each link to some other pages."""
    for name in pages:
        text = re.sub(rf"\[([^][]*)\]\((\./)?{re.escape(name)}[^)]*\)", r"\1", text)
    return text


def read_page(course: Course, name: str) -> str:
    """Return the text of a page, less its <!-- comments -->, which their writer does not expect students to see."""
    try:
        text = (course.assignment.handout / name).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read handout/{name}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"handout/{name} is not UTF-8 text. Save it as UTF-8.") from None
    return CODE_OR_COMMENT.sub(lambda match: match["code"] or "", text)


def front_page(course: Course) -> str:
    """Return README.md with the course's title, parts and rules, and commands that work in its download."""
    text = read_page(course, FRONT)
    if course.title != course.assignment.title:
        text = re.sub(r"\A\s*# .*", lambda _: f"# {as_markdown(course.title)}", text)
    for name in course.assignment.parts:
        link = rf"\[[^][]*\]\((\./)?{quote(name)}\.md\)"
        entry = rf"^(\|.*{link}|([-*+]|\d+[.)]) +\**{link}).*\n?(  +\S.*\n?)*"  # a table's row, or a list's item
        if name in course.parts:
            text = with_points(text, entry, in_words(part_points(course, name)))
        elif name in course.modules:
            text = with_points(text, entry, "no points, but needed first")
        else:
            text = re.sub(entry, "", text, flags=re.MULTILINE)
    text = with_own_scene(with_own_task(text, course), course)
    if course.python:
        text = with_python(text, course.python)
    return text if course.rescue else with_section(text, BROKEN_FILES, NO_RESCUE)


def with_own_task(text: str, course: Course) -> str:
    """Return a page in which each `--task ID` names a task that the course grades."""
    ids = [task.id for task in course.tasks]
    example = next((task.id for task in course.tasks if task.name != "__init__"), ids[0])
    return re.sub(r"(?<=--task )\w+\.\w+", lambda id: id[0] if id[0] in ids else example, text)


def with_own_scene(text: str, course: Course) -> str:
    """Return a page in which each line with `--scene NAME` names a scene of the course's, or goes if it has none."""
    own = scenes_of(course)
    graded = [name for name, scene in own.items() if scene.part in course.parts] or list(own)
    for name in all_scenes(course.assignment).keys() - set(graded):
        command = rf"^.*--scene {name}\b.*\n?"
        for line in re.findall(command, text, flags=re.MULTILINE):
            text = text.replace(line, re.sub(rf"\b{name}\b", graded[0], line) if graded else "")
    return text


def with_python(text: str, version: str) -> str:
    """Return a page that names the official run's Python: after its first paragraph on versions, or else last."""
    lines, sentence = text.splitlines(), OFFICIAL_PYTHON.format(version=version)
    paragraphs = [block.map for block in MARKDOWN.parse(text) if block.type == "paragraph_open" and not block.level]
    ends = [end for start, end in filter(None, paragraphs) if re.search(r"Python\s3", "\n".join(lines[start:end]))]
    place = min(ends, default=len(lines))
    return "\n".join([*lines[:place], "", sentence, *lines[place:]]) + "\n"


def with_section(text: str, title: str, body: str) -> str:
    """Return a page with other text under a heading. If it has no such heading, that is added at its end."""
    lines, headings = text.splitlines(), headings_of(text)
    for heading in headings:
        if heading.text == title:
            later = [each.line for each in headings if each.line > heading.line and each.level <= heading.level]
            section = [f"{'#' * heading.level} {title}", "", body, ""]
            return "\n".join([*lines[: heading.line], *section, *lines[min(later, default=len(lines)) :]]) + "\n"
    return f"{text.rstrip()}\n\n## {title}\n\n{body}\n"


def part_page(course: Course, name: str) -> str:
    """Return a part's page with the course's points in its headings. One that is only needed says so."""
    text = read_page(course, f"{name}.md")
    lines, headings = text.split("\n"), headings_of(text)
    titles = [heading.line for heading in headings[:1] if heading.level == 1]
    points = {line: in_words(part_points(course, name)) for line in titles}
    for task, heading in task_headings(course.part(name), headings).items():
        says_bonus = "bonus" in re.sub(POINTS, "", heading.source).lower()
        points[heading.line] = in_words(course.points_of(task), bonus=task.bonus and not says_bonus)
    for line, words in points.items():
        lines[line] = with_points(lines[line], ".+", words)
    if name not in course.parts:
        users = [course.part(part).title for part in course.parts if name in course.part(part).needs]
        note = NO_POINTS.format(parts=as_markdown(" and ".join(users) or "the rest"))
        lines.insert(1 if lines[0].startswith("# ") else 0, f"\n{note}\n")
    return "\n".join(lines)


def part_points(course: Course, name: str) -> float:
    """Return what a part is worth, less its bonus tasks."""
    return total([course.points_of(task) for task in course.part(name).tasks if not task.bonus])


def in_words(points: float, bonus: bool = False) -> str:
    """Return such words as '1 point', '2.5 points' or '3 bonus points'."""
    return f"{total([points])} {'bonus ' * bonus}{'point' if points == 1 else 'points'}"


def with_points(text: str, line: str, words: str) -> str:
    """Return a page with other words for the points in each line that matches a pattern."""
    return re.sub(line, lambda match: re.sub(POINTS, words, match[0], count=1), text, flags=re.MULTILINE)


def as_markdown(text: str) -> str:
    """Return text as one line of Markdown that shows just that text."""
    return re.sub(r"[][\\`*_<>#$&|~]", r"\\\g<0>", " ".join(text.split()))
