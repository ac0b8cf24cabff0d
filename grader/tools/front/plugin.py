"""Make plain pytest in a checkout the official run: generated cases, refunds and a course's config.

The config loads it after grader.engine.front.plugin, to which it adds.
"""

from pathlib import Path

import pytest

from ...engine.front.plugin import LOAD_COURSE, MAKE_KEY
from ...engine.model.course import Course
from ...engine.running.launcher import Launcher
from ..key.answer_key import AnswerKey
from ..key.vetting import vet_checks
from ..settings.config import load_course


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader")
    group.addoption("--config", type=Path, metavar="FILE", help="a course.toml")
    group.addoption("--assignment", type=Path, metavar="DIR", help="a folder that holds another assignment")
    group.addoption("--parts", metavar="LIST", help="part names with commas, or all")
    group.addoption("--seed", type=int, metavar="N", help="chooses the generated cases")
    group.addoption("--public", action="store_true", help="only the written cases, as students run them")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    config.stash[LOAD_COURSE] = lambda: load_course(option.config, option.parts, option.seed, option.assignment)
    config.stash[MAKE_KEY] = lambda course, launcher: vetted_key(course, launcher, option.public)


def vetted_key(course: Course, launcher: Launcher, public: bool) -> AnswerKey:
    """Return the key, unless the checks hold an error of their author's."""
    vet_checks(course)
    return AnswerKey(course, launcher, public)
