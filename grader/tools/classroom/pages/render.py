"""Fill in the templates of the class's pages. Every value is escaped unless it is Markup."""

import base64
import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import fmean, pstdev
from urllib.parse import quote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from ....engine import report
from ....engine.report.page.feedback import prose
from ..lms.words import who

HERE = Path(__file__).parent


class Compiled(FileSystemBytecodeCache):
    """Keeps compiled templates beside the compiled modules."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Save one, unless the kit is read-only or the disk is full."""
        with suppress(OSError):
            super().dump_bytecode(bucket)


def render(template: str, **values: object) -> str:
    """Return one of the templates, filled in."""
    return TEMPLATES.get_template(template).render(values)


@cache
def script(*names: str) -> tuple[Markup, str]:
    """Return some scripts as one, and the hash by which a page's policy allows that one alone."""
    text = "".join((HERE / "templates" / name).read_text("utf-8") for name in names)
    return Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


TEMPLATES = Environment(
    loader=FileSystemLoader([HERE / "templates", *report.__path__]),  # for the feedback's styles
    bytecode_cache=Compiled(str(HERE / "__pycache__")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"url": quote, "number": "{:,}".format}
TEMPLATES.filters["with_code"] = lambda sentence: Markup(prose(sentence))
TEMPLATES.globals = {"script": script, "who": who, "mean": fmean, "spread": pstdev}
