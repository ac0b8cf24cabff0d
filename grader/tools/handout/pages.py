"""Turn the handout's Markdown into web pages that work offline."""

from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader

from ...engine.model.errors import UsageError
from .markdown import FRONT, Node, address_of, files_linked_by, is_page, parse, to_html


class Page:
    """One page of the handout, converted. A link to a page that is not there keeps only its words."""

    def __init__(self, name: str, files: dict[str, bytes]) -> None:
        tree = parse(files[name].decode("utf-8-sig"))
        for image in tree.all("image"):
            if image.file and image.file not in files:
                where = f"handout/{name}, near line {image.line + 1}"
                raise UsageError(f"{where}: the figure '{image.file}' is not in the handout.")
        for link in tree.all("link"):
            if is_page(target := link.file):
                _, mark, anchor = str(link.attrs.pop("href")).partition("#")
                if target in files:
                    link.attrs["href"] = quote(address_of(target)) + mark + anchor
        titles = [heading.text for heading in tree.all("heading") if heading.tag == "h1"]
        sections = [heading for heading in tree.all("heading") if heading.tag in ("h2", "h3")]
        self.contents = menu_of(sections)
        self.title = titles[0] if titles else name.removesuffix(".md")
        self.address, self.body = address_of(name), to_html(tree, name)


def menu_of(sections: list[Node]) -> list[tuple[str, str]]:
    """Return the anchor and the name of each heading that holds code, or else of every heading."""
    code = [(each.anchor, first.content) for each in sections for first in each.all("code_inline")[:1]]
    functions = [(anchor, text.partition("(")[0]) for anchor, text in code]
    return functions or [(each.anchor, each.text) for each in sections]


def render(files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the handout's files with a web page in place of each Markdown page."""
    order = dict.fromkeys([FRONT, *files_linked_by(files[FRONT].decode()), *files])
    menu = [Page(name, files) for name in order if is_page(name) and name in files]
    loader = FileSystemLoader(Path(__file__).parent)
    template = Environment(loader=loader, autoescape=True).get_template("page.html")
    others = {name: content for name, content in files.items() if not is_page(name)}
    return {page.address: template.render(page=page, menu=menu).encode() for page in menu} | others
