"""What only a comparison with earlier runs can show to be wrong. Everyone here is invented."""

import os

import pytest
from invented_class import (
    RIGHT,
    WRONG,
    grade_class,
    moodle_folder,
    moodle_zip,
    needing_a_person,
    participant,
    unzipped,
    worksheet,
)


class Round:
    """Ada has handed in, and Ned has not."""

    def __init__(self, folder):
        self.folder, self.out, self.marks = folder, folder / "out", folder / "mine.csv"
        self.rows = {1: participant(1, "Ada Quill"), 2: participant(2, "Ned Vale", "No submission")}
        self.work = {moodle_folder("Ada Quill", 1): WRONG}

    def run(self, marks=None, config=None):
        options = ["--gradebook", worksheet(self.folder / "sheet.csv", list(self.rows.values()))]
        if marks:
            self.marks.write_text(marks)
        if marks is not None:
            options += ["--marks", self.marks]
        return grade_class(moodle_zip(self.folder / "class.zip", self.work), self.out, *options, config=config)


@pytest.fixture
def round(tmp_path):
    return Round(tmp_path)


def test_an_override_for_no_work_does_not_hide_work_that_comes_later(round):
    assert "Nobody needs a person." in round.run("id,override\n2,0\n").stdout
    round.rows[2], round.work[moodle_folder("Ned Vale", 2)] = participant(2, "Ned Vale"), RIGHT
    for _ in range(2):
        assert "when the score was: no work. Now it is: 100." in needing_a_person(round.run("id,override\n2,0\n"))
    assert "Nobody needs a person." in round.run("id,override,comment\n2,0,Too late.\n").stdout


def test_an_imported_override_that_is_withdrawn_is_named_until_it_is_cleared(round):
    round.run("id,override\n2,100\n")
    (grade,) = [line for line in (round.out / "upload" / "grades.csv").read_text().splitlines() if "Ned" in line]
    assert "100.00" in grade
    round.rows[2] = participant(2, "Ned Vale", "No submission", grade="100.00")
    for _ in range(2):
        done = round.run("id,override\n1,100\n")
        assert done.returncode == 1 and "from an override that is gone" in needing_a_person(done)


def test_marks_that_are_left_out_are_named_on_every_run(round):
    round.run("id,adjust,override\n1,2,\n2,,0\n")
    assert ["The marks were left out" in round.run().stdout for _ in range(2)] == [True, True]
    assert "The marks were left out" not in round.run("id\n").stdout


def test_a_second_file_of_marks_is_not_passed_over_in_silence(round):
    round.run(config="[by_hand]\nstyle = 10")
    assert round.run().returncode == 0  # the blank file that was offered stops nothing once [by_hand] is gone
    round.marks.write_text("id,adjust\n1,1\n")
    os.utime(round.marks, (0, 0))
    (round.out / "marks.csv").write_text("id,adjust\n1,2\n")
    assert "mine.csv', and was not used" in needing_a_person(round.run(""))


def test_feedback_does_not_contradict_a_grade_that_is_kept(round):
    round.rows[1] = participant(1, "Ada Quill", grade="12.00")
    assert "Kept the grade '12.00'" in needing_a_person(round.run())
    assert unzipped((round.out / "upload" / "feedback.zip").read_bytes()) == {}
    assert "The adjustment has no effect" in needing_a_person(round.run("id,adjust,override\n1,5,80\n"))
