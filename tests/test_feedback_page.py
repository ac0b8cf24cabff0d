"""The feedback page, in Chromium."""

import pytest
from commands import KIT, changed, grader, submission
from test_grade import CORNER

pytest_plugins = ["browser"]


def open_feedback(page, path, out):
    assert grader("grade", path, "--html", out / "feedback.html").returncode == 1
    page.goto((out / "feedback.html").as_uri())


def test_a_failed_bounce_is_drawn_to_scale(page, tmp_path):
    open_feedback(page, submission(tmp_path / "s", ball=CORNER), tmp_path)
    assert page.inner_text(".score") == "Score: 96/100"
    box, ball, expected, gave = (
        page.locator(f"figure > svg {shape}").evaluate(
            "shape => { const b = shape.getBBox(); return [b.x, b.y, b.width, b.height] }"
        )
        for shape in (".box", "circle", ".expected .shaft", ".gave .shaft")
    )
    unit = box[2] / 20  # the case is a ball of radius 2 at (19, 11), in a box of 20 by 12
    centre = [box[0] + 19 * unit, box[1] + unit]
    assert [box[3], ball[2], ball[0] + ball[2] / 2, ball[1] + ball[3] / 2] == pytest.approx(
        [12 * unit, 4 * unit, *centre], abs=0.3
    )
    assert expected[1] == pytest.approx(centre[1], abs=0.3)  # (-3, -2) runs down the page from the centre
    assert gave[1] + gave[3] == pytest.approx(centre[1], abs=0.3)  # and (-3, 2) runs up
    assert "yours: (-3, 2)" in page.inner_text("figcaption")


def test_it_can_be_read_on_a_phone_by_keyboard_and_without_colour(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 600})
    open_feedback(page, submission(tmp_path / "s", ball=changed("ball", "2 * other.mass", "2 * self.mass")), tmp_path)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert "failed" in page.locator("tr", has_text="update_velocity_ball").inner_text()
    dashes = page.locator("details[open] figure > svg .shaft").evaluate_all(
        "all => all.map(e => getComputedStyle(e).strokeDasharray)"
    )
    assert len(set(dashes)) == 3
    for key in ("Tab", "Enter", "Tab", "Tab", "Enter"):  # follow the first link, and open the second failure
        page.keyboard.press(key)
    assert page.locator("details[open]").count() == 2
    assert "kinetic energy is not kept" in page.locator("details[open]").last.inner_text()


def test_what_a_student_wrote_stays_text(page, tmp_path):
    markup = "<TwoD object></pre><img src=x onerror=alert(1)>"
    twod = changed("twod", 'f"({self.x:.2f}, {self.y:.2f})"', f"print({markup!r}) or {markup!r}")
    open_feedback(page, submission(tmp_path / "s", twod=twod), tmp_path)
    assert page.inner_text("details[open] pre").count(markup) == 2 and page.locator("img").count() == 0


@pytest.mark.parametrize("answer", ["TwoD(1e90, -1e90)", "TwoD(float('nan'), 1)", "None", "TwoD(0, 0)", "[1, 2]"])
def test_any_wrong_velocity_leaves_the_balls_in_sight(page, tmp_path, answer):
    ball = changed("ball", "self.velocity.diff(apart.mult(share * along))", answer)
    open_feedback(page, submission(tmp_path / "s", ball=ball), tmp_path)
    assert page.locator("details[open] circle.first").bounding_box()["width"] > 40


def test_the_starter_reads_as_a_list_of_things_to_do(page, tmp_path):
    open_feedback(page, KIT / "starter", tmp_path)
    assert page.locator("td .todo").count() == 12 and page.locator("section").count() == 0
