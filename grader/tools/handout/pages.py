"""Turn the handout's Markdown into web pages that work offline."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it.token import Token

from ...engine.model.errors import UsageError
from .markdown import (
    FRONT,
    MARKDOWN,
    Heading,
    address_of,
    fault_near,
    file_named_by,
    headings_in,
    is_page,
    references_in,
    to_html,
)


@dataclass(frozen=True)
class Page:
    """One page of the handout, converted."""

    address: str
    title: str
    body: str
    contents: list[tuple[str, str]]  # an anchor and a name for each entry of its menu
    links: list[str]  # the files that it links to, in order


def render(files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the handout's files with a web page in place of each Markdown page; index.html is the front."""
    pages = {name: convert(name, files) for name in files if is_page(name)}
    order = dict.fromkeys([FRONT, *pages[FRONT].links, *pages])
    menu = [pages[name] for name in order if name in pages]
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    template = templates.get_template("page.html")
    others = {name: content for name, content in files.items() if name not in pages}
    return {page.address: template.render(page=page, menu=menu).encode() for page in menu} | others


def convert(name: str, files: dict[str, bytes]) -> Page:
    """Convert one Markdown page."""
    try:
        blocks = MARKDOWN.parse(files[name].decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"handout/{name} is not UTF-8 text. Save it as UTF-8.") from error
    headings = headings_in(blocks)
    links = [file_named_by(reference) for reference in references_in(blocks)]
    for block in blocks:
        for reference in references_in([block]):
            target = file_named_by(reference)
            if reference.type == "image" and target and target not in files:
                raise fault_near(block, name, f"the figure '{target}' is not in the handout.")
            if reference.type == "link_open" and is_page(target):
                relink(reference, target, files)
    title = next((heading.text for heading in headings if heading.level == 1), name.removesuffix(".md"))
    return Page(address_of(name), title, to_html(blocks, name), contents_of(headings), links)


def relink(link: Token, page: str, files: dict[str, bytes]) -> None:
    """Point a link at the web page that replaces a Markdown page. If there is none, only the link's words stay."""
    _, mark, anchor = str(link.attrs.pop("href")).partition("#")
    if page in files:
        link.attrs["href"] = quote(address_of(page)) + mark + anchor


def contents_of(headings: list[Heading]) -> list[tuple[str, str]]:
    """Return a page's menu: the functions that its headings name as code, or else its sections."""
    sections = [heading for heading in headings if heading.level in (2, 3)]
    functions = [(heading.anchor, heading.code[0].partition("(")[0]) for heading in sections if heading.code]
    return functions or [(heading.anchor, heading.text) for heading in sections]
