"""Running a class again: what is graded anew, and what becomes of the last run's files."""

import csv
import json
import re
import shutil
import sys

import pytest
import shop
from commands import KIT, environment, grader, run, write

from grader.tools.classroom.results.folder import ResultsFolder

FORGETS_COUNT = {"Item.cost": "return self.price"}  # scores 94


def grade(place, *flags, lab=shop.LAB, **options):
    """Grade place/class into place/out."""
    return grader("class", place / "class", "--out", place / "out", "--assignment", lab, "--jobs", 1, *flags, **options)


def reused(done):
    """Return how many gradings a run says that it took from the last."""
    assert done.returncode == 0, done.stderr
    said = re.search(r"not graded again: (\d+)", done.stdout)
    return int(said[1]) if said else 0


def scores(place):
    with open(place / "out" / "grades.csv", encoding="utf-8-sig") as file:
        return {row["id"]: row["score"] for row in csv.DictReader(file)}


def visible(place):
    """Return the bytes of each file of the results that is not hidden."""
    files = {path.relative_to(place / "out").as_posix(): path for path in (place / "out").rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".")}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    place = tmp_path_factory.mktemp("first")
    for id, bodies in {"ada": {}, "bo": FORGETS_COUNT, "cy": FORGETS_COUNT}.items():
        shop.submission(place / "class" / id, bodies)
    assert reused(grade(place)) == 0
    return place


@pytest.fixture
def place(first_run, tmp_path):
    """A class of three and its results, moved to a folder of this test's own."""
    return shutil.copytree(first_run, tmp_path / "copy")


@pytest.fixture
def lab(tmp_path):
    """A copy of the assignment, to change."""
    return shutil.copytree(shop.LAB, tmp_path / "lab", ignore=shutil.ignore_patterns("__pycache__"))


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_only_changed_work_is_graded_again(place):
    shop.submission(place / "class" / "bo")
    write(place / "class", {"ada/shop/spare.py": "SPARE = 1\n"})
    assert reused(grade(place)) == 1
    assert scores(place) == {"ada": "100", "bo": "100", "cy": "94"}
    again = visible(place)
    assert again["students/bo/code/items.py"] == shop.source("items").encode()
    assert again["students/ada/code/spare.py"] == b"SPARE = 1\n"
    assert not (place / "out" / "previous").exists()

    assert reused(grade(place, "--afresh")) == 0
    differing = {name for name, data in visible(place).items() if data != again[name]}
    assert differing <= {"index.html", "changes.csv"}  # which tell of the run itself


def test_what_has_left_the_download_leaves_the_results(place):
    write(place / "out", {"students/cy/my notes.txt": "ask about this"})
    shutil.rmtree(place / "class" / "bo")
    shutil.rmtree(place / "class" / "cy")
    shop.submission(place / "class" / "di")
    assert reused(grade(place)) == 1
    assert [name for name in visible(place) if re.search(r"\b(bo|cy)\b", name)] == ["students/cy/my notes.txt"]
    assert not (place / "out" / "students" / "bo").exists()


def test_a_comment_reaches_a_page_that_is_not_graded_again(place):
    write(place, {"marks.csv": "id,adjust,comment\nbo,-4,Mind the <b>count</b>\n"})
    assert reused(grade(place, "--marks", place / "marks.csv")) == 3
    page = (place / "out" / "students" / "bo" / "feedback.html").read_text(encoding="utf-8")
    assert "Mind the &lt;b&gt;count&lt;/b&gt;" in page and "<strong>bo</strong>" in page
    points = re.findall(r'<td class="number">([^<]*)', page.partition('"Your grade"')[2].partition("</table>")[0])
    assert [re.match(r"-?\d+", each)[0] for each in points] == ["94", "-4", "90"]

    assert reused(grade(place, "--forget", "marks")) == 3
    assert b"Mind the" not in visible(place)["students/bo/feedback.html"]


def test_a_change_to_the_config_grades_everyone(place):
    write(place, {"course.toml": '[points]\n"Item.cost" = 20\n'})
    assert reused(grade(place, "--config", place / "course.toml")) == 0
    assert scores(place) == {"ada": "110", "bo": "98", "cy": "98"}


def test_a_change_to_the_assignment_grades_everyone(place, lab):
    grade(place, lab=lab)
    replace(lab / "checks" / "test_items.py", "@cost.check(4,", "@cost.check(14,")
    assert reused(grade(place, lab=lab)) == 0
    assert scores(place)["bo"] == "104"
    write(lab, {"starter/items.py": "# Write it all.\n"})  # what counts as a student's own work depends on it
    assert reused(grade(place, lab=lab)) == 0


@pytest.mark.slow
def test_a_change_to_the_kit_or_to_python_grades_everyone(place, tmp_path):
    kit = tmp_path / "kit"
    shutil.copytree(KIT / "grader", kit / "grader")
    command = [sys.executable, "-m", "grader", "class", place / "class", "--out", place / "out", "--jobs", 1]

    def reused_by_the_copy():
        return reused(run(*command, *shop.ASSIGNMENT, cwd=kit, env=environment(PYTHONPATH=str(kit))))

    assert reused_by_the_copy() == 3
    replace(kit / "grader" / "compare.py", "TOLERANCE = 1e-9", "TOLERANCE = 1e-10")
    assert reused_by_the_copy() == 0
    write(kit, {"invented-2.0.dist-info/METADATA": "Name: invented\nVersion: 2.0\n"})
    assert reused_by_the_copy() == 0


def test_edited_files_are_saved_and_never_saved_over(place):
    before = visible(place)
    write(place / "out", {"grades.csv": "typed once", "students/bo/feedback.html": "well done"})
    (place / "out" / "students" / "ada" / "report.json").unlink()
    done = grade(place)
    assert "grades.csv had been edited" in done.stdout and "--marks" in done.stdout
    write(place / "out", {"grades.csv": "typed twice"})
    grade(place)
    after = visible(place)
    assert {name: data for name, data in after.items() if name.startswith("previous/")} == {
        "previous/grades.csv": b"typed once",
        "previous/grades-2.csv": b"typed twice",
        "previous/students/bo/feedback.html": b"well done",
    }
    assert all(after[name] == before[name] for name in before if name.startswith(("students/", "grades")))


def test_a_folder_of_the_first_release_is_taken_as_it_is(place):
    shutil.rmtree(place / "out")
    old = {
        "grades.csv": "id,name,score,max_score,late,notes\r\nada,,100,100,,\r\nbo,,97,100,,regraded by hand\r\n",
        "index.html": "<!doctype html>",
        "students/bo/report.json": json.dumps({"version": 1, "score": 97}),
        "students/gone/feedback.html": "<!doctype html>",
    }
    links = "download_id,gradebook_id,name\n"
    write(place / "out", old | {".grader-class": "", "ids.csv": links})
    done = grade(place)
    assert reused(done) == 0 and "previous/" in done.stdout
    assert scores(place) == {"ada": "100", "bo": "94", "cy": "94"}
    after = visible(place)
    assert {name: after[f"previous/{name}"].decode() for name in old} == old
    assert after["ids.csv"].decode() == links and "students/gone/feedback.html" not in after


def test_a_damaged_record_costs_only_time(place):
    write(place / "out", {".grader-class.sqlite": "damaged" * 1000, "grades.csv": "typed"})
    assert reused(grade(place)) == 0
    assert (scores(place)["bo"], visible(place)["previous/grades.csv"]) == ("94", b"typed")


def test_a_busy_folder_is_refused(place):
    before = visible(place)
    with ResultsFolder(place / "out"):
        done = grade(place, cold=True)
    assert done.returncode == 2 and "Another run is writing" in done.stderr
    assert visible(place) == before


def test_if_one_file_cannot_be_replaced_none_is(place):
    (place / "out" / "index.html").unlink()
    write(place / "out", {"index.html/in the way": "", "grades.csv": "typed"})
    shutil.rmtree(place / "class" / "bo")
    before = visible(place)
    done = grade(place)
    assert done.returncode == 2 and "Cannot replace" in done.stderr and "index.html" in done.stderr
    assert visible(place) == before and not (place / "out" / "previous").exists()


def test_a_wrong_expected_value_stops_the_run(place, lab):
    replace(lab / "checks" / "test_items.py", "cost(), 7.5)", "cost(), 7.25)")
    before = visible(place)
    done = grade(place, lab=lab)
    assert done.returncode == 2
    assert all(fact in done.stderr for fact in ["Item.cost/many_pieces", "7.25"])
    assert visible(place) == before


def test_a_bug_in_a_check_gives_no_score_and_is_never_reused(place, lab, tmp_path):
    bug = write(tmp_path, {"bug": ""}) / "bug"
    title = '"""Every piece is paid for."""\n'
    loop = f"for answer in answers:\n        if not answer.matches and __import__('os').path.exists({str(bug)!r}):"
    replace(lab / "checks" / "test_items.py", title, f"{title}    {loop}\n            raise KeyError('a bug')\n")
    shop.submission(place / "class" / "cy")
    done = grade(place, lab=lab)
    assert done.returncode == 1 and "the grader itself failed" in done.stdout
    assert scores(place) == {"ada": "100", "bo": "", "cy": "100"}
    assert not (place / "out" / "students" / "bo").exists()

    bug.unlink()
    assert reused(grade(place, lab=lab)) == 2
    assert scores(place)["bo"] == "94"
