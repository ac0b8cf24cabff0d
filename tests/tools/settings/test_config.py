"""course.toml: each key does what it says, and a wrong one is named."""

from contextlib import suppress

import pytest
import shop
from commands import failing, write
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.__main__ import main
from grader.engine.grading.scores import share
from grader.engine.model.errors import UsageError
from grader.tools.settings.config import KEYS, load_course

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def config(folder, text):
    return write(folder, {"course.toml": text}) / "course.toml"


def load(folder, text):
    return load_course(config(folder, text), assignment=shop.LAB)


def test_title_parts_seed_and_points_follow_the_config_and_flags_win(tmp_path):
    text = 'title = "Tea"\nparts = ["items"]\nseed = 5\n[points]\nItem.cost = 17\n"Item.label" = 0\n'
    path = shop.submission(tmp_path / "s")
    report = shop.graded(path, config=text)
    assert (report["title"], report["seed"], report["score"], report["max_score"]) == ("Tea", 5, 47, 47)
    report = shop.graded(path, "--seed", 9, "--parts", "items,orders", config=text)
    assert (report["seed"], report["max_score"]) == (9, 97)


def test_hints_and_generated_cases_can_be_kept_back_and_one_point_needs_every_check(tmp_path):
    bodies = {"Item.cost": "return self.price", "items.discounted": "return {80: 60.0}.get(amount, amount)"}
    text = "show_hints = false\nshow_generated = false\n[points]\nItem.cost = 1"
    report = shop.graded(shop.submission(tmp_path / "s", bodies), config=text)
    checks = failing(report)
    assert checks["Item.cost"]["hint"] is None
    assert [(task["score"], task["max_score"]) for task in report["tasks"] if task["id"] == "Item.cost"] == [(0, 1)]
    hidden = checks["items.discounted"]
    assert "generated case" in hidden["message"] and ">>>" not in hidden["message"] and hidden["case"] is None


def test_a_config_inside_the_submission_is_not_read(tmp_path):
    path = shop.submission(tmp_path / "s", {"Item.cost": "return self.price"})
    config(path, 'parts = ["items"]')
    assert shop.grader("grade", ".", cwd=path).stdout.endswith("Score: 94/100\n")


def test_the_students_download_holds_no_setting_of_the_staffs(tmp_path):
    ours = 'title = "Tea"\nrescue = false\n[limits]\nfiles = 9\n'
    secret = 'seed = 4\ntimezone = "Asia/Tokyo"\ngradebook.column = "Lab"\ngradescope.visibility = "hidden"\n'
    secret += 'late.due = "2026-03-04 23:59"\nlate.percent_per_day = 5\nlate.grace_minutes = 15\nby_hand.style = 10\n'
    assert load(tmp_path, secret + ours).for_students() == load(tmp_path, ours)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("sead = 1", "unknown key 'sead'. Did you mean 'seed'?"),
        ("[limits]\nseed = 1", "unknown key 'limits.seed'. Did you mean 'seed'?"),
        ('seed = "one"', "seed must be a whole number"),
        ("[points]\nItem.cos = 1", "Did you mean 'points.Item.cost'?"),
        ("[points]\nItem.cost = 2.55", "points.Item.cost must be 0 or more, in whole numbers, halves or tenths"),
        ("[limits]\ncpu_seconds = nan", "limits.cpu_seconds must be a number"),
        ('[gradescope]\nvisibility = "later"', "gradescope.visibility must be one of"),
        ('timezone = "Paris"', "timezone must be the name of a zone"),
        ("[late]\ndue = 2026-03-04", "late.due must be a date and a time"),
        ('[late]\ndue = "04/03/2026 17:00"', "the day and the month cannot be swapped"),
        ("[late]\npercent_per_day = 101", "from 0 to 100"),
        ("[late]\ngrace_minutes = -1", "late.grace_minutes must be"),
        ("percent_per_day = 10", "Did you mean 'late.percent_per_day'?"),
        ("[by_hand]\nstyle = 0", "by_hand.style must be a number above 0"),
        ("[by_hand]\nComment = 5", "needs another name"),
        ("[by_hand]\nstyle = 5\nStyle = 5", "needs another name"),
        ("parts = []", "No part"),
        ("title = Bounce", "not valid TOML"),
        ('title = "é"'.encode("utf-16"), "save it as UTF-8"),
        pytest.param("#" * 200_000, "larger than", id="large"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_wrong_config_is_named_in_one_line(tmp_path, capsys, text, cause):
    options = ["--out", tmp_path / "out", "--config", config(tmp_path, text), *shop.ASSIGNMENT]
    assert main(["class", *map(str, [tmp_path, *options])]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_config_as_windows_saves_it_reads_the_same(tmp_path):
    clean = load(tmp_path, 'seed = 4\nparts = ["items"]\n[limits]\nfiles = 9\n')
    assert load(tmp_path, '\ufeffSeed = 4\r\n\r\nparts = "Items"\r\n[Limits]\r\nFILES = 9') == clean


@QUICK
@given(
    key=st.sampled_from([*KEYS, "points.Item.cost", "points", "limits", "by_hand.style", "by_hand", "late"]),
    value=st.sampled_from(["true", "inf", "[]", "[[1]]", "{a = 1}", "2026-01-01", '"items"', '""', "1e-9", "0.5"])
    | st.integers().map(str),
)
def test_any_value_gives_a_usable_course_or_a_usage_error(tmp_path_factory, key, value):
    with suppress(UsageError):
        course = load(tmp_path_factory.getbasetemp(), f"{key} = {value}")
        assert course.tasks and all(course.points_of(task) >= 0 for task in course.tasks)
        assert min(vars(course.limits).values()) > 0


@QUICK
@given(points=st.integers(0, 1000), weights=st.lists(st.integers(1, 20), min_size=1, max_size=8))
def test_shared_points_are_whole_add_up_and_stay_in_proportion(points, weights):
    shares = share(points, weights)
    assert sum(shares) == points
    assert all(abs(each - points * weight / sum(weights)) < 1 for each, weight in zip(shares, weights, strict=True))
