"""A whole round through `grader class`: grade, mark, upload, and a regrade. Everyone here is invented."""

import io
import json
import sys
import tarfile

import pytest
from commands import environment, write
from invented_class import (
    ADA,
    BEN,
    CRASHES,
    GRADE,
    GRADEBOOKS,
    GUS,
    NAMESAKE,
    PARTNER,
    RIGHT,
    WRONG,
    ZOE,
    download,
    files_under,
    grade_class,
    moodle_folder,
    moodle_time,
    moodle_zip,
    needing_a_person,
    participant,
    read_grades,
    read_rows,
    read_table,
    save,
    save_table,
    unzipped,
    worksheet,
    zipped,
)

CONFIG = 'timezone = "America/New_York"\n[by_hand]\nstyle = 10\n[late]\npercent_per_day = 10\ngrace_minutes = 5\n'
SUBMITTED = "Submitted for grading"
EXTENDED = f"{SUBMITTED} - 1 day late - Extension granted until: {moodle_time(7)}"
CLASS = {  # the clocks go forward on 8 March
    1: ("Ada Quill", RIGHT, {"comment": "Seen in the lab: x < y"}),
    2: ("Sam Lee", WRONG, {"status": f"{SUBMITTED} - 5 mins late", "time": moodle_time(4, "5:05 PM")}),
    3: ("Sam Lee", WRONG, {"status": f"{SUBMITTED} - 2 days 3 hours late", "time": moodle_time(6, "8:00 PM")}),
    4: ("Zoë O'Brien <b>", RIGHT, {"status": EXTENDED, "time": moodle_time(8, "5:01 PM")}),
    5: ("Olu Marsh", CRASHES, {"due": moodle_time(7), "time": moodle_time(6), "comment": "By hand"}),
    6: ("Drew Fenn", RIGHT, {"status": "Draft (not submitted)", "changeable": "No"}),
    7: ("Remy Holt", None, {"status": "Reopened - 9 days late"}),
    8: ("Ned Vale", None, {"status": "No submission"}),
}


def uploaded(out):
    return {id.split()[-1]: row["Grade"] for id, row in read_rows(out / "upload" / "grades.csv").items()}


def feedback_in(out):
    return unzipped((out / "upload" / "feedback.zip").read_bytes())


def test_a_round_on_moodle(tmp_path):
    out, rows = tmp_path / "out", {id: participant(id, name, **cells) for id, (name, _, cells) in CLASS.items()}
    folders = {moodle_folder(name, id): files for id, (name, files, _) in CLASS.items() if files}

    def run(*options):
        book = worksheet(tmp_path / "sheet.csv", list(rows.values()))
        work, elsewhere = moodle_zip(tmp_path / "class.zip", folders), environment(TZ="Asia/Tokyo")
        return grade_class(work, out, "--gradebook", book, *options, config=CONFIG, env=elsewhere)

    done = run()  # nothing is marked yet, so nothing can be handed back
    assert done.returncode == 1 and (uploaded(out), feedback_in(out)) == ({}, {})
    for words in ("No mark for style", "(6): This is a draft", "(7): The attempt was reopened", "(8): No work"):
        assert words in needing_a_person(done)
    assert f"--marks {out / 'marks.csv'}" in done.stdout
    assert [row["days_late"] for row in read_grades(out).values()] == ["0", "0", "3", "2", "0", "0"]
    blank = read_rows(out / "marks.csv")
    assert {id: row["name"] for id, row in blank.items()} == {str(id): each[0] for id, each in CLASS.items() if each[1]}

    (group,) = read_rows(out / "groups.csv")
    marks = [["id", "style", "adjust", "override", "due", "comment", "work"], [group, "", "-1", "", "", "Count them."]]
    marks += [["p1@example.edu", "10", "", "", "", "=1+1 <i>&\nNeat"], ["Participant 2", "7.5"], ["3", "8", "2"]]
    marks += [["4", "10"], ["5", "10"], ["6", "10"], ["7", "", "", "EX"], ["8", "", "", "55", "", "By email"]]
    options = ["--marks", save_table(tmp_path / "marks.csv", [*marks, ["group-gone", "1"]])]
    before = {name: data for name, data in files_under(out).items() if not name.startswith(".")}
    assert "Line 12" in run(*options).stderr and before.items() <= files_under(out).items()

    save_table(tmp_path / "marks.csv", marks)
    done = run(*options)
    assert done.returncode == 0 and "Moodle cannot import that" in done.stdout and "is locked" in done.stdout
    finals = {"1": "110", "2": "100.5", "3": "70", "4": "88", "5": "100", "6": "110", "7": "EX", "8": "55"}
    assert {id: row["final"] for id, row in read_grades(out).items()} == finals
    assert read_grades(out)["3"]["score"] == "94" and read_grades(out)["2"]["adjust"] == "-1"
    grades = {"1": "100.00", "2": "91.36", "3": "63.64", "4": "80.00", "5": "90.91", "6": "100.00", "8": "50.00"}
    assert uploaded(out) == grades
    comments = read_rows(out / "upload" / "comments.csv")
    assert comments["Participant 2"]["Feedback comments"] == "<p>On Item.cost: Count them.</p>"
    pages = {name.split("_")[1]: page.decode() for name, page in feedback_in(out).items()}
    assert list(pages) == list("123456") and "Brien <b>" not in pages["4"] and "<i>" not in pages["1"]
    for words in ("Sam Lee (3)", "8 of 10", "+1", "Late by 3 days", "-33", "70 of 110", "Count them."):
        assert words in pages["3"]

    # All is imported, and a person changes one grade. Then one student's work is mended, and one gets more time.
    for id, grade in grades.items():
        rows[int(id)]["Grade"] = grade
    rows[4]["Grade"] = "85.00"
    folders[moodle_folder("Olu Marsh", 5)] = RIGHT
    marks[4] = ["3", "8", "2", "", "6 Mar 2026 8pm"]
    marks[6] = ["5", "10", "", "", "", "", read_grades(out)["1"]["work"]]  # which is now theirs too
    save_table(tmp_path / "marks.csv", marks)
    done = run(*options)
    assert read_table(out / "changes.csv")[1:] == [["3", "Sam Lee", "70", "103"], ["5", "Olu Marsh", "100", "110"]]
    del grades["4"]
    assert uploaded(out) == grades | {"3": "93.64", "5": "100.00"} and "Kept the grade '85.00'" in done.stdout


def test_a_blind_worksheet_that_libreoffice_saved_is_imported_with_points_and_commas(tmp_path):
    rows = [participant(25, "", comment="<kept>") | {"Maximum grade": "20"}]
    book = worksheet(tmp_path / "sheet.csv", rows, ["Full name", "Email address"], delimiter=";")
    work, out = moodle_zip(tmp_path / "class.zip", {moodle_folder("Participant", 25): WRONG}), tmp_path / "out"
    done = grade_class(work, out, "--gradebook", book)
    assert done.returncode == 0 and "3. Choose Reveal student identities" in done.stdout
    assert uploaded(out) == {"25": "18.80"} and ";18.80;" in (out / "gradebook.csv").read_text(encoding="utf-8")
    assert "Feedback comments" not in read_table(out / "upload" / "grades.csv")[0]  # so none is touched


def test_a_teams_member_may_have_marks_of_their_own_which_the_team_does_not_see(tmp_path):
    rows = [participant(id, name, group="R&D") for id, name in [(4, "Ada Quill"), (5, "Gus Holt")]]
    book, out = worksheet(tmp_path / "sheet.csv", rows), tmp_path / "out"
    work = moodle_zip(tmp_path / "class.zip", {moodle_folder("R&D", 4, True): WRONG})
    marks = [["id", "adjust", "comment"], ["R&D", "1", "Good team"], ["Participant 4", "-20", "Absent twice"]]
    grade_class(work, out, "--gradebook", book, "--marks", save_table(tmp_path / "marks.csv", marks))
    assert uploaded(out) == {"4": "75.00", "5": "95.00"}
    assert {row["name"]: row["final"] for row in read_grades(out).values()} == {
        "R&D": "",
        "Ada Quill": "75",
        "Gus Holt": "95",
    }
    page = feedback_in(out)["Participant_4_assignfeedback_file/feedback.html"].decode()
    assert "Good team" in page and "Absent twice" not in page and "75 of" not in page

    other = worksheet(tmp_path / "sheet.csv", [participant(4, "Ada Quill")])  # of an assignment done alone
    assert grade_class(work, out, "--gradebook", other, "--forget", "marks").returncode == 1
    assert (uploaded(out), feedback_in(out)) == ({}, {})


def test_canvas_is_left_to_deduct_and_each_upload_is_answered_in_kind(tmp_path):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        archive.add(save(tmp_path / "work", RIGHT.items()), "work")
    names = ["zoe_LATE_4813_99001_work.zip", "team_2_4817_99002_work.tar.gz", "ben_4814_99003_work.ipynb"]
    work = save(tmp_path / "class.zip", zip(names, [zipped(WRONG.items()), tar.getvalue(), b"{}"], strict=True))
    rows, out = list(GRADEBOOKS["canvas"]([ZOE, GUS, PARTNER, BEN, ADA])), tmp_path / "out"
    rows[3][GRADE], rows[6][GRADE], rows[7][0] = "0.00", "12.00", "=Quill"
    marks = save_table(tmp_path / "marks.csv", [["id", "override"], ["botarn", "50"], ["aquill", "ex"]])
    options = ["--gradebook", save_table(tmp_path / "export.csv", rows), "--marks", marks]
    done = grade_class(work, out, *options, config='[late]\ndue = "2026-03-04 17:00"\npercent_per_day = 10')
    assert done.returncode == 0 and "its own late policy" in done.stdout and "'12.00' becomes 10.00" in done.stdout
    assert "Replaced '0.00' with 18.80" in done.stdout and "(4814)" not in needing_a_person(done)
    _, *imported = read_table(out / "upload" / "grades.csv")
    assert {row[1]: row[-1] for row in imported} == {"4813": "18.80", "4817": "20.00", "4814": "10.00", "4811": "EX"}
    assert imported[-1][0] == "'=Quill"
    as_zip, as_tar, as_notebook = (feedback_in(out)[name.replace("team_2", "team_no2")] for name in names)
    assert unzipped(as_zip) == {"feedback.html": (out / "students/4813/feedback.html").read_bytes()}
    with tarfile.open(fileobj=io.BytesIO(as_tar), mode="r:gz") as archive:
        assert archive.getnames() == ["feedback.html"]
    assert "as set by staff: 50 of 100" in json.loads(as_notebook)["cells"][0]["source"]


@pytest.mark.skipif(sys.platform == "win32", reason="TZ does not set Windows's zone")
def test_blackboards_own_times_and_its_tab_export_on_a_computer_in_another_zone(tmp_path):
    work, out = download(tmp_path / "class.zip", "blackboard", [ADA, NAMESAKE]), tmp_path / "out"  # at 13:20
    header, *rows = GRADEBOOKS["blackboard"]([ADA, NAMESAKE])
    header += ["Feedback to Learner", "Feedback Format", "Quiz [Total Pts: 5 Score] |4418"]
    rows = [[*rows[0], "<b>Mine</b>", "HTML", "4.00"], [*rows[1], "", "", "3.00"]]
    book = save_table(tmp_path / "export.xls", [header, *rows], "utf-16", delimiter="\t")
    marks = [["id", "due", "comment"], ["aquill", "2026-03-04 13:20", ""], ["a_quill2", "", "a < b"]]
    options = ["--gradebook", book, "--column", "Shop", "--marks", save_table(tmp_path / "marks.csv", marks)]
    config = 'timezone = "America/New_York"\nlate.percent_per_day = 10'
    grade_class(work, out, *options, "--due", "2026-03-04 13:19-05:00", config=config, env=environment(TZ="UTC"))
    imported = [row[GRADE:] for row in read_table(out / "upload" / "grades.csv")[1:]]
    assert imported == [["20.00", "<b>Mine</b>", "HTML"], ["16.80", "<p>a &lt; b</p>", "SMART_TEXT"]]


def test_a_folder_as_the_first_release_left_it_is_taken_as_it_is(tmp_path):
    work, out = download(tmp_path / "class.zip", "brightspace", [ADA, BEN]), tmp_path / "out"
    rows = list(GRADEBOOKS["brightspace"]([ADA, BEN]))
    rows[1][GRADE], rows[2][GRADE] = "18.80", "15.00"  # that run's grade, and a person's that it kept
    old = {
        ".grader-class": "",
        "ids.csv": "\ufeffdownload_id,gradebook_id,name\r\n7311,aquill,Ada\r\n7314,botarn,Ben\r\n",
    }
    old["grades.csv"] = "id,name,score,max_score,late,notes\r\n7311,Ada Quill,94,100,,\r\n7314,Ben O'Tarn,100,100,,\r\n"
    save_table(write(out, old) / "gradebook.csv", rows)
    done = grade_class(work, out, "--gradebook", save_table(tmp_path / "export.csv", rows))
    assert done.returncode == 0 and "Kept the grade '15.00'" in done.stdout
    assert [row[GRADE] for row in read_table(out / "gradebook.csv")[1:]] == ["20.00", "15.00"]
    assert read_table(out / "changes.csv")[1:] == [["7311", "Ada Quill", "94", "100"]]
    assert (out / "ids.csv").read_bytes() == old["ids.csv"].encode()
