"""`grader play`: the scenes' physics, and what it says of unfinished or wrong code."""

import math
import shutil
import sys
from dataclasses import replace

import pytest
import shop
from builds import built, unpacked
from commands import KIT, SOLUTION, changed, environment, grader, run, source, submission, write
from faulty import with_body
from played import COLLIDE, cradle_with, data_of, play, shop_with_scene

from grader.checks.scenes.setups import BOX, SCENES
from grader.engine.player.film import shoot
from grader.engine.running.launcher import Launcher
from grader.tools.key.mistakes import known_mistakes
from grader.tools.key.solution import solution_with
from grader.tools.settings.config import load_course

pytest_plugins = ["played"]
SHARE = "share = 2 * other.mass / (self.mass + other.mass)"
VARIANTS = sorted((KIT / "grader" / "staff" / "variants").iterdir())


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


@pytest.mark.slow
def test_a_students_download_gives_the_same_page_and_says_if_it_cannot_run_the_checks(right, tmp_path):
    folder = unpacked(built("student", tmp_path / "kit.zip"), tmp_path / "kit")

    def students(scene, *options, python=()):
        command = "-m", "grader", "play", ".", "--scene", scene, "--out", "a.html", *options
        return run(sys.executable, *python, *command, cwd=folder, env=environment(PYTHONPATH=""))

    done = students("box")
    assert done.returncode == 1 and done.stdout.startswith("Finish TwoD.__init__, Ball.__init__, Ball.contact_ball")
    submission(folder)
    assert students("box").returncode == 0
    assert (folder / "a.html").read_bytes() == right("box").read_bytes()
    done = students("box", python=["-S"])  # with no package installed
    assert done.returncode == 0 and done.stdout.startswith("The checks were not run")
    assert data_of(folder / "a.html") == data_of(right("box"))
    assert students("box", "--reference").returncode == 2
    done = students("gas")
    assert done.returncode == 2 and "no events.py" in done.stderr and "Its scenes: box." in done.stderr
    assert "--scene NAME box --out" in " ".join(students("box", "--help").stdout.split())


def test_the_help_names_the_scenes():
    assert ", ".join(scene.name for scene in SCENES) in " ".join(grader("play", "--help").stdout.split())


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise NotImplementedError", "Finish formulas.collide_1d to see this scene."),
        ("return 1 +", "SyntaxError: invalid syntax"),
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
    if not said.startswith("Finish"):
        assert "Fix formulas.collide_1d, or what it uses, to see the rest of this scene." in done.stdout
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


def test_a_stop_is_put_down_to_the_task_that_fails_its_checks(tmp_path):
    twod = with_body(source("twod"), "mult", "TwoD(self.x, self.y)")
    done = play(submission(tmp_path, twod=twod), "box", tmp_path / "out.html")
    assert done.stdout.startswith("Fix TwoD.mult first") and "The scene stopped in TwoD.diff." in done.stdout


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
    assert "the energy" not in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "law"),
    [
        ("reach**2", "(1.1 * reach) ** 2", "ball_too_soon"),
        ("reach**2", "(0.9 * reach) ** 2", "ball_too_late"),
        ("return at_side or at_top_or_bottom", "return True", "wall_too_soon"),
        ("return at_side or at_top_or_bottom", "return at_side", "wall_too_late"),
        ("return TwoD(vx, vy)", "return self.velocity.mult(-1)", "push_along"),
        ("if _reaches_wall(self.coords.y", "elif _reaches_wall(self.coords.y", "not_turned"),
        ("2 * other.mass", "2 * self.mass", "momentum"),
        ("apart.mult(share * along)", "relative.mult(share)", "push_across"),
    ],
)
def test_a_mistake_breaks_its_own_law_and_no_other(old, new, law):
    assert list(start_of_box(changed("ball", old, new), frames=70).broken_laws) == [law]


def start_of_box(ball, frames):
    """Return the first frames of the box, with this text for ball.py."""
    course = load_course()
    with Launcher() as launcher:
        return shoot(replace(BOX, frames=frames), solution_with(course, {"ball": ball}), course, launcher)


@pytest.mark.slow
def test_every_known_mistake_of_the_four_physics_methods_is_remarked_on(tmp_path):
    tasks = load_course().choose([id for id in BOX.tasks if not id.endswith("__init__")])
    mistakes = [mistake for task in tasks for mistake in known_mistakes(task)]
    unseen = [mistake for mistake in mistakes if not BOX.symptoms(start_of_box(mistake.source(), frames=150))]
    assert 0 < len(unseen) < len(mistakes) / 4
    for mistake in unseen:
        play(submission(tmp_path, ball=mistake.source()), "box", tmp_path / "out.html")
        assert f"{mistake.task.id} is not right yet" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS, ids=lambda folder: folder.name)
def test_no_right_variant_is_remarked_on(tmp_path, variant):
    shutil.copytree(SOLUTION / "collisions", tmp_path / "collisions")
    shutil.copytree(variant, tmp_path / "collisions", dirs_exist_ok=True)
    for scene in SCENES:
        if (variant / f"{scene.part}.py").exists() and scene.name != "gas":  # cascade calls the same task, sooner
            done = play(tmp_path, scene.name, tmp_path / "out.html")
            assert done.stdout == f"Wrote {tmp_path / 'out.html'}. Open it in a browser.\n", scene.name


def test_a_mistake_that_the_scene_never_meets_is_told_by_the_checks(right, tmp_path):
    work = submission(tmp_path, frames=changed("frames", "vy = _inwards(ball.coords.y,", "vy = _inwards(ydim / 2,"))
    done = play(work, "tunnel", tmp_path / "out.html")
    assert data_of(tmp_path / "out.html") == data_of(right("tunnel"))
    assert "frames.step fails its checks. It calls frames.rebound, which fails too." in done.stdout


def test_too_few_substeps_are_remarked_on(tmp_path):
    work = submission(tmp_path, frames=changed("frames", "return substeps", "return 1"))
    said = play(work, "tunnel", tmp_path / "out.html").stdout
    assert said.startswith("At 3.00 s, the fast ball passes its target in the lower shot too")
    assert "frames.safe_substeps is not right yet. It fails the check: One fast ball" in said


def test_a_shot_that_hits_wrongly_is_not_said_to_miss(tmp_path):
    work = submission(tmp_path, frames=source("frames"), ball=changed("ball", "2 * other.mass", "other.mass"))
    said = play(work, "tunnel", tmp_path / "out.html").stdout
    assert "the energy falls" in said and "passes its target" not in said


def test_a_stubs_raise_left_below_a_right_answer_does_no_harm(right, tmp_path):
    body = "return ((m1 - m2) * v1 + 2 * m2 * v2) / (m1 + m2), ((m2 - m1) * v2 + 2 * m1 * v1) / (m1 + m2)"
    work = submission(tmp_path, formulas=f"{COLLIDE}{body}\n    raise NotImplementedError\n")
    assert play(work, "cradle", tmp_path / "out.html").returncode == 0
    assert (tmp_path / "out.html").read_bytes() == right("cradle").read_bytes()


def test_a_rescued_file_plays_and_says_what_was_skipped(right, tmp_path):
    work = submission(tmp_path, frames="print(1 / 0)\n" + source("frames"))
    done = play(work, "tunnel", tmp_path / "out.html")
    assert done.returncode == 0 and done.stdout.startswith("collisions/frames.py, line 1 was skipped: `print(1 / 0)`.")
    assert "line 1 was skipped" in (tmp_path / "out.html").read_text(encoding="utf-8")
    assert data_of(tmp_path / "out.html") == data_of(right("tunnel"))
    config = write(tmp_path, {"course.toml": "rescue = false"}) / "course.toml"
    done = play(work, "tunnel", tmp_path / "out.html", "--config", config)
    assert done.returncode == 1 and done.stdout.startswith("Fix frames.py to see this scene.\nZeroDivisionError")


def test_an_assignment_with_no_scenes_says_so(tmp_path):
    done = play(shop.SOLUTION, "box", tmp_path / "out.html", *shop.ASSIGNMENT)
    assert (done.returncode, done.stderr) == (2, "grader: This assignment has no scenes.\n")


def test_another_assignment_supplies_its_own_scene(tmp_path):
    lab = shop_with_scene(tmp_path / "lab")
    done = play(shop.SOLUTION, "sale", tmp_path / "out.html", "--assignment", lab)
    assert (done.returncode, done.stdout.count("\n")) == (0, 1), done.stderr
    assert data_of(tmp_path / "out.html")["film"][:3] == [[100], [90], [81]]
    assert "ball" not in (tmp_path / "out.html").read_text(encoding="utf-8").lower()
    work = shop.submission(tmp_path / "work", {"items.discounted": "return amount + percent"})
    said = play(work, "sale", tmp_path / "out.html", "--assignment", lab).stdout
    assert said.startswith("At 0.50 s, the price goes up.\nHowever this scene looks, items.discounted is not right")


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
