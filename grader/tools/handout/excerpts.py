"""Each task's rule and example, cut from the handout so that a feedback page can stand alone."""

import ast
import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import takewhile

from ...engine.model.assignment import Assignment
from ...engine.model.errors import UsageError
from ...rubric import Task
from ..key.source import names_made_by
from .handout import linked_file, read_page, task_headings
from .markdown import Node, copy_of, to_html

LARGEST_FIGURE = 50_000  # bytes, since it is copied into every student's page
SPOKEN_OF = {"table": r"\btable\s+above\b", "image": r"\bthe\s+(figure|picture|diagram)\b"}
TYPED_AT_PROMPT = re.compile(r"^>>> .*\n(?:\.\.\.(?: .*)?\n)*", flags=re.MULTILINE)


def excerpts(tasks: Iterable[Task]) -> dict[str, str]:
    """Return the HTML under each task's heading, by id. A missing or faulty one is left out."""
    found = {}
    for task in tasks:
        with suppress(UsageError):
            found[task.id] = excerpt(task, read_page(task.part.assignment, f"{task.part.name}.md"))
    return {id: html for id, html in found.items() if html}


@cache
def excerpt(task: Task, markdown: str) -> str:
    """Return a task's section of a page, as far as the next task. It needs no other file."""
    starts = task_headings(task.part, markdown)
    if task not in starts:
        return ""
    start = starts[task]
    earlier = [block for block in start.siblings if block.line < start.line]
    blocks = list(takewhile(lambda block: block not in starts.values(), start.section))
    text = " ".join(block.source for block in blocks).lower()
    for kind, words in SPOKEN_OF.items():  # bring the last table or figure that it may mean
        if re.search(words, text) and not any(block.all(kind) for block in blocks):
            blocks[:0] = [block for block in earlier if block.all(kind)][-1:]
    section = copy_of(blocks)
    if own := examples_in([section]):
        own[0].to_tokens()[0].content = set_up_for(own, examples_in(earlier)) + own[0].content
    detach(section, task.part.assignment)
    return to_html(section, f"{task.part.name}.md")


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
    """Return those of some blocks, or the blocks in them, that show something typed at the prompt."""
    code = [each for block in blocks for each in block.all("fence", "code_block")]
    return [each for each in code if each.content.startswith(">>> ")]


def set_up_for(own: list[Node], earlier: list[Node]) -> str:
    """Return the statements of earlier examples that make the names which a task's own need."""
    needed: set[str] = set()
    set_up = ""
    for example in reversed(earlier + own):
        for statement in reversed(TYPED_AT_PROMPT.findall(example.content)):
            made, used = names_in(statement)
            if example in own or made & needed:
                needed = (needed - made) | used
                set_up = set_up if example in own else statement + set_up
    return set_up


@cache
def names_in(statement: str) -> tuple[set[str], set[str]]:
    """Return the names that a statement typed at the prompt makes, and those that it uses."""
    try:
        tree = ast.parse("\n".join(line[4:] for line in statement.splitlines()))
    except SyntaxError:
        return set(), set()
    nodes = list(ast.walk(tree))
    loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}.union(*map(names_made_by, loops))
    made = set().union(*(names_made_by(node) for node in nodes if isinstance(node, ast.stmt)))
    used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    return made - local, used - local
