"""Fill in the templates of the class's pages. Every value is escaped unless it is Markup."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from ....engine import report

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")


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
    templates.filters |= {"url": quote, "number": "{:,}".format}
    return templates
