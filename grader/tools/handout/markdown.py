"""Read a handout's Markdown, and write it as HTML with formulas as MathML."""

import html
import re
from functools import cache, cached_property
from itertools import takewhile
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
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
# What may be wider than a phone scrolls on its own, and takes the focus for the arrow keys.
WIDE = '<div class="wide" tabindex="0">'
# Left to themselves, browsers set "sin q" as "sinq", and a prime too small to see.
STYLED = {"′": "prime"} | dict.fromkeys(["sin", "cos", "tan", "arcsin", "arctan", "exp", "ln"], "function")


class Node(SyntaxTreeNode):
    """A page, or a piece of one."""

    def all(self, *kinds: str) -> list["Node"]:
        """Return the pieces of some kinds in it, such as "heading" or "image", in order."""
        return [node for node in self.pieces if node.type in kinds]

    @cached_property
    def pieces(self) -> list["Node"]:
        """Itself, and all that is in it."""
        return list(self.walk())

    @property
    def section(self) -> list["Node"]:
        """The blocks after a heading, as far as the next heading that is as high."""
        later = [block for block in self.siblings if block.line > self.line]
        return list(takewhile(lambda block: block.type != "heading" or block.tag > self.tag, later))

    @property
    def line(self) -> int:
        """The line that its block starts on, counted from 0."""
        return self.map[0] if self.map else self.parent.line if self.parent else 0

    @property
    def source(self) -> str:
        """Its words as they were typed, less such marks as a heading's #."""
        return " ".join(words.content for words in self.all("inline"))

    @property
    def text(self) -> str:
        """Its words as they are shown."""
        return "".join(word.content for word in self.all("text", "code_inline", "math_inline"))

    @property
    def anchor(self) -> str:
        """The id of a heading. One with no words has none."""
        return str(self.attrs.get("id", ""))

    @property
    def file(self) -> str:
        """The file that a link or a figure leads to: none if that is the web, or its own page."""
        address = str(self.attrs["src" if self.type == "image" else "href"])
        is_web = re.match(r"[a-zA-Z][\w+.-]*:|//", address)
        return "" if is_web else unquote(urlsplit(address).path).removeprefix("./")


def parse(markdown: str) -> Node:
    """Return the tree of a page."""
    return Node(MARKDOWN.parse(markdown))


def copy_of(blocks: list[Node]) -> Node:
    """Return some blocks as a page of their own, which may be changed."""
    return Node([Token.from_dict(token.as_dict()) for block in blocks for token in block.to_tokens()])


@cache
def headings_of(markdown: str) -> list[Node]:
    """Return a page's headings."""
    return parse(markdown).all("heading")


def files_linked_by(markdown: str) -> list[str]:
    """Return the files that a page's links and figures lead to."""
    return [node.file for node in parse(markdown).all("link", "image") if node.file]


def is_page(name: str) -> bool:
    """Return whether a file's name is that of a page: Markdown, at the top of the handout."""
    return name.endswith(".md") and "/" not in name


def address_of(name: str) -> str:
    """Return the name of the web page that is made from a Markdown page."""
    return "index.html" if name == FRONT else name.removesuffix(".md") + ".html"


def to_html(page: Node, name: str) -> str:
    """Return the page of this name, or some of its blocks, as HTML."""
    for node in page.all("math_inline", "math_block", "fence"):
        try:
            typeset(node.to_tokens()[0])
        except ValueError as error:
            raise UsageError(f"handout/{name}, near line {node.line + 1}: {error}") from error
    body: str = MARKDOWN.renderer.render(page.to_tokens(), MARKDOWN.options, {})
    body = body.replace("<table>", f"{WIDE}<table>").replace("</table>", "</table></div>")
    return body.replace("<pre>", '<pre tabindex="0">')


def typeset(token: Token) -> None:
    """If the token is a formula, turn it into MathML."""
    if token.type == "math_inline":
        token.type, token.content = "html_inline", mathml(token.content.strip("`"), "inline")
    elif token.type == "math_block" or token.info.strip() == "math":
        pieces = "".join(mathml(piece, "block") for piece in lines_of(token.content))
        token.type, token.content = "html_block", f'{WIDE}<div class="formula">{pieces}</div></div>\n'


def lines_of(latex: str) -> list[str]:
    """Cut a formula where it may go on to a new line: after \\qquad, and at \\allowbreak."""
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
        # latex2mathml's own writer leaves the < in \text{a < b} bare, so ElementTree writes it.
        element.text = html.unescape(text)
        element.attrib.pop("href", None)
        if element.tag == "mi" and element.text in STYLED:
            element.set("class", STYLED[element.text])
        if element.tag == "mo" and element.text in ("|", "‖", "/"):  # or it is spaced like a plus
            element.attrib.update(lspace="0", rspace="0", stretchy="false")
    return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
