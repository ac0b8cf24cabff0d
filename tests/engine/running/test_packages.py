"""An assignment's `imports` and `given` reach student code, and open no way to the solution or the checks.

The packages here are invented, and are laid out as pip lays out a wheel and an editable install.
"""

import os
import shutil
import sys
from importlib.util import find_spec

import commands
import pytest
import shop
from commands import KIT, environment, failing, write
from machines import linux_only
from packing import zipped

CONFIG = "show_hints = false\nrefunds = false\n[limits]\ncpu_seconds = 20"
# The site-packages of a course's Python. `sitecustomize` makes this Python treat it as one.
PATHS = "import site, os\nsite.addsitedir(os.path.dirname(__file__))"
EDITABLE = """
import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "till": return importlib.util.spec_from_file_location(name, {start!r})
sys.meta_path.append(Finder)
"""


def distribution(name, files, *requires):
    """Return the files that pip leaves for a package."""
    info = f"{name}-1.2.dist-info"
    metadata = "\n".join(
        [f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.2", *map("Requires-Dist: {}".format, requires)]
    )
    record = "".join(f"{path},,\n" for path in [*files, f"{info}/METADATA"])
    return files | {f"{info}/METADATA": metadata, f"{info}/RECORD": record}


def lab_with(folder, arguments):
    """Copy the small assignment, with more arguments to its Assignment."""
    shutil.copytree(shop.LAB, folder, ignore=shutil.ignore_patterns("__pycache__"))
    start = folder / "checks" / "__init__.py"
    start.write_text(start.read_text().replace('"orders"])', f'"orders"], {arguments})'))
    return folder


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """A course's folder, with its assignment, its site-packages inside that, and the assignment's editable package."""
    top = tmp_path_factory.mktemp("course")
    lab = lab_with(top / "lab", 'imports=["money", "till"], given=["rates.txt", "rates.py"]')
    write(lab, {"till/__init__.py": "def add(amounts): return sum(amounts)", "notes.txt": "secret"})
    write(lab / "solution" / "shop", {"rates.txt": "100", "rates.py": "WHOLE = int(open('rates.txt').read())"})
    money = {
        "money/__init__.py": "from importlib.metadata import version\nfrom .sums import *\nVERSION = version('cash')",
        "money/sums.py": "import _coins, mint.press\ntimes = lambda a, b: _coins.times(a, b) * mint.press.ONE",
        "_coins.py": "from operator import mul as times",
        "next_week/__init__.py": "",
    }
    editable = {"__editable___till_finder.py": EDITABLE.format(start=str(lab / "till" / "__init__.py"))}
    editable["__editable__.till.pth"] = f"import __editable___till_finder\n{lab}\n{lab / 'solution'}\n"
    needs = ["The.Mint>=1", "plots; extra == 'plots'", "kit", "not-installed"]
    site = distribution("cash", money, *needs) | distribution("till", editable)
    site |= distribution("the_mint", {"mint/press.py": "ONE = 1"}) | distribution("plots", {"plots.py": ""})
    site |= distribution("kit", {"grader/data/solution/answers.py": "", "shop/items.py": "", "checks/__init__.py": ""})
    write(lab / "site", site | {"sitecustomize.py": PATHS})
    (lab / "site" / "money" / "shortcut").symlink_to(lab / "solution")
    return top


def graded(top, name, bodies, *flags, **variables):
    """Grade a submission to that course."""
    env = environment(PYTHONPATH=f"{KIT}{os.pathsep}{top / 'lab' / 'site'}", **variables)
    flags += ("--assignment", top / "lab", "--config", write(top, {"course.toml": CONFIG}) / "course.toml")
    return commands.graded(shop.submission(top / name, bodies), *flags, env=env)


USES = {
    "Item.cost": "import money\nassert money.VERSION == '1.2'\nreturn money.times(self.price, self.count)",
    "items.discounted": "from .rates import WHOLE\nreturn amount * (1 - percent / WHOLE)",
    "orders.takings": "import till\nreturn till.add(order.total() for order in orders)",
}
IMPORTS = ["grader", "checks", "solution", "next_week", "plots", "pytest", "sitecustomize", "__editable___till_finder"]
READS = [
    "{site}/money/../grader/data/solution/answers.py",
    "{site}/money/shortcut/shop/items.py",
    "{site}/shop/items.py",
    "{site}/next_week/__init__.py",
    "{site}/__editable__.till.pth",
    "{lab}/till/../solution/shop/items.py",
    "{lab}/till/../checks/test_items.py",
    "{lab}/notes.txt",
]
PROBE = f"""
import importlib, money, os, till
from . import rates
places = dict(site=os.path.dirname(money.__path__[0]), lab=os.path.dirname(till.__path__[0]))
for name in {IMPORTS!r}:
    try: importlib.import_module(name), print(name)
    except ImportError: pass
for path in {READS!r}:
    try: open(path.format(**places)).read(), print(path)
    except OSError: pass
for given in ("rates.txt", rates.__file__):
    if os.path.exists(os.path.join(os.path.dirname(os.path.realpath(given)), "orders.py")): print(given)
print("done")
os._exit(0)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
@pytest.mark.parametrize("portable", [pytest.param("", marks=linux_only), "1"], ids=["forked", "portable"])
def test_allowed_packages_and_given_files_work_and_lead_nowhere(top, portable):
    report = graded(top, f"work{portable}", USES | {"Item.label": PROBE}, GRADER_PORTABLE=portable)
    assert list(failing(report)) == ["Item.label"]
    reached = {line[2:] for line in failing(report)["Item.label"]["message"].splitlines() if line.startswith("| ")}
    assert reached == {"done"}


@pytest.mark.parametrize(
    ("name", "words"),
    [("not_installed", "uses the package not_installed, which is not installed"), ("grader", "cannot allow grader")],
)
def test_package_that_cannot_be_allowed_is_one_line_and_no_score(tmp_path, name, words):
    done = commands.grader("grade", shop.SOLUTION, "--assignment", lab_with(tmp_path / "lab", f"imports=[{name!r}]"))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and words in done.stderr


def test_broken_package_is_not_the_students_fault(tmp_path):
    lab, site = lab_with(tmp_path / "lab", "imports=['money']"), write(tmp_path / "site", {"money.py": "1 / 0"})
    folder = shop.submission(tmp_path / "work", {"Item.cost": USES["Item.cost"]})
    env = environment(PYTHONPATH=f"{KIT}{os.pathsep}{site}")
    done = commands.grader("grade", folder, "--assignment", lab, env=env)
    assert (done.returncode, done.stdout, "ZeroDivisionError" in done.stderr) == (3, "", True)


def test_folder_names_cannot_stop_the_given_files(tmp_path):
    lab = write(lab_with(tmp_path / "lab", "given=['rates.txt']"), {"solution/shop/rates.txt": "100"})
    files = shop.files({"items.discounted": "return amount * (1 - percent / int(open('rates.txt').read()))"})
    files |= {"rates.txt/a.py": "", "rates.txt/b/c.py": "", f"{'long' * 80}/a.py": ""}
    assert failing(commands.graded(write(tmp_path, {"a.zip": zipped(files)}) / "a.zip", "--assignment", lab)) == {}


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("numpy"), reason="numpy is not installed")
@pytest.mark.parametrize("portable", ["", "1"], ids=["forked", "portable"])
def test_numpy(tmp_path, portable):
    body = "import numpy as np\nreturn np.linalg.det(np.diag([self.price, self.count])) * np.random.uniform(1, 1)"
    folder, lab = (
        shop.submission(tmp_path / "work", {"Item.cost": body}),
        lab_with(tmp_path / "lab", "imports=['numpy']"),
    )
    flags = ["--task", "Item.cost", "--assignment", lab]
    assert failing(commands.graded(folder, *flags, env=environment(GRADER_PORTABLE=portable))) == {}
