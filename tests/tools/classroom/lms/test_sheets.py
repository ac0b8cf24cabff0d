"""Tables as workbooks and in old encodings, and the tables that a run writes. Everyone here is invented."""

import io
import tempfile
from datetime import datetime
from decimal import Decimal
from html import escape
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_class import ADA, BEN, GRADEBOOKS, RIGHT, ZOE, grade_class, read_rows, read_table, save, unzipped, zipped

from grader.engine.model.errors import UsageError
from grader.tools.classroom.lms import workbooks
from grader.tools.classroom.lms.sheets import as_text, from_text, number, read_sheet


def xlsx(*sheets, number_format=None, hidden=()):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Week {place}")
        sheet.sheet_state = "hidden" if place in hidden else "visible"
        for row in rows:
            sheet.append(row)
        sheet["B2"].number_format = number_format or sheet["B2"].number_format
    book.save(data)
    return data.getvalue()


def ods_cell(value):
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
    if isinstance(value, datetime):
        return f'<table:table-cell office:value-type="date" office:date-value="{value.isoformat()}"/>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def ods(rows):
    table = "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
    content = f'<office:document-content><table:table table:name="A">{table}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped([("mimetype", kind), ("META-INF/manifest.xml", "<manifest/>"), ("content.xml", content)])


def marks_in(data):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "marks")).write_bytes(data)
        return read_sheet(path, lambda header, _: "id" in header, "a file of marks")


@pytest.mark.parametrize("workbook", [xlsx, ods])
@settings(max_examples=15)
@given(
    id=st.integers(1, 10**14),
    points=st.decimals(0, 2000, places=3),
    due=st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)).map(lambda at: at.replace(second=1, microsecond=0)),
)
def test_a_workbooks_numbers_and_dates_are_what_was_typed(workbook, id, points, due):
    rows = [["Week 3"], ["ID", "style", "due", "comment"], [id, float(points), due, "Świetnie, 王"], ["007", 0.1 + 0.2]]
    sheet = marks_in(workbook(rows))
    first, second = sheet.body
    assert [first[0], number(first[1]), *first[2:]] == [str(id), points, str(due), "Świetnie, 王"]
    assert (second, sheet.lines[sheet.top]) == (["007", "0.3", "", ""], 2)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [(0.8, "0%", "80%"), (-0.1, "0.0%;[Red]-0.0%", "-10%"), ("#N/A", None, "#N/A"), ("=1+1", None, "#UNWORKED")],
)
def test_a_percentage_or_an_error_is_text_and_never_points(value, number_format, text):
    assert marks_in(xlsx([["id", "adjust"], [1, value]], number_format=number_format)).body == [["1", text]]
    assert number(text) is None


def test_an_ods_gives_a_percentage_and_an_error_as_they_are_shown():
    kinds = {"80%": 'office:value-type="percentage" office:value="0.8"'}
    kinds["#DIV/0!"] = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    files = unzipped(ods([["id", "adjust"], list(kinds)]))
    for text, kind in kinds.items():
        plain = f'office:value-type="string"><text:p>{text}'.encode()
        files["content.xml"] = files["content.xml"].replace(plain, f"{kind}><text:p>{text}".encode())
    assert marks_in(zipped(files.items())).body == [list(kinds)]


def test_the_one_sheet_that_has_the_header_is_read():
    data = xlsx([["Notes"]], [["id"], ["old"]], [["id"], ["new"]], hidden=[1])
    assert [row[0] for row in marks_in(data).body] == ["new"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: xlsx([["id"]], [["id"]]), "several sheets that could be meant: 'Week 0', 'Week 1'"),
        (lambda: xlsx([["name"]]), "is not a file of marks"),
        (lambda: xlsx([["id"], *[[]] * 9000, {"ZZ": 1}]), "more than 5,000,000 cells"),
        (lambda: xlsx([["id"], *[[]] * 100_000, [1]]), "below row 99,999"),
        (lambda: xlsx([["id"]])[:-100], "it is damaged"),
        (lambda: zipped(RIGHT.items()), "of another kind"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "such as .xls"),
    ],
)
def test_a_workbook_that_could_be_misread_is_refused_with_the_cause(data, cause):
    with pytest.raises(UsageError, match=cause):
        marks_in(data())


def test_a_workbook_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED", 1000)
    with pytest.raises(UsageError, match="unpacks to more"):
        marks_in(xlsx([["id"]]))


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("Świetna robota, dziękuję", "cp1250"),
        ("Отлично", "cp1251"),
        ("よくできました", "shift_jis"),
        ("Très bien", "mac_roman"),
        ("Très bien", "cp1252"),
    ],
)
def test_a_comment_is_read_only_where_its_letters_are_certain(comment, encoding):
    text = f'id,name,comment\n1,{comment[:3]},Good\n2,,"{comment}"\n'
    with pytest.raises(UsageError, match=r"Line 3 .* encoding is not UTF-8.*Save it as 'CSV UTF-8'"):
        marks_in(text.encode(encoding))
    assert marks_in(text.partition("\n2")[0].encode(encoding)).body[0][2] == "Good"
    assert [marks_in(text.encode(each)).body[1][2] for each in ("utf-8", "utf-8-sig", "utf-16")] == [comment] * 3


@given(st.text('=+-@ ;\t\n"a', max_size=8))
def test_text_that_is_guarded_comes_back_whole(text):
    assert from_text(as_text(text)) == text and not as_text(text).lstrip().startswith(tuple("=+-@"))


def test_a_canvas_round_from_workbooks(tmp_path):
    names = ["team_2_4811_99001_links.py", "ben_4814_99002_a.zip", "zoe_4813_99003_a.zip"]
    work = save(tmp_path / "class.zip", zip(names, [b"", zipped(RIGHT.items()), zipped(RIGHT.items())], strict=True))
    rows = list(GRADEBOOKS["canvas"]([ADA, BEN, ZOE]))
    rows[2][5], rows[3][1], rows[5][5] = 20, 4811, "N/A"
    rows[4][0], rows[4][3], rows[4][4], rows[4][6] = '=HYPERLINK("x")', "+ben", "@Lab", -2.5
    (tmp_path / "export.ods").write_bytes(ods(rows))
    (tmp_path / "marks.xlsx").write_bytes(xlsx([["id", "override", "bonus"], [4811, 12.125], [4814, None, 5]]))
    out = tmp_path / "out"
    done = grade_class(work, out, "--gradebook", tmp_path / "export.ods", "--marks", tmp_path / "marks.xlsx")
    assert "The cell shows 'N/A', so the import would skip 20.00" in done.stdout and "Kept" not in done.stdout
    guarded = ['\'=HYPERLINK("x")', "4814", "000014", "'+ben", "'@Lab", "21.00", "-2.5"]
    assert read_table(out / "gradebook.csv")[4] == guarded
    _, ada, ben = read_table(out / "upload/grades.csv")
    assert (ada[1], ada[5], ben) == ("4811", "2.43", [*guarded[:3], "+ben", "'@Lab", "21.00"])  # it is matched by ids
    assert Decimal(read_rows(out / "grades.csv")["4811"]["final"]) == Decimal("12.13")
    feedback = unzipped((out / "upload/feedback.zip").read_bytes())
    assert list(feedback) == ["team_no2_4811_99001_mylinks.py", names[1]]
    assert feedback["team_no2_4811_99001_mylinks.py"].decode().endswith("# Scaled for the gradebook: 2.43 of 20\n")
