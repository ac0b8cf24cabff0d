"""What Moodle's import would make of the upload. Everyone here is invented."""

import os
import zipfile
from datetime import datetime

import pytest
from invented_class import (
    COURSE,
    WRONG,
    grade_class,
    moodle_folder,
    moodle_time,
    moodle_zip,
    needing_a_person,
    participant,
    read_rows,
    save_table,
    unzipped,
    worksheet,
)

from grader.tools.classroom.lms.downloads import read_download
from grader.tools.classroom.lms.freshness import compare_times
from grader.tools.classroom.lms.matching import match
from grader.tools.classroom.lms.platforms import read_gradebook

CHANGED = "Last modified (grade)"
NAMES = {1: "Ada Quill", 2: "Sam Lee", 3: "Olu Marsh"}
GERMAN = ["ID", "Vollständiger Name", "Status", "Bewertung", "Bestwertung", "Zuletzt geändert (Abgabe)"]
GERMAN += ["Zuletzt geändert (Bewertung)", "Feedback als Kommentar"]


def saved_at(path, time):
    os.utime(path, (datetime.fromisoformat(time).timestamp(),) * 2)
    return path


def as_downloaded(path, rows):
    """Save a worksheet with Moodle's own quoting."""
    table = [list(rows[0]), *(row.values() for row in rows)]
    lines = [",".join(f'"{cell}"' if " " in cell else cell for cell in cells) + "\n" for cells in table]
    path.write_text("".join(lines), encoding="utf-8-sig")
    return path


def work_of(folder, files=WRONG):
    return moodle_zip(folder / "class.zip", {moodle_folder(name, id): files for id, name in NAMES.items()})


def column(path, heading):
    return {int(id[-1]): row[heading] for id, row in read_rows(path).items()}


def compared(work, sheet, zone):
    book = read_gradebook(sheet)
    download = read_download(work, COURSE, book=book)
    compare_times(download, book, match(download, book, {}), zone)
    return download, book


@pytest.mark.parametrize(
    ("cell", "zone", "downloaded", "as_of"),
    [
        ("Thursday, 5 March 2026, 5:32 AM", "America/New_York", "", "2026-03-05T05:32:00-05:00"),
        ("Thursday, 5 March 2026, 7:32 PM", "Asia/Tokyo", "2026-03-09T12:00+00:00", "2026-03-05T19:32:00+09:00"),
        ("Sunday, 1 November 2026, 1:30 AM", "America/New_York", "", "2026-11-01T01:30:00-05:00"),  # the second 1:30
        ("jeudi 5 mars 2026, 11:32", "Europe/Paris", "", "2026-03-05T11:32:00+01:00"),
        ("2026年 03月 5日(木曜日) 19:32", "Asia/Tokyo", "", "2026-03-05T19:32:00+09:00"),
        # With no zone, or a wrong one, the time of the download sets the limit.
        ("Thursday, 5 March 2026, 7:32 PM", "", "2026-03-05T10:40+00:00", "2026-03-05T10:39:00+00:00"),
        ("Thursday, 5 March 2026, 7:32 PM", "UTC", "2026-03-05T10:40+00:00", "2026-03-05T10:39:00+00:00"),
        ("Thursday, 5 March 2026, 7:32 PM", "", "2026-03-20T10:40+00:00", "2026-03-05T19:32:00-12:00"),
        ("Thursday, 5 March 2026, 7:32 PM", "", "", None),
        ("05/03/2026 19:32", "Asia/Tokyo", "", None),
        ("5 mars 2026", "Europe/Paris", "", None),
        ("-", "", "", "-"),
    ],
)
def test_a_grade_is_known_from_its_last_change_and_never_past_the_download(tmp_path, cell, zone, downloaded, as_of):
    rows, sheet = [participant(1, "Ada Quill") | {CHANGED: cell}], tmp_path / "sheet.csv"
    sheet = saved_at(as_downloaded(sheet, rows), downloaded) if downloaded else worksheet(sheet, rows)
    assert compared(work_of(tmp_path), sheet, zone)[1].rows[0].as_of == as_of


def test_a_regrade_in_german_has_a_time_that_moodle_reads_and_touches_no_comment(tmp_path):
    times = ["Dienstag, 3. März 2026, 17:00", "Donnerstag, 5. März 2026, 11:32"]
    rows = [[f"Teilnehmer/in{id}", name, "Abgegeben", "5,00", "10,00", *times, "Gut"] for id, name in NAMES.items()]
    options = ["--gradebook", save_table(tmp_path / "sheet.csv", [GERMAN, *rows]), "--overwrite"]
    work, out = work_of(tmp_path), tmp_path / "out"
    done = grade_class(work, out, *options)
    assert done.returncode == 1 and "cannot be dated" in needing_a_person(done)
    assert read_rows(out / "upload/grades.csv") == unzipped((out / "upload/feedback.zip").read_bytes()) == {}

    assert grade_class(work, out, *options, config='timezone = "Europe/Berlin"').returncode == 0
    row = read_rows(out / "upload/grades.csv")["Teilnehmer/in1"]
    assert (row["Bewertung"], row[GERMAN[6]]) == ("9.40", "2026-03-05T11:32:00+01:00") and GERMAN[7] not in row


def test_a_persons_comment_is_never_imported_again_and_a_rounded_grade_is_still_ours(tmp_path):
    rows = {id: participant(id, name) | {"Maximum grade": "100"} for id, name in NAMES.items()}
    work, out = work_of(tmp_path), tmp_path / "out"

    def run(*marks):
        sheet = as_downloaded(tmp_path / "sheet.csv", list(rows.values()))
        marks = save_table(tmp_path / "marks.csv", [["id", "style", "comment"], *marks])
        return grade_class(work, out, "--gradebook", sheet, "--marks", marks, config="by_hand.style = 10")

    run(["1", "6", 'Say "\\"'], ["2", "6", "Neat"], ["3", "6"])
    comments = {1: '<p>Say "&#92;"</p>', 2: "<p>Neat</p>", 3: ""}
    assert column(out / "upload/grades.csv", "Feedback comments") == comments
    assert not (out / "upload/comments.csv").exists()
    page = (out / "students/1/feedback.html").read_text(encoding="utf-8")
    assert 0 < page.rindex("100 of 110") < page.rindex("90.91 of 100") < page.rindex("91 of 100")

    # All is imported. A teacher adds a link and a list for 2, and gives 3 another grade.
    for id, grade, comment in [(1, "91", "Say \\   "), (2, "91", "Neat   see these notes   onetwo"), (3, "92", "")]:
        rows[id] |= {"Grade": grade, "Feedback comments": comment.replace("\\", '""\\""')}
    done = run(["1", "7", "Better"], ["2", "6", "Tidy"], ["3", "7"])
    assert column(out / "upload/grades.csv", "Grade") == {1: "91.82", 2: "90.91"}
    assert "Kept the grade '92'" in done.stdout and "'91' becomes 90.91" not in done.stdout
    assert "Feedback comments" not in read_rows(out / "upload/grades.csv")["Participant 2"]
    assert column(out / "upload/comments.csv", "Feedback comments") == {1: "<p>Better</p>"}
    assert column(out / "upload/comments.csv", "Grade") == {1: "91.82"}  # once its comment is in, Moodle would skip it
    steps = done.stdout.partition("in this order")[2]
    assert steps.index("comments.csv") < steps.index("grades.csv") and "spoil another's: Sam Lee (2)." in steps


def test_lateness_that_moodle_counts_otherwise_is_held_and_is_never_paid_twice(tmp_path):
    rows = [participant(1, NAMES[1], "Submitted for grading - 5 mins late", time=moodle_time(4, "5:05 PM"))]
    rows += [participant(2, NAMES[2], "Submitted for grading - 12 hours late", time=moodle_time(5, "5:00 AM"))]
    rows += [participant(3, NAMES[3], time=moodle_time(4, "4:00 PM"))]
    options = ["--gradebook", worksheet(tmp_path / "sheet.csv", rows), "--due", "2026-03-04 22:00"]  # the profile's + 5
    done = grade_class(work_of(tmp_path), tmp_path / "out", *options, config='timezone="UTC"\nlate.percent_per_day=10')
    assert done.returncode == 1 and "the gradebook says: 5 mins late" in needing_a_person(done)
    assert column(tmp_path / "out/upload/grades.csv", "Grade") == {2: "84.00", 3: "94.00"}
    assert "1. Moodle: In the assignment's settings, leave Grade penalties at No" in done.stdout


def test_the_same_files_at_a_later_time_are_held_unless_only_the_zone_differs(tmp_path):
    work, out = work_of(tmp_path), tmp_path / "out"
    for times in [["9:10 AM"] * 3, ["2:10 PM", "2:10 PM", "3:10 PM"]]:
        rows = [participant(id, name, time=moodle_time(3, times[id - 1])) for id, name in NAMES.items()]
        done = grade_class(work, out, "--gradebook", worksheet(tmp_path / "sheet.csv", rows))
    assert (
        done.returncode == 1 and "(3): The gradebook shows work handed in Tuesday, 3 March 2026, 3:10 PM" in done.stdout
    )
    assert list(column(out / "upload/grades.csv", "Grade")) == [1, 2]


def test_under_a_penalty_new_work_needs_a_new_worksheet(tmp_path):
    sheet, out = (
        worksheet(tmp_path / "sheet.csv", [participant(id, name) for id, name in NAMES.items()]),
        tmp_path / "out",
    )
    for files, status in [(WRONG, 0), (WRONG | {"late.py": b""}, 1)]:
        config = 'timezone="UTC"\nlate.percent_per_day=10'
        done = grade_class(work_of(tmp_path, files), out, "--gradebook", sheet, config=config)
        assert done.returncode == status
    assert "the worksheet that gives its time has not" in done.stdout and read_rows(out / "upload/grades.csv") == {}


@pytest.mark.parametrize(
    ("newest_file", "downloaded", "held"),
    [
        (datetime(2026, 3, 3, 17), "2026-03-04T18:00+00:00", ["3"]),
        (datetime(2026, 3, 3, 17), "2026-03-20T18:00+00:00", ["3"]),  # a copy of that download
        (datetime(2026, 3, 6, 17), "2026-03-06T18:00+00:00", []),
        (datetime(1980, 1, 1), "2026-03-06T18:00+00:00", []),
        (datetime(1980, 1, 1), "2026-03-04T18:00+00:00", ["3"]),
    ],
)
def test_work_that_was_handed_in_after_the_download_is_held(tmp_path, newest_file, downloaded, held):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for id, name in NAMES.items():
            archive.writestr(zipfile.ZipInfo(f"{moodle_folder(name, id)}/a.py", newest_file.timetuple()[:6]), "")
    rows = [participant(id, name, time=moodle_time(6 if id == 3 else 3)) for id, name in NAMES.items()]
    work = saved_at(tmp_path / "class.zip", downloaded)
    download, _ = compared(work, worksheet(tmp_path / "sheet.csv", rows), "UTC")
    found = {each.id: [one.kind for one in each.concerns if one.blocking] for each in download.students}
    assert [id for id, kinds in found.items() if kinds == ["old_download"]] == held
