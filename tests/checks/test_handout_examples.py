"""Every example in the handout is true of the solution, when it is typed line by line at Python's prompt."""

import code
import contextlib
import html
import io
import re

import pytest
from commands import KIT, SOLUTION

from grader.checks import ASSIGNMENT
from grader.tools.handout.excerpts import excerpts
from grader.tools.settings.config import load_course

HANDOUT = KIT / "handout"


@pytest.fixture(autouse=True)
def solution_importable(monkeypatch):
    monkeypatch.syspath_prepend(SOLUTION)


def typed_in(examples):
    """Type what follows each prompt of some examples into one Python, and return what its screen then shows."""
    console, screen, prompt = code.InteractiveConsole(), io.StringIO(), ">>> "
    with contextlib.redirect_stdout(screen), contextlib.redirect_stderr(screen):
        for line in "".join(examples).splitlines():
            if line.startswith((">>>", "...")):
                print((prompt + line[4:]).rstrip())
                prompt = "... " if console.push(line[4:]) else ">>> "
    return screen.getvalue()


def examples_on(part):
    return re.findall(r"```pycon\n(.*?)```", (HANDOUT / f"{part}.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("part", ASSIGNMENT.parts)
def test_a_page_typed_in_from_the_top_shows_what_it_says(part):
    examples = examples_on(part)
    assert typed_in(examples) == "".join(examples)
    assert "".join(examples).count(">>> ") == (HANDOUT / f"{part}.md").read_text(encoding="utf-8").count(">>> ")


@pytest.mark.parametrize(("part", "old", "new"), [("twod", "23.20", "23.21"), ("snooker", "\n...\n", "\n")])
def test_a_wrong_answer_or_a_missing_empty_line_would_be_caught(part, old, new):
    examples = [example.replace(old, new) for example in examples_on(part)]
    assert typed_in(examples) != "".join(examples)


def test_each_excerpt_has_an_example_that_can_be_typed_in_by_itself():
    found = excerpts(load_course(parts="all").tasks)
    assert {id.partition(".")[0].lower() for id in found} == set(ASSIGNMENT.parts)
    for id, excerpt in found.items():
        examples = [html.unescape(text) for text in re.findall(r'pycon">(.*?)</code>', excerpt, re.DOTALL)]
        assert examples and typed_in(examples) == "".join(examples), id
