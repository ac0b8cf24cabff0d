"""Every example in the handout is true of the solution, and a course's handout follows its config."""

import doctest
import re

import pytest
from builds import built, contents
from commands import KIT, write

from grader.checks import ASSIGNMENT
from grader.tools.build.handout import handout_files
from grader.tools.config import load_course

HANDOUT = KIT / "handout"


def run_examples(markdown, name):
    """Run a page's examples in one namespace. Return how many failed, and how many there were."""
    text = re.sub(r"^ *```.*", "", markdown, flags=re.MULTILINE)  # a closing fence ends the expected output
    return doctest.DocTestRunner(verbose=False).run(doctest.DocTestParser().get_doctest(text, {}, name, name, 0))


@pytest.mark.parametrize("part", ASSIGNMENT.parts)
def test_each_task_has_an_example_and_all_of_them_hold(part):
    markdown = (HANDOUT / f"{part}.md").read_text(encoding="utf-8")
    assert [task.partition("\n")[0] for task in markdown.split("\n### `")[1:] if ">>> " not in task] == []
    assert run_examples(markdown, f"{part}.md") == (0, markdown.count("\n>>> "))


def test_a_wrong_example_would_be_caught():
    markdown = (HANDOUT / "twod.md").read_text(encoding="utf-8")
    assert run_examples(markdown.replace("23.20", "23.21"), "twod.md").failed


def test_with_every_part_and_no_config_the_handout_is_as_it_was_written():
    assert handout_files(load_course(parts="all")) == contents(HANDOUT)


def test_a_courses_pages_have_its_parts_title_and_points(tmp_path):
    config = "title = 'PHYS <b>*101*</b> \\1 $x$'\nparts = ['frames']\n[points]\nframes.move = 1\nframes.step = 0"
    write(tmp_path, {"course.toml": config})
    out = built("handout", tmp_path / "site", "--parts", "all")
    site = {
        name: text.decode()
        for name, text in contents(built("handout", out, "--config", tmp_path / "course.toml")).items()
    }
    assert {name for name in site if not name.startswith("figures/frames-")} == {".built", "index.html", "frames.html"}
    assert "<title>PHYS &lt;b&gt;*101*&lt;/b&gt; \\1 $x$</title>" in site["index.html"]
    assert re.findall(r"<td>(\d+) points</td>", site["index.html"]) == ["21"]
    assert re.findall(r"\((\d+ points?)\)</h", site["frames.html"]) == [
        *("21 points", "1 point", "12 points", "8 points", "0 points")
    ]
    assert "--task frames.move" in site["index.html"] and "--task Ball" not in site["index.html"]
    assert "twod.md" not in site["frames.html"] and "twod.html" not in site["frames.html"]
