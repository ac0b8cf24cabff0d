"""Each task's rule and example, cut from the handout so that a feedback page can stand alone."""

import ast
import mimetypes
import re
from base64 import b64encode
from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

from markdown_it.token import Token

from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...rubric import Part
from .handout import linked_file, part_page
from .markdown import MARKDOWN, address_of, file_named_by, headings_in, references_in, to_html
from .task_headings import task_headings

LARGEST_FIGURE = 50_000  # bytes. It is copied into every student's page, so a larger one gives way to its description.
A_FIGURE = re.compile(r"\bthe\s+(figure|picture|diagram)\b", flags=re.IGNORECASE)
A_TABLE = re.compile(r"\btable\s+above\b", flags=re.IGNORECASE)
TYPED_AT_PROMPT = re.compile(r"^>>> .*\n(?:\.\.\.(?: .*)?\n)*", flags=re.MULTILINE)


@dataclass(frozen=True)
class Excerpt:
    """What the handout says of one task."""

    address: str  # of its heading in the built handout, such as lists.html#top_kvalues-k-6-points
    html: str  # the text under that heading. It has no ids, and needs no other file.


def excerpts(course: Course, ids: Collection[str] | None = None) -> dict[str, Excerpt]:
    """Return the excerpts of some tasks, or of all that students write, by id.

    A task has none if no heading names it, or its page is missing or faulty: a handout is not needed to grade.
    """
    found: dict[str, Excerpt] = {}
    for part in map(course.part, course.modules):
        wanted = [task.id for task in part.tasks if ids is None or task.id in ids]
        if wanted:
            try:
                on_page = excerpts_of(part, part_page(course, part.name))
            except UsageError:
                continue
            found |= {id: on_page[id] for id in wanted if id in on_page}
    return found


@cache
def excerpts_of(part: Part, markdown: str) -> dict[str, Excerpt]:
    """Return the excerpts on a part's page. Each runs to the next task's heading, or one as high as its own."""
    name, blocks = f"{part.name}.md", MARKDOWN.parse(markdown)
    headings = headings_in(blocks)
    starts = task_headings(part, headings)
    found = {}
    for task, start in starts.items():
        later = [heading for heading in headings if heading.index > start.index]
        ends = [heading.index for heading in later if heading.level <= start.level or heading in starts.values()]
        section = blocks[start.index + 3 : min(ends, default=None)]  # a heading is three tokens
        section = deepcopy(spoken_of(section, blocks[: start.index]) + section)
        detach(section, part.assignment)
        if examples := examples_in(section):
            set_up = set_up_for(statements_in(section), statements_in(blocks[: start.index]))
            examples[0].content = set_up + examples[0].content
        found[task.id] = Excerpt(f"{quote(address_of(name))}#{quote(start.anchor)}", to_html(section, name))
    return found


def spoken_of(section: list[Token], earlier: list[Token]) -> list[Token]:
    """Return the last figure, or table, before a section that speaks of one and has none."""
    text, blocks = " ".join(block.content for block in section if block.type == "inline"), []
    if A_FIGURE.search(text) and not figures_in(section):
        blocks += figures_in(earlier)[-1:]
    if A_TABLE.search(text) and not tables_in(section):
        blocks += tables_in(earlier)[-1:]
    return [token for block in blocks for token in block]


def figures_in(blocks: list[Token]) -> list[list[Token]]:
    """Return each paragraph that holds a figure."""
    paragraphs = [blocks[index : index + 3] for index, block in enumerate(blocks) if block.type == "paragraph_open"]
    return [each for each in paragraphs if any(reference.type == "image" for reference in references_in(each))]


def tables_in(blocks: list[Token]) -> list[list[Token]]:
    """Return each table."""
    edges = [index for index, block in enumerate(blocks) if block.tag == "table"]
    return [blocks[start : end + 1] for start, end in zip(edges[::2], edges[1::2], strict=False)]


def detach(blocks: list[Token], assignment: Assignment) -> None:
    """Make blocks fit to show in another page: figures inside them, no links to files, and small headings."""
    for block in blocks:
        if block.type in ("heading_open", "heading_close"):
            block.tag, block.attrs = "h5", {}
    for reference in references_in(blocks):
        name = file_named_by(reference)
        if reference.type == "link_open":
            if not str(reference.attrs.get("href")).startswith(("https://", "http://")):
                reference.type, reference.content = "html_inline", "<a>"
        elif (figure := linked_file(assignment, name)) and len(figure) <= LARGEST_FIGURE:
            reference.attrs["src"] = f"data:{mimetypes.guess_type(name)[0]};base64,{b64encode(figure).decode()}"
        else:
            reference.type, reference.content = "text", f"(Figure: {reference.content})"


def examples_in(blocks: list[Token]) -> list[Token]:
    """Return the blocks that show something typed at Python's prompt."""
    return [block for block in blocks if block.type in ("fence", "code_block") and block.content.startswith(">>> ")]


def statements_in(blocks: list[Token]) -> list[str]:
    """Return what the examples among some blocks type at Python's prompt, a statement each, prompts included."""
    return [statement for example in examples_in(blocks) for statement in TYPED_AT_PROMPT.findall(example.content)]


def set_up_for(statements: list[str], earlier: list[str]) -> str:
    """Return the earlier statements that make the names which some statements use and do not make."""
    needed: set[str] = set()
    for statement in reversed(statements):
        made, used = names_in(statement)
        needed = (needed - made) | used
    set_up: list[str] = []
    for statement in reversed(earlier):
        made, used = names_in(statement)
        if made & needed:
            set_up.insert(0, statement)
            needed = (needed - made) | used
    return "".join(set_up)


@cache
def names_in(statement: str) -> tuple[set[str], set[str]]:
    """Return the names that a statement typed at the prompt makes, and those that it uses."""
    try:
        nodes = list(ast.walk(ast.parse("\n".join(line[4:] for line in statement.splitlines()))))
    except SyntaxError:
        return set(), set()
    names = [node for node in nodes if isinstance(node, ast.Name)]
    made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    made |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    made |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    own = {name.id for target in loops for name in ast.walk(target) if isinstance(name, ast.Name)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return made - own, {name.id for name in names if isinstance(name.ctx, ast.Load)} - own
