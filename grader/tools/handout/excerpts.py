"""Each task's rule and example, cut from the handout so that a feedback page can stand alone."""

import ast
import mimetypes
import re
from base64 import b64encode
from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy
from functools import cache
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import quote

from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...rubric import Part
from ..key.source import names_made_by
from .handout import linked_file, part_page, section_under, task_headings
from .markdown import Node, address_of, parse, to_html

LARGEST_FIGURE = 50_000  # bytes, since it is copied into every student's page
SPOKEN_OF = {"table": r"\btable\s+above\b", "image": r"\bthe\s+(figure|picture|diagram)\b"}
TYPED_AT_PROMPT = re.compile(r"^>>> .*\n(?:\.\.\.(?: .*)?\n)*", flags=re.MULTILINE)


class Excerpt(NamedTuple):
    """What the handout says of one task."""

    address: str  # of its heading in the built handout, such as lists.html#top_kvalues-k-6-points
    html: str  # the text under that heading. It has no ids, and needs no other file.


def excerpts(course: Course, ids: Collection[str] | None = None) -> dict[str, Excerpt]:
    """Return the excerpts of some tasks, or of all, by id. A missing or faulty page has none."""
    found: dict[str, Excerpt] = {}
    for part in map(course.part, course.modules):
        if wanted := [task.id for task in part.tasks if ids is None or task.id in ids]:
            with suppress(UsageError):
                on_page = excerpts_of(part, part_page(course, part.name))
                found |= {id: on_page[id] for id in wanted if id in on_page}
    return found


@cache
def excerpts_of(part: Part, markdown: str) -> dict[str, Excerpt]:
    """Return the excerpts on a part's page. Each ends with its section, or at the next task."""
    name, page = f"{part.name}.md", parse(markdown)
    starts, found = task_headings(part, page.all("heading")), {}
    for task, start in starts.items():
        earlier = [block for block in page.children if block.line < start.line]
        blocks = list(takewhile(lambda block: block not in starts.values(), section_under(start)))
        text = " ".join(block.source for block in blocks).lower()
        for kind, words in SPOKEN_OF.items():  # bring the last table or figure that it may mean
            if re.search(words, text) and not any(block.all(kind) for block in blocks):
                blocks[:0] = [block for block in earlier if block.all(kind)][-1:]
        section = Node(deepcopy([token for block in blocks for token in block.to_tokens()]))
        for example in examples_in([section])[:1]:
            example.to_tokens()[0].content = set_up_for(blocks, earlier) + example.content
        detach(section, part.assignment)
        address = f"{quote(address_of(name))}#{quote(start.anchor)}"
        found[task.id] = Excerpt(address, to_html(section, name))
    return found


def detach(section: Node, assignment: Assignment) -> None:
    """Make a section fit for another page: small headings, no links to files, figures inside it."""
    for heading in section.all("heading"):
        opening, *_, closing = heading.to_tokens()
        opening.tag, closing.tag, opening.attrs = "h5", "h5", {}
    for link in section.all("link"):
        if not str(link.attrs["href"]).startswith(("https://", "http://")):
            link.attrs.clear()
    for image in section.all("image"):
        token, figure = image.to_tokens()[0], linked_file(assignment, image.file)
        if figure and len(figure) <= LARGEST_FIGURE:
            kind = mimetypes.guess_type(image.file)[0]
            token.attrs["src"] = f"data:{kind};base64,{b64encode(figure).decode()}"
        else:
            token.type, token.content = "text", f"(Figure: {token.content})"


def examples_in(blocks: list[Node]) -> list[Node]:
    """Return the blocks that show something typed at Python's prompt."""
    code = [each for block in blocks for each in block.all("fence", "code_block")]
    return [each for each in code if each.content.startswith(">>> ")]


def set_up_for(blocks: list[Node], earlier: list[Node]) -> str:
    """Return the earlier statements that make the names which the examples in some blocks need."""
    needed: set[str] = set()
    set_up = ""
    for example in reversed(examples_in(earlier + blocks)):
        is_own = example in examples_in(blocks)
        for statement in reversed(TYPED_AT_PROMPT.findall(example.content)):
            made, used = names_in(statement)
            if is_own or made & needed:
                needed = (needed - made) | used
                set_up = set_up if is_own else statement + set_up
    return set_up


@cache
def names_in(statement: str) -> tuple[set[str], set[str]]:
    """Return the names that a statement typed at the prompt makes, and those that it uses."""
    try:
        nodes = list(ast.walk(ast.parse("\n".join(line[4:] for line in statement.splitlines()))))
    except SyntaxError:
        return set(), set()
    loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}.union(*map(names_made_by, loops))
    used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    return set().union(*map(names_made_by, nodes)) - own, used - own
