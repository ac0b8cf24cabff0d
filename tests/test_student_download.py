"""The students' download, unpacked and used in a Python that has only pytest and pytest-timeout."""

import ast
import json
import zipfile

import pytest
from builds import REVERSED_DIFF, built, contents, copy_of_kit, edit, succeed, unpacked
from commands import SOLUTION, changed, environment, graded, grader, source, submission, write

from grader.checks import ASSIGNMENT
from grader.tools.build.leaks import find_leaks

pytest_plugins = ["builds"]
DIFF = "        return TwoD(self.x - other.x"


def test_it_holds_the_chosen_parts_and_nothing_of_the_staffs(download):
    names = set(contents(download))
    assert {name.split("/")[0] for name in names} == {
        *("README.md", "collisions", "main.py", "handout", "grader", "pytest.ini"),
        *(".github", ".gitlab-ci.yml", ".gitignore"),
    }
    assert {"collisions/ball.py", "handout/index.html", "handout/ball.md", "grader/checks/test_ball.py"} <= names
    assert not [name for name in names if any(word in name for word in ("staff", ".toml", "frames", "snooker"))]


def test_every_import_of_the_graders_own_code_leads_to_a_file_in_it(download):
    for path in download.glob("grader/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level and node.module and path.name != "driver.py":
                target = path.parents[node.level - 1].joinpath(*node.module.split("."))
                assert target.is_dir() or target.with_suffix(".py").is_file(), f"{path.name} imports {node.module}"


def test_untouched_it_is_a_short_list_of_things_to_do(home, download):
    done = home.run("pytest", cwd=download)
    assert done.returncode == 1 and done.stdout.endswith("Score: 0/100\n")
    assert done.stdout.count("to do") == 12 and len(done.stdout.splitlines()) <= 40
    assert "Note:" not in done.stdout
    assert "Not written yet" in succeed(home.run("python main.py", cwd=download)).stdout


def test_solved_it_earns_full_marks_from_either_folder_and_plays(home, download):
    submission(download)
    for folder in (download, download / "collisions"):
        assert succeed(home.run("pytest", cwd=folder)).stdout.endswith("Score: 100/100\n")
    assert "(1.00, 23.20)" in succeed(home.run("python main.py", cwd=download)).stdout
    succeed(home.run("python -m grader play . --scene box --out box.html", cwd=download))
    assert "<canvas" in (download / "box.html").read_text(encoding="utf-8")
    for command in ("grade .", "play . --scene gas --out gas.html"):
        done = home.run(f"python -m grader {command}", cwd=download)
        assert done.returncode in (1, 2) and "Traceback" not in done.stderr
    assert graded(download)["score"] == 100, "handed in whole"


def test_it_gives_the_feedback_and_hints_of_a_public_run(home, download):
    submission(download, twod=changed("twod", *REVERSED_DIFF))
    staff = grader("grade", download, "--public").stdout
    assert "Hint: " in staff and "official run tries more" in staff
    assert home.run("pytest", cwd=download).stdout.endswith(staff)


def test_a_task_a_file_or_the_last_failures_can_be_run_alone(home, download):
    submission(download, ball=changed("ball", "{self.mass:.2f}", "{self.mass}"))
    assert succeed(home.run("pytest --task Ball.contact_wall", cwd=download)).stdout.endswith("Score: 12/12\n")
    assert succeed(home.run("pytest collisions/twod.py", cwd=download)).stdout.endswith("Score: 30/100\n")
    assert home.run("pytest collisions", cwd=download).stdout.endswith("Score: 94/100\n")
    again = home.run("pytest --last-failed", cwd=download)
    assert again.returncode == 1 and "Start with Ball.to_string" in again.stdout


def test_a_students_own_tests_run_only_when_named(home, download):
    write(
        submission(download), {"test_mine.py": "from collisions.twod import TwoD\ndef test_x(): assert TwoD(1).x == 2"}
    )
    succeed(home.run("pytest", cwd=download))
    done = home.run("pytest test_mine.py", cwd=download)
    assert "1 failed" in done.stdout and "Score" not in done.stdout


def test_the_debugger_opens_in_the_task_that_was_asked_for(home, download):
    twod = changed("twod", "{self.x:.2f}", "{self.x}")  # an earlier task fails too
    submission(download, twod=twod, ball=changed("ball", "at_side or", "at_side and"))
    done = home.run("pytest --task Ball.contact_wall --in-process --pdb", cwd=download, input="p 6 * 7, xdim\nq\n")
    assert "ball.py(" in done.stdout and "-> at_side = " in done.stdout and "(Pdb) (42, " in done.stdout
    assert "Left the debugger" in done.stdout and "INTERNALERROR" not in done.stdout


def test_a_breakpoint_stops_in_process_and_is_passed_over_otherwise(home, download):
    submission(download, twod=changed("twod", DIFF, f"        breakpoint()\n{DIFF}"))
    done = home.run("pytest --task TwoD.diff --in-process", cwd=download, input="p other\nq\n")
    assert "(Pdb) TwoD(" in done.stdout and done.stdout.count("(Pdb)") == 2 and "Left the debugger" in done.stdout
    succeed(home.run("pytest --task TwoD.diff", cwd=download))


def test_an_endless_loop_ends_in_process_too_and_settings_come_along(home, tmp_path):
    config = 'title = "Week 3"\nparts = ["twod"]\nshow_hints = false\npoints.TwoD.mult = 25\nlimits.cpu_seconds = 0.5\n'
    write(tmp_path, {"a.toml": f"seed = 918273645\n{config}", "b.toml": config})
    first, second = (built("student", tmp_path / f"{name}.zip", "--config", tmp_path / f"{name}.toml") for name in "ab")
    assert first.read_bytes() == second.read_bytes(), "it depends on the seed or the clock"
    work = unpacked(first, tmp_path / "work")
    assert json.loads((work / "grader/course.json").read_bytes())["hint_tables"] == {}
    submission(work, twod=changed("twod", *REVERSED_DIFF), ball=None)
    done = home.run("pytest", cwd=work)
    assert "Week 3" in done.stdout and "Hint" not in done.stdout and done.stdout.endswith("Score: 45/50\n")
    submission(work, twod=changed("twod", DIFF, f"        while True: pass\n{DIFF}"), ball=None)
    assert "0/5  timeout" in home.run("pytest --in-process", cwd=work).stdout


def test_every_part_works_in_it(home, tmp_path):
    work = unpacked(built("student", tmp_path / "all.zip", "--parts", "all"), tmp_path / "work")
    assert succeed(home.run("pytest", cwd=write(work, contents(SOLUTION)))).stdout.endswith("Score: 300/300\n")


@pytest.mark.parametrize(
    ("kind", "file", "old", "new", "message"),
    [
        ("student", "solution/collisions/twod.py", *REVERSED_DIFF, "would not earn full marks. TwoD.diff/"),
        ("gradescope", "solution/collisions/twod.py", "self.x - other.x", "1 / 0", "would not earn full marks"),
        ("student", "grader/tools/build/package.py", ' "compare.py",', "", "compare"),
        ("gradescope", "grader/tools/build/package.py", ' "answers.py",', "", "No module named 'grader.answers'"),
        ("student", "handout/twod.md", "# Part 1", f"TwoD( {REVERSED_DIFF[0]} )\n# Part 1", "leak: handout/twod.md"),
        (
            *("student", "solution/collisions/twod.py", "class TwoD:"),
            "def minus(a, b):\n    return TwoD(a.x - b.x, a.y - b.y + 0.0 * b.y)\n\n\nclass TwoD:",
            "leak: collisions/twod.py",
        ),
    ],
    ids=[
        "wrong solution",
        "solution raises",
        "unlisted file",
        "unlisted for staff",
        "answer in the handout",
        "public helper",
    ],
)
def test_a_faulty_kit_is_not_built(tmp_path, kind, file, old, new, message):
    kit = copy_of_kit(tmp_path)
    edit(kit / file, old, new)
    write(kit, {"course.toml": 'parts = ["twod"]\nshow_hints = false'})
    arguments = "build", kind, "--config", "course.toml", "--out", "out.zip"
    done = grader(*arguments, cwd=kit, env=environment(PYTHONPATH=str(kit)))
    assert done.returncode == 2 and message in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (kit / "out.zip").exists()


@pytest.mark.parametrize("module", [path.stem for path in sorted(SOLUTION.glob("collisions/[a-z]*.py"))])
def test_a_copy_of_any_part_is_a_leak_however_it_is_spaced(module):
    assert find_leaks(
        {"notes.txt": source(module).replace("    ", "\t").replace("\n", "  # mine\r\n").encode()}, ASSIGNMENT
    )


def test_unzipped_files_can_be_read_and_edited(download_zip):
    with zipfile.ZipFile(download_zip) as archive:
        assert {info.external_attr >> 16 for info in archive.infolist()} == {0o100644}
