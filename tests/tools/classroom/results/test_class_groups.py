"""Who gives the same wrong answers, and whose text is the same."""

import csv
import re
import shutil
from collections import defaultdict

import pytest
import shop
from commands import changed, grader, submission, write
from invented_class import read_table

COSTS = {
    "known1": "return self.price",
    "known2": "each = self.price\nreturn each * 1",
    "unknown1": "return self.price * self.count / 3",
    "unknown2": "return 0.1 * self.price * (self.count / 0.3)",  # the same but for the last digits
    "alone": "return self.price * self.count * 2",
    "no-prize1": "return self.prize * self.count",
    "no-prize2": "\n\nn = self.count\nreturn n * self.prize",  # on another line
    "no-amount1": "return self.price * self.amount",
    "no-amount2": "return self.amount * self.price",
    "unwritten1": 'raise NotImplementedError("Task Item.cost")',
    "unwritten2": 'raise NotImplementedError("Task Item.cost")',
}
PAIRS = [[f"{name}1", f"{name}2"] for name in ("known", "no-amount", "no-prize", "unknown")]
CONFIG = 'parts = "items"\n'


def grade(place, config):
    """Grade place/class, and return the members of each group, by its id."""
    write(place, {"course.toml": CONFIG + config})
    done = shop.grader("class", place / "class", "--out", place / "out", "--config", place / "course.toml", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    groups = defaultdict(list)
    with open(place / "out" / "groups.csv", encoding="utf-8-sig") as file:
        rows = csv.DictReader(file)
        assert rows.fieldnames == ["group", "task", "id", "name"]
        for row in rows:
            assert row["task"] == "Item.cost"
            groups[row["group"]].append(row["id"])
    return groups


def section(place, id):
    page = (place / "out" / "index.html").read_text(encoding="utf-8")
    return page.partition(f'<section id="{id}">')[2].partition("</section>")[0]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    place = tmp_path_factory.mktemp("groups")
    for id, body in COSTS.items():
        shop.submission(place / "class" / id, {"Item.cost": body}, orders=None)
    respaced = shop.changed("items", "self.price * self.count\n", "self.price*self.count  \n\n").replace("    ", "\t")
    texts = {"right": "# Name: Ada\n" + shop.source("items"), "respaced": "# Name: Bo\r\n" + respaced}
    texts["commented"] = shop.source("items") + "# my own\n"
    write(place / "class", {f"{id}/items.py": text for id, text in texts.items()})
    return place, grade(place, "")


def test_the_same_wrong_answers_form_a_group(graded):
    place, groups = graded
    assert sorted(groups.values()) == PAIRS
    shown = section(place, "mistakes")
    assert all(id in shown for id in groups)
    assert shown.count("the count forgotten") == 1 and "has no attribute &#x27;prize&#x27;" in shown


def test_ids_and_names_outlast_other_classmates_and_hints_turned_off(graded, tmp_path):
    place, groups = graded
    for id in ("known1", "known2", "no-prize1", "no-prize2"):
        shutil.copytree(place / "class" / id, tmp_path / "class" / f"new-{id}")
    again = grade(tmp_path, "show_hints = false")
    assert len(again) == 2
    assert again == {id: [f"new-{member}" for member in groups[id]] for id in again}
    assert "the count forgotten" in section(tmp_path, "mistakes")
    assert "count forgotten" not in (tmp_path / "out/students/new-known1/feedback.html").read_text(encoding="utf-8")


def test_cases_that_students_are_not_shown_still_tell_mistakes_apart(tmp_path):
    for id, wrong in {"a1": 0, "a2": 0, "b1": -1, "b2": -1}.items():
        body = f"return self.price * self.count if self.price in (4.25, 0.5, 2.5, 0.25) else {wrong}"
        shop.submission(tmp_path / "class" / id, {"Item.cost": body}, orders=None)
    assert sorted(grade(tmp_path, "show_generated = false").values()) == [["a1", "a2"], ["b1", "b2"]]


def test_the_same_text_but_for_spacing_is_listed(graded):
    sets = re.findall(r"<p>(<a .*)</p>", section(graded[0], "same"))
    assert sorted(re.findall(r">([\w-]+)</a>", each) for each in sets) == [
        ["respaced", "right"],
        ["unwritten1", "unwritten2"],
    ]


def test_a_second_mistake_does_not_part_a_student_from_the_group_of_their_known_one(tmp_path):
    ball = changed("ball", "2 * other.mass /", "2 * self.mass /")
    submission(tmp_path / "class" / "one", ball=ball)
    submission(tmp_path / "class" / "two", ball=ball, twod=changed("twod", "self.x - other.x", "self.x + other.x"))
    assert grader("class", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1).returncode == 0
    rows = [row[1:3] for row in read_table(tmp_path / "out" / "groups.csv")[1:]]
    assert rows == [["Ball.update_velocity_ball", "one"], ["Ball.update_velocity_ball", "two"]]
