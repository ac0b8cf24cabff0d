"""Programs, constants, halves and bonus tasks, in the starter, the handout, the audit and Gradescope's results."""

import json
import sys

import pytest
from authored import assignment, task
from builds import built, contents, succeed, unpacked
from commands import environment, grader, run, write

from grader.engine.front.judge import with_session
from grader.engine.running.launcher import Launcher
from grader.tools.build.autograder import to_results
from grader.tools.build.gradescope_late import Lateness
from grader.tools.handout.excerpts import excerpts
from grader.tools.key.answer_key import AnswerKey
from grader.tools.key.solution import solution_with
from grader.tools.settings.config import load_course

SOLUTION = '''"""Baking."""
import sys

MINUTES, TRAYS = 40, 3
HEAT = {"low": 150}


def left(spent):
    """Return the minutes that are left."""
    return MINUTES - spent


def main():
    spent = int(input("Spent: "))
    if spent > 90:
        sys.exit("Burnt")
    print("Left:", left(spent))


if __name__ == "__main__":
    print(left(30), "UNSEEN", file=sys.stderr)
    main()
'''
TASKS = [
    task("minutes", "(minutes, 40)", made='value("MINUTES")', points=0.5),
    task("trays", "trays", made='value("TRAYS", bonus=True)', points=2),
    task("left", "left(10), left(35)", made='task("work.left", uses=["work.MINUTES"])', points=1.5),
]
PROGRAM = task("bake", '(bake(5), shows("35")), (bake(8), shows("32"))', made='program(uses=["work.left"])')
PAGE = """# Baking (9 points)
![An oven](oven.svg)

| Heat |
|---|
| 150 |

### `MINUTES` (9 points)
As in the figure.
### `TRAYS` (9 points)
As in the table above.
### `left(spent)` (9.5 points)
Subtract.
### `work.py` (9 points)
Ask.
"""
HANDOUT = {"handout/README.md": "# Lab\n- [Baking](work.md), 9 points\n", "handout/work.md": PAGE}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = assignment(tmp_path_factory.mktemp("kinds") / "lab", SOLUTION, *TASKS, PROGRAM)
    return write(folder, HANDOUT | {"handout/oven.svg": "<svg/>"})


def starter_of(lab):
    return contents(built("starter", lab.parent / "starter", "--assignment", lab))


def test_a_starter_has_no_constant_that_is_a_task_and_no_main_block(tmp_path):
    files = starter_of(assignment(tmp_path / "lab", SOLUTION, *TASKS))
    assert files["lab/work.py"].decode().split("# Date:\n")[1] == (
        '"""Baking."""\n\n'
        "# Task work.MINUTES (0.5 points): define MINUTES here.\n"
        "# Task work.TRAYS (2 bonus points): define TRAYS here.\n"
        'HEAT = {"low": 150}\n\n\n'
        'def left(spent):\n    """Return the minutes that are left."""\n'
        '    raise NotImplementedError("Task work.left (1.5 points)")\n'
    )
    assert "Not written yet: Task work.left" in succeed(run(sys.executable, "main.py", cwd=tmp_path / "starter")).stdout


def test_a_programs_starter_is_a_comment_or_the_authors_own(tmp_path):
    lab = assignment(tmp_path / "lab", SOLUTION, PROGRAM.replace('uses=["work.left"]', ""))
    files = starter_of(lab)
    assert all(line.startswith("#") for line in files["lab/work.py"].decode().splitlines()) and "main.py" not in files
    assert starter_of(write(lab, {"starter/work.py": "spent = ___\n"}))["lab/work.py"] == b"spent = ___\n"


def test_the_download_has_the_courses_points_and_nothing_of_the_program(lab, tmp_path):
    done = succeed(grader("build", "student", "--assignment", lab, "--out", tmp_path / "lab.zip"))
    assert "3 points, and 2 bonus points" in done.stdout
    home = unpacked(tmp_path / "lab.zip", tmp_path / "home")
    headings = [line for line in (home / "handout/work.md").read_text().splitlines() if line.startswith("#")]
    points = [heading.rpartition(" (")[2] for heading in headings]
    assert points == ["3 points)", "0.5 points)", "2 bonus points)", "1.5 points)", "1 point)"]
    assert not [word for word in ("UNSEEN", "Burnt", "HEAT", "main") if word in (home / "lab/work.py").read_text()]
    checked = run(sys.executable, "check.py", cwd=home, env=environment(PYTHONPATH=""))
    assert "Score: 0/3" in checked.stdout


def test_an_excerpt_brings_the_figure_or_the_table_that_it_speaks_of(lab):
    found = excerpts(load_course(assignment=lab).tasks)
    assert [id for id in found if "<img" in found[id]] == ["work.MINUTES"]
    assert [id for id in found if "<td>150" in found[id]] == ["work.TRAYS"] and "Ask." in found["work.py"]


def test_a_bonus_passes_gradescopes_maximum(lab):
    course = load_course(assignment=lab)
    with Launcher() as launcher:
        report = with_session(AnswerKey(course, launcher), launcher, lambda judge: judge.grade(solution_with(course)))
    results = to_results(report, "visible", Lateness())
    assert results["score"] == 5 and sum(test["max_score"] for test in results["tests"]) == 3


def findings_on(lab, *options):
    grader("audit", "--assignment", lab, "--json", lab / "audit.json", "--seeds", "1", "--jobs", "1", *options)
    return {each["id"]: each for each in json.loads((lab / "audit.json").read_text())["findings"]}


def test_the_audit_names_what_a_programs_checks_miss(lab):
    findings = findings_on(lab)
    missed = "\n".join(findings["mutants"]["gaps"])
    assert "work.py, line 15: no check notices if `90` becomes `91`" in missed
    assert "work.py, line 5: no check notices if `150` becomes `151`. This mutant of work.py" in missed
    assert "`40`" not in missed and "becomes `'urnt'`" not in missed
    assert "the checks give work.left 1.5 points" in " ".join(findings["agreement"]["gaps"])
    assert "printed at once passes work.py/bake_0" in findings["loose"]["warnings"][0]
    assert not [gap for id in ("starter", "constants", "mistakes") for gap in findings[id]["gaps"]]


def test_the_audit_names_a_rule_that_takes_an_empty_or_a_shorter_answer(tmp_path):
    solution = (
        "def rise(n):\n    return list(range(n))\ndef tally(text):\n    return {c: text.count(c) for c in text}\n"
    )
    law = "for each in answers: each.must(each.value == sorted(each.value){}, 'No.')"
    rule = 'task("work.tally", same=lambda call, got, expected: got and all(expected[key] == got[key] for key in got))'
    laws = {"options": "by_laws=True", "body": law.format("")}
    strict = laws | {"body": law.format(" and len(each.value) == len(each.expected)")}
    second = task("rise", "(rise(3), [0, 1, 2])", **strict).partition("\n")[2].replace("rise_0", "counted")
    tasks = (
        task("rise", "(rise(3), [0, 1, 2])", **laws),
        second,
        task("tally", '(tally("aab"), {"a": 2, "b": 1})', made=rule),
    )
    loose = findings_on(assignment(tmp_path, solution, *tasks), "--no-mutants")["loose"]
    assert [gap.split(". ")[0] for gap in loose["gaps"]] == ["Code that gives an empty answer passes work.rise/rise_0"]
    assert [each.split(". ")[0].rpartition(" ")[2] for each in loose["warnings"]] == [
        "work.rise/rise_0",
        "work.tally/tally_0",
    ]


def test_a_helper_that_would_leak_is_refused_with_its_cure(tmp_path):
    solution = "def f(n):\n    return g(n)\ndef g(n):\n    return sum(each * each for each in range(n))\n"
    lab = assignment(tmp_path / "lab", solution, task("f", "f(2), f(3)"))
    done = grader("build", "student", "--assignment", lab, "--out", tmp_path / "lab.zip")
    assert done.returncode == 2 and 'to have g, write "Given:" in its docstring' in done.stderr and "_g" in done.stderr
