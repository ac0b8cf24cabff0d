"""The class page and the pages on each student, in Chromium. Everyone here is invented."""

import pytest
import shop
from commands import write

pytest_plugins = ["browser"]
pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>" + "W" * 60
FORGETS_COUNT = {"Item.cost": "return self.price  # </pre><script>alert(1)</script>"}
PEOPLE = {  # by username: the name, and what differs from the solution
    "aquill": ("Ada Quill", {}),
    "efenn": ("Émile Fenn", FORGETS_COUNT),
    "markup": (MARKUP, FORGETS_COUNT),
    "zholt": ("Zoe Holt", {"Item.label": "text = str(self.count)\nreturn text + self.nmae"}),
    "odd #1%20": ("Odd Id", {"items.discounted": 'raise NotImplementedError("Task items.discounted")'}),
}
ABSENT = {f"s{number}": f"Vale {number}" for number in range(1, 60)} | {"s61": "Søren D’Wałek"}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """Grade five students and a PDF into a gradebook of 66."""
    folder = tmp_path_factory.mktemp("page")
    for id, (_, bodies) in PEOPLE.items():
        shop.submission(folder / "class" / id, bodies)
    names = {id: name for id, (name, _) in PEOPLE.items()} | {"pwren": "Pia Wren"} | ABSENT
    rows = ["Student,ID,SIS Login ID,Section,Lab (77)", "Points Possible,,,,20"]
    rows += [f"{name},{9000 + number},{id},A," for number, (id, name) in enumerate(names.items())]
    marks = "id,adjust,comment\nefenn,-4,Mind the <b>count</b>\n"
    write(folder, {"class/pwren/my work.pdf": "", "export.csv": "\n".join(rows), "marks.csv": marks})
    files = ["--gradebook", folder / "export.csv", "--marks", folder / "marks.csv"]
    done = shop.grader("class", folder / "class", "--out", folder / "out", "--jobs", 1, *files)
    assert done.returncode == 1, done.stdout + done.stderr  # the PDF is held
    return (folder / "out" / "index.html").as_uri()


def names_shown(page):
    return page.locator("#students tbody tr:visible th").all_inner_texts()


def test_it_says_who_needs_a_person_and_what_went_into_the_gradebook(page, index):
    page.goto(index)
    concern = page.locator(".concern", has_text="could not be graded").inner_text()
    assert all(words in concern for words in ["Next: ", "Pia Wren (pwren)", "my work.pdf"])
    page.get_by_text("Filled in: 5").click()
    gradebook = page.inner_text("#gradebook")
    assert "Lab (77)" in gradebook and "Émile Fenn (9001): 18" in gradebook and "upload" in gradebook


def test_the_plots_and_the_groups_show_the_class(page, index):
    page.goto(index)
    heights = [bar.bounding_box()["height"] for bar in page.locator("#scores rect").all()]
    assert [round(4 * height / max(heights)) for height in heights] == [1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 1]
    task = page.locator("#tasks details", has_text="Item.cost")
    track, bar = (each.bounding_box()["width"] for each in task.locator("rect").all())
    assert (task.locator(".number").inner_text(), round(100 * bar / track)) == ("50% (3 of 6)", 50)
    task.locator("summary").press("Enter")
    assert "Failed, 2:" in task.inner_text() and "Not written, 1: Pia Wren" in task.inner_text()
    (group,) = page.locator("#mistakes .group").all_inner_texts()
    facts = ["2 students", "the count forgotten", "Item('tea', 2.5, 3).cost()", "# </pre><script>", "Émile", MARKUP]
    assert [fact for fact in facts if fact not in group] == []


def test_the_table_is_searched_and_sorted_by_keyboard(page, index):
    page.goto(index)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    for typed in ["fenn emile", "EFENN", "9001"]:
        page.keyboard.press("Control+A")
        page.keyboard.type(typed)
        assert names_shown(page) == ["Émile Fenn"]
    for typed in ["soren d'walek", "dwalek", "Søren D’Wałek (s61)"]:
        page.fill("#search", typed)
        assert names_shown(page) == ["Søren D’Wałek"]
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.inner_text("h1") == "Søren D’Wałek (9065)" and "No work was handed in" in page.inner_text("main")
    page.go_back()
    assert names_shown(page) == ["Søren D’Wałek"]
    page.fill("#search", "")
    assert len(names_shown(page)) == 50 and names_shown(page)[6:9] == ["Vale 1", "Vale 2", "Vale 3"]
    page.locator("#more").press("Enter")
    assert len(names_shown(page)) == 66
    score = page.get_by_role("button", name="Score")
    score.press("Enter")
    assert names_shown(page)[0] == "Pia Wren" and names_shown(page)[5] == "Ada Quill"
    score.press("Enter")
    assert names_shown(page)[0] == "Ada Quill" and names_shown(page)[5] == "Pia Wren"


def test_a_marker_goes_from_student_to_student(page, index):
    page.goto(index)
    page.locator("#students a", has_text="Ada Quill").click()
    for heading in ["Émile Fenn (efenn)", "Odd Id (odd #1%20)", "Pia Wren (pwren)", "Zoe Holt (zholt)"]:
        page.wait_for_load_state()
        with page.expect_navigation():
            page.keyboard.press("n")
        assert page.inner_text("h1") == heading
    assert page.locator("a[rel=next]").count() == 0
    assert page.locator("#failures").bounding_box()["y"] == page.locator("#code").bounding_box()["y"]
    page.locator("#failures a").click()
    assert page.inner_text(":target").strip() == "return text + self.nmae"
    assert page.inner_text(":target .keyword") == "return"


def test_a_student_is_shown_their_name_their_sum_and_their_comments(page, index):
    page.goto(index)
    page.locator("#students a", has_text="Émile Fenn").click()
    page.get_by_role("link", name="Their feedback").click()
    shown = page.inner_text("#final-grade")
    assert all(words in shown for words in ["Émile Fenn", "94", "-4", "90", "Mind the <b>count</b>"])
    assert not page.is_visible(".score")


def test_it_fits_a_phone(page, index):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(index)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    labels = [label.bounding_box() for label in page.locator("#scores text:not(.count)").all()]
    assert all(label["height"] >= 12 for label in labels)
    assert all(left["x"] + left["width"] < right["x"] for left, right in zip(labels, labels[1:], strict=False))
    page.locator("#students a").first.click()
    assert MARKUP in page.inner_text("h1") and page.evaluate("document.documentElement.scrollWidth") <= 320


def test_paper_has_every_row_and_every_flag(page, index):
    page.goto(index)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(names_shown(page)) == 66
    assert page.locator("#people details:not([open])").count() == 0 and not page.is_visible("#search")
