"""Turn the handout's Markdown into web pages that work offline, with formulas as MathML."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...engine.errors import UsageError

FRONT = "README.md"
MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .use(anchors_plugin, max_level=4)
    .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
)
# What may be wider than a phone scrolls on its own, and takes the focus so that keys can scroll it.
WIDE = '<div class="wide" tabindex="0">'
# Left to themselves, browsers set "sin q" as "sinq", and a prime too small to see.
STYLED = {"′": "prime"} | dict.fromkeys(["sin", "cos", "tan", "arcsin", "arctan", "exp", "ln"], "function")


@dataclass(frozen=True)
class Page:
    """One page of the handout, converted."""

    address: str
    title: str
    body: str
    tasks: list[tuple[str, str]]  # the anchor and the name of each
    links: list[str]  # the files that it links to, in order


def render(files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the handout's files with a web page in place of each Markdown page; index.html is the front."""
    pages = {name: convert(name, files) for name in files if is_page(name)}
    order = dict.fromkeys([FRONT, *pages[FRONT].links, *sorted(pages)])
    menu = [pages[name] for name in order if name in pages]
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    template = templates.get_template("page.html")
    others = {name: content for name, content in files.items() if name not in pages}
    return {page.address: template.render(page=page, menu=menu).encode() for page in menu} | others


def is_page(name: str) -> bool:
    """Return whether a file's name is that of a page: Markdown, at the top of the handout."""
    return name.endswith(".md") and "/" not in name and ":" not in name


def address_of(name: str) -> str:
    """Return the name of the web page that is made from a Markdown page."""
    return "index.html" if name == FRONT else name.removesuffix(".md") + ".html"


def convert(name: str, files: dict[str, bytes]) -> Page:
    """Convert one Markdown page."""
    try:
        blocks = MARKDOWN.parse(files[name].decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"handout/{name} is not UTF-8 text. Save it as UTF-8.") from error
    headings = list(headings_in(blocks))
    links = []
    for block in blocks:
        try:
            for token in [block, *(block.children or [])]:
                links.append(relink(token, files))
                typeset(token)
        except ValueError as error:
            raise UsageError(f"handout/{name}, near line {(block.map or [0])[0] + 1}: {error}") from error
    body = MARKDOWN.renderer.render(blocks, MARKDOWN.options, {})
    body = body.replace("<table>", f"{WIDE}<table>").replace("</table>", "</table></div>")
    body = body.replace("<pre>", '<pre tabindex="0">')
    title = next(("".join(word.content for word in words) for tag, _, words in headings if tag == "h1"), name)
    tasks = [
        (anchor, words[0].content.partition("(")[0])
        for tag, anchor, words in headings
        if tag == "h3" and words[0].type == "code_inline"
    ]
    return Page(address_of(name), title, body, tasks, links)


def headings_in(blocks: list[Token]) -> Iterator[tuple[str, str, list[Token]]]:
    """Yield the tag, the anchor and the content of each heading."""
    for opening, content in zip(blocks, blocks[1:], strict=False):
        if opening.type == "heading_open" and content.children:
            yield opening.tag, str(opening.attrGet("id")), content.children


def relink(token: Token, files: dict[str, bytes]) -> str:
    """Point a link at the web page that replaces its target. Return the file that the token links to."""
    if token.type == "image" and unquote(str(token.attrs["src"])).removeprefix("./") not in files:
        raise ValueError(f"the figure '{token.attrs['src']}' is not in the handout.")
    if token.type != "link_open":
        return ""
    path, mark, anchor = str(token.attrs["href"]).removeprefix("./").partition("#")
    target = unquote(path)
    if is_page(target) and target in files:
        token.attrs["href"] = address_of(path) + mark + anchor
    elif is_page(target):  # a part that this course leaves out: the words stay, the link goes
        del token.attrs["href"]
    return target


def typeset(token: Token) -> None:
    """If the token is a formula, turn it into MathML."""
    if token.type == "math_inline":
        token.type, token.content = "html_inline", mathml(token.content.strip("`"), "inline")
    elif token.type == "math_block" or (token.type == "fence" and token.info.strip() == "math"):
        token.type, token.content = "html_block", f"{WIDE}{mathml(token.content, 'block')}</div>\n"


def mathml(latex: str, display: str) -> str:
    """Return a formula as MathML."""
    shown = " ".join(latex.split())
    try:
        formula = convert_to_element(latex, display=display)
    except Exception as error:  # latex2mathml's errors share no base class
        raise ValueError(f"the formula '{shown}' cannot be typeset.") from error
    for element in formula.iter():
        text = element.text or ""
        if text.startswith("\\"):
            raise ValueError(f"the formula '{shown}' has the unknown command {text}.")
        # latex2mathml's own writer leaves the < in \text{a < b} bare, so ElementTree writes it instead.
        element.text = html.unescape(text)
        element.attrib.pop("href", None)
        if element.tag == "mi" and element.text in STYLED:
            element.set("class", STYLED[element.text])
        if element.tag == "mo" and element.text in ("|", "‖", "/"):  # or a closing bar is spaced like a plus
            element.attrib.update(lspace="0", rspace="0", stretchy="false")
    return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
