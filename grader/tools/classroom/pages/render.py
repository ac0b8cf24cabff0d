"""Fill in the templates of the class's pages. Every value is escaped unless it is Markup."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from statistics import fmean, pstdev
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from markupsafe import Markup, escape

from ....engine import report
from ..lms.words import who

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")


class Script(NamedTuple):
    """A page's one script, and the hash by which its security policy allows that one alone."""

    text: Markup
    hash: str


def render(template: str, **values: object) -> str:
    """Return one of the templates, filled in."""
    return environment().get_template(template).render(values)


def compile_all() -> None:
    """Get every template ready now, rather than when it is first wanted."""
    for path in TEMPLATES.glob("*.html"):
        environment().get_template(path.name)


@cache
def environment() -> "Environment":
    """Return the templates, each compiled once. They share the feedback page's styles."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader([TEMPLATES, *report.__path__]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"url": quote, "number": "{:,}".format, "with_code": with_code}
    templates.globals |= {"script": script, "who": who, "mean": fmean, "spread": pstdev}
    return templates


@cache
def script(*names: str) -> Script:
    """Return some of the scripts in templates/, as one."""
    text = "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names)
    return Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def with_code(sentence: str) -> Markup:
    """Return a sentence as HTML, in which what stood between backticks is set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(sentence))))
