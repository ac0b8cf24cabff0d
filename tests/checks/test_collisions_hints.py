"""The hints of the collisions assignment fit its mistakes in any style of code, and fit nothing else."""

import pytest
from commands import KIT, changed, failing, graded, graded_together, submission

VARIANTS = KIT / "grader" / "staff" / "variants"
# style, module, old, new, the task, words of its hint
KNOWN = [
    ("plain", "ball", "2 * other.mass", "self.mass * 2", "Ball.update_velocity_ball", "Whose mass"),
    ("named_tuple", "ball", "2 * closing", "closing", "Ball.update_velocity_ball", "half as much"),
    ("trigonometry", "ball", "- angle\n        if", "- angle\n        elif", "Ball.update_velocity_wall", "corner"),
    ("properties", "twod", "self._z - that._z", "-(self._z - that._z)", "TwoD.diff", "opposite way"),
    ("dataclass", "ball", "ydim - self.coords.y)", "xdim - self.coords.y)", "Ball.contact_wall", "square"),
]
UNKNOWN = [
    ("2 * other.mass", "3 * other.mass"),
    ("2 * other.mass", "self.mass"),  # two known mistakes at once
    ("centre + radius >= extent", "centre + 2 * radius >= extent"),
    ("share * along", "share * along * other.weight"),
]


def in_style(style, module, old, new):
    """Return a right variant's modules with a mistake put into one."""
    modules = {path.stem: path.read_text(encoding="utf-8") for path in (VARIANTS / style).glob("*.py")}
    assert modules[module].count(old) == 1
    return modules | {module: modules[module].replace(old, new)}


@pytest.mark.parametrize("public", [False, True])
def test_a_mistake_in_another_style_gets_its_hint(tmp_path, public):
    paths = [submission(tmp_path / style, **in_style(style, module, old, new)) for style, module, old, new, *_ in KNOWN]
    for (style, *_, task, words), report in zip(KNOWN, graded_together(paths, public=public), strict=True):
        checks = failing(report)
        assert [id for id, check in checks.items() if check["hint"]] == [task], style
        assert words in checks[task]["hint"]


def test_any_other_wrong_answer_gets_no_hint(tmp_path):
    paths = [submission(tmp_path / str(number), ball=changed("ball", *edit)) for number, edit in enumerate(UNKNOWN)]
    for edit, report in zip(UNKNOWN, graded_together(paths), strict=True):
        checks = failing(report)
        assert checks and not any(check["hint"] for check in checks.values()), edit


def test_a_wrong_collision_says_which_laws_it_keeps(tmp_path):
    ball = changed("ball", "2 * other.mass", "other.mass")
    message = failing(graded(submission(tmp_path / "s", ball=ball)))["Ball.update_velocity_ball"]["message"]
    assert "momentum is kept and kinetic energy is not kept (10 became 2)" in message
