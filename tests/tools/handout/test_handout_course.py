"""A course's handout follows its config, and any assignment's plain Markdown will do for one."""

import re
import shutil
from itertools import combinations

import pytest
import shop
from builds import built, contents, unpacked
from commands import KIT, grader, write

from grader.checks import ASSIGNMENT
from grader.engine.player.scenes import scenes_of
from grader.tools.handout.excerpts import excerpts
from grader.tools.handout.handout import handout_files, links_to_tasks
from grader.tools.handout.pages import render
from grader.tools.settings.config import load_course

MADE_LATER = {"feedback.html", "hand-in.zip"}  # by check.py and hand_in.py


def course_with(folder, config):
    return load_course(write(folder, {"course.toml": config}) / "course.toml")


def shop_with(folder, pages, config=""):
    """Return a course of the small assignment, with other files in its handout."""
    shutil.copytree(shop.LAB, folder / "lab", ignore=shutil.ignore_patterns("__pycache__"))
    write(folder / "lab" / "handout", pages)
    return course_with(folder, f"assignment = 'lab'\n{config}")


def test_with_every_part_and_no_config_the_handout_is_as_it_was_written():
    assert handout_files(load_course(parts="all")) == contents(KIT / "handout")


def test_a_courses_pages_have_its_parts_title_and_points(tmp_path):
    config = "title = 'PHYS <b>*101*</b> \\1 $x$'\nparts = ['orders']\n[points]\nOrder.total = 1\nOrder.repeated = 0"
    write(tmp_path, {"course.toml": config})
    out = built("handout", tmp_path / "site", "--config", tmp_path / "course.toml", *shop.ASSIGNMENT)
    site = {name: text.decode() for name, text in contents(out).items()}
    assert "<title>PHYS &lt;b&gt;*101*&lt;/b&gt; \\1 $x$</title>" in site["index.html"]
    assert re.findall(r"<td>(\w+ points.*)</td>", site["index.html"]) == ["no points, but needed first", "31 points"]
    assert re.findall(r"\((\d+) points?\)</h", site["orders.html"]) == ["31", "10", "1", "10", "0", "10"]
    assert "(1 point)" in site["orders.html"]
    assert "earns no points in this course.</strong> It is here because Part 2: Orders cannot" in site["items.html"]
    built("handout", out, "--parts", "items", *shop.ASSIGNMENT)
    assert set(contents(out)) == {".built", "index.html", "items.html"}


@pytest.mark.parametrize("parts", [*combinations(ASSIGNMENT.parts, 1), ("ball", "snooker")], ids="+".join)
def test_any_choice_of_parts_teaches_all_that_it_needs_and_names_nothing_else(parts):
    course = load_course(parts=",".join(parts))
    files = handout_files(course)
    assert {name for name in files if name.endswith(".md")} == {"README.md", *(f"{m}.md" for m in course.modules)}
    front = files["README.md"].decode()
    assert [name for name in ASSIGNMENT.parts if re.search(rf"\b{name}\.(py|md)", front)] == course.modules
    assert set(re.findall(r"--task (\w+\.\w+)", front)) <= {task.id for task in course.tasks}
    named = re.findall(r"--scene (\w+) --out \1.html` .* `\1.html`", front)
    assert len(named) == front.count("--scene") == bool(scenes_of(course))
    assert all(scenes_of(course)[name].part in parts for name in named)


@pytest.mark.slow
def test_every_file_that_the_front_page_names_is_in_the_download(tmp_path):
    folder = unpacked(built("student", tmp_path / "lab.zip", "--parts", "events"), tmp_path / "lab")
    front = (folder / "handout" / "README.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`(?:python )?([\w/-]+(?:\.py|\.zip|/))`", front)) - MADE_LATER
    assert len(named) > 5
    assert [name for name in named if not ((folder / name).exists() or (folder / "collisions" / name).exists())] == []


def test_the_front_page_states_the_official_python_and_follows_rescue(tmp_path):
    usual = handout_files(load_course())["README.md"].decode()
    assert "That statement is skipped." in usual and "official run uses **Python" not in usual
    front = handout_files(course_with(tmp_path, "python = '3.12'\nrescue = false"))["README.md"].decode()
    assert "or IDLE.\n\nThe official run uses **Python 3.12**." in front
    assert "is skipped" not in front and "a file that Python cannot import earns nothing" in front
    assert re.findall("## .*", front) == re.findall("## .*", usual)


def test_a_front_page_that_says_nothing_of_those_is_given_them(tmp_path):
    front = handout_files(shop_with(tmp_path, {}, "python = '3.12'\nrescue = false"))["README.md"].decode()
    assert "|\n\nThe official run uses **Python 3.12**." in front and "\n\n## When a file is broken\n\nIn this" in front


def test_what_a_page_links_to_is_shipped_and_nothing_else_is(tmp_path):
    pages = {
        "README.md": "Lab\n===\n\n1. [Items](items.md), 99 points\n2. [Orders](./orders.md), for\n   the keen\n\n"
        "See the [questions](faq.md), [Python](https://example.org/a.md) and [this](../solution/shop/items.py).\n"
        "<!-- Secret: [answers](answers.md) --> `<!-- kept -->`",
        "faq.md": "![A till](<my images/till.png>) [Prices](prices.csv) [Orders](orders.md#tasks)",
        "my images/till.png": b"\x89PNG",
        "prices.csv": "tea,2.5",
        "answers.md": "Secret",
    }
    site = render(handout_files(shop_with(tmp_path, pages, "parts = ['items']")))
    assert set(site) == {"index.html", "items.html", "faq.html", "my images/till.png", "prices.csv"}
    front = site["index.html"].decode()
    assert "Items</a>, 50 points" in front and "&lt;!-- kept --&gt;" in front and "https://example.org/a.md" in front
    assert not re.search("Secret|Orders|keen", front) and b"orders" not in site["faq.html"]


@pytest.mark.parametrize(
    "heading",
    ["## `items.discounted`", "### discounted(amount, percent)", "## Task 5: discounted (99 points)", "# `discounted`"],
)
def test_a_task_is_found_by_any_heading_that_names_it(tmp_path, heading):
    page = f"# Items\n## How a label is discounted, at cost\nNo.\n{heading}\nThe rule.\n#### More\nIt.\n# Next\nNo."
    course = shop_with(tmp_path, {"items.md": ("\ufeff" + page).replace("\n", "\r\n")}, "parts = ['items']")
    assert excerpts(course.tasks) == {"items.discounted": "<p>The rule.</p>\n<h5>More</h5>\n<p>It.</p>\n"}
    name, anchor = links_to_tasks(course)["items.discounted"].split("#")
    built_page = render(handout_files(course))[name].decode()
    assert f'id="{anchor}"' in built_page and "99" not in built_page


def test_a_task_that_two_headings_name_alike_has_no_excerpt(tmp_path):
    course = shop_with(tmp_path, {"items.md": "# Items\n## `cost()`\nA\n## `cost()` again\nB\n## `Item(name)`\nC"})
    assert list(excerpts(course.choose(["Item.cost", "Item.__init__"]))) == ["Item.__init__"]


def test_an_excerpt_needs_no_other_file(tmp_path):
    page = "# Items\n## `cost()`\n[Front](README.md) ![Small](a.png) ![Large](b.png) ![Far](https://example.org/c.png)"
    course = shop_with(tmp_path, {"items.md": page + " <b>", "a.png": b"PNG", "b.png": bytes(100_000)})
    assert excerpts(course.tasks)["Item.cost"] == (
        '<p><a>Front</a> <img src="data:image/png;base64,UE5H" alt="Small" /> '
        "(Figure: Large) (Figure: Far) &lt;b&gt;</p>\n"
    )


def test_a_page_that_is_not_utf8_is_refused_with_the_cure(tmp_path):
    shop_with(tmp_path, {"items.md": "# A".encode("utf-16")})
    done = grader("build", "handout", "--config", tmp_path / "course.toml", "--out", tmp_path / "site")
    assert done.returncode == 2 and "items.md is not UTF-8 text. Save it as UTF-8." in done.stderr


def test_a_faulty_or_missing_handout_gives_no_excerpt_and_no_error(tmp_path):
    course = shop_with(tmp_path, {"items.md": "## `cost()`\n$\\tehta$"})
    assert list(excerpts(course.tasks)) == [task.id for task in course.part("orders").tasks]
    shutil.rmtree(tmp_path / "lab" / "handout")
    assert excerpts(course.tasks) == {}
