"""Results folders and a file of marks, as released versions of the kit left them. Everyone here is invented."""

import shutil

import pytest
import shop
from commands import KIT, grader
from invented_class import needing_a_person, read_grades, read_rows, read_table, save, save_table, unzipped

WHOLE = ["--out", "ae50394", "--config", "course.toml", "--marks", "marks.csv"]


@pytest.fixture
def place(tmp_path):
    return shutil.copytree(KIT / "tests" / "data" / "released" / "class", tmp_path / "class")


def grade(place, *options):
    return grader("class", "download.zip", "--gradebook", "worksheet.csv", "--jobs", 1, *options, cwd=place)


def import_grades(place, filled):
    """Put a run's grades in the worksheet, as Moodle would export it once they are imported."""
    header, *rows = read_table(place / "worksheet.csv")
    for row in rows:
        row[header.index("Grade")] = read_rows(filled)[row[0]]["Grade"]
    save_table(place / "worksheet.csv", [header, *rows])


def test_a_folder_and_its_marks_open_whole(place):
    out = place / "ae50394"
    grades, groups, cells = read_grades(out), read_table(out / "groups.csv"), read_table(out / "gradebook.csv")
    import_grades(place, out / "gradebook.csv")
    done = grade(place, *WHOLE)
    assert done.returncode == 0 and "Nobody needs a person." in done.stdout, done.stdout + done.stderr
    assert all(row.items() <= read_grades(out)[id].items() for id, row in grades.items())
    assert (read_table(out / "groups.csv"), read_table(out / "gradebook.csv")) == (groups, cells)
    assert len(read_table(out / "changes.csv")) == 1 and not (out / "previous").exists()
    page = (out / "students" / "5" / "feedback.html").read_text(encoding="utf-8")
    assert all(comment in page for comment in ("the 7 come from?", "has no z.", "vector comes first."))
    assert read_grades(out)["1"]["work"] == "wae85839"  # files of marks hold these, so they may never change

    (place / "marks.csv").write_bytes((place / "marks.csv").read_bytes().replace(b"Quill,5.0", b"Quill,4.0"))
    assert "Updated from an earlier run: Ada Quill (1): '100.00' becomes 97.14" in grade(place, *WHOLE).stdout


def test_its_marks_and_grades_are_known_to_be_for_the_work_that_it_holds(place):
    files = unzipped((place / "download.zip").read_bytes())
    files["Ada Quill_1_assignsubmission_file/twod.py"] = files["Ben Tarn_2_assignsubmission_file/twod.py"]
    save(place / "download.zip", files.items())
    done = grade(place, *WHOLE)
    older, lower = sorted(needing_a_person(done).splitlines(), reverse=True)
    assert done.returncode == 1 and "(1): The style on line 5" in older and "from 35 to 29" in lower


@pytest.mark.parametrize(
    ("options", "cause"),
    [(WHOLE[:4], "made with --marks"), ([*WHOLE[:2], *WHOLE[4:]], "made with --config")]
    + [([*WHOLE[:5], "other.csv"], "made with --marks"), (["--out", "988c7e7"], "--parts that had fewer")]
    + [(["--out", out, *shop.ASSIGNMENT], "another assignment") for out in ("ae50394", "988c7e7")],
)
def test_what_made_it_is_told_from_its_files(place, options, cause):
    (place / "other.csv").write_text("id,adjust\n2,2\n")
    done = grade(place, *options)
    assert done.returncode == 2 and cause in done.stderr


def test_a_folder_with_no_history_still_knows_its_own_grades(place):
    out = place / "988c7e7"
    import_grades(place, out / "gradebook.csv")
    (place / "mine.csv").write_text("id,adjust\n2,2\n")
    done = grade(place, "--out", out, "--parts", "twod", "--marks", "mine.csv")
    assert done.returncode == 0 and "Ben Tarn (2): '83.33' becomes 90.00" in done.stdout
    assert read_table(out / "changes.csv")[1:] == [["2", "Ben Tarn", "25", "27"]]


def test_in_a_folder_with_no_history_a_lower_score_is_held(place):
    files = unzipped((place / "download.zip").read_bytes())
    files["Ada Quill_1_assignsubmission_file/twod.py"] = files["Ben Tarn_2_assignsubmission_file/twod.py"]
    save(place / "download.zip", files.items())
    done = grade(place, "--out", "988c7e7", "--parts", "twod")
    assert done.returncode == 1 and "from 30 to 25" in needing_a_person(done)
