"""check.py, hand_in.py and the Run button, as a student meets them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from html import unescape
from pathlib import Path

import pytest
import shop
from builds import Venv, succeed
from commands import environment, run, write
from desk import WRONG_COST, WRONG_DISCOUNT, python

pytest_plugins = ["desk"]
# IDLE runs a file with streams that are no files, and that claim to be terminals. It hides a long write.
IDLE = """
import io, runpy, sys
class Window(io.TextIOBase):
    encoding = "utf-8"
    def isatty(self): return True
    def write(self, text):
        lines = text.splitlines(True)
        return real.write("Squeezed text" if len(lines) > 5 else "".join("idle> " + line for line in lines))
real, sys.argv = sys.stdout, sys.argv[1:]
sys.stdout = sys.stderr = Window()
sys.__stdout__ = sys.__stderr__ = None
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def command_in(advice):
    """Return the one command that some advice gives."""
    (command,) = re.findall(r"^    (.+)", advice, re.MULTILINE)
    return command


def test_from_the_starter_to_the_zip(desk, tmp_path):
    first = python(desk / "check.py", cwd=tmp_path)
    assert first.returncode == 1 and first.stdout.count("to do") == 10 and len(first.stdout.splitlines()) <= 30
    assert first.stdout.endswith("Start with Item.__init__: not written yet.\nScore: 0/100\n")
    assert "These files are the starter" in (desk / "feedback.html").read_text("utf-8")

    shop.submission(desk, WRONG_DISCOUNT, orders=None)  # handed in early, with orders.py untouched
    early = succeed(python(desk / "hand_in.py", cwd=tmp_path)).stdout
    assert "Score: 40/100" in early and "shop/items.py" in early and str(desk / "hand-in.zip") in early

    done = python("../check.py", cwd=shop.submission(desk, orders=None) / "shop")
    assert done.stdout.endswith("Score: 50/100\n"), "the old zip is no rival to the folder"

    shop.submission(desk)
    assert "Score: 100/100" in succeed(python("hand_in.py", cwd=desk)).stdout
    assert shop.graded(desk / "hand-in.zip")["score"] == shop.graded(desk)["score"] == 100
    assert not list(tmp_path.glob("*.html")) + list(tmp_path.glob("*.zip"))


def test_the_page_at_home_links_to_each_rule_and_the_report_is_the_public_one(desk):
    done = python("check.py", cwd=shop.submission(desk, WRONG_COST))
    staff = shop.grader("grade", desk, "--public").stdout
    assert "Hint: " in staff and re.sub(r"To step through your code.*\n.*feedback.html\n\n", "", done.stdout) == staff
    links = re.findall(r'href="(handout/[^"#]+)#?([^"]*)"', (desk / "feedback.html").read_text("utf-8"))
    assert ("handout/index.html", "") in links and len(links) > 1
    for file, anchor in links:
        assert not anchor or f'id="{unescape(anchor)}"' in (desk / file).read_text("utf-8")


def test_the_zip_holds_the_work_and_what_it_imports_and_nothing_else(desk):
    items = "import sums\n" + shop.modules_with({"Item.cost": "return sums.product(self.price, self.count)"})["items"]
    others = {"sums.py": "from more import product", "more.py": "from operator import mul as product"}
    junk = dict.fromkeys(["notes.py", "random.py", "json.py", "shop/.old/items.py", "shop/film.mp4"], "1 / 0")
    write(shop.submission(desk, items=items), others | junk)
    os.utime(desk / "shop/items.py", (0, 0))  # before the first date that a zip can hold
    assert "Score: 100/100" in succeed(python("hand_in.py", cwd=desk)).stdout
    with zipfile.ZipFile(desk / "hand-in.zip") as archive:
        package = {f"shop/{name}.py" for name in ("__init__", "items", "orders", "shop")}
        assert set(archive.namelist()) == package | set(others)
    before = (desk / "hand-in.zip").read_bytes()
    shutil.rmtree(desk / "shop")
    done = python("hand_in.py", cwd=desk)
    assert done.returncode == 2 and "Nothing was written" in done.stderr
    assert (desk / "hand-in.zip").read_bytes() == before


def test_in_idle_it_prints_no_colour_codes_and_a_locked_page_loses_no_report(desk):
    (desk / "feedback.html").mkdir()
    done = python("-c", IDLE, "check.py", cwd=shop.submission(desk), variables={"TERM": "xterm"})
    assert done.returncode == 0 and "idle> Score: 100/100" in done.stdout and "\033" not in done.stdout
    assert "Cannot write" in done.stdout


@pytest.mark.slow
def test_check_takes_a_task_another_zip_and_pytests_options(desk, tmp_path):
    shutil.make_archive(tmp_path / "other", "zip", shop.submission(tmp_path / "other", WRONG_DISCOUNT))
    done = python(desk / "check.py", "--submission", "other.zip", "--task", "items.discounted", cwd=tmp_path)
    assert done.stdout.endswith("This counts 1 of the 10 tasks. Run them all for the whole score.\nScore: 0/10\n")
    done = python(shop.submission(desk) / "check.py", "-k", "pieces", cwd=tmp_path)
    assert done.returncode == 0 and done.stdout.endswith("Checks passed: 2 of 2\n")


@pytest.mark.parametrize("script", ["check.py", "hand_in.py"])
def test_run_from_inside_the_zip_it_says_to_unzip(lab_download, tmp_path, script):
    done = python(shutil.copy(lab_download / script, tmp_path), cwd=tmp_path)
    assert done.returncode == 2 and "Extract All" in done.stdout


def test_a_missing_package_or_an_old_pytest_gets_the_command_that_cures_it(desk, tmp_path):
    bare = Venv(tmp_path / "bare").scripts / "python"
    write(tmp_path, {"lib/pip/__init__.py": "", "old/pytest.py": "__version__ = '7.4.0'", "old/pytest_timeout.py": ""})
    needs = json.loads((desk / "grader/needs.json").read_bytes())
    assert needs["install"] == ["pytest", "pytest-timeout"]
    for folders, problem in (["lib"], "need pytest and pytest-timeout,"), (["lib", "old"], "this Python has 7.4.0"):
        path = os.pathsep.join(str(tmp_path / folder) for folder in folders)
        done = python("check.py", cwd=desk, program=bare, variables={"PYTHONPATH": path})
        assert done.returncode == 2 and problem in done.stdout and not done.stderr
        assert command_in(done.stdout) == f"{bare} -m pip install --upgrade pytest pytest-timeout"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it pastes the command into sh")
def test_where_pip_refuses_the_command_makes_a_venv_that_is_then_used(desk, tmp_path):
    marked = "import sysconfig; get = sysconfig.get_path\n"
    marked += f"sysconfig.get_path = lambda name, *more: {str(tmp_path)!r} if name == 'stdlib' else get(name, *more)\n"
    write(tmp_path, {"EXTERNALLY-MANAGED": ""})
    system = {"program": os.path.realpath(sys._base_executable), "cwd": shop.submission(desk)}
    advice = python("-S", "-c", f"{marked}import runpy; runpy.run_path('check.py', run_name='__main__')", **system)
    assert advice.returncode == 2 and " -m venv " in command_in(advice.stdout)
    succeed(run("sh", "-c", command_in(advice.stdout), cwd=tmp_path, env=environment(PIP_COMPILE="0")))
    assert succeed(python("-S", "check.py", **system)).stdout.endswith("Score: 100/100\n")
    assert "idle> Score: 100/100" in succeed(python("-S", "-c", IDLE, "hand_in.py", **system)).stdout


def oldest_python():
    """Return the oldest Python from 3.5 to 3.9 that works here, pyenv's or on PATH, or else skip the test."""
    found = sorted(Path.home().glob(".pyenv/versions/3.[5-9].*/bin/python"))
    found += filter(None, (shutil.which(f"python3.{minor}") for minor in range(5, 10)))
    working = (path for path in found if subprocess.run([path, "-V"], capture_output=True).returncode == 0)
    return next(working, None) or pytest.skip("no Python older than 3.10 here")


@pytest.mark.slow
def test_an_old_python_gets_a_sentence_and_a_command(desk, tmp_path):
    program, newer = oldest_python(), tmp_path / "bin" / "python3.12"
    alone = python("hand_in.py", cwd=desk, program=program, variables={"PATH": str(newer.parent)})
    assert alone.returncode == 2 and "https://www.python.org/downloads/" in alone.stdout and not alone.stderr
    newer.parent.mkdir()
    newer.symlink_to(sys.executable)
    done = python("check.py", cwd=desk, program=program, variables={"PATH": str(newer.parent)})
    assert done.returncode == 2 and "need 3.10 or later" in done.stdout and not done.stderr
    assert shlex.split(command_in(done.stdout)) == ["python3.12", str(desk / "check.py")]
    done = python("shop/orders.py", cwd=desk, program=program)
    assert "too old" in done.stderr and "Traceback" not in done.stderr


def test_run_works_on_every_file_from_any_folder_with_the_students_trials(desk, tmp_path):
    for file in (desk / "shop").glob("*.py"):
        assert succeed(python(file, cwd=tmp_path)).stdout == ""
    orders = shop.changed("orders", "from .items", "from shop.items")
    assert "from shop.items import Item" in (desk / "shop/orders.py").read_text("utf-8")
    trial = (
        'if __name__ == "__main__":\n    from shop.mine import TEA\n    print(Order(TEA, 1).total(), type(TEA) is Item)'
    )
    shop.submission(desk, orders=f"{orders}\n{trial}", mine="from shop.items import Item\nTEA = Item('tea', 2, 3)")
    for command, folder in (["orders.py"], desk / "shop"), (["shop/orders.py"], desk), (["-m", "shop.orders"], desk):
        assert succeed(python(*command, cwd=folder)).stdout == "7 True\n"
    assert succeed(python(desk / "main.py", cwd=tmp_path)).stdout == "3 tea at 2.50\n9.0\n"
    report = shop.graded(desk)
    assert report["score"] == 100 and report["notes"] == []
