"""`grader play`: the scenes' physics, what it says of unfinished or wrong code, and the page in Chromium."""

import json
import math
import re
import sys
import zipfile
from functools import cache

import pytest
from commands import SOLUTION, changed, environment, grader, run, source, submission, write

from grader.checks.scenes.setups import SCENES

pytest_plugins = ["browser"]
SHARE = "share = 2 * other.mass / (self.mass + other.mass)"
COLLIDE = "def collide_1d(m1, v1, m2, v2):\n    "


def play(path, scene, out, *options):
    return grader("play", path, "--scene", scene, "--out", out, *options)


def data_of(out):
    return json.loads(re.search(r'application/json">(.*?)</script>', out.read_text(encoding="utf-8"))[1])


def cradle_with(folder, body, *options):
    """Play the cradle with this body for collide_1d."""
    return play(write(folder / "work", {"formulas.py": COLLIDE + body}), "cradle", folder / "out.html", *options)


@pytest.fixture(scope="module")
def right(tmp_path_factory):
    """Gives the solution's page for a scene. Right code draws no remark."""

    @cache
    def made(scene):
        out = tmp_path_factory.mktemp("play") / f"{scene}.html"
        done = play(SOLUTION, scene, out)
        assert (done.returncode, done.stdout) == (0, f"Wrote {out}. Open it in a browser.\n"), done.stderr
        return out

    return made


def test_the_cradle_passes_the_whole_swing_to_its_last_ball(right):
    xs = data_of(right("cradle"))["film"][141][1:16:3]  # three quarters of a period
    assert xs == pytest.approx([0, 2, 4, 6, 8 + 10 * math.sin(0.45)], abs=0.02)


def test_the_shot_tunnels_without_substeps_and_hits_with_them(right):
    assert data_of(right("tunnel"))["film"][3][3::3] == pytest.approx([11, 0, 0, 11])


def test_the_gas_settles_to_maxwell_boltzmann(right):
    film = data_of(right("gas"))["film"]
    speeds = [speed for frame in film[100:] for speed in frame[3::3]]
    assert set(film[0][3::3]) == {8}
    assert sum(speed < 8 for speed in speeds) / len(speeds) == pytest.approx(1 - 1 / math.e, abs=0.06)


def test_the_cascade_ends_with_one_particle_at_speed_four(right):
    assert sorted(data_of(right("cascade"))["film"][-1][3::3]) == pytest.approx([0] * 15 + [4], abs=1e-6)


def test_the_whites_follow_stop_and_come_back(right):
    follow, stun, draw, _ = data_of(right("snooker"))["film"][-1][1::12]
    touch = 0.45 - 2 * 0.02625
    assert follow > touch + 0.1 and stun == pytest.approx(touch, abs=0.01) and draw < touch - 0.1


def test_a_students_download_gives_the_same_page_with_no_package_installed(right, tmp_path):
    built = grader("build", "student", "--out", tmp_path / "kit.zip")
    assert built.returncode == 0, built.stderr
    zipfile.ZipFile(tmp_path / "kit.zip").extractall(tmp_path)
    folder = next(tmp_path.glob("**/grader")).parent

    def students(scene, *options):
        command = sys.executable, "-S", "-m", "grader", "play", ".", "--scene", scene, "--out", "a.html", *options
        return run(*command, cwd=folder, env=environment(PYTHONPATH=""))

    done = students("box")
    assert done.returncode == 1 and done.stdout.startswith("Finish TwoD.__init__, Ball.__init__, Ball.contact_ball")
    submission(folder)
    assert students("box").returncode == 0
    assert (folder / "a.html").read_bytes() == right("box").read_bytes()
    assert students("box", "--reference").returncode == 2
    done = students("gas")
    assert done.returncode == 2 and "no events.py" in done.stderr and "Its scenes: box." in done.stderr


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise NotImplementedError", "Finish formulas.collide_1d to see this scene."),
        ("return 1 +", "Fix formulas.py to see this scene.\nSyntaxError"),
        ("return 1 / 0", "ZeroDivisionError: division by zero\nformulas.py, line 2: return 1 / 0"),
        ("print(v2, v1)", "It returned None"),
        ("return 'a', 'b'", "It returned a value of type tuple"),
        ("return float('nan'), 0", "Its answer holds NaN"),
        ("return 10**400, 0", "infinite, or far too large"),
        ("import os; os._exit(0)", "It ended Python"),
        ("while True: pass", "did not finish within 0.5 s"),
    ],
)
def test_code_that_cannot_go_on_is_named(tmp_path, body, said):
    config = write(tmp_path, {"course.toml": "[limits]\ncpu_seconds = 0.5"}) / "course.toml"
    done = cradle_with(tmp_path, body, *(["--config", config] if "while" in body else []))
    assert done.returncode == 1 and said in done.stdout
    if not said.startswith("Fi"):
        assert done.stdout.startswith("Fix formulas.collide_1d, or what it uses, to see the rest of this scene.")
        assert 70 < len(data_of(tmp_path / "out.html")["film"]) < 100  # the first blow is at frame 95


@pytest.mark.parametrize(
    ("twod", "said"),
    [
        (None, "Finish TwoD.__init__ to see this scene.\nLooked for twod.py"),
        (source("twod") + "    def diff(self, other):\n        raise NotImplementedError\n", "Finish TwoD.diff to"),
    ],
    ids=["missing", "stub"],
)
def test_a_task_that_the_scene_reaches_through_another_is_named(tmp_path, twod, said):
    done = play(submission(tmp_path, twod=twod), "box", tmp_path / "out.html")
    assert done.returncode == 1 and done.stdout.startswith(said)


def test_a_thread_left_running_costs_nothing(right, tmp_path):
    start = "import threading, time\nthreading.Thread(target=time.sleep, args=[99], daemon=True).start()\n"
    work = submission(tmp_path, frames=source("frames") + start)
    assert play(work, "tunnel", tmp_path / "out.html").returncode == 0
    assert data_of(tmp_path / "out.html") == data_of(right("tunnel"))


def test_wrong_code_plays_to_the_end_and_is_remarked_on(tmp_path):
    ball = changed("ball", "return at_side or at_top_or_bottom", "return at_side").replace(SHARE, "share = 0")
    done = play(submission(tmp_path, ball=ball), "box", tmp_path / "out.html")
    assert done.returncode == 0
    assert "a ball goes into a wall." in done.stdout and "two balls pass into each other." in done.stdout
    assert "energy" not in done.stdout


@pytest.mark.parametrize(
    ("path", "scene", "out", "said"),
    [
        (".", "pool", "out.html", "invalid choice"),
        ("nowhere", "box", "out.html", "No such file"),
        (".", "box", "collisions/ball.py", "does not end in .html"),
        (".", "tunnel", "collisions/ball.py/out.html", "Cannot write"),
    ],
)
def test_a_wrong_call_gets_one_line_and_loses_nothing(tmp_path, path, scene, out, said):
    done = play(submission(tmp_path) / path, scene, tmp_path / out)
    assert done.returncode == 2 and said in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / "collisions/ball.py").read_text(encoding="utf-8") == source("ball")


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


@pytest.mark.parametrize("scene", SCENES)
def test_every_scene_moves_and_fits_a_phone(right, page, scene):
    page.set_viewport_size({"width": 320, "height": 640})
    open_page(page, right(scene))
    start = picture(page)
    page.keyboard.press("End")
    assert frame_on(page) == SCENES[scene].frames and picture(page) != start
    assert page.inner_text("#energy-text") == f"Energy: {0 if scene == 'snooker' else 100}.0% of the start"
    assert page.is_visible("#speeds") == (scene in ("gas", "cascade"))
    assert page.evaluate("document.documentElement.scrollWidth") == 320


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


def test_a_students_text_stays_text(page, tmp_path):
    text = "</p></script><img src=x onerror=alert(1)> $title"
    done = play(
        write(tmp_path, {"formulas.py": f"raise ValueError({text!r} + chr(27))"}), "cradle", tmp_path / "a.html"
    )
    assert "\x1b" not in done.stdout
    open_page(page, tmp_path / "a.html")
    assert text in page.inner_text("#problems") and page.locator("img").count() == 0
    assert not page.is_visible("#play")
