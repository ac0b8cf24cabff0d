"""Read a handout's Markdown, and write it as HTML with formulas as MathML."""

import html
import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...engine.model.errors import UsageError

FRONT = "README.md"
MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .use(anchors_plugin, max_level=6)
    .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
)
# What may be wider than a phone scrolls on its own, and takes the focus so that keys can scroll it.
WIDE = '<div class="wide" tabindex="0">'
# Left to themselves, browsers set "sin q" as "sinq", and a prime too small to see.
STYLED = {"′": "prime"} | dict.fromkeys(["sin", "cos", "tan", "arcsin", "arctan", "exp", "ln"], "function")


@dataclass(frozen=True)
class Heading:
    """A heading of a page."""

    index: int  # of its first token among the page's blocks
    line: int  # counted from 0
    level: int
    anchor: str
    source: str  # as it was typed, less the # signs
    text: str  # as it is shown
    code: list[str]  # the pieces of it that are set as code


def headings_in(blocks: list[Token]) -> list[Heading]:
    """Return the headings among a page's blocks."""
    headings = []
    for index, block in enumerate(blocks):
        if block.type == "heading_open" and block.map:
            words = blocks[index + 1].children or []
            heading = Heading(
                index=index,
                line=block.map[0],
                level=int(block.tag[1]),
                anchor=str(block.attrGet("id")),
                source=blocks[index + 1].content,
                text="".join(word.content for word in words),
                code=[word.content for word in words if word.type == "code_inline"],
            )
            headings.append(heading)
    return headings


@cache
def headings_of(markdown: str) -> list[Heading]:
    """Return a page's headings."""
    return headings_in(MARKDOWN.parse(markdown))


def references_in(blocks: list[Token]) -> list[Token]:
    """Return the links and the figures among some blocks."""
    return [token for block in blocks for token in block.children or [] if token.type in ("link_open", "image")]


def file_named_by(reference: Token) -> str:
    """Return the file that a link or a figure leads to, or "" if it leads to the web or within its own page."""
    address = str(reference.attrs["src" if reference.type == "image" else "href"])
    if re.match(r"[a-zA-Z][\w+.-]*:|//", address):
        return ""
    return unquote(urlsplit(address).path).removeprefix("./")


def is_page(name: str) -> bool:
    """Return whether a file's name is that of a page: Markdown, at the top of the handout."""
    return name.endswith(".md") and "/" not in name


def address_of(name: str) -> str:
    """Return the name of the web page that is made from a Markdown page."""
    return "index.html" if name == FRONT else name.removesuffix(".md") + ".html"


def fault_near(block: Token, name: str, what: str) -> UsageError:
    """Return the error for something wrong in a block of the page with this name."""
    return UsageError(f"handout/{name}, near line {(block.map or [0])[0] + 1}: {what}")


def to_html(blocks: list[Token], name: str) -> str:
    """Return some blocks of the page with this name as HTML."""
    for block in blocks:
        try:
            for token in [block, *(block.children or [])]:
                typeset(token)
        except ValueError as error:
            raise fault_near(block, name, str(error)) from error
    body: str = MARKDOWN.renderer.render(blocks, MARKDOWN.options, {})
    body = body.replace("<table>", f"{WIDE}<table>").replace("</table>", "</table></div>")
    return body.replace("<pre>", '<pre tabindex="0">')


def typeset(token: Token) -> None:
    """If the token is a formula, turn it into MathML."""
    if token.type == "math_inline":
        token.type, token.content = "html_inline", mathml(token.content.strip("`"), "inline")
    elif token.type == "math_block" or (token.type == "fence" and token.info.strip() == "math"):
        pieces = "".join(mathml(piece, "block") for piece in lines_of(token.content))
        token.type, token.content = "html_block", f'{WIDE}<div class="formula">{pieces}</div></div>\n'


def lines_of(latex: str) -> list[str]:
    """Cut a formula after each \\qquad or at each \\allowbreak, where it may go on to a new line on a phone."""
    pieces = re.split(r"(?<=\\qquad)|\\allowbreak", latex)
    whole = all(piece.count("{") == piece.count("}") for piece in pieces) and not re.search(r"\\(left|begin)", latex)
    return pieces if whole else [latex.replace("\\allowbreak", "")]


def mathml(latex: str, display: str) -> str:
    """Return a formula as MathML."""
    from latex2mathml.converter import convert_to_element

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
