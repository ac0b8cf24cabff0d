"""`grader mark`, and the runs of `grader class` that read what it saved. Everyone here is invented."""

import shutil
import sys
from dataclasses import replace

import openpyxl
import pytest
from bs4 import BeautifulSoup
from commands import KIT, environment, grader, write
from invented_class import (
    ABSENT,
    ADA,
    BEN,
    LOU,
    NAMESAKE,
    WRONG,
    ZOE,
    Person,
    download,
    grade_class,
    gradebook,
    read_grades,
    read_rows,
    read_table,
)
from marker import Marker

CONFIG = "[by_hand]\nstyle = 10\n"
MIA = Person(20, "Mia Roe", "mroe", [WRONG | {"items.py": b"# By mia ROE\n" + WRONG["items.py"]}])
CLASS = [ADA, NAMESAKE, ZOE, BEN, LOU, MIA]


def run_class(place, *options, people=CLASS):
    work = download(place / "work.zip", "plain", people)
    return grade_class(work, place / "out", "--gradebook", place / "book.csv", *options, config=CONFIG)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    place = tmp_path_factory.mktemp("marking")
    gradebook(place / "book.csv", "canvas", [*CLASS[:4], replace(LOU, username="lou2"), MIA, ABSENT])
    assert run_class(place).returncode == 1
    return place


@pytest.fixture
def place(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "copy")


@pytest.fixture(scope="module")
def marker(graded, tmp_path_factory):
    with Marker(graded / "out", tmp_path_factory.mktemp("own") / "marks.csv") as marker:
        yield marker


def test_the_next_run_gives_the_grades_that_the_page_showed_and_students_see_the_comments(place):
    comment = '-2; =1+1 <b>"é"</b>\nSecond line'
    with Marker(place / "out", place / "ta.csv") as marker:
        group = marker.page("review/mroe.html").select_one("a[href^=group]")["href"].removesuffix(".html")
        changes = [("aquill", "style", "9,5"), ("aquill", "bonus", "3"), ("aquill", "comment", comment)]
        changes += [(group, "style", "6"), (group, "comment", "Count them."), ("mroe", "adjust", "-4")]
        changes += [("znunez", "override", "EX"), ("botarn", "style", "0"), ("4819", "override", "0")]
        assert {marker.set(*change) for change in changes} == {200}
        assert marker.set("aquill", "comment", "<i>Why?</i>", file="items.py", line="8") == 200
        assert marker.page("review/aquill.html").select_one("textarea").text == comment
        shown = [marker.page(f"review/{id}.html").select_one(".total strong").text for id in ("aquill", "mroe")]
        assert marker.page("next?from=mroe.html").h1.text == "lmarsh"  # the one who is left
        assert marker.set("lmarsh", "style", "5") == marker.do("lmarsh", "link", to="lou2")[0] == 200
        assert "Nobody needs a person" in marker.page("index.html").text
    assert marker.process.returncode == 0 or sys.platform == "win32"
    assert f"--marks {place / 'ta.csv'}" in marker.ending and "Left to mark: 0" in marker.ending
    header, first, *_ = read_table(place / "ta.csv")
    assert first[header.index("comment")].startswith("'-2;' =1+1")

    done = run_class(place, "--marks", place / "ta.csv")
    assert "Nobody needs a person" in done.stdout
    finals = {id: row["final"] for id, row in read_grades(place / "out").items()}
    expected = {"aquill": "112.5", "a_quill2": "100", "mroe": "96", "znunez": "EX", "botarn": "100", "lmarsh": "95"}
    assert finals == expected | {"4819": "0"} and shown == ["112.5 of 110", "96 of 110"]
    feedback = BeautifulSoup((place / "out/students/aquill/feedback.html").read_bytes(), "html.parser")
    line = (place / "out/students/aquill/code/items.py").read_text().splitlines()[7]
    assert feedback.select_one(".meant").text == f"{line}\n" and feedback.select_one(".said").text == "<i>Why?</i>"
    assert comment in feedback.text and "Bonus+3" in feedback.text
    assert "On Item.cost: Count them." in (place / "out/students/mroe/feedback.html").read_text("utf-8")
    review = BeautifulSoup((place / "out/review/aquill.html").read_bytes(), "html.parser")
    assert review.select_one('[data-line="8"] + .note').text == "<i>Why?</i>" and not review.select("form, textarea")


def test_new_work_shows_what_changed_and_waits_until_its_mark_is_confirmed(place):
    changed = [replace(ADA, attempts=[WRONG]), *CLASS[1:]]
    with Marker(place / "out", place / "ta.csv") as marker:
        marker.set("aquill", "style", "9")
        old_work = read_rows(place / "ta.csv")["aquill"]["work"]
        run_class(place, "--marks", place / "ta.csv")
        run_class(place, "--marks", place / "ta.csv", people=changed)
        diff = marker.page("review/aquill.html").select_one(".diff").text
        assert "-        return self.price * self.count+        return self.price" in diff
        assert marker.do("aquill", "set", column="style", was="9", now="8", work=old_work)[0] == 503  # an old tab
        assert marker.set("aquill", "comment", "Seen.") == 200
        assert "older work" in marker.page("index.html").text
        marker.do("aquill", "confirm", kind="older_work")
        assert "A grade would fall" in marker.page("review/aquill.html").text
        marker.set("aquill", "accept", "lower")
        assert "aquill" not in str(marker.page("index.html").select_one("#people"))
    run_class(place, "--marks", place / "ta.csv", people=changed)
    assert read_grades(place / "out")["aquill"]["final"] == "103"


def test_nothing_of_anybodys_is_lost_or_overwritten(graded, tmp_path):
    own = 'My marks\nID;#mine;Style;notes\ngone;left;3;x\naquill;"a;b";;\nbotarn;;99;\n'
    file = write(tmp_path, {"ta.csv": own}) / "ta.csv"
    with Marker(graded / "out", file) as marker:
        notices = marker.page("index.html").select_one("#notices").text
        assert all(words in notices for words in ["'gone'", "'notes'", "'99'"])
        file.write_text("\n" + own)  # every row moves down
        assert "Line 4 of" in marker.page("index.html").select("#notices p")[1].text
        file.write_text(own)
        for column, cell in [("style", "11"), ("style", "=1"), ("bonus", "-1"), ("due", "3/4/2026"), ("adjust", "x")]:
            assert marker.set("aquill", column, cell) == 422
        assert file.read_text() == own
        assert marker.set("aquill", "style", "7") == marker.set("botarn", "style", "9", was="99") == 200
        rows = read_table(file, delimiter=";")
        assert [row[:4] for row in rows[2:]] == [
            ["gone", "left", "3", "x"],
            ["aquill", "a;b", "7", ""],
            ["botarn", "", "9", ""],
        ]
        assert rows[0] == ["My marks"]

        assert marker.set("aquill", "style", "5") == 409  # a second tab still shows an empty field
        file.write_text(own + "mroe;;4;\n")  # a spreadsheet saves its older copy, with a row more
        assert "undid: 2" in marker.page("index.html").text
        marker.ask("index.html", {"action": "put back"})
        assert [row[2] for row in read_table(file, delimiter=";")[2:]] == ["3", "7", "9", "4"]

        saved = file.read_bytes()
        for text, was in [("Hm.", ""), ("", "Hm.")]:
            assert marker.set("mroe", "comment", text, was, file="items.py", line="2") == 200
        assert len(read_table(file)) == len(saved.splitlines())


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_full_disk_leaves_the_file_whole(graded, tmp_path):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    env = environment(PYTHONDONTWRITEBYTECODE="1")  # or the limit would cut the kit's own .pyc files short
    for compiled in (KIT / "grader/tools/classroom/pages/__pycache__").glob("*.cache"):
        compiled.unlink(missing_ok=True)  # so that there is no room for the templates either
    with Marker(graded / "out", tmp_path / "ta.csv", preexec_fn=little_room, env=env) as marker:
        assert marker.set("aquill", "style", "7") == 200
        saved = (tmp_path / "ta.csv").read_bytes()
        status, text = marker.do("aquill", "set", column="comment", was="", now="long " * 200)
        assert status == 503 and "Cannot write" in text and (tmp_path / "ta.csv").read_bytes() == saved
        assert "long" not in marker.ask("review/aquill.html")[1].partition('id="flags"')[2].partition("</div>")[0]


def test_saving_leaves_nothing_in_the_temp_folder_or_beside_the_file(graded, tmp_path):
    env = environment(**dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(tmp_path)))
    with Marker(graded / "out", tmp_path / "ta.csv", env=env) as marker:
        assert marker.set("aquill", "style", "7") == 200
    assert [path.name for path in tmp_path.iterdir()] == ["ta.csv"]


def test_shares_part_the_class_outlast_a_late_student_and_show_a_harsh_marker(place):
    def listed(marker):
        return [link["href"][7:-5] for link in marker.page("index.html").select("#students a")]

    files = [place / "ta1.csv", place / "ta2.csv"]
    with (
        Marker(place / "out", files[0], "--share", "1/2") as one,
        Marker(place / "out", files[1], "--share", "2/2") as two,
    ):
        shares = [listed(one), listed(two)]
        assert sorted(shares[0] + shares[1]) == sorted(["4816", "4819", *(each.username for each in CLASS)])
        work = [[id for id in share if not id.isdigit()] for share in shares]
        for marker, ids, marks in [(one, work[0], "24"), (two, work[1], "99")]:
            assert [marker.set(id, "style", mark) for id, mark in zip(ids, marks, strict=False)] == [200, 200]
        late = Person(21, "Al Abel", "aabel", [WRONG])
        run_class(place, "--marks", files[0], "--marks", files[1], people=[late, *CLASS])
        assert [[id for id in listed(each) if id != "aabel"] for each in (one, two)] == shares
        status, text = two.do(work[0][0], "set", column="style", was="", now="9")
        assert status == 422 and "ta1.csv" in text
    table = BeautifulSoup((place / "out/index.html").read_bytes(), "html.parser").select("#markers tr")[1:]
    assert [[cell.text for cell in row.select(".number")] for row in table] == [
        ["2", "3.00", "1.00", "2–4"],
        ["2", "9.00", "0.00", "9–9"],
    ]


def test_names_can_be_hidden(marker):
    assert marker.ask("next", {"from": "mroe.html"})[0] == 200
    index = marker.page("index.html")
    pages = [index, *(marker.page(link["href"]) for link in index.select("#students a, .group > p > a"))]
    marker.ask("next", {"from": ""})
    text = " ".join(str(page.select_one("#page")) + page.title.text for page in pages).casefold()
    assert "# by ▒" in text and [word for word in ("quill", "mia", "mroe", "lmarsh", "4811") if word in text] == []


def test_the_same_text_is_found_here_as_on_the_page_that_the_run_wrote(marker, graded):
    written = (graded / "out" / "index.html").read_text(encoding="utf-8")
    assert len(marker.page("index.html").select("#same .group")) == written.count("Lines of their own") > 0


def test_nobody_else_is_let_in(marker):
    origin = marker.root.rstrip("/").rpartition("/")[0]
    change = {"action": "leave"}
    assert marker.ask("index.html", change, {"Origin": origin})[0] == 200 and origin.startswith("http://127.0.0.1:")
    refused = [marker.ask(origin + path) for path in ("/", "/index.html", "/wrong/index.html", "/%C3%A9/")]
    refused += [marker.ask("index.html", headers={"Host": "example.org"})]
    refused += [marker.ask("index.html", change, {"Origin": each}) for each in ("http://example.org", "null")]
    assert {status for status, _ in refused} == {403}
    for path in ("../book.csv", "review/..%2F..%2Fbook.csv", ".grader-class.sqlite", "students/../feedback.html"):
        assert marker.ask(path)[0] == 404


def test_what_cannot_be_marked_is_refused_and_nothing_is_written(graded, marker, tmp_path):
    out, file, port = graded / "out", tmp_path / "ta.csv", marker.address.split(":")[2].partition("/")[0]
    for words, cause in [
        ([tmp_path, "--marks", file], "holds no results"),
        ([out, "--marks", tmp_path / "ta.xlsx"], "is a workbook"),
        ([out, "--marks", out / "grades.csv"], "would replace"),
        ([out, "--marks", file, "--share", "3/2"], "2/5"),
        ([out, "--marks", file, "--port", port], "Cannot use --port"),
    ]:
        done = grader("mark", *words, "--no-browser")
        assert done.returncode == 2 and cause in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_link_is_not_saved_over_a_workbook(place):
    book, links = openpyxl.Workbook(), place / "ids.xlsx"
    book.active.append(["download_id", "gradebook_id"])
    book.save(links)
    before = links.read_bytes()
    run_class(place, "--ids", links)
    with Marker(place / "out", place / "ta.csv") as marker:
        _, reply = marker.do("lmarsh", "link", to="lou2")
    assert links.read_bytes() == before and "is a workbook" in reply


def test_a_new_row_does_not_hide_that_the_only_other_has_a_cell_too_many(place):
    (place / "ta.csv").write_text("id,style,adjust\naquill,7,5,\n")
    with Marker(place / "out", place / "ta.csv") as marker:
        assert marker.set("mroe", "style", "5") == 200
    assert "more cells than the header" in run_class(place, "--marks", place / "ta.csv").stderr
