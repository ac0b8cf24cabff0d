"""`grader audit` passes on the kit, and names each way in which a copy of the kit is spoiled."""

import json
import re
import shutil
from textwrap import indent

import pytest
from commands import KIT, environment, grader

ONE_TASK = ["--task", "Ball.update_velocity_wall", "--seeds", "1"]


def audit(tmp_path, *options, kit=KIT):
    """Return the exit status, what was printed, and each finding by its id."""
    done = grader("audit", "--json", tmp_path / "audit.json", *options, cwd=kit, env=environment(PYTHONPATH=str(kit)))
    assert done.returncode in (0, 1), done.stderr
    findings = json.loads((tmp_path / "audit.json").read_text())["findings"]
    return done.returncode, done.stdout, {finding["id"]: finding for finding in findings}


def spoiled(tmp_path, *edits):
    """Return a copy of the kit with some (file, old, new) replaced."""
    for folder in ("grader", "solution", "starter", "handout"):
        shutil.copytree(KIT / folder, tmp_path / "kit" / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name, old, new in edits:
        text = (tmp_path / "kit" / name).read_text(encoding="utf-8")
        assert old in text
        (tmp_path / "kit" / name).write_text(text.replace(old, new), encoding="utf-8")
    return tmp_path / "kit"


def test_the_core_passes_its_whole_audit(tmp_path):
    status, printed, findings = audit(tmp_path)
    assert status == 0, printed
    assert findings["variants"]["tried"] >= 6 and findings["mistakes"]["tried"] > 100
    assert not findings["variants"]["excused"]
    assert findings["mutants"]["tried"] > 150 and findings["seeds"]["tried"] > 200


@pytest.mark.parametrize("part", ["formulas", "frames", "events", "snooker"])
def test_each_extension_passes_but_for_the_slow_rows(tmp_path, part):
    status, printed, findings = audit(tmp_path, "--parts", part, "--no-mutants", "--seeds", "1")
    assert status == 0, printed
    assert findings["variants"]["tried"] >= 2 and findings["mistakes"]["tried"] >= 10
    assert not findings["variants"]["excused"]


def test_a_task_added_as_the_manual_says_passes_the_audit_and_is_graded(tmp_path):
    manual = (KIT / "docs" / "adding-a-task.md").read_text(encoding="utf-8")
    method, check = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    section = re.search(r"````markdown\n(.*?)````", manual, re.DOTALL)[1]
    kit = spoiled(
        tmp_path,
        ("solution/collisions/ball.py", "\n\ndef _reaches", f"\n{indent(method, '    ')}\n\ndef _reaches"),
        ("grader/checks/test_ball.py", "\nLIGHT, HEAVY =", f"\n{check}\nLIGHT, HEAVY ="),
        ("handout/ball.md", "## Watch it bounce", f"{section}\n## Watch it bounce"),
        ("handout/ball.md", "(70 points)", "(74 points)"),
        ("handout/README.md", "| 70 points |", "| 74 points |"),
    )
    there = {"cwd": kit, "env": environment(PYTHONPATH=str(kit))}
    assert grader("build", "starter", "--parts", "all", "--out", "starter", **there).returncode == 0
    status, printed, _ = audit(tmp_path, "--task", "Ball.kinetic_energy", "--seeds", "1", kit=kit)
    assert status == 0 and "ok, 6 left out" in printed
    assert grader("grade", "solution", **there).stdout.endswith("Score: 104/104\n")
    assert grader("grade", KIT / "solution", **there).stdout.endswith("Score: 100/104\n")


def test_a_weakened_check_is_named_by_its_mistakes_and_mutants(tmp_path):
    corner = '"""A corner turns both."""\n    '
    blind = ("grader/checks/test_ball.py", f"{corner}answers.must_match()", f"{corner}list(answers)")
    loose = ("grader/compare.py", "TOLERANCE = 1e-9", "TOLERANCE = 100.0")
    status, printed, _ = audit(tmp_path, *ONE_TASK, "--no-mutants", kit=spoiled(tmp_path / "blind", blind))
    assert status == 1 and "'a corner turns one axis' fails no written case" in printed
    status, printed, findings = audit(tmp_path, *ONE_TASK, kit=spoiled(tmp_path / "loose", loose))
    assert status == 1 and "earns full marks:\n- vx = -vx\n+ vx = vx" in printed
    assert findings["constants"]["gaps"]


def test_each_kind_of_drift_is_named(tmp_path):
    kit = spoiled(
        tmp_path,
        ("handout/ball.md", "contact_ball(other)` (12 points)", "contact_ball(other)` (10 points)"),
        ("handout/twod.md", "`TwoD.mult(scalar)` (5", "`TwoD.mult(factor)` (5"),
        ("handout/twod.md", "'(1.00, 23.20)'", "'(1.0, 23.2)'"),
        ("solution/collisions/ball.py", "def _reaches_wall(", "def area():\n    pass\n\n\ndef _reaches_wall("),
        ("grader/checks/test_ball.py", "at(18.25, 6, 2, 3, -2)", "at(18.01, 6, 2, 3, -2)"),
        ("grader/staff/variants/plain/twod.py", "scalar * self.y", "self.y"),
        ("grader/staff/parts/ball.toml", '["vx = -vx", ', '["vx = - vx", '),
    )
    status, printed, findings = audit(tmp_path, *ONE_TASK, "--no-mutants", kit=kit)
    assert status == 1
    for gap in [
        "gives Ball.contact_ball 10 points, but its checks give 12",
        "has TwoD.mult(factor), but the solution has TwoD.mult(scalar)",
        "An example is wrong",
        "The solution defines ball.area, but no task",
        "starter/collisions/ball.py is stale",
        "only_on_contact has a case near a boundary",
        "The variant plain fails TwoD.mult",
        "'the wrong axis turned' no longer fits",
    ]:
        assert gap in printed
    assert not findings["solution"]["gaps"]


def test_a_score_that_depends_on_the_seed_is_named(tmp_path):
    lucky = (
        "grader/staff/variants/plain/twod.py",
        "scalar * self.y",
        "scalar * self.y + (int(self.y * 1e4) % 41 == 3)",
    )
    options = ["--parts", "twod", "--task", "TwoD.mult", "--no-mutants", "--seeds", "6"]
    status, printed, _ = audit(tmp_path, *options, kit=spoiled(tmp_path, lucky))
    assert status == 1 and "The variant plain differs with seed" in printed


def test_a_broken_check_is_the_graders_fault_and_gives_no_score(tmp_path):
    title = '"""A corner turns both."""\n'
    kit = spoiled(tmp_path, ("grader/checks/test_ball.py", title, f"{title}    answers.misspelt()\n"))
    done = grader("grade", "solution", "--json", "report.json", cwd=kit, env=environment(PYTHONPATH=str(kit)))
    assert (done.returncode, done.stdout) == (3, "") and "update_velocity_wall/corner" in done.stderr
    assert not (kit / "report.json").exists()
