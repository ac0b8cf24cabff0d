"""A known mistake gets its question however it is written, and any other wrong answer gets none."""

import pytest
from commands import KIT, changed, failing, graded, submission

VARIANTS = KIT / "grader" / "staff" / "variants"


def in_style(style, module, old, new):
    """Return a right variant's modules with a mistake put into one."""
    modules = {path.stem: path.read_text(encoding="utf-8") for path in (VARIANTS / style).glob("*.py")}
    assert modules[module].count(old) == 1
    return modules | {module: modules[module].replace(old, new)}


@pytest.mark.parametrize("options", [[], ["--public"]])
@pytest.mark.parametrize(
    "style, module, old, new, task, words",
    [
        ("plain", "ball", "2 * other.mass", "self.mass * 2", "Ball.update_velocity_ball", "Whose mass"),
        ("named_tuple", "ball", "2 * closing", "closing", "Ball.update_velocity_ball", "half as much"),
        ("trigonometry", "ball", "- angle\n        if", "- angle\n        elif", "Ball.update_velocity_wall", "corner"),
        ("properties", "twod", "self._z - that._z", "-(self._z - that._z)", "TwoD.diff", "opposite way"),
        ("dataclass", "ball", "ydim - self.coords.y)", "xdim - self.coords.y)", "Ball.contact_wall", "square"),
    ],
)
def test_a_mistake_in_another_style_gets_its_hint(tmp_path, options, style, module, old, new, task, words):
    checks = failing(graded(submission(tmp_path / "s", **in_style(style, module, old, new)), *options))
    assert words in checks[task]["hint"]
    assert [id for id, check in checks.items() if check["hint"]] == [task]


@pytest.mark.parametrize(
    "old, new",
    [
        ("2 * other.mass", "3 * other.mass"),
        ("2 * other.mass", "self.mass"),  # two known mistakes at once
        ("centre + radius >= extent", "centre + 2 * radius >= extent"),
        ("share * along", "share * along * other.weight"),
    ],
)
def test_any_other_wrong_answer_gets_no_hint(tmp_path, old, new):
    checks = failing(graded(submission(tmp_path / "s", ball=changed("ball", old, new))))
    assert checks and not any(check["hint"] for check in checks.values())


def test_a_wrong_collision_says_which_laws_it_keeps(tmp_path):
    ball = changed("ball", "2 * other.mass", "other.mass")
    message = failing(graded(submission(tmp_path / "s", ball=ball)))["Ball.update_velocity_ball"]["message"]
    assert "momentum is kept and kinetic energy is not kept (10 became 2)" in message
