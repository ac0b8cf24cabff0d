"""Fill in the templates of the class's pages. Every value is escaped unless it is Markup."""

import base64
import hashlib
import os
import re
from functools import cache
from pathlib import Path
from statistics import fmean, pstdev
from typing import TYPE_CHECKING
from urllib.parse import quote

from markupsafe import Markup, escape

from ....engine import report
from ..lms.words import who

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES, COMPILED = (Path(__file__).with_name(name) for name in ("templates", "__pycache__"))


def render(template: str, **values: object) -> str:
    """Return one of the templates, filled in."""
    return environment().get_template(template).render(values)


@cache
def environment() -> "Environment":
    """Return the templates, which share the feedback page's styles. They are cached as modules are."""
    from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader([TEMPLATES, *report.__path__]),
        bytecode_cache=FileSystemBytecodeCache(str(COMPILED)) if os.access(COMPILED, os.W_OK) else None,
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
def script(*names: str) -> tuple[Markup, str]:
    """Return some scripts as one, and the hash by which a page's policy allows that one alone."""
    text = "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names)
    return Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def with_code(sentence: str) -> Markup:
    """Return a sentence as HTML, in which what stood between backticks is set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(sentence))))
