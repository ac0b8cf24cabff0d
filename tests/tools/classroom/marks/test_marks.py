"""The file of marks, as people type it and spreadsheets save it. Everyone here is invented."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pytest
from commands import write
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_class import ADA, BEN, COURSE, GUS, download, gradebook, read_table, save, save_table

from grader.engine.model.errors import UsageError
from grader.tools.classroom.lms.downloads import read_download
from grader.tools.classroom.lms.matching import match
from grader.tools.classroom.lms.platforms import read_gradebook
from grader.tools.classroom.marks.final import final_of
from grader.tools.classroom.marks.grade_tables import blank_marks
from grader.tools.classroom.marks.ledger import Ledger, records_of
from grader.tools.classroom.marks.records import LineComment
from grader.tools.classroom.marks.settling import settle
from grader.tools.classroom.marks.table import Mark, marks_sheet, rows_in
from grader.tools.classroom.marks.whose_marks import Marks
from grader.tools.classroom.results.summary import Summary
from grader.tools.settings.scheme import Scheme, TaskPoints

STYLED = replace(
    Scheme.of(COURSE), tasks=[TaskPoints("f", 100, False), TaskPoints("g", 0, True)], by_hand={"Style": 10}
)
WORK = "w1234567"
GROUPS = {"4811": [["f", "", "group-1a"], ["g", "", "group-2b"]], "4814": [["f", "", "group-1a"]]}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("marks")


def summary(scores, mistakes=()):
    return Summary(scores, [], list(mistakes), [], [], confined=True, own_text="", own_lines=1)


def class_in(folder, names=None):
    """Return a Canvas class in which Gus hands in for a team, or a folder of these names. Everyone scores 50."""
    book = read_gradebook(gradebook(folder / "book.csv", "canvas"))
    work = save(folder / "a.zip", [(f"{name}.zip", b"") for name in names or []])
    found = read_download(work if names else download(folder / "a.zip", "canvas", [ADA, BEN, GUS]), COURSE)
    matches = {} if names else match(found, book, {"4817": {"gholt": "", "ifenn": ""}})
    records = records_of(found.students, matches, None if names else book)
    for record in filter(lambda record: record.student, records):
        record.summary, record.work = summary([50, 0], GROUPS.get(record.id, [])), WORK
    return Ledger(STYLED, None, records)


def marked(folder, *tables, names=None):
    """Return each record of that class under some files of marks, which are texts or paths."""
    marks, sheets = Marks(class_in(folder, names)), []
    for number, table in enumerate(tables, 1):
        path = write(folder, {f"{number}.csv": table}) / f"{number}.csv" if isinstance(table, str) else table
        sheets.append(marks_sheet(path))
    marks.take(sheets)
    for error in [*marks.errors(), *marks.errors_of_groups()]:
        raise error
    for record in marks.ledger.records:
        settle(record, marks)
    return {record.id: record for record in marks.ledger.records}


def marks_in(path, scheme):
    """Return what the rows of a file decide."""
    rows = list(rows_in(marks_sheet(path)))
    for row in rows:
        row.read(scheme)
    return [row.mark for row in rows if row.mark != Mark()]


@settings(max_examples=40)
@given(
    id=st.sampled_from(["4811", " 4811 ", "4811.0", '="4811"', "'4811", "AQuill", "000011", "11"]),
    style=st.sampled_from(["7.5", "7,5", "7.50", " 7.5", "7.500"]),
    adjust=st.sampled_from(["-2", "\N{EN DASH}2", "'-2", "- 2", "-2,00"]),
    due=st.sampled_from(["2026-03-25 23:59", "3/25/2026 23:59", "25.03.2026 23:59:00", "03/25/26 11:59 PM"]),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    case=st.sampled_from([str, str.upper, " {} ".format]),
    above=st.sampled_from([[], [["Marks, week 3"], []], [["sep=;"]]]),
    newline=st.sampled_from(["\r\n", "\n", "\r"]),
)
def test_marks_are_the_same_however_they_were_saved(
    scratch, id, style, adjust, due, delimiter, encoding, case, above, newline
):
    header = [*map(case, ["name", "id", "style", "adjust", "override", "due", "comment", "work", "#a", "#a"]), ""]
    row = ["Ada", id, style, adjust, "", due, "Très bien; “x < y”, so\r\n=1+1", case(WORK), "x", "y", ""]
    table = [*above, header, [""] * 11, row, ["Only a name", *[""] * 10], []]
    path = save_table(scratch / "saved.csv", table, encoding, delimiter=delimiter, lineterminator=newline)
    comment = "Très bien; “x < y”, so\n=1+1"
    expected = Mark({"Style": Decimal("7.5")}, Decimal(-2), None, datetime(2026, 3, 25, 23, 59), [comment])
    assert marks_in(path, STYLED) == [expected]
    assert marked(scratch, path)["4811"].final.text == "55.5"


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
        ("id,name,style\n4811,Ben O'Tarn,1", "'4811' is not that of .* Write 4811 for Quill, Ada, or 4814 for O'Tarn"),
        ("id,name,style\n4811,botarn,1", "'4811' is not that of 'botarn'"),
        ("id,bonus\n4811,-1", "bonus must be a number from 0 to 110"),
        ("id,accept\n4811,yes", "accept must be the word that a flag gives"),
        ("id,accept\ngroup-1a,lower", "this row is a group's"),
        ("id,style,work\n4811,1,1234567", "work must be a fingerprint"),
        ("id,line,comment\n4811,3,a", "needs a file, and a line"),
        ("id,file,line,comment\n4811,items.py,0,a", "needs a file, and a line"),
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
        ("id;adjust\n4811,-10", "Line 2 .* parted by ';'"),
    ],
)
def test_a_row_that_is_unclear_is_refused_by_its_line(scratch, text, cause):
    with pytest.raises(UsageError, match=cause):
        marked(scratch, text)


def test_an_id_that_may_have_lost_its_zeros_is_never_guessed(scratch):
    with pytest.raises(UsageError, match="'7 for 7"):
        marked(scratch, "id,style\n7,1", names=["7", "007"])
    records = marked(scratch, "id,style\n'7,1\n007,2", names=["7", "007"])
    assert [records[id].final.text for id in ("7", "007")] == ["51", "52"]


@pytest.mark.parametrize(
    ("name", "final"),
    [("QUILL ada", "51"), ("A. Quill", "51"), ("aquill", "51"), ("Bob Roe", ""), ("Ben Tarn-Quill", "")],
)
def test_a_name_that_is_nobodys_holds_the_grade_only_if_nothing_in_it_fits(scratch, name, final):
    assert marked(scratch, f"id,name,style\n4811,{name},1")["4811"].final.text == final
    assert marked(scratch, f"id,name,style,work\n4811,{name},1,{WORK}")["4811"].final.text == "51"


def test_a_team_is_held_while_any_member_is(scratch):
    rows = "id,style,adjust,work,accept\nteam_2,5,,,{}\nifenn,,-1,w7654321,\n"
    for accept, finals in [("", ["", ""]), ("team_held", ["55", ""])]:
        assert [share.final.text for share in marked(scratch, rows.format(accept))["4817"].shares] == finals


def test_a_students_own_row_adds_to_their_groups_and_wins_over_them(scratch):
    records = marked(scratch, "id,style,adjust,comment\n4811,9,1,own\ngroup-1a,5,-2,first\ngroup-2b,,0.5,second\n")
    assert (records["4811"].final.text, records["4811"].final.comments) == (
        "58.5",
        ["On f: first", "On g: second", "own"],
    )
    assert (records["4814"].final.text, records["4814"].final.comments) == ("53", ["On f: first"])


def test_files_add_up_and_may_not_disagree_on_one_work(scratch):
    first = f"id,style,adjust,comment,work\n4811,9,1,'-1 for names,{WORK}\n"
    final = marked(scratch, first, "id,style,adjust,comment\naquill,9.0,2,more\n")["4811"].final
    assert (final.text, final.comments) == ("62", ["-1 for names", "more"])
    with pytest.raises(UsageError, match="2.csv.* another Style than line 2 of .*1.csv"):
        marked(scratch, first, "id,style\naquill,8\n")
    older = "id,style,work\n4811,2,w7654321\n"
    assert [marked(scratch, *files)["4811"].final.text for files in ([older], [first, older])] == ["", "60"]


def test_comments_on_lines_are_for_one_work(scratch):
    rows = ["4811,,items.py,3,a,", "4811,5,,,,", f"aquill,,items.py,4.0,b,{WORK}", "4811,,items.py,5,c,w7654321"]
    record = marked(scratch, "\n".join(["id,style,file,line,comment,work", *rows]))["4811"]
    assert record.final.line_comments == [LineComment("items.py", 3, "a"), LineComment("items.py", 4, "b")]
    assert (record.final.text, [each.kind for each in record.concerns]) == ("55", ["older_comment"])


def test_a_hand_mark_keeps_its_column_whatever_it_is_called(scratch):
    path = write(scratch, {"a.csv": "id,bonus\n1,2"}) / "a.csv"
    assert marks_in(path, replace(STYLED, by_hand={"bonus": 5})) == [Mark({"bonus": 2})]


@pytest.mark.parametrize("names", [None, ["=1+1", "a;@b", "Ada", "ada", "\x1b[2J", "12.0", "Zoë"]])
def test_every_row_of_the_blank_file_names_one_student(scratch, names):
    ledger = class_in(scratch, names)
    (scratch / "blank.csv").write_bytes(blank_marks(Marks(ledger), ledger.records))
    header, *rows = read_table(scratch / "blank.csv")
    filled = save_table(scratch / "filled.csv", [header, *([*row[:2], "5", *row[3:]] for row in rows)])
    assert {record.final.text for record in marked(scratch, filled, names=names).values() if record.student} == {"55"}


@pytest.mark.parametrize(
    ("score", "mark", "days", "text", "points"),
    [
        (94, Mark({"Style": Decimal("7.5")}, Decimal(-2)), 2, "77.5", ["94 of 100", "7.5 of 10", "-2", "-22"]),
        (100, Mark({"Style": Decimal(10)}, Decimal(5)), 0, "110", ["100 of 100", "10 of 10", "+5", "-5"]),
        (10, Mark({"Style": Decimal(0)}), 3, "0", ["10 of 100", "0 of 10", "-33", "+23"]),
        (
            [99.5, 4],
            Mark({"Style": Decimal(10)}, Decimal(1), bonus=Decimal(2)),
            0,
            "116",
            ["103.5 of 100", "10 of 10", "+1", "+2", "-0.5"],
        ),
        (94, Mark(), 0, "", ["94 of 100", "not marked"]),
        (94, Mark(override=Decimal(0)), 0, "0", ["94 of 100", "not marked"]),
        (None, Mark(override="EX"), None, "EX", []),
    ],
)
def test_the_final_grade_is_the_sum_of_its_lines(score, mark, days, text, points):
    scored = score and summary(score if isinstance(score, list) else [score, 0])
    final = final_of(scored, mark, days, replace(STYLED, percent_per_day=10))
    assert (final.text, [cell for _, cell in final.lines[:-1]]) == (text, points)
