"""The collisions assignment under `grader grade`. Its tasks keep their points; one that is added breaks nothing."""

import json

from commands import KIT, SOLUTION, changed, failing, graded, grader, source, submission, write

CORE = {
    "TwoD": {"__init__": 4, "to_string": 6, "diff": 5, "mult": 5, "dot_product": 5, "magnitude_squared": 5},
    "Ball": {
        "__init__": 4,
        "to_string": 6,
        "contact_ball": 12,
        "contact_wall": 12,
        "update_velocity_wall": 16,
        "update_velocity_ball": 20,
    },
}
EXTENSIONS = {
    "formulas": {
        "collide_1d": 6,
        "disc_mass": 2,
        "heading": 6,
        "rotate": 6,
        "normal_tangent": 6,
        "collide_by_projection": 8,
        "collide_by_rotation": 8,
        "oblique_shot": 8,
    },
    "frames": {"move": 6, "rebound": 12, "safe_substeps": 8, "step": 24},
    "events": {"time_to_particle": 12, "time_to_wall": 8, "bounce": 10, "simulate": 20},
    "snooker": {"slip": 4, "coast": 18, "radial_force": 4, "contact_slip": 8, "collide": 16},
}


def by_id(points):
    """Return a table of points by task id."""
    return {f"{owner}.{name}": each for owner, tasks in points.items() for name, each in tasks.items()}


def grade(path, folder, *arguments):
    """Return a run of `grader grade` in a folder, and its report."""
    done = grader("grade", path, "--json", "report.json", *arguments, cwd=folder)
    return done, json.loads((folder / "report.json").read_bytes())


def scores(report):
    return {task["id"]: task["score"] for task in report["tasks"]}


def test_it_is_the_default_and_its_solution_earns_the_cores_points(tmp_path):
    done, report = grade(SOLUTION, tmp_path)
    assert (done.returncode, report["score"]) == (0, report["max_score"])
    assert by_id(CORE).items() <= scores(report).items()
    assert by_id(EXTENSIONS).keys().isdisjoint(scores(report))


def test_the_solution_earns_the_points_of_every_part(tmp_path):
    done, report = grade(SOLUTION, tmp_path, "--parts", "all")
    assert (done.returncode, report["score"]) == (0, report["max_score"])
    assert by_id(CORE | EXTENSIONS).items() <= scores(report).items()


def test_the_starter_earns_0_in_a_list_of_one_screen(tmp_path):
    done, report = grade(KIT / "starter", tmp_path)
    lines, tasks = done.stdout.splitlines(), len(report["tasks"])
    assert (done.returncode, lines[-1]) == (1, f"Score: 0/{report['max_score']}")
    assert len(lines) <= tasks + 28 and done.stdout.count("to do") == tasks
    assert lines[-2].startswith("Start with TwoD.__init__")


def test_the_starter_earns_0_in_every_part(tmp_path):
    done, report = grade(KIT / "starter", tmp_path, "--parts", "all")
    assert (done.returncode, report["score"]) == (1, 0)
    assert by_id(CORE | EXTENSIONS).keys() <= scores(report).keys()


def test_files_with_no_package_folder_earn_full_marks(tmp_path):
    files = {"twod.py": source("twod"), "ball.py": changed("ball", "from collisions.twod", "from twod")}
    assert failing(graded(write(tmp_path / "s", files))) == {}


def test_a_missed_corner_costs_its_check_alone(tmp_path):
    ball = changed("ball", "if _reaches_wall(self.coords.y", "elif _reaches_wall(self.coords.y")
    done, report = grade(submission(tmp_path / "s", ball=ball), tmp_path)
    assert report["max_score"] - report["score"] == 4
    assert "Ball.update_velocity_wall: A corner turns both.\n" in done.stdout
    assert (
        "    >>> Ball(1, TwoD(19, 11), TwoD(3, 2), 2).update_velocity_wall(20, 12)\n"
        "    gave      TwoD(-3, 2)\n"
        "    expected  TwoD(-3, -2)\n"
    ) in done.stdout


def test_rounding_passes_the_written_cases_and_fails_the_generated_ones(tmp_path):
    twod = changed("twod", "TwoD(self.x * scalar,", "TwoD(round(self.x * scalar, 2),")
    path = submission(tmp_path / "s", twod=twod)
    assert graded(path, "--task", "TwoD.mult", "--public")["score"] == 5
    assert graded(path, "--task", "TwoD.mult")["score"] == 0
