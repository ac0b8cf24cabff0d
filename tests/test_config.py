"""course.toml: each key does what it says, and a wrong one is named."""

from contextlib import suppress

import pytest
from commands import SOLUTION, changed, failing, graded, grader, submission, write
from hypothesis import given, settings
from hypothesis import strategies as st
from test_grade import CORNER, ROUNDED

from grader.engine.errors import UsageError
from grader.rubric import share
from grader.tools.config import KEYS, LIMITS, load_course

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def config(folder, text):
    return write(folder, {"course.toml": text}) / "course.toml"


def test_title_parts_seed_and_points_follow_the_config_and_flags_win(tmp_path):
    text = 'title = "Bounce"\nparts = ["twod"]\nseed = 5\n[points]\nTwoD.diff = 17\n"TwoD.mult" = 0\n'
    path, options = submission(tmp_path / "s"), ["--config", config(tmp_path, text)]
    report = graded(path, *options)
    assert (report["title"], report["seed"], report["score"], report["max_score"]) == ("Bounce", 5, 37, 37)
    report = graded(path, *options, "--seed", 9, "--parts", "twod,ball")
    assert (report["seed"], report["max_score"]) == (9, 107)


def test_a_task_worth_fewer_points_than_it_has_checks_still_needs_them_all(tmp_path):
    path = config(tmp_path, "[points]\nBall.update_velocity_wall = 1")
    report = graded(submission(tmp_path / "s", ball=CORNER), "--config", path)
    assert (report["score"], report["max_score"]) == (84, 85)


def test_hints_and_generated_cases_can_be_kept_back(tmp_path):
    path = config(tmp_path, "show_hints = false\nshow_generated = false")
    checks = failing(graded(submission(tmp_path / "s", ball=CORNER, twod=ROUNDED), "--config", path))
    assert checks["Ball.update_velocity_wall"]["hint"] is None
    assert "generated case" in checks["TwoD.mult"]["message"] and ">>>" not in checks["TwoD.mult"]["message"]
    assert checks["TwoD.mult"]["case"] is None


def test_a_config_inside_the_submission_is_not_read(tmp_path):
    path = submission(tmp_path / "s", ball=changed("ball", "vx = -vx", "pass"))
    config(path, 'parts = ["twod"]')
    assert grader("grade", ".", cwd=path).stdout.endswith("Score: 88/100\n")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("sead = 1", "unknown key 'sead'. Did you mean 'seed'?"),
        ("[limits]\nseed = 1", "unknown key 'limits.seed'. Did you mean 'seed'?"),
        ('seed = "one"', "seed must be a whole number"),
        ("[points]\nTwoD.dif = 1", "Did you mean 'points.TwoD.diff'?"),
        ("[points]\nTwoD.diff = 2.5", "points.TwoD.diff must be a whole number"),
        ("[limits]\ncpu_seconds = nan", "limits.cpu_seconds must be a number"),
        ('[gradescope]\nvisibility = "later"', "gradescope.visibility must be one of"),
        ("parts = []", "No part"),
        ("title = Bounce", "not valid TOML"),
        ('title = "é"'.encode("utf-16"), "save it as UTF-8"),
        pytest.param("#" * 200_000, "larger than", id="large"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_wrong_config_is_named_in_one_line(tmp_path, text, cause):
    done = grader("grade", SOLUTION, "--config", config(tmp_path, text))
    assert done.returncode == 2 and cause in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_config_as_windows_saves_it_reads_the_same(tmp_path):
    clean = load_course(config(tmp_path, 'seed = 4\nparts = ["twod"]\n[limits]\nfiles = 9\n'))
    assert load_course(config(tmp_path, '\ufeffSeed = 4\r\n\r\nparts = "TwoD"\r\n[Limits]\r\nFILES = 9')) == clean


@QUICK
@given(
    key=st.sampled_from([*KEYS, *LIMITS, "points.TwoD.diff", "points", "limits"]),
    value=st.sampled_from(["true", "inf", "[]", "[[1]]", "{a = 1}", "2026-01-01", '"twod"', '""', "1e-9", "0.5"])
    | st.integers().map(str),
)
def test_any_value_gives_a_usable_course_or_a_usage_error(tmp_path_factory, key, value):
    with suppress(UsageError):
        course = load_course(config(tmp_path_factory.getbasetemp(), f"{key} = {value}"))
        assert course.tasks and all(course.points_of(task) >= 0 for task in course.tasks)
        assert min(vars(course.limits).values()) > 0


@QUICK
@given(points=st.integers(0, 1000), weights=st.lists(st.integers(1, 20), min_size=1, max_size=8))
def test_shared_points_are_whole_add_up_and_stay_in_proportion(points, weights):
    shares = share(points, weights)
    assert sum(shares) == points
    assert all(abs(each - points * weight / sum(weights)) < 1 for each, weight in zip(shares, weights, strict=True))
