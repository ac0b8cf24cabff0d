"""The handout as one course hands it out: its parts only, with its own title and points."""

import re
from urllib.parse import unquote

from ...engine.course import Course
from ...engine.errors import UsageError
from .starter import points_in_words

POINTS = r"\d+ points?"


def handout_files(course: Course) -> dict[str, bytes]:
    """Return the Markdown pages and the figures that they show, by name."""
    pages = {"README.md": front_page(course)} | {f"{name}.md": part_page(course, name) for name in course.parts}
    for name in set(course.assignment.parts) - set(course.parts):  # the words of a link to a missing page stay
        pages = {page: re.sub(rf"\[([^][]*)\]\({name}\.md[^)]*\)", r"\1", text) for page, text in pages.items()}
    shown = {unquote(name) for text in pages.values() for name in re.findall(r"figures/[^\s)\"'>]+", text)}
    figures = {
        name: (course.assignment.handout / name).read_bytes()
        for name in sorted(shown)
        if (course.assignment.handout / name).is_file()
    }
    return {name: text.encode() for name, text in pages.items()} | figures


def read_page(course: Course, name: str) -> str:
    """Return the text of a page."""
    try:
        return (course.assignment.handout / name).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read handout/{name}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"handout/{name} is not UTF-8 text. Save it as UTF-8.") from None


def front_page(course: Course) -> str:
    """Return README.md with the course's title, a row for each of its parts, and commands that work in it."""
    text = re.sub(r"\A# .*", lambda _: f"# {as_markdown(course.title)}", read_page(course, "README.md"))
    for name in course.assignment.parts:
        row = rf"^\|.*\]\({name}\.md\).*"
        if name in course.parts:
            text = with_points(text, row, part_points(course, name))
        else:
            text = re.sub(row + "\n", "", text, flags=re.MULTILINE)
    ids = [task.id for task in course.tasks]
    return re.sub(r"(?<=--task )\w+\.\w+", lambda id: id[0] if id[0] in ids else ids[0], text)


def part_page(course: Course, name: str) -> str:
    """Return a part's page with the course's points in its headings."""
    text = with_points(read_page(course, f"{name}.md"), r"\A# .*", part_points(course, name))
    for task in course.part(name).tasks:
        text = with_points(text, rf"^#+ `{re.escape(task.id)}\(.*", course.points_of(task))
    return text


def part_points(course: Course, name: str) -> int:
    """Return what a part is worth."""
    return sum(map(course.points_of, course.part(name).tasks))


def with_points(text: str, line: str, points: int) -> str:
    """Return a page with other points in each line that matches a pattern."""
    return re.sub(line, lambda match: re.sub(POINTS, points_in_words(points), match[0]), text, flags=re.MULTILINE)


def as_markdown(text: str) -> str:
    """Return text as one line of Markdown that shows just that text."""
    return re.sub(r"[][\\`*_<>#$&|~]", r"\\\g<0>", " ".join(text.split()))
