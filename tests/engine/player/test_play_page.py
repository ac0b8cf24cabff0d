"""The page that `grader play` writes, in Chromium."""

import math

import pytest
import shop
from commands import changed, submission, write
from played import cradle_with, data_of, play, shop_with_scene

from grader.checks.scenes import SCENES

pytest_plugins = ["browser", "played"]
pytestmark = pytest.mark.slow


def open_page(page, out, motion="reduce"):
    """Open a page with a clock that moves only when the test says."""
    page.emulate_media(reduced_motion=motion)
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.goto(out.as_uri())


def repaint(page, times):
    """Let the browser draw, 0.24 s apart. The first drawing after Play only starts the clock."""
    for _ in range(times):
        page.clock.fast_forward(240)


def frame_on(page):
    return int(page.input_value("#scrub"))


def picture(page, canvas="#stage"):
    return page.locator(canvas).evaluate("canvas => canvas.toDataURL()")


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.name)
def test_every_scene_moves_and_fits_a_phone(right, page, scene):
    page.set_viewport_size({"width": 320, "height": 640})
    open_page(page, right(scene.name))
    start = picture(page)
    page.keyboard.press("End")
    assert frame_on(page) == scene.frames and picture(page) != start
    assert page.inner_text("#energy-text") == f"Energy: {0 if scene.cloth else 100}.0% of the start"
    assert page.is_visible("#speeds") == (scene.name in ("gas", "cascade"))
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator("#scrub").bounding_box()["height"] >= 44


def test_it_plays_pauses_changes_speed_and_replays(right, page):
    open_page(page, right("tunnel"), "no-preference")  # 2.5 frames a second
    repaint(page, 5)
    assert frame_on(page) == 2
    page.click("#play")
    repaint(page, 5)
    assert frame_on(page) == 2
    page.select_option("#speed", "4")
    page.click("#play")
    repaint(page, 4)
    assert frame_on(page) == 9  # 0.96 s at 1x and 0.72 s at 4x
    repaint(page, 9)
    assert (frame_on(page), page.inner_text("#play")) == (30, "Replay")
    page.click("#play")
    repaint(page, 2)
    assert frame_on(page) == 2


def test_with_reduced_motion_it_waits_for_the_keys_or_the_slider(right, page):
    open_page(page, right("box"))
    repaint(page, 2)
    assert (frame_on(page), page.inner_text("#play")) == (0, "Play")
    page.fill("#scrub", "300")
    assert page.inner_text("#clock") == "5.00 s"
    with_trails = picture(page)
    page.uncheck("#trails")
    assert picture(page) != with_trails
    page.focus("#scrub")
    for key, frame in [("ArrowRight", 301), ("ArrowLeft", 300), ("Home", 0), ("ArrowLeft", 0)]:
        page.keyboard.press(key)
        assert frame_on(page) == frame
    for focus, label in [("#scrub", "Pause"), ("#play", "Play")]:
        page.press(focus, "Space")
        assert page.inner_text("#play") == label


def test_the_spots_turn_on_a_ball_that_spins(right, page):
    open_page(page, right("snooker"))
    # The first white rolls along x at 0.62 m/s, so in 0.01 s its top spot tips forward by v t / R.
    top = page.evaluate("film[1].balls[0].spots[4]")
    assert top == pytest.approx([math.sin(0.0062 / 0.02625), 0, math.cos(0.0062 / 0.02625)], abs=1e-3)


def test_staff_can_overlay_the_reference(right, page, tmp_path):
    done = cradle_with(tmp_path, "return v2, v1", "--reference")
    assert done.returncode == 0 and "At 1.58 s, the energy falls" in done.stdout
    assert data_of(tmp_path / "out.html")["reference"] == data_of(right("cradle"))["film"]
    assert data_of(right("cradle"))["reference"] is None
    open_page(page, tmp_path / "out.html")
    overlaid = picture(page), picture(page, "#energy")
    page.uncheck("#reference")
    assert picture(page) != overlaid[0] and picture(page, "#energy") != overlaid[1]


def test_remarks_leave_the_film_in_view_and_lead_to_their_moment(page, tmp_path):
    ball = changed("ball", "2 * other.mass", "9 * other.mass").replace("at_side or at_top_or_bottom", "at_side")
    play(submission(tmp_path, ball=ball), "box", tmp_path / "out.html")
    page.set_viewport_size({"width": 1280, "height": 800})
    open_page(page, tmp_path / "out.html")
    assert page.locator("#problems p").count() > 4
    assert page.evaluate("byId('play').getBoundingClientRect().bottom") < 800
    time = page.locator("#problems p", has_text="goes into a wall").locator("button")
    time.click()
    assert time.inner_text() == f"At {page.inner_text('#clock')}"
    marked = picture(page)
    page.evaluate("draw(position, false, [])")
    assert picture(page) != marked
    page.keyboard.press("End")
    assert "times the start" in page.inner_text("#energy-text")


def test_a_students_text_stays_text(page, tmp_path):
    text = "</p></script><img src=x onerror=alert(1)> $title"
    done = play(
        write(tmp_path, {"formulas.py": f"raise ValueError({text!r} + chr(27))"}), "cradle", tmp_path / "a.html"
    )
    assert "\x1b" not in done.stdout
    open_page(page, tmp_path / "a.html")
    assert text in page.inner_text("#problems") and page.locator("img").count() == 0
    assert not page.is_visible("#play")


def test_the_keys_do_what_the_page_says_after_a_speed_is_chosen_or_a_box_is_ticked(right, page):
    open_page(page, right("tunnel"))
    page.focus("#speed")
    page.keyboard.press("ArrowDown")
    for key, frame in [("End", 30), ("ArrowLeft", 29), ("Home", 0), ("ArrowRight", 1), ("Space", 1)]:
        page.keyboard.press(key)
        assert (frame_on(page), page.input_value("#speed")) == (frame, "2")
    assert page.inner_text("#play") == "Pause"
    page.click("text=Trails")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Play" and not page.is_checked("#trails")


def test_another_assignments_script_draws_its_scene(page, tmp_path):
    play(shop.SOLUTION, "sale", tmp_path / "out.html", "--assignment", shop_with_scene(tmp_path / "lab"))
    open_page(page, tmp_path / "out.html")
    start = picture(page)
    page.keyboard.press("End")
    assert page.inner_text("#clock") == "10.00 s" and picture(page) != start
