"""The report as one web page that needs no other file. Students' text is escaped by the templates."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .model import Report
from .text import first_step, needs_words, word_for

HERE = Path(__file__).parent


def to_html(report: Report) -> str:
    """Return the feedback page."""
    helpers = {"first_step": first_step, "needs_words": needs_words, "word_for": word_for}
    return render(HERE / "page_feedback.html", report=report, **helpers)


def render(template: Path, **values: Any) -> str:
    """Fill in a template, which may extend page_base.html."""
    return templates_in(template.parent).get_template(template.name).render(values)


@cache
def templates_in(folder: Path) -> Environment:
    """Return the templates of a folder, each compiled once."""
    return Environment(
        loader=FileSystemLoader([folder, HERE]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
