"""`grader audit` passes on collisions, and names each way in which a copy of an assignment is spoiled."""

import json
import re
import shutil
from textwrap import dedent, indent

import pytest
from authored import assignment, task
from builds import copy_of_kit, edit
from commands import KIT, environment, failing, graded, grader, write
from shop import LAB

QUICK = ["--seeds", "1", "--jobs", "1"]


def audit(tmp_path, *options, **there):
    """Return what was printed, and each finding by its id, having checked that the exit status agrees."""
    done = grader("audit", "--json", tmp_path / "audit.json", *options, **there)
    assert (tmp_path / "audit.json").exists(), done.stderr
    findings = json.loads((tmp_path / "audit.json").read_text())["findings"]
    assert done.returncode == any(finding["gaps"] for finding in findings)
    return done.stdout, {finding["id"]: finding for finding in findings}


def spoiled(tmp_path, *edits):
    """Return the option for a copy of the small assignment with some (file, old, new) replaced."""
    shutil.copytree(LAB, tmp_path / "lab", ignore=shutil.ignore_patterns("__pycache__"))
    for name, old, new in edits:
        edit(tmp_path / "lab" / name, old, new)
    return f"--assignment={tmp_path / 'lab'}"


@pytest.mark.slow
def test_the_core_passes_its_whole_audit(tmp_path):
    printed, findings = audit(tmp_path)
    assert printed.endswith("The audit passed.\n"), printed
    assert findings["variants"]["tried"] >= 6 and findings["mistakes"]["tried"] > 100
    assert findings["mutants"]["tried"] > 150 and findings["seeds"]["tried"] > 200
    assert not findings["tables"]["warnings"]


@pytest.mark.slow
@pytest.mark.parametrize("part", ["formulas", "frames", "events", "snooker"])
def test_each_extension_passes_but_for_the_slow_rows(tmp_path, part):
    printed, findings = audit(tmp_path, "--parts", part, "--no-mutants", "--seeds", "1")
    assert printed.endswith("The audit passed.\n"), printed
    assert findings["variants"]["tried"] >= 2 and findings["mistakes"]["tried"] >= 10
    assert not findings["variants"]["excused"] and not findings["tables"]["warnings"]


@pytest.mark.slow
def test_a_task_added_to_collisions_as_the_manual_says_is_audited_and_gets_generated_cases(tmp_path):
    manual = (KIT / "docs" / "authoring.md").read_text(encoding="utf-8").partition("## Varying collisions")[2]
    manual = manual.replace("kinetic_energy", "trial_energy")  # a teacher may have added the manual's own
    method, check = map(dedent, re.findall(r"```python\n(.*?) *```", manual, re.DOTALL))
    section = dedent(re.search(r"````markdown\n(.*?) *````", manual, re.DOTALL)[1])
    kit = copy_of_kit(tmp_path / "kit")
    there = {"cwd": kit, "env": environment(PYTHONPATH=str(kit))}
    edit(kit / "solution/collisions/ball.py", "\n\ndef _reaches", f"\n{indent(method, '    ')}\n\ndef _reaches")
    for name, text in {
        "grader/checks/test_ball.py": check.replace("test_", "test_trial_"),
        "handout/ball.md": section,
    }.items():
        write(kit, {name: f"{(kit / name).read_text(encoding='utf-8')}\n\n{text}"})
    total = int(re.search(r"(\d+) points", (kit / "handout/ball.md").read_text(encoding="utf-8"))[1])
    edit(kit / "handout/ball.md", f"({total} points)", f"({total + 4} points)")
    edit(kit / "handout/README.md", f"| {total} points |", f"| {total + 4} points |")
    assert grader("build", "starter", "--parts", "all", "--out", "starter", **there).returncode == 0
    printed, findings = audit(tmp_path, "--task", "Ball.trial_energy", *QUICK, **there)
    assert printed.endswith("The audit passed.\n") and findings["variants"]["excused"], printed

    table = shutil.copytree(kit / "solution", tmp_path / "table")
    edit(
        table / "collisions/ball.py",
        indent(method, "    "),
        "    def trial_energy(self):\n        return 16 * self.mass - 7\n",
    )
    assert not failing(graded(table, "--public", **there))
    assert list(failing(graded(table, **there))) == ["Ball.trial_energy"]


def test_a_weak_check_is_named_by_its_mistakes_and_mutants(tmp_path):
    title = '"""A quarter off, and nothing off."""\n    '
    blind = ("checks/test_items.py", f"{title}answers.must_match()", f"{title}list(answers)")
    printed, _ = audit(tmp_path, spoiled(tmp_path, blind), "--parts", "items", "--task", "items.discounted", *QUICK)
    assert "'the discount itself' fails no written case" in printed
    assert "earns full marks:\n- return amount * (1 - percent / 100)\n+ return amount / (1" in printed
    assert 'function = "items.discounted"\n    reason = "..."\n    lines = ["return amount / (1' in printed


def test_each_kind_of_drift_is_named_with_its_place(tmp_path):
    lab = spoiled(
        tmp_path,
        ("handout/items.md", "cost()` (10 points)", "cost()` (12 points)"),
        ("handout/items.md", "times(factor)` (10", "times(n)` (10"),
        ("handout/items.md", "`Item.label()`", "`Item.text()`"),
        ("handout/items.md", "'3 tea at 2.50'", "'3 tea at 2.5'"),
        ("handout/items.md", "(50 points)", "(40 points)"),
        ("handout/README.md", "for a shop.", "for [a shop](shop.md)."),
        ("checks/test_orders.py", "PART =", "def test_forgotten(answers): ...\nPART ="),
        ("handout/README.md", "orders.py` | 50", "orders.py` | 55"),
        ("solution/shop/items.py", "def discounted(", "def area():\n    pass\n\n\ndef discounted("),
        ("checks/test_items.py", "(discounted(80, 25), 60.0), ", ""),
        (
            "staff/parts/items.py",
            "GENERATORS = {",
            "is_clear = lambda call: 12.5 not in call.arguments\nGENERATORS = {",
        ),
        ("staff/parts/items.py", '    "Item.times": lambda', '    # "Item.times": lambda'),
        ("staff/parts/items.toml", "body = 'return amount * percent / 100'", 'replace = [["gone", "x"]]'),
    )
    write(
        tmp_path / "lab",
        {"checks/test_more.py": "", "starter/shop/items.py": "", "staff/variants/empty/items.py": "class Item: ..."},
    )
    write(
        tmp_path / "lab",
        {"staff/variants/bad/items.py": (LAB / "solution/shop/items.py").read_text().replace("* f", "+ f")},
    )
    printed, findings = audit(tmp_path, lab, "--task=items.discounted", "--task=Item.times", "--no-mutants", *QUICK)
    for gap in [
        "items.md, line 1: the part is worth 50 points",
        "items.md, line 18: Item.text is no task",
        "items.md, line 23: Failed example:",
        "Expected:\n    '3 tea at 2.5'\nGot:\n    '3 tea at 2.50'\n\n",
        "items.md, line 27: the checks give Item.cost 10 points",
        "items.md, line 36: the heading has Item.times(n), but the solution has Item.times(factor)",
        "items.md lacks the heading: ### `Item.label()` (10 points)",
        "README.md, line 8: orders.md is worth 50 points",
        "items.py, line 34: no task grades items.area",
        "README.md, line 3: the link to shop.md leads nowhere",
        "test_forgotten is never run",
        "test_more.py is never run",
        "starter/shop/items.py is stale",
        "items.discounted/takes_off passes code that gives always 12.5",
        "takes_off has a case near a boundary",
        "A table of the written answers would pass Item.times",
        "The variant bad fails Item.times",
        "'the discount itself' no longer fits",
    ]:
        assert gap in printed
    assert not findings["solution"]["gaps"] and len(findings["tables"]["warnings"]) == 1


def test_a_score_that_depends_on_the_seed_is_named(tmp_path):
    lab = spoiled(tmp_path)
    lucky = (LAB / "solution/shop/items.py").read_text().replace("/ 100)", "/ 100) + (amount % 6 == 1)")
    write(tmp_path / "lab", {"staff/variants/lucky/items.py": lucky})
    options = ["--parts", "items", "--task", "items.discounted", "--no-mutants", "--seeds", "5", "--jobs", "1"]
    assert "The variant lucky differs with seed" in audit(tmp_path, lab, *options)[0]


def test_a_drawing_that_fails_is_found_before_a_student_meets_it(tmp_path):
    drawn = ("checks/test_items.py", '"items.discounted")', '"items.discounted", drawing=lambda call, gave, _: gave.x)')
    options = ["--parts", "items", "--task", "items.discounted", "--no-mutants", *QUICK]
    printed, _ = audit(tmp_path, spoiled(tmp_path, drawn), *options)
    assert re.search(
        r"'the discount itself' breaks the feedback page.*: AttributeError.*test_items.py, line 12", printed
    )


def test_a_task_may_have_the_name_of_a_module_that_a_general_mistake_uses(tmp_path):
    checks = task("copy", "(copy([1]), [1, 0]), (copy([2]), [2, 0])")
    lab = assignment(tmp_path / "lab", "def copy(items): return [*items, 0]\n", checks)
    printed, _ = audit(tmp_path, f"--assignment={lab}", "--no-mutants", *QUICK)
    assert printed.endswith("The audit passed.\n"), printed
