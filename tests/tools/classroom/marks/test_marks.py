"""The file of marks, as people type it and spreadsheets save it. Everyone here is invented."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_class import ADA, BEN, COURSE, GUS, download, gradebook, read_table, save, save_table

from grader.engine.model.errors import UsageError
from grader.tools.classroom.lms.downloads import read_download
from grader.tools.classroom.lms.gradebook import read_gradebook
from grader.tools.classroom.lms.matching import Matching, match
from grader.tools.classroom.marks.final import final_of
from grader.tools.classroom.marks.table import Mark, read_marks
from grader.tools.classroom.marks.whose_marks import Marks

STYLED = replace(COURSE, by_hand={"Style": 10}, percent_per_day=10)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("marks")


def marks_for(folder, text, names=None):
    """Return the marks of a Canvas class in which Gus hands in for a team, or of a folder of these names."""
    book = read_gradebook(gradebook(folder / "book.csv", "canvas"))
    work = save(folder / "a.zip", [(f"{name}.zip", b"") for name in names or []])
    found = read_download(work if names else download(folder / "a.zip", "canvas", [ADA, BEN, GUS]), COURSE)
    marks = Marks(found.students, Matching() if names else match(found, book, {"4817": ["gholt", "ifenn"]}))
    (folder / "marks.csv").write_text(text, encoding="utf-8")
    marks.take(read_marks(folder / "marks.csv", STYLED))
    marks.take_groups({"group-1a": ["4811", "4814"], "group-2b": ["4811"]})
    return marks, {student.id: student for student in found.students}


@settings(max_examples=40)
@given(
    id=st.sampled_from(["4811", " 4811 ", "4811.0", '="4811"', "'4811", "AQuill", "000011", "11"]),
    style=st.sampled_from(["7.5", "7,5", "7.50", " 7.5", "7.500"]),
    adjust=st.sampled_from(["-2", "\N{EN DASH}2", "'-2", "- 2", "-2,00"]),
    due=st.sampled_from(["2026-03-25 23:59", "3/25/2026 23:59", "25.03.2026 23:59:00", "03/25/26 11:59 PM"]),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    case=st.sampled_from([str, str.upper, " {} ".format]),
    above=st.sampled_from([[], [["Marks, week 3"], []], [["sep=;"]]]),
    newline=st.sampled_from(["\r\n", "\n", "\r"]),
)
def test_marks_are_the_same_however_they_were_saved(
    scratch, id, style, adjust, due, delimiter, encoding, case, above, newline
):
    header = [*map(case, ["name", "id", "style", "adjust", "override", "due", "comment"]), ""]
    row = ["Zoë", id, style, adjust, "", due, "Très bien; “x < y”, so\r\n=1+1", ""]
    table = [*above, header, [""] * 8, row, ["Only a name", *[""] * 7], []]
    path = save_table(scratch / "saved.csv", table, encoding, delimiter=delimiter, lineterminator=newline)
    marks, students = marks_for(scratch, "id")
    marks.take(read_marks(path, STYLED))
    comment = "Très bien; “x < y”, so\n=1+1"
    expected = Mark({"Style": Decimal("7.5")}, Decimal(-2), None, datetime(2026, 3, 25, 23, 59), [comment])
    assert marks.mark_for(students["4811"]) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,style\nAda,1", "no header row has a column id"),
        ("\nid,stile\n", "Line 2 .* unknown column 'stile'. Did you mean 'style'"),
        ("id,style,Style\n", "Line 1 .* two columns 'style'"),
        ('id,comment\n4811,"a\nb"\nnobody,c', "Line 4 .* has the id 'nobody'"),
        ("id,style\n4.81E+3,1", "spreadsheet has rounded it"),
        ("id,style\n4811,1\naquill,2", "Line 3 .* has a row already, on line 2"),
        ("id,comment\ngroup-1a,a\nGROUP-1A,b", "Line 3 .* has a row already"),
        ("id,comment\ngroup-9z,a", "Line 2 .* no group 'group-9z'"),
        ("id,style\ngroup-1a,1\ngroup-2b,2", "Line 3 .* disagrees with line 2"),
        ("id,style\n4817,1", "Write team_2 for team_2, or 000017 for Holt, Gus"),
        ("id,style\n4811,10.5", "Style must be a number from 0 to 10, not '10.5'"),
        ("id,style\n4811,-1", "Style must be a number from 0 to 10"),
        ("id,style\n4811,8/10", "Style must be a number"),
        ("id,style\n4811,1 0", "Style must be a number"),
        ("id,adjust\n4811,-111", "adjust must be a number from -110 to 110"),
        ("id,adjust\n4811,5%", "adjust must be a number"),
        ("id,override\n4811,111", "override must be EX or a number from 0 to 110"),
        ("id,due\n4811,3/4/2026 17:00", "Line 2 .* day and the month"),
        ("id,style,adjust,comment\n4811,7,5,,", "more cells than the header"),
        ("id,style,\n4811,7,5", "column with no heading"),
        ("id,style\n,7", "no id"),
    ],
)
def test_a_row_that_is_unclear_is_refused_by_its_line(scratch, text, cause):
    with pytest.raises(UsageError, match=cause):
        marks_for(scratch, text)


def test_an_id_that_may_have_lost_its_zeros_is_never_guessed(scratch):
    with pytest.raises(UsageError, match="'7 for 7"):
        marks_for(scratch, "id,style\n7,1", ["7", "007"])
    marks, students = marks_for(scratch, "id,style\n'7,1\n007,2", ["7", "007"])
    assert [marks.mark_for(students[id]).by_hand["Style"] for id in ("7", "007")] == [1, 2]


def test_a_students_own_row_adds_to_their_groups_and_wins_over_them(scratch):
    text = "id,style,adjust,comment\n4811,9,1,own\ngroup-1a,5,-2,first\ngroup-2b,,0.5,second\n"
    marks, students = marks_for(scratch, text)
    assert marks.mark_for(students["4811"]) == Mark({"Style": 9}, Decimal("-0.5"), comments=["first", "second", "own"])
    assert marks.mark_for(students["4814"]) == Mark({"Style": 5}, Decimal(-2), comments=["first"])


@pytest.mark.parametrize("names", [None, ["=1+1", "a;@b", "Ada", "ada", "\x1b[2J", "12.0", "Zoë"]])
def test_every_row_of_the_blank_file_names_one_student(scratch, names):
    (scratch / "blank.csv").write_text(marks_for(scratch, "id", names)[0].blank(STYLED), encoding="utf-8", newline="")
    header, *rows = read_table(scratch / "blank.csv")
    assert header == ["id", "name", "Style", "adjust", "override", "due", "comment"]
    filled = save_table(scratch / "filled.csv", [header, *([*row[:2], "5", *row[3:]] for row in rows)])
    marks, students = marks_for(scratch, filled.read_text(encoding="utf-8"), names)
    assert all(marks.mark_for(student).by_hand == {"Style": 5} for student in students.values())


@pytest.mark.parametrize(
    ("score", "mark", "days", "text", "points"),
    [
        (94, Mark({"Style": Decimal("7.5")}, Decimal(-2)), 2, "77.5", ["94 of 100", "7.5 of 10", "-2", "-22"]),
        (100, Mark({"Style": Decimal(10)}, Decimal(5)), 0, "110", ["100 of 100", "10 of 10", "+5", "-5"]),
        (10, Mark({"Style": Decimal(0)}), 3, "0", ["10 of 100", "0 of 10", "-33", "+23"]),
        (94, Mark(), 0, "", ["94 of 100", "not marked"]),
        (94, Mark(override=Decimal(0)), 0, "0", ["94 of 100", "not marked"]),
        (None, Mark(override="EX"), None, "EX", []),
    ],
)
def test_the_final_grade_is_the_sum_of_its_lines(score, mark, days, text, points):
    final = final_of(score, mark, days, STYLED)
    assert (final.text, [line.points for line in final.lines[:-1]]) == (text, points)
