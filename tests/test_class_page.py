"""The class page, in Chromium."""

import pytest
from commands import grader
from invented_class import ADA, NAMESAKE, PIA, ZOE, Person, download, gradebook

pytest_plugins = ["browser"]
MARKUP = Person(30, "<img src=x onerror=alert(1)>" + "W" * 60, "a #1?%20", NAMESAKE.attempts)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    people = [ADA, NAMESAKE, ZOE, MARKUP, PIA]
    work, export = download(folder / "class.zip", "blackboard", people), gradebook(folder / "export.csv", "blackboard")
    done = grader("class", work, "--out", folder / "out", "--gradebook", export, "--jobs", 1)
    assert done.returncode == 1, done.stderr
    return (folder / "out" / "index.html").as_uri()


def test_the_plots_show_the_class(page, index):
    page.goto(index)
    heights = [bar.bounding_box()["height"] for bar in page.locator("#scores rect").all()]
    assert [round(2 * height / max(heights)) for height in heights] == [1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2]
    for task, share in [("TwoD.diff", 80), ("Ball.update_velocity_wall", 40)]:
        row = page.locator("#tasks li", has_text=task)
        track, bar = (each.bounding_box()["width"] for each in row.locator("rect").all())
        assert (row.locator(".number").inner_text(), round(100 * bar / track)) == (f"{share}%", share)
    (mistake,) = page.locator("#mistakes li").all_inner_texts()
    assert mistake.startswith("Ball.update_velocity_wall: ") and "?" in mistake and "2 of 5 students" in mistake


def test_it_names_who_needs_a_person_and_leads_to_their_feedback(page, index):
    page.goto(index)
    stranger, pia, advice = page.locator("#people li").all_inner_texts()
    assert MARKUP.name in stranger and "Not on the roster" in stranger
    assert "Pia Wren (pwren)" in pia and "my work.pdf" in pia
    assert "--ids" in advice
    assert "no work matched" in page.locator("#students tr", has_text="Ned Vale").inner_text()
    page.locator("#people a").first.click()
    assert page.url.endswith("/feedback.html") and "update_velocity_wall" in page.inner_text("body")


def test_it_fits_a_phone(page, index):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(index)
    page.locator("#mistakes summary").press("Enter")
    assert page.locator("#mistakes a").first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    labels = [label.bounding_box() for label in page.locator("#scores text:not(.count)").all()]
    assert all(label["height"] >= 12 for label in labels)
    assert all(left["x"] + left["width"] < right["x"] for left, right in zip(labels, labels[1:], strict=False))
