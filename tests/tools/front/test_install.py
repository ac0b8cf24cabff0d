"""Installed outside the checkout, from a wheel and from a git URL alike, the kit grades and builds."""

import json
import re
import sys

import pytest
from builds import REVERSED_DIFF, Venv, contents, copy_of_kit, succeed
from commands import KIT, changed, failing, run, submission

pytest_plugins = ["builds"]
pytestmark = pytest.mark.slow
NAME = "collisions-course-kit"


@pytest.fixture(scope="module")
def staff(tmp_path_factory):
    """One environment for both ways to install, so that the dependencies are fetched once."""
    return Venv(tmp_path_factory.mktemp("staff"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, staff, tmp_path_factory):
    kit = copy_of_kit(tmp_path_factory.mktemp("kit"))
    if request.param == "wheel":
        succeed(run(sys.executable, "-m", "build", "--wheel", cwd=kit))
        staff.pip("install", *kit.glob("dist/*.whl"))
    else:
        git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"
        for command in ("init", "add .", "commit -m Kit"):
            succeed(run(*git, *command.split(), cwd=kit))
        staff.pip("install", f"git+{kit.as_uri()}")
    kit.rename(kit.with_name(f"{kit.name}-gone"))
    yield staff
    staff.pip("uninstall", "--yes", NAME)


def test_it_installs_no_name_but_grader(installed):
    code = f"from importlib.metadata import files; print(*{{file.parts[0] for file in files('{NAME}')}})"
    names = succeed(installed.run("python -c", code, cwd=installed.folder)).stdout.split()
    assert [name for name in names if not re.fullmatch(r"\.\.|.*\.dist-info", name)] == ["grader"]  # .. is the command


def test_it_grades(installed, tmp_path):
    submission(tmp_path / "work", twod=changed("twod", *REVERSED_DIFF))
    done = installed.run("grader grade work --html feedback.html --json report.json", cwd=tmp_path)
    assert done.returncode == 1 and "Hint: " in done.stdout and "Score: " in done.stdout
    assert list(failing(json.loads((tmp_path / "report.json").read_bytes()))) == ["TwoD.diff"]
    assert "TwoD.diff" in (tmp_path / "feedback.html").read_text(encoding="utf-8")


def test_it_builds_the_same_bytes_as_the_checkout(installed, download_zip, tmp_path):
    for build in ("student --out s.zip", "gradescope --out g.zip", "handout --out site", "starter --parts all --out s"):
        succeed(installed.run(f"grader build {build}", cwd=tmp_path))
    assert (tmp_path / "s.zip").read_bytes() == download_zip.read_bytes()
    assert contents(tmp_path / "s") == contents(KIT / "starter")
    assert (tmp_path / "site/figures/ball-box.svg").is_file()


def test_it_starts_builds_and_grades_another_assignment(installed, tmp_path):
    succeed(installed.run("grader new lab3", cwd=tmp_path))
    for command in (
        "audit --task words.count --seeds 1 --no-mutants",
        "build student --out s.zip",
        "build gradescope --out g.zip",
        "grade lab3/solution",
    ):
        succeed(installed.run(f"grader {command} --assignment lab3", cwd=tmp_path))
