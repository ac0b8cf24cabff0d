"""A student's desk: the lab's download, unzipped. A test module asks with `pytest_plugins = ["desk"]`.

PYTEST_DONT_REWRITE, or pytest warns that a test module has imported this first.
"""

import compileall
import shutil
import sys

import pytest
import shop
from builds import built, unpacked
from commands import environment, run

WRONG_COST = {"Item.cost": "cost = self.price\nreturn cost"}  # right for one piece; it scores 94 in the official run
WRONG_DISCOUNT = {"items.discounted": "return amount"}  # nothing else calls it, so it scores 90 anywhere


def python(*arguments, cwd, variables=(), program=sys.executable, **options):
    """Run a Python that cannot see the checkout, and whose pytest loads no plugin but pytest-timeout."""
    env = {name: value for name, value in environment().items() if name != "PYTHONPATH"}
    env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "-p timeout"} | dict(variables)
    return run(program, *arguments, cwd=cwd, env=env, **options)


def line_of(path, text):
    """Return the number of the first line of a file that holds some text."""
    return next(number for number, line in enumerate(path.read_text("utf-8").splitlines(), 1) if text in line)


@pytest.fixture(scope="session")
def lab_download(tmp_path_factory):
    """The lab's download, unzipped and compiled once. No test changes it."""
    folder = tmp_path_factory.mktemp("lab")
    download = unpacked(built("student", folder / "lab.zip", *shop.ASSIGNMENT), folder / "download")
    compileall.compile_dir(download / "grader", quiet=2)
    return download


@pytest.fixture
def desk(lab_download, tmp_path):
    """A copy of that, in a folder with an everyday name."""
    return shutil.copytree(lab_download, tmp_path / "Zoë's work" / "lab 1")
