"""`grader mark` in Chromium, by keyboard alone. Everyone here is invented."""

from dataclasses import replace

import pytest
from invented_class import ABSENT, ADA, BEN, LOU, WRONG, download, grade_class, gradebook, read_table
from marker import Marker

pytest_plugins = ["browser"]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    place = tmp_path_factory.mktemp("marking")
    grade_class(
        download(place / "work.zip", "blackboard", [ADA, BEN, LOU]), place / "out", config="[by_hand]\nstyle = 10"
    )
    return place / "out"


@pytest.fixture
def page(pytestconfig):
    """A tab that may reach the server. The test fails on an error in the script."""
    from browser import launch  # once pytest has loaded it as a plugin

    with launch(pytestconfig).new_context(viewport={"width": 1280, "height": 800}) as context:
        tab, errors = context.new_page(), []
        tab.set_default_timeout(15_000)
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("dialog", lambda dialog: dialog.accept())
        yield tab
    assert not errors


def type_in(page, text):
    for key in text:
        page.keyboard.press("Tab" if key == "\t" else key)


def enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")


def saved(file, *columns):
    header, *rows = read_table(file)
    return [[row[header.index(column)] for column in columns] for row in rows]


@pytest.mark.parametrize(("width", "colours", "paper"), [(1280, "light", 255), (390, "dark", 15)])
def test_a_class_is_marked_by_keyboard(out, page, tmp_path, width, colours, paper):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=colours)
    keys, text = page.keyboard, "No <img src=x onerror=fail()> in names, please."
    with Marker(out, tmp_path / "ta.csv") as marker:
        page.goto(marker.address)
        enter(page)
        type_in(page, f"8\t{text}")
        page.wait_for_selector(".total:has-text('108 of 110')")
        enter(page)
        assert page.inner_text("h1") == "Ben O'Tarn (botarn)" and page.inner_text("#progress").strip() == "2 left"

        type_in(page, "1")
        page.wait_for_selector(".total:has-text('101 of 110')")
        type_in(page, "5\n")
        page.wait_for_selector(".hand .problem:has-text('from 0 to 10')")
        page.wait_for_selector(".total:has-text('not known yet')")  # nor does the 1 stay
        keys.press("Escape")
        type_in(page, "7l12\nplease na")
        page.wait_for_selector("#offers li")
        keys.press("ArrowDown")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("getComputedStyle(document.body).backgroundColor").startswith(f"rgb({paper},")
        boxes = [page.locator(each).bounding_box() for each in (".hand input", ".note textarea")]
        assert all(0 < box["y"] < 700 and box["x"] + box["width"] <= width for box in boxes)
        keys.press("Enter")
        enter(page)
        type_in(page, "10")
        enter(page)
        assert "Nobody is left" in page.inner_text("#onward") and "ta.csv" in page.inner_text("#command")
    rows = [["aquill", "8", text, ""], ["botarn", "7", "", ""], ["botarn", "", text, "12"], ["lmarsh", "10", "", ""]]
    assert saved(tmp_path / "ta.csv", "id", "style", "comment", "line") == rows


def test_a_killed_server_and_a_spreadsheet_lose_nothing(out, page, tmp_path):
    file = tmp_path / "ta.csv"
    with Marker(out, file) as marker:
        page.goto(marker.address)
        enter(page)
        type_in(page, "8")
        enter(page)
        marker.process.kill()
        marker.process.wait()
        type_in(page, "6\tTyped in the dark.\n")
        page.wait_for_selector("#trouble:has-text('Not saved')")
        assert "Ben" in page.inner_text("h1") and saved(file, "id", "style") == [["aquill", "8"]]
    with Marker(out, file) as marker:
        page.goto(marker.address)
        enter(page)
        page.wait_for_selector("#status:has-text('All saved')")
        assert saved(file, "style", "comment") == [["8", ""], ["6", "Typed in the dark."]]

        file.write_bytes(file.read_bytes().replace(b",6,", b",2,"))
        type_in(page, "9\n")
        page.wait_for_selector(".problem:has-text(\"made this '2'\")")
        assert saved(file, "style") == [["8"], ["2"]]
        type_in(page, "\t\t\n")
        page.wait_for_selector(".total:has-text('109 of 110')")
        assert saved(file, "style") == [["8"], ["9"]]


def test_a_group_is_marked_once_and_flags_are_settled_by_their_buttons(page, tmp_path):
    slip = WRONG | {"orders.py": WRONG["orders.py"] + b"\nprint(unknown)\n"}
    people = [replace(ADA, attempts=[slip]), replace(BEN, attempts=[WRONG]), LOU]
    book = gradebook(tmp_path / "book.csv", "blackboard", [ADA, BEN, replace(LOU, username="lou"), ABSENT])
    work = download(tmp_path / "work.zip", "blackboard", people)
    grade_class(work, tmp_path / "out", "--gradebook", book, config="[by_hand]\nstyle = 10")
    with Marker(tmp_path / "out", tmp_path / "ta.csv") as marker:
        page.goto(marker.address)
        page.get_by_role("link", name="The group's page").focus()
        enter(page)
        type_in(page, "6")
        enter(page)
        assert page.inner_text("#progress").strip() == "1 left"
        assert page.inner_text("#people q code") == "print(unknown)"
        page.select_option("select", label="Lou Marsh (lou)")
        for button in ["Link", "Excuse", "Let it stand"]:
            page.get_by_role("button", name=button).press("Enter")
            page.get_by_role("button", name=button, exact=True).wait_for(state="detached")
        assert page.locator(".concern").count() == 1  # Lou's hand mark
    rows = saved(tmp_path / "ta.csv", "name", "style", "override", "accept")
    assert rows == [["", "6", "", ""], ["Ned Vale", "", "EX", ""], ["Ada Quill", "", "", "notes"]]
    assert saved(tmp_path / "out" / "ids.csv", "download_id", "gradebook_id") == [["lmarsh", "lou"]]
