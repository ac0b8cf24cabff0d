"""What the students' download holds, when it is not built, and pytest inside it."""

import ast
import json
import re
import shutil
import zipfile

import pytest
import shop
import yaml
from builds import built, contents, copy_of_kit, edit, succeed, unpacked
from commands import SOLUTION, environment, graded, grader, source, submission, write
from desk import WRONG_COST, WRONG_DISCOUNT, python

from grader.checks import ASSIGNMENT
from grader.tools.build.leaks import find_leaks
from grader.tools.settings.config import load_course

pytest_plugins = ["builds", "desk"]


def pytest_in(folder, *arguments, **options):
    return python("-m", "pytest", *arguments, cwd=folder, **options)


def test_it_holds_the_students_files_and_no_word_of_another_assignment_or_of_scenes(lab_download):
    files = contents(lab_download)
    assert {name.split("/")[0] for name in files} == {
        *("README.md", "shop", "main.py", "check.py", "hand_in.py", "handout", "grader", "pytest.ini"),
        *(".github", ".gitlab-ci.yml", ".gitignore", ".vscode"),
    }
    assert not [name for name in files if re.search(r"staff|\.toml|tools", name)]
    assert not [name for name, text in files.items() if re.search(rb"(?i)collision|\bballs?\b|grader play", text)]
    assert "grader/__main__.py" not in files


def test_every_import_of_the_graders_own_code_leads_to_a_file_in_it(lab_download):
    for path in lab_download.glob("grader/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level and node.module:
                target = path.parents[node.level - 1].joinpath(*node.module.split("."))
                assert target.is_dir() or target.with_suffix(".py").is_file(), f"{path.name} imports {node.module}"


def test_pytest_gives_the_public_report_from_the_packages_folder_too_and_with_xdist(desk):
    shop.submission(desk, WRONG_COST)
    write(desk, {"test_mine.py": "from shop.items import Item\ndef test_x(): assert Item('a', 1, 1).count == 2"})
    staff = shop.grader("grade", desk, "--public").stdout
    assert "Hint: " in staff and pytest_in(desk / "shop", "-p", "xdist", "-n", "2").stdout.endswith(staff)
    mine = pytest_in(desk, "test_mine.py")
    assert "1 failed" in mine.stdout and "Score" not in mine.stdout, "a student's own tests run only when named"


@pytest.mark.slow
def test_a_file_or_the_last_failures_can_be_run_alone_and_give_no_score(desk):
    shop.submission(desk, WRONG_DISCOUNT)
    assert pytest_in(desk, "shop/items.py").stdout.endswith("Run them all for your score.\nChecks passed: 5 of 6\n")
    again = pytest_in(desk, "--last-failed")
    assert "Start with items.discounted" in again.stdout and again.stdout.endswith("Checks passed: 0 of 1\n")


@pytest.mark.slow
def test_from_the_folder_above_pytest_says_where_to_go(desk):
    done = pytest_in(desk.parent)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and len(done.stdout.splitlines()) < 10
    assert f"start pytest in the folder that holds it: {desk}" in done.stdout


def test_the_debugger_opens_in_the_call_that_fails(desk):
    shop.submission(desk, WRONG_COST | {"Item.label": "return ''"})  # an earlier task fails too
    done = python("check.py", "--task", "Item.cost", "--in-process", "--pdb", cwd=desk, input="p self\nq\n")
    assert "-> cost = self.price" in done.stdout and "(Pdb) Item('tea', 2.5, 3)" in done.stdout
    assert "Left the debugger" in done.stdout and "INTERNALERROR" not in done.stdout


@pytest.mark.slow
def test_a_breakpoint_stops_in_process_and_is_passed_over_otherwise(desk):
    shop.submission(desk, {"items.discounted": "breakpoint()\nreturn amount * (1 - percent / 100)"})
    done = pytest_in(desk, "--task", "items.discounted", "--in-process", input="p amount\nq\n")
    assert "(Pdb) 80" in done.stdout and done.stdout.count("(Pdb)") == 2 and "Left the debugger" in done.stdout
    succeed(python("check.py", cwd=desk))


def test_in_process_any_text_can_be_printed_and_a_stray_input_is_skipped(desk):
    items = shop.changed("items", "        return self.price *", '        print("Δv")\n        return self.price *')
    shop.submission(desk, items=items + "\nname = input()\n")
    done = succeed(pytest_in(desk, "--in-process", variables={"PYTHONIOENCODING": "cp1252"}))
    assert "\\u0394v" in done.stdout and "was skipped: `name = input()`" in done.stdout


@pytest.fixture(scope="module")
def fuller(tmp_path_factory):
    """The lab with given files and an allowed package, and two builds that differ in the staff's settings."""
    folder = tmp_path_factory.mktemp("fuller")
    lab = shutil.copytree(shop.LAB, folder / "lab")
    edit(lab / "checks/__init__.py", '"orders"]', '"orders"], given=["rate.txt", "sums.py"], imports=["iniconfig"]')
    items = shop.changed("items", "percent / 100", "percent / sums.hundred()").replace(
        "\n\n", "\n\nfrom . import sums\n", 1
    )
    given = {
        "rate.txt": "100",
        "sums.py": 'def hundred():\n    """Given: leave it."""\n    return int(open("rate.txt").read())',
    }
    write(lab / "solution/shop", given | {"items.py": items, "__init__.py": "CURRENCY = 'EUR'\n"})
    config = 'assignment = "lab"\ntitle = "Week 3"\nparts = ["items"]\npython = "3.12"\nshow_hints = false\n'
    config += "points.Item.label = 25\nlimits.cpu_seconds = 0.5\n"
    write(folder, {"a.toml": f'seed = 918273645\ngradebook.column = "Secret"\n{config}', "b.toml": config})
    return lab, [built("student", folder / f"{name}.zip", "--config", folder / f"{name}.toml") for name in "ab"]


@pytest.mark.slow
def test_the_courses_settings_come_along_and_the_staffs_do_not(fuller, tmp_path):
    _, (first, second) = fuller
    assert first.read_bytes() == second.read_bytes(), "it depends on the seed or the clock"
    with zipfile.ZipFile(first) as archive:
        assert {info.external_attr >> 16 for info in archive.infolist()} == {0o100644}
    files, packages = contents(unpacked(first, tmp_path)), "pytest pytest-timeout iniconfig"
    assert json.loads(files["grader/course.json"])["hint_tables"] == {}
    assert not [name for name in files if "orders" in name]
    steps = yaml.safe_load(files[".github/workflows/check.yml"])["jobs"]["check"]["steps"]
    assert steps[1]["with"]["python-version"] == "3.12" and steps[2]["run"] == f"pip install {packages}"
    job = yaml.safe_load(files[".gitlab-ci.yml"])["check"]
    assert job["image"] == "python:3.12-slim" and job["script"][0] == f"pip install {packages}"
    assert packages in files["README.md"].decode()
    assert python("-S", "check.py", cwd=tmp_path).stdout.count(f"install --upgrade {packages}\n") == 1


@pytest.mark.slow
def test_given_files_serve_the_run_button_and_the_checks_keep_their_own_copy(fuller, tmp_path):
    lab, (archive, _) = fuller
    work = unpacked(archive, tmp_path)
    assert "\nfrom shop import sums\n" in (work / "shop/items.py").read_text("utf-8")
    items = (lab / "solution/shop/items.py").read_text("utf-8").replace("from . import", "from shop import CURRENCY,")
    write(work, {"shop/items.py": f'{items}\nif __name__ == "__main__":\n    print(discounted(80, 25), CURRENCY)'})
    for folder in (work, work / "shop"):
        assert succeed(python(work / "shop/items.py", cwd=folder)).stdout == "60.0 EUR\n"
    endless = shop.with_body(items, "cost", "while True:\n    pass")
    write(work, {"shop/rate.txt": "1", "rate.txt": "1", "shop/sums.py": "", "shop/items.py": endless})
    done = pytest_in(work, "--in-process")
    assert "Week 3" in done.stdout and "in cost: while True:" in done.stdout and done.stdout.endswith("Score: 55/65\n")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("solution/shop/items.py", "self.price * self.count", "self.price", "would not earn full marks. Item.cost/"),
        (
            "handout/items.md",
            "# Part 1",
            "amount * (1 - percent / 100)  Item(self.name, self.price, self.count * factor)\n# Part 1",
            "leak: handout/items.md",
        ),
        (
            "solution/shop/items.py",
            "class Item:",
            "def net(a, b):\n    return a.price * a.count - b.price * b.count\n\n\nclass Item:",
            "leak: shop/items.py",
        ),
    ],
    ids=["wrong solution", "answer in the handout", "public helper"],
)
def test_a_faulty_assignment_is_not_built(tmp_path, file, old, new, message):
    edit(shutil.copytree(shop.LAB, tmp_path / "lab") / file, old, new)
    done = grader("build", "student", "--assignment", tmp_path / "lab", "--out", tmp_path / "out.zip")
    assert done.returncode == 2 and message in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "out.zip").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "file", "old", "new", "message"),
    [
        ("gradescope", "solution/collisions/twod.py", "self.x - other.x", "1 / 0", "ZeroDivisionError"),
        (
            "student",
            "grader/tools/build/package.py",
            '"__main__.py"',
            '"compare.py"',
            "compare",
        ),
        (
            "gradescope",
            "grader/tools/build/package.py",
            '"__main__.py"',
            '"answers.py"',
            "No module named 'grader.answers'",
        ),
    ],
    ids=["solution raises", "file not shipped", "file not shipped to Gradescope"],
)
def test_a_faulty_kit_is_not_built(tmp_path, kind, file, old, new, message):
    kit = copy_of_kit(tmp_path)
    edit(kit / file, old, new)
    write(kit, {"course.toml": 'parts = ["twod"]\nshow_hints = false'})
    arguments = "build", kind, "--config", "course.toml", "--out", "out.zip"
    done = grader(*arguments, cwd=kit, env=environment(PYTHONPATH=str(kit)))
    assert done.returncode == 2 and message in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (kit / "out.zip").exists()


@pytest.mark.parametrize("module", ASSIGNMENT.parts)
def test_a_copy_of_any_part_is_a_leak_however_it_is_spaced(module):
    copy = source(module).replace("    ", "\t").replace("\n", "  # mine\r\n")
    leaks = list(find_leaks({"notes.txt": copy.encode()}, load_course()))
    assert any(f"of the solution's {module}.py" in leak for leak in leaks)


@pytest.mark.slow
def test_collisions_needs_only_pytest_and_pytest_timeout_from_the_starter_to_the_animation(home, download):
    names = set(contents(download))
    assert {"collisions/ball.py", "handout/index.html", "handout/ball.md", "grader/checks/test_ball.py"} <= names
    assert not [name for name in names if any(word in name for word in ("staff", ".toml", "frames", "snooker"))]
    done = home.run("python check.py", cwd=download)
    assert done.returncode == 1 and not done.stderr and "<math" in (download / "feedback.html").read_text("utf-8")
    assert "Not written yet" in succeed(home.run("python main.py", cwd=download)).stdout
    succeed(home.run("pytest", cwd=submission(download)))
    succeed(home.run("python collisions/ball.py", cwd=download))
    succeed(home.run("python hand_in.py", cwd=download))
    (play,) = re.findall(r"`(python -m grader play .* --out (.*))`", (download / "README.md").read_text("utf-8"))
    succeed(home.run(play[0], cwd=download))
    assert "<canvas" in (download / play[1]).read_text(encoding="utf-8")
    for command in ("grade .", "play . --scene gas --out gas.html"):
        done = home.run(f"python -m grader {command}", cwd=download)
        assert done.returncode == 2 and "Traceback" not in done.stderr
    for handed_in in (download, download / "hand-in.zip"):
        report = graded(handed_in)
        assert report["score"] == report["max_score"] and not report["notes"]


@pytest.mark.slow
def test_every_part_works_in_it(home, tmp_path):
    work = unpacked(built("student", tmp_path / "all.zip", "--parts", "all"), tmp_path / "work")
    assert "Snooker" in succeed(home.run("python check.py", cwd=write(work, contents(SOLUTION)))).stdout
