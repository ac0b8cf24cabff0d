"""A results folder knows what made it, and refuses a run that leaves some of that out."""

import re
import shlex
import shutil
from contextlib import closing

import pytest
import shop
from commands import grader, write
from invented_class import (
    files_under,
    needing_a_person,
    read_grades,
)

from grader.tools.classroom.results.store import Store

STYLE = "[by_hand]\nstyle = 10\n"
CLEAN = "Nobody needs a person."


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A folder in which a class of two was graded with two files of marks."""
    place = tmp_path_factory.mktemp("origin")
    shop.submission(place / "class" / "ada")
    shop.submission(place / "class" / "bo")
    write(place, {"my course.toml": STYLE, "other.toml": "seed = 1", "last.toml": STYLE.replace("10", "9")})
    write(place, {"ta1.csv": "id,style\nada,7\n", "ta2.csv": "id,style,adjust\nbo,8,-1\n"})
    assert run_in(place, WHOLE).returncode == 0
    assert [row["final"] for row in read_grades(place / "out").values()] == ["107", "107"]
    return place


LAB = f"--assignment {shlex.quote(str(shop.LAB))}"
WHOLE = f"--marks ta1.csv --marks ta2.csv --due '2026-03-04 17:00' --config 'my course.toml' {LAB}"


def run_in(place, options):
    return grader("class", "class", "--out", "out", *shlex.split(options), cwd=place)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("--marks ta1.csv", "", "made with --marks '.*ta1.csv', which"),
        ("'my course.toml'", "other.toml", "made with --config '.*my course.toml', which"),
        ("'my course.toml'", "last.toml", "made with --config '.*my course.toml', which"),
        ("--due", "--parts items --due", "made with the task Order"),
        ("--config 'my course.toml'", "", "made with --config"),
        ("--due '2026-03-04 17:00'", "", "made with --due"),
        (LAB, "", "another assignment, 'Lab: a shop'"),
    ],
)
def test_a_run_that_drops_what_made_the_results_is_refused_and_shows_the_last(first_run, old, new, cause):
    before = files_under(first_run)
    done = run_in(first_run, WHOLE.replace(old, new))
    assert done.returncode == 2 and re.search(cause, done.stderr)
    assert done.stderr.endswith(f"The last command was: grader class class --out out {WHOLE}\n")
    assert files_under(first_run) == before


def test_marks_may_be_moved_merged_or_forgotten_but_never_passed_over(first_run, tmp_path):
    place = shutil.copytree(first_run, tmp_path / "moved")
    write(place, {"ta1.csv": "id,adjust\nbo,-1\n", "all.csv": "id,style,adjust\nada,9,\nbo,8,-1\n"})
    assert "give the same adjustment" in needing_a_person(run_in(place, WHOLE))
    merged = WHOLE.replace("ta1.csv", "all.csv").replace("ta2.csv", "./all.csv")
    assert CLEAN in run_in(place, merged).stdout
    assert [row["final"] for row in read_grades(place / "out").values()] == ["109", "107"]
    write(place, {"out/marks.csv": "id,comment\nada,Typed here too\n"})
    assert "marks.csv' has marks that no other file has" in needing_a_person(run_in(place, merged))
    assert run_in(place, f"{LAB} --forget marks --forget config --forget due").returncode == 0


def test_a_folder_of_a_later_version_is_refused(first_run, tmp_path):
    place = shutil.copytree(first_run, tmp_path / "later")
    with closing(Store(place / "out")) as store:
        store.put({"memory/grades": {"version": 3}})
    done = run_in(place, WHOLE)
    assert done.returncode == 2 and "later version" in done.stderr


@pytest.mark.parametrize("command", ["class a --out b --out c", "grade a --seed 1 --seed 2"])
def test_no_option_takes_the_place_of_itself_unseen(command):
    done = grader(*command.split())
    assert done.returncode == 2 and "is given twice" in done.stderr
