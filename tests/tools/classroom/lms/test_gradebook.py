"""Reading, matching and filling gradebook exports."""

import csv
import io
from decimal import Decimal

import invented_class as invented
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_class import (
    ADA,
    BEN,
    COURSE,
    GRADE,
    GRADEBOOKS,
    Person,
    download,
    gradebook,
    save_table,
)

from grader.engine.model.errors import UsageError
from grader.tools.classroom.lms.downloads import read_download
from grader.tools.classroom.lms.entries import Student
from grader.tools.classroom.lms.links import offer_links, read_links, set_link
from grader.tools.classroom.lms.platforms import read_gradebook
from grader.tools.classroom.marks.history import History
from grader.tools.classroom.marks.posting import Poster
from grader.tools.classroom.marks.records import Final, Handed, Record, Share

seeded = settings(derandomize=True, max_examples=15, deadline=None, database=None)
CANVAS = "Student,ID,Section,{}\nPoints Possible,,,{}\nAda Quill,1,A,{}\n"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("gradebooks") / "export.csv"


def read(path, text, *options):
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return read_gradebook(path, *options)


def filled(book, score=97, overwrite=False, late=False, history=None):
    """Fill the first student's cell, and return it."""
    history = history or History()
    share = Share("1", "", ["work/1"], book.rows[0], final=Final(Decimal(score), Decimal(100)))
    record = Record("1", "", [], [share], Student("1", "", [], late=late))
    Poster(book, history, overwrite).post(record)
    history.add(record, book)
    return book.rows[0].cells[book.column.index]


@pytest.mark.parametrize("platform", GRADEBOOKS)
@seeded
@given(
    names=st.lists(st.text('aé李 ,;\t"\n\r=0', max_size=8), min_size=1, max_size=4),
    score=st.integers(0, 100),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    above=st.sampled_from([[], [[]], [["Grades, spring"], ["", ""]]]),
)
def test_however_it_was_saved_one_cell_changes(scratch, platform, names, score, delimiter, encoding, case, above):
    people = [Person(n, name, f"u{n}") for n, name in enumerate(names)]
    header, *rows = GRADEBOOKS[platform](people)
    if delimiter == ";":
        rows = [[{"20.00": "20,00", "71.50": "71,50"}.get(cell, cell) for cell in row] for row in rows]
    table = [*above, [*map(case, header)], *rows, [], [""] * len(header)]
    book = read_gradebook(save_table(scratch, table, encoding, delimiter=delimiter))
    assert (book.platform, len(book.rows)) == (platform, len(people))
    filled(book, score)
    shows_commas = delimiter == ";" and platform in ("canvas", "moodle")  # the others show no grade or maximum here
    rows[2 if platform == "canvas" else 0][GRADE] = f"{score / 5:.2f}".replace(".", "," if shows_commas else ".")
    text = book.sheet.content().decode("utf-16" if encoding == "utf-16" else "utf-8-sig")
    assert list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)) == table


FAULTS = {"Ben,2,A,3,4\n": "more cells", '"Ben"x,2,A,\n': "quotation mark", "\0": "not text"}


@settings(seeded, max_examples=40)
@given(names=st.lists(st.text('a ,;\t"\n', max_size=6), max_size=4), fault=st.sampled_from(["", *FAULTS]))
def test_every_row_is_read_or_the_file_is_refused_at_the_first_that_cannot_be(scratch, names, fault):
    rows = io.StringIO()
    csv.writer(rows, lineterminator="\n").writerows([name, id, "A", ""] for id, name in enumerate(names, 2))
    text = CANVAS.format("Lab (1)", 5, "") + rows.getvalue()
    if fault:
        line = "" if fault == "\0" else f"Line {len(text.splitlines()) + 1} of "
        with pytest.raises(UsageError, match=f"^{line}'.*{scratch.name}' .*{FAULTS[fault]}"):
            read(scratch, text + fault)
    else:
        assert [row.cells[0] for row in read(scratch, text).rows] == ["Ada Quill", *names]


@pytest.mark.parametrize(
    ("maximum", "score", "cell"),
    [
        ("10", 97, "9.70"),
        ("6.6666", 100, "6.66"),
        ('"1,500.00"', 100, "1500.00"),
        ('"2,5"', 33, "0,83"),
        ("", 97, "97.00"),
    ],
)
def test_scores_are_scaled_and_never_above_the_maximum(scratch, maximum, score, cell):
    book = read(scratch, CANVAS.format("Lab (1)", maximum, ""))
    assert filled(book, score) == cell
    assert bool(book.warnings) == (not maximum)


@pytest.mark.parametrize("maximum", ["0", '"1,000"', "lots"])
def test_an_unclear_maximum_must_be_given(scratch, maximum):
    with pytest.raises(UsageError, match="--out-of"):
        read(scratch, CANVAS.format("Lab (1)", maximum, ""))
    assert filled(read_gradebook(scratch, None, Decimal(1000))) == "970.00"


@pytest.mark.parametrize("old", ["0", "EX", "B+"])
def test_a_grade_or_excusal_stays_unless_overwritten(scratch, old):
    book = read(scratch, CANVAS.format("Lab (1)", 10, old))
    assert (filled(book), filled(book, overwrite=True)) == (old, "9.70")


def test_what_a_platform_put_in_a_cell_by_itself_is_no_persons_grade(scratch):
    assert filled(read(scratch, CANVAS.format("Lab (1)", 10, "0.00")), late=True) == "9.70"
    assert filled(read(scratch, CANVAS.format("Lab (1)", 10, "1.00")), late=True) == "1.00"
    blackboard = "Username,Lab [Total Pts: 10 Score] |1\nada,{}\n"
    assert filled(read(scratch, blackboard.format("Needs Grading(4.00)"))) == "9.70"
    assert filled(read(scratch, blackboard.format("0.00")), late=True) == "0.00"


def test_a_run_updates_its_own_grade_but_not_one_that_a_person_has_put_back(scratch):
    history = History()
    runs = [("", 90, "9.00"), ("", 92, "9.20"), ("9", 95, "9.50"), ("9.5", 95, "9.5"), ("9.00", 97, "9.00")]
    for exported, score, cell in runs:
        assert filled(read(scratch, CANVAS.format("Lab (1)", 10, exported)), score, history=history) == cell
    assert filled(read(scratch, CANVAS.format("Quiz (2)", 10, "9.50")), history=history) == "9.50"


def test_an_imported_override_is_noted_so_that_the_page_can_tell_when_it_is_withdrawn(scratch):
    book = read(scratch, CANVAS.format("Lab (1)", 10, "9.00"))
    final = Final(Decimal(90), Decimal(100))
    handed = Handed("w1", "", final.points, final.maximum, overridden=True, cell="9.00")
    share = Share("1", "", ["work/1"], book.rows[0], handed=handed, final=final)
    Poster(book, History(), overwrite=False).post(Record("1", "", [], [share]))
    assert [each.kind for each in share.posted] == ["withdrawn"]


def test_canvas_maxima_are_found_in_any_language(scratch):
    assert read(scratch, CANVAS.format("Lab (1)", 5, "").replace("Points Possible", "Puntos posibles")).maximum == 5


def test_a_brightspace_export_is_known_by_its_points_alone(scratch):
    book = read(scratch, "Username,Lab Points Grade <Numeric MaxPoints:10>\n#ada,\n")
    assert (book.platform, book.rows[0].id, filled(book)) == ("brightspace", "ada", "9.70")


def test_excels_plain_csv_is_read(scratch):
    book = read(scratch, CANVAS.format("Café € (1)", 5, "").replace("Ada", "Zoë").encode("cp1252"), "café €")
    assert book.rows[0].name == "Zoë Quill" and "read as Windows-1252" in book.warnings[0]


def test_a_column_is_chosen_by_title_or_heading_and_never_guessed(scratch):
    text = CANVAS.format("Lab 1 (1),Lab (2),Lab (3)", "1,2,3", ",,")
    assert [read(scratch, text, name).maximum for name in ("LAB 1", "Lab (3)")] == [1, 3]
    for name, cause in [
        (None, "several columns"),
        ("Lab", "several columns"),
        ("Lab 2", "no column 'Lab 2'"),
    ]:
        with pytest.raises(UsageError, match=f"{cause}.*--column.*'Lab \\(3\\)'"):
            read(scratch, text, name)


def test_a_moodle_worksheet_in_another_language(scratch):
    header = "ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
    book = read(scratch, header + 'Teilnehmer/in5512,Ada Quill,0071,Abgegeben,,"10,00",-\n')
    assert (book.heading, book.rows[0].id, filled(book)) == ("Bewertung", "5512", "9,70")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name,score\n1,Ada,3\n", "not a gradebook export"),
        (b"PK\3\4\0\0", "workbook: it is damaged.*CSV UTF-8"),
        (b"a\0b\0", "not text"),
        (CANVAS.format("Lab (1)", 5, "3,4"), "Line 3 .* more cells"),
        (CANVAS.format("Lab (1)", 5, '"3') + "Ben,2,A,\n", "Line 3 .* quotation mark"),
        (CANVAS.format("Notes", "", ""), "no column for points"),
        ("Username,Lab [Total Pts: 5 Letter] |1\nada,\n", "show it as Score"),
        ("Identifier,Grade,Scale\nParticipant 1,,Pass\n", "on a scale"),
    ],
)
def test_a_file_that_cannot_be_filled_safely_is_refused_with_the_cause(scratch, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(scratch, text)


@seeded
@given(
    links=st.dictionaries(
        st.integers(1, 9999).map(str), st.lists(st.from_regex(r"0?[1-9]{3}", fullmatch=True), min_size=1, max_size=2)
    ),
    form=st.sampled_from(["{}", " {} ", "{}.0", "'{}", '="{}"']),
    header=st.sampled_from([["download_id", "gradebook_id"], ["Download ID", "Gradebook ID"]]),
    delimiter=st.sampled_from(",;\t"),
)
def test_links_are_the_same_however_they_were_saved(scratch, links, form, header, delimiter):
    rows = [[form.format(id), form.format(member)] for id, members in links.items() for member in members]
    saved = save_table(scratch, [header, *rows, ["7", ""], []], "utf-8-sig", delimiter=delimiter)
    assert read_links(saved) == {id: dict.fromkeys(members, "") for id, members in links.items()}


def test_the_configs_column_is_a_default_that_a_moodle_worksheet_does_not_need(scratch):
    text = CANVAS.format("Lab (1),Quiz (2)", "1,2", ",")
    assert [read(scratch, text, column, None, "Quiz").maximum for column in (None, "Lab")] == [2, 1]
    assert read_gradebook(gradebook(scratch, "moodle"), usual="Quiz").heading == "Grade"


def test_offering_links_again_keeps_those_filled_in(tmp_path):
    links = save_table(tmp_path / "ids.csv", [["Download_ID", "gradebook_id"], ["7311", "aquill"]], delimiter=";")
    offer_links(links, read_download(download(tmp_path / "class.zip", "brightspace", [ADA, BEN]), COURSE).students)
    assert invented.read_table(links, delimiter=";")[1:] == [["7311", "aquill"], ["7314", ""]]
    assert read_links(links) == {"7311": {"aquill": ""}}
    set_link(links, "7314", "Ben", {"botarn": "Ben O'Tarn"})
    assert read_links(links) == {"7311": {"aquill": ""}, "7314": {"botarn": "Ben O'Tarn"}}
