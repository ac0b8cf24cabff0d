"""`grader build starter`, and how any build treats what is already at --out."""

import ast
import sys
import zipfile

import pytest
import shop
from builds import built, contents, edit, succeed
from commands import KIT, SOLUTION, changed, graded, grader, run, submission, write

from grader.checks import ASSIGNMENT
from grader.engine.intake.source import STUB
from grader.engine.model.assignment import Assignment
from grader.tools.build.starter import example_lines, with_full_imports
from grader.tools.settings.config import load_course

STARTER = KIT / "starter"


def interface(path):
    """Return the signature and docstring of each public function and method in a file."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name[0] != "_"]
    functions = [node for owner in [tree, *classes] for node in owner.body if isinstance(node, ast.FunctionDef)]
    public = [node for node in functions if node.name[0] != "_" or node.name.endswith("__")]
    return [(node.name, ast.unparse(node.args), ast.get_docstring(node)) for node in public]


def test_the_committed_starter_is_fresh(tmp_path):
    fresh = built("starter", tmp_path, "--parts", "all")
    assert contents(STARTER) == contents(fresh), "run: grader build starter --parts all --out starter"


def test_it_has_the_solutions_signatures_and_a_place_for_a_name():
    for solved in SOLUTION.glob("collisions/[a-z]*.py"):
        stubs = STARTER / "collisions" / solved.name
        assert interface(stubs) == interface(solved)
        assert stubs.read_text(encoding="utf-8").startswith("# Name:\n# Section:\n# Date:\n")


def test_it_earns_nothing_and_every_task_is_to_do(tmp_path):
    report = graded(write(tmp_path / "work", contents(STARTER)), "--parts", "all", "--public")
    assert report["score"] == 0
    assert {check["status"] for task in report["tasks"] for check in task["checks"]} == {"todo"}
    assert len(STUB.findall(b"".join(contents(STARTER).values()))) == len(report["tasks"])


def test_main_names_the_first_task_and_later_prints_an_answer_for_each_part(tmp_path):
    work = write(tmp_path, contents(STARTER))
    assert (
        succeed(run(sys.executable, "main.py", cwd=work)).stdout == "Not written yet: Task TwoD.__init__ (4 points)\n"
    )
    lines = succeed(run(sys.executable, "main.py", cwd=write(work, contents(SOLUTION)))).stdout.splitlines()
    assert len(lines) == len(ASSIGNMENT.parts) and lines[0] == "(1.00, 23.20)"


def test_every_way_of_importing_a_neighbour_becomes_the_one_that_always_works():
    lab = Assignment("Lab", package="lab", parts=["lists", "bank"], given=["sums.py"])
    lines = {
        "from .lists import top": "from lab.lists import top",
        "from lists import top": "from lab.lists import top",
        "    from . import sums": "    from lab import sums",
        "import bank as b": "from lab import bank as b",
        "import sums  # given": "from lab import sums  # given",
        "import banker": "import banker",
        "from math import pi": "from math import pi",
    }
    assert with_full_imports("\n".join(lines), lab).splitlines() == list(lines.values())


def test_main_runs_for_every_kind_of_case(tmp_path):
    succeed(grader("new", tmp_path / "lab3"))
    course = load_course(assignment=tmp_path / "lab3")
    cases = [case for task in course.tasks for check in task.checks for case in check.cases]
    program = [
        "from lab3.bank import *",
        "from lab3.words import *",
        *(line for case in cases for line in example_lines(case)),
    ]
    done = succeed(run(sys.executable, "-c", "\n".join(program), cwd=tmp_path / "lab3/solution", input="Ada\nBo\n"))
    assert all(text in done.stdout for text in ("It raised ValueError", "\n['OH', 'NO']\n", "Hi, Bo!\n", "\n15\n9\n"))
    assert "None" not in done.stdout


def test_work_begun_on_a_starter_with_dotted_imports_grades_as_before(tmp_path):
    ball = changed("ball", "from collisions.twod", "from .twod")
    report = graded(submission(tmp_path / "work", ball=ball), "--public")
    assert report["score"] == report["max_score"] and not report["notes"]


def test_points_follow_the_config_and_a_needed_part_comes_along(tmp_path):
    write(tmp_path, {"course.toml": 'parts = ["ball"]\n[points]\n"Ball.to_string" = 1'})
    files = contents(built("starter", tmp_path / "out", "--config", tmp_path / "course.toml") / "collisions")
    assert set(files) == {"__init__.py", "collisions.py", "twod.py", "ball.py"}
    assert b'"Task Ball.to_string (1 point)"' in files["ball.py"]
    assert b'"Task TwoD.diff (0 points)"' in files["twod.py"] and b"earns no points now" in files["twod.py"]


def test_a_second_build_updates_its_own_files_and_keeps_all_others(tmp_path):
    out = built("starter", tmp_path / "out", "--parts", "twod,ball,frames,events")
    edit(out / "collisions/events.py", "# Name:", "# Name: An Invented Student")
    write(tmp_path, {"out/notes.txt": "mine", "course.toml": '[points]\n"TwoD.diff" = 9'})
    files = contents(built("starter", out, "--config", tmp_path / "course.toml"))
    assert b"TwoD.diff (9 points)" in files["collisions/twod.py"] and "collisions/frames.py" not in files
    assert b"Invented" in files["collisions/events.py"] and files["notes.txt"] == b"mine"


@pytest.mark.parametrize("earlier_build", [True, False])
def test_it_never_replaces_edited_work(tmp_path, earlier_build):
    if earlier_build:
        built("starter", tmp_path)
    before = contents(write(tmp_path, {"collisions/ball.py": "# a week's work"}))
    done = grader("build", "starter", "--out", tmp_path, "--parts", "all")
    assert done.returncode == 2 and "'collisions/ball.py'" in done.stderr
    assert contents(tmp_path) == before


def test_it_removes_no_file_that_it_did_not_write(tmp_path):
    same = (STARTER / "collisions/events.py").read_bytes()
    out = write(tmp_path, {"out/collisions/events.py": same, "outside.py": same}) / "out"
    built("starter", out, "--parts", "events")
    line = next(line for line in (STARTER / ".built").read_text().splitlines() if line.endswith("events.py"))
    with open(out / ".built", "a") as record:
        record.write(line.replace("collisions/events.py", "../outside.py\n"))
    built("starter", out, "--parts", "twod")
    assert (out / "collisions/events.py").exists() and (tmp_path / "outside.py").exists()


@pytest.mark.parametrize(
    ("kind", "out", "message"),
    [
        ("student", "handed_in.zip", "not an earlier build"),
        ("gradescope", "damaged.zip", "not an earlier build"),
        ("student", "notes.txt", "must name a .zip file"),
        ("gradescope", "folder.zip", "must name a .zip file"),
        ("starter", "notes.txt", "Cannot"),
        ("handout", "folder.zip", "Cannot"),
    ],
)
def test_a_wrong_out_is_refused_in_one_line_and_loses_nothing(tmp_path, kind, out, message):
    with zipfile.ZipFile(tmp_path / "handed_in.zip", "w") as archive:
        archive.writestr("collisions/ball.py", "# a week's work")
    before = contents(write(tmp_path, {"damaged.zip": "PK", "notes.txt": "mine", "folder.zip/index.html/a": "mine"}))
    done = grader("build", kind, "--out", out, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr and len(done.stderr.splitlines()) == 1
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_an_earlier_zip_is_replaced_unless_something_was_added_to_it(tmp_path):
    out = built("gradescope", tmp_path / "upload.zip", "--parts", "items", *shop.ASSIGNMENT)
    first = out.read_bytes()
    assert built("gradescope", out, *shop.ASSIGNMENT).read_bytes() != first
    with zipfile.ZipFile(out, "a") as archive:
        archive.writestr("syllabus.txt", "mine")
    assert grader("build", "gradescope", "--out", out).returncode == 2
