"""A student's files are found however they were handed in, and right work is right however it is laid out."""

import io
import json
import stat
import sys
import zipfile
from functools import partial

import pytest
from commands import KIT, failing, graded, run, source, submission, write
from faulty import grade, modules_with
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.calls import from_wire, show, to_wire
from grader.checks.test_twod import TwoD
from grader.compare import alike, close
from grader.engine.intake.files import File
from grader.engine.intake.submission import gather
from grader.tools.config import load_course

TWOD, BALL = source("twod"), source("ball")
WORK = {"collisions/twod.py": TWOD, "collisions/ball.py": BALL}
OLD = BALL.replace("2 * other.mass", "other.mass")
STARTER = {f"starter/{name}": (KIT / "starter" / name).read_bytes() for name in WORK}
CLUTTER = ["__MACOSX/ball.py", "._ball.py", ".git/ball.py", "__pycache__/ball.py", "env/lib/ball.py", "env/pyvenv.cfg"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def zipped(files):
    """Return the bytes of a zip."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def importing(line):
    """Return ball.py with another way of importing TwoD."""
    return BALL.replace("from .twod import TwoD", line)


def gathered(files):
    """Return the submission among some files in memory."""
    data = {name: content.encode() if isinstance(content, str) else content for name, content in files.items()}
    return gather([File(name, len(each), partial(io.BytesIO, each)) for name, each in data.items()], load_course())


# name: the files, and what the notes say
LAYOUTS = {
    "nested and renamed": (
        {"hw 3/src/TwoD.py": TWOD, "hw 3/src/ball (1).py": importing("from TwoD import TwoD")},
        ["'hw 3/src/TwoD.py' as twod.py", "'hw 3/src/ball (1).py' as ball.py"],
    ),
    "renamed by a platform": ({"twod-2.py": TWOD, "Ball.py.txt": BALL}, ["'twod-2.py'", "'Ball.py.txt'"]),
    "clutter and the starter": (WORK | STARTER | dict.fromkeys(CLUTTER, OLD), []),
    "zip in a zip": ({"a.zip": zipped({"b.zip": zipped(WORK | STARTER | dict.fromkeys(CLUTTER, OLD))})}, []),
    "two candidates": (WORK | {"ball.py": OLD}, ["'collisions/ball.py' as ball.py, not 'ball.py'"]),
    "flat, with a script named collisions": (
        {
            "twod.py": TWOD,
            "ball.py": importing("import twod\nTwoD = twod.TwoD"),
            "collisions.py": "input()",
            "pyvenv.cfg": "",
        },
        [],
    ),
    "imported by its path": (
        WORK
        | {
            "collisions/ball.py": importing(
                "import os, runpy\nos.chdir(os.path.dirname(__file__))\nTwoD = runpy.run_path('twod.py')['TwoD']"
            )
        },
        [],
    ),
    "package that exports its names": (
        WORK
        | {
            "collisions/__init__.py": "from .twod import TwoD\nfrom .ball import Ball",
            "collisions/ball.py": importing("from collisions import TwoD"),
        },
        [],
    ),
    "class of another name, in a package of helpers": (
        {
            "src/collisions/geometry/__init__.py": "from .vector import *",
            "src/collisions/geometry/vector.py": TWOD.replace("TwoD", "Vector"),
            "src/collisions/twod.py": "from collisions.geometry import Vector as TwoD",
            "src/collisions/ball.py": importing(
                "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).resolve().parent))\n"
                "import twod, collisions.twod, src.collisions.geometry.vector as vector\nfrom . import twod as same\n"
                "TwoD = vector.Vector\nassert TwoD is twod.TwoD is same.TwoD is collisions.twod.TwoD"
            ),
        },
        ["'src/collisions/twod.py'", "'src/collisions/ball.py'"],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_earns_full_marks(tmp_path, name):
    files, notes = LAYOUTS[name]
    report = graded(write(tmp_path / "collisions", files) if "clutter" in name else write(tmp_path / "work", files))
    assert (report["score"], report["attention"], len(report["notes"])) == (100, [], len(notes))
    assert all(words in note for words, note in zip(notes, report["notes"], strict=True))


def test_single_file(tmp_path):
    assert graded(write(tmp_path, {"Ball.py": BALL}) / "Ball.py")["score"] == 70


def test_unusual_but_right_classes(tmp_path):
    twod = """
from fractions import Fraction
class TwoD(complex):
    x, y = property(lambda v: Fraction(v.real)), property(lambda v: v.imag)
    __eq__ = __hash__ = __repr__ = __bool__ = None
    def __new__(cls, across=0, up=0, /): return super().__new__(cls, across, up)
    def __str__(v): return "(%.2f, %.2f)" % (v.x, v.y)
    to_string = __str__
    diff = lambda v, w: TwoD(v - w)
    @staticmethod
    def _dot(v, w): return (v * w.conjugate()).real
    def mult(v, k): return type("Scaled", (TwoD,), {})(v * k)
    def dot_product(v, w): return v._dot(v, w)
    def magnitude_squared(v): return abs(v) ** 2
if __name__ == "__main__": input()
"""
    cached = "self.asked = True\nreturn abs(self.coords - other.coords) < self.radius + other.radius"
    assert failing(grade(tmp_path, modules_with({"Ball.contact_ball": cached}, twod=twod))) == {}


def test_every_standard_module_can_be_imported(tmp_path):
    attempt = """
import importlib, sys
def importable(name):
    try: return bool(importlib.import_module(name))
    except ImportError: return False
names = sorted(sys.stdlib_module_names - {"antigravity", "this", "idlelib"})
names = [name for name in names if name[0] != "_"] + ["concurrent.futures", "unittest.mock", "xml.etree.ElementTree"]
names = [name for name in names if importable(name)]
"""
    plain = run(sys.executable, "-S", "-W", "ignore", "-c", f"{attempt}print(names)", cwd=tmp_path).stdout
    assert "'statistics'" in plain
    twod = f"{TWOD}{attempt}assert not set({plain}) - set(names), set({plain}) - set(names)"
    assert failing(grade(tmp_path, {"twod": twod}, config="[limits]\ncpu_seconds = 60")) == {}


def test_two_candidates_and_no_winner(tmp_path):
    report = graded(write(tmp_path / "work", {"twod.py": TWOD, "ball.py": BALL, "ball (1).py": OLD}))
    assert report["score"] == 30
    assert "'ball (1).py', 'ball.py'" in report["attention"][0]
    assert failing(report)["Ball.__init__"]["message"] == report["attention"][0]


def test_backup_inside_loses_and_two_versions_side_by_side_tie():
    def under(folder, ball):
        return {f"{folder}collisions/twod.py": TWOD, f"{folder}collisions/ball.py": ball}

    assert gathered(under("hw/", BALL) | under("hw/old/", OLD)).modules["ball"].data.decode() == BALL
    assert "ball" not in gathered(under("v1/", OLD) | under("v2/", BALL)).modules
    assert "ball" not in gathered({"v1.zip": zipped(under("", OLD)), "v2.zip": zipped(WORK)}).modules


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"work.pdf": "%PDF", "work.ipynb": "{}", "work.rar": "Rar!"}, "found 'work.ipynb', 'work.pdf', 'work.rar'"),
        ({"work.zip": zipped(WORK)[:-30]}, "'work.zip' is a damaged zip"),
        ({}, "found no files"),
    ],
    ids=["other files", "damaged zip", "empty"],
)
def test_nothing_to_grade(tmp_path, files, words):
    (tmp_path / "work").mkdir()
    report = graded(write(tmp_path / "work", files))
    assert (report["score"], report["max_score"], report["notes"]) == (0, 100, report["attention"])
    assert words in report["attention"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_link_that_points_out_is_not_followed(tmp_path):
    folder, other = submission(tmp_path / "work", ball=None), submission(tmp_path / "other")
    (folder / "collisions" / "ball.py").symlink_to(other / "collisions" / "ball.py")
    (folder / "more").symlink_to(other)
    (folder / "round").symlink_to(folder)
    report = graded(folder)
    assert (report["score"], len(report["attention"])) == (30, 2)
    assert "link that points out" in failing(report)["Ball.__init__"]["message"]


def test_zip_entries_that_point_out_are_refused(tmp_path):
    link = zipfile.ZipInfo("twod.py")
    link.external_attr = stat.S_IFLNK << 16
    entries = {"../ball.py": BALL, "..\\twod.py": TWOD, f"{tmp_path}/ball.py": BALL, "C:/ball.py": BALL, link: "/x"}
    report = graded(write(tmp_path, {"in/work.zip": zipped(entries)}) / "in" / "work.zip")
    assert (report["score"], json.dumps(report["attention"]).count("was refused")) == (0, 5)
    assert not list(tmp_path.rglob("*.py"))


def renamed(module):
    """Return the strategy for a name that a module may be handed in under."""
    folders = st.lists(st.sampled_from(["hw", "Zoë", "my work", "collisions", "src", "ball"]), max_size=5)
    stems = st.sampled_from([module, module.title(), module.upper()])
    marks = st.sampled_from(["", " (1)", "(2)", "-2", " 2", " - Copy", " copy", "-1 (1)"])
    endings = st.sampled_from([".py", ".PY", ".py.txt", ".py.py", ".py (1).txt"])
    return st.builds(lambda above, *name: "/".join([*above, "".join(name)]), folders, stems, marks, endings)


@seeded
@given(renamed("twod"), renamed("ball"), st.sets(st.sampled_from(CLUTTER[:4])), st.booleans())
def test_any_renaming_is_found(twod, ball, clutter, with_starter):
    files = {twod: TWOD, ball: BALL} | dict.fromkeys(clutter, OLD) | (STARTER if with_starter else {})
    found = gathered({"work.zip": zipped(files)})
    assert {name: each.data.decode() for name, each in found.modules.items()} == {"twod": TWOD, "ball": BALL}
    assert found.attention == []


PIECES = st.sampled_from(["/", "/", "..", ".", "\\", "ball", "twod", ".py", ".py", ".zip", " (1)", "collisions", "é"])


@seeded
@given(st.dictionaries(st.lists(PIECES, min_size=1, max_size=6).map("".join), st.binary(max_size=9), max_size=6))
def test_any_names_give_each_module_or_a_reason(files):
    found = gathered({"work.zip": zipped(files)})
    assert all((module in found.modules) != (module in found.absent) for module in ("twod", "ball"))
    assert all(name and ".." not in each.name.split("/") for name, each in found.modules.items())


@settings(seeded, max_examples=300)
@given(st.lists(st.tuples(st.integers(-200, 60), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_damage_to_a_zip_gives_the_true_file_or_a_reason(damage):
    data = bytearray(zipped(WORK))
    for place, byte in damage:
        data[place] = byte
    found = gathered({"work.zip": bytes(data)})
    for module in ("twod", "ball"):
        assert module in found.absent or found.modules[module].data.decode() == source(module)


KINDS = st.sampled_from(["tuple", "list", "set", "TwoD", "Ball", "?", "os"])
SINGLES = st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | st.text(max_size=5)
ANY_JSON = st.recursive(
    SINGLES,
    lambda inner: (
        st.builds(lambda kind, parts: [kind, *parts], KINDS | inner, st.lists(inner, max_size=4))
        | st.dictionaries(KINDS, inner, max_size=2)
    ),
    max_leaves=12,
)
NUMBERS = st.floats(allow_nan=False) | st.integers(-(2**64), 2**64)
ANSWERS = st.recursive(
    NUMBERS | st.none() | st.booleans() | st.text(max_size=5) | st.sets(st.tuples(NUMBERS, NUMBERS), max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.builds(TwoD, inner, inner),
    max_leaves=6,
)


@seeded
@given(ANY_JSON, ANSWERS)
def test_whatever_a_worker_sends_can_be_shown_and_compared(wire, expected):
    value = from_wire(wire, load_course().shapes)
    assert show(value)
    assert {alike(value, expected), close(value, expected, 1e-9)} <= {True, False}


@seeded
@given(ANSWERS)
def test_answers_cross_unchanged(value):
    assert show(from_wire(json.loads(json.dumps(to_wire(value))), load_course().shapes), exact=True) == show(
        value, exact=True
    )
