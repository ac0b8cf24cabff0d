"""A common slip in Python gets a plain sentence beside Python's own message."""

import pytest
from commands import changed, failing, graded, grader, submission
from faulty import grade, modules_with

SLIPS = {
    "TwoD.to_string": ('return "({self.x:.2f}, {self.y:.2f})"', "an f before its opening quote"),
    "TwoD.diff": ("return self - other", "Use its methods"),
    "TwoD.mult": ("return TwoD(x * scalar, y * scalar)", "as in self.x."),
    "TwoD.dot_product": ("return self[0] * other[0] + self[1] * other[1]", "Reach its parts by their names"),
    "TwoD.magnitude_squared": ("return self.x(self.x) + self.y(self.y)", "Is a * missing"),
    "Ball.to_string": ("return self.coords.to_string", "round brackets of a call"),
    "Ball.contact_ball": ("return sqrt(self.radius) > 1", "If you mean math.sqrt"),
    "Ball.contact_wall": ("return math.fabs(self.radius) > 1", "top of the file: import math"),
    "Ball.update_velocity_wall": ("if self.radius < 0:\n    return TwoD()", "ends without reaching a return"),
    "Ball.update_velocity_ball": ('v = self.velocity\nraise NotImplementedError("Task")', "raise line is still"),
}


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    modules = modules_with({task: body for task, (body, _) in SLIPS.items()})
    return failing(grade(tmp_path_factory.mktemp("slips"), modules, "--public"))


@pytest.mark.parametrize("task", SLIPS)
def test_a_slip_is_explained(checks, task):
    assert SLIPS[task][1] in checks[task]["message"]


def test_any_other_exception_stands_alone(tmp_path):
    twod = changed("twod", "self.x * scalar", "self.x * factor")
    message = failing(graded(submission(tmp_path / "s", twod=twod), "--task", "TwoD.mult"))["TwoD.mult"]["message"]
    assert message.endswith("NameError: name 'factor' is not defined")


def test_the_first_step_after_a_syntax_error_is_its_line(tmp_path):
    done = grader("grade", submission(tmp_path / "s", twod=changed("twod", 'float) -> "TwoD":', "float)")))
    assert "look at collisions/twod.py, line 27." in done.stdout.splitlines()[-2]
    assert "runs on import" not in done.stdout
