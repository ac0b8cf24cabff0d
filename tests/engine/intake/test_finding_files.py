"""A student's files are found however they were handed in, and right work is right however it is laid out."""

import errno
import io
import json
import stat
import sys
import tarfile
import zipfile
from dataclasses import replace
from functools import partial

import pytest
import shop
from commands import failing, run, write
from hypothesis import given, settings
from hypothesis import strategies as st
from packing import as_bytes, notebook, tarred, zipped

from grader.engine.intake.archives import class_zip
from grader.engine.intake.files import File, files_at
from grader.engine.intake.submission import gather, read_submission
from grader.engine.model.errors import GraderFault
from grader.engine.report.notes import is_flagged, sentence_of
from grader.tools.settings.config import load_course

COURSE = load_course(assignment=shop.LAB)
ITEMS, ORDERS = shop.source("items"), shop.source("orders")
WORK = shop.files()
OLD = shop.changed("orders", "+ self.postage", "- self.postage")
STUBS = shop.files(
    {task.id: f'"""Do it."""\nraise NotImplementedError("Task {task.id} (10 points)")' for task in COURSE.tasks}
)
STARTER = {f"starter/{name}": text for name, text in STUBS.items()}
CLUTTER = ["__MACOSX/orders.py", "._orders.py", ".git/orders.py", "__pycache__/orders.py"]
CLUTTER += ["env/lib/orders.py", "env/pyvenv.cfg"]
DOWNLOAD = dict.fromkeys(["check.py", "hand_in.py", "conftest.py", "feedback.html"], OLD)
DOWNLOAD |= {f"grader/{name}.py": OLD for name in ("rubric", "answers", "calls", "orders")}
STALE = zipped(shop.files({"Item.cost": "return 0"}, orders=OLD))


def importing(line):
    """Return orders.py with another way of importing Item."""
    return shop.changed("orders", "from .items import Item", line)


def damaged(files, text):
    """Return a zip in which the entry that holds some text no longer matches its checksum."""
    return zipped(files, zipfile.ZIP_STORED).replace(text.encode(), text.upper().encode(), 1)


def gathered(files, course=COURSE):
    """Return the submission among some files in memory."""
    data = {name: as_bytes(content) for name, content in files.items()}
    return gather([File(name, len(each), partial(io.BytesIO, each)) for name, each in data.items()], course)


def texts(submission):
    """Return the text of each module."""
    return {name: source.data.decode() for name, source in submission.modules.items()}


def flags(submission):
    """Return the notes that staff are shown."""
    return [sentence_of(note) for note in submission.notes if is_flagged(note)]


BOTH = ITEMS + importing("")
# name: the files, and what the notes say
LAYOUTS = {
    "nested and renamed": (
        {"hw 3/src/Items.py": ITEMS, "hw 3/src/orders (1).py": importing("from Items import Item")},
        ["'hw 3/src/Items.py' as items.py", "'hw 3/src/orders (1).py' as orders.py"],
    ),
    "renamed by a platform": ({"items-2.py": ITEMS, "Orders.py.txt": ORDERS}, ["'items-2.py'", "'Orders.py.txt'"]),
    "clutter and the starter": (WORK | STARTER | dict.fromkeys(CLUTTER, OLD), []),
    "zip in a zip": ({"a.zip": zipped({"b.zip": zipped(WORK | STARTER | dict.fromkeys(CLUTTER, OLD))})}, []),
    "tar": ({"work.tar.gz": tarred(WORK | dict.fromkeys(CLUTTER, OLD))}, []),
    "two candidates": (WORK | {"orders.py": OLD}, ["'shop/orders.py' as orders.py, not 'orders.py'"]),
    "an old copy under another name": (WORK | {"draft.py": OLD}, ["'shop/orders.py' as orders.py, not 'draft.py'"]),
    "one file": ({"homework.py": BOTH}, ["'homework.py' as items.py", "'homework.py' as orders.py"]),
    "one file, beside the starter": (STUBS | {"homework": BOTH}, ["'homework' as items.py", "'homework' as orders.py"]),
    "both in one of the starter's files": (STUBS | {"shop/orders.py": BOTH}, ["'shop/orders.py' as items.py"]),
    "other names": (
        {
            "my_item.py": ITEMS,
            "order_final.py": importing("from my_item import Item\nimport shop.items\nassert shop.items.Item is Item"),
            "test_order.py": "class Item: pass",
        },
        ["'my_item.py' as items.py", "'order_final.py' as orders.py"],
    ),
    "notebook": (
        {"lab.ipynb": notebook("%pip install rich\n!ls", f"%%time\n{ITEMS}", "%%bash\nls -l ~", importing("Item?"))},
        ["code cells of 'lab.ipynb' as items.py", "code cells of 'lab.ipynb' as orders.py"],
    ),
    "class in another letter case": (
        {name: text.replace("Item", "ITEM") for name, text in WORK.items()},
        ["class ITEM in 'shop/items.py' as Item"],
    ),
    "beside a rubric.py": (
        {"autograder/items.py": ITEMS, "autograder/orders.py": ORDERS, "autograder/rubric.py": ""},
        ["'autograder/items.py'", "'autograder/orders.py'"],
    ),
    "the whole download": (WORK | DOWNLOAD | {"hand-in.zip": STALE}, []),
    "flat, with a script of the package's name": (
        {"items.py": ITEMS, "orders.py": importing("import items\nItem = items.Item")}
        | {"shop.py": "input()", "pyvenv.cfg": ""},
        [],
    ),
    "imported by its path": (
        shop.files(
            orders=importing(
                "import os, runpy\nos.chdir(os.path.dirname(__file__))\nItem = runpy.run_path('items.py')['Item']"
            )
        ),
        [],
    ),
    "package that exports its names": (
        shop.files(
            __init__="from .items import Item\nfrom .orders import Order", orders=importing("from shop import Item")
        ),
        [],
    ),
    "class of another name, in a package of helpers": (
        {
            "src/shop/goods/__init__.py": "from .piece import *",
            "src/shop/goods/piece.py": ITEMS.replace("Item", "Piece"),
            "src/shop/items.py": "from shop.goods import Piece as Item, discounted",
            "src/shop/orders.py": importing(
                "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).resolve().parent))\n"
                "import items, shop.items, src.shop.goods.piece as piece\nfrom . import items as same\n"
                "Item = piece.Piece\nassert Item is items.Item is same.Item is shop.items.Item"
            ),
        },
        ["'src/shop/items.py'", "'src/shop/orders.py'"],
    ),
    "unusual but right classes": (
        shop.files(
            {"Order.total": "self.asked = True\nreturn self.item.cost() + self.postage"},
            items="""
from fractions import Fraction
class Item(tuple):
    name, price, count = property(lambda it: it[0]), property(lambda it: Fraction(it[1])), property(lambda it: it[2])
    __eq__ = __hash__ = __repr__ = __bool__ = None
    def __new__(cls, what, each, many, /): return super().__new__(cls, (what, each, many))
    def __str__(it): return "%d %s at %.2f" % (it.count, it.name, it.price)
    label = __str__
    @staticmethod
    def _product(a, b): return a * b
    cost = lambda it: it._product(it.price, it.count)
    def times(it, k): return type("More", (Item,), {})(it[0], it[1], it[2] * k)
discounted = lambda amount, percent: amount - amount * percent / 100
if __name__ == "__main__": input()
""",
        ),
        [],
    ),
}
# name: the files, the score, and what staff are told
FLAGGED = {
    "two of one name": (
        {"items.py": ITEMS, "orders.py": ORDERS, "orders (1).py": OLD},
        50,
        "could be orders.py: 'orders (1).py', 'orders.py'",
    ),
    "two that define it": ({"items.py": ITEMS, "a.py": ORDERS, "b.ipynb": notebook(OLD)}, 50, "'a.py', 'b.ipynb'"),
    "a module is missing": ({"items.py": ITEMS}, 50, "but not orders.py"),
    "a found file does not parse": ({"hw.py": BOTH.replace("(self) -> float:", "(self -> float:", 1)}, 90, "hw.py"),
    "a damaged file that no task needs": (
        {"work.zip": damaged(WORK | {"plot.py": "# unused"}, "# unused")},
        100,
        "'plot.py' cannot be read",
    ),
    "a damaged module": ({"work.zip": damaged(WORK, "a customer")}, 50, "'shop/orders.py' cannot be read"),
    "other files": ({"work.pdf": "%PDF", "work.rar": "Rar!"}, 0, "found 'work.pdf', 'work.rar'"),
    "damaged zip": ({"work.zip": zipped(WORK)[:-30]}, 0, "'work.zip' is a damaged zip"),
    "damaged tar": ({"work.tgz": tarred(WORK)[:-6]}, 0, "'work.tgz' is a damaged tar"),
    "damaged notebook": ({"work.ipynb": notebook(BOTH)[:-9]}, 0, "'work.ipynb' is a damaged notebook"),
    "empty": ({".keep": ""}, 0, "found no files"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """The report on each of the submissions above."""
    top, cases = tmp_path_factory.mktemp("layouts"), LAYOUTS | FLAGGED
    paths = [write(top / name / "shop", files) for name, (files, *_) in cases.items()]
    paths = [path if "clutter" in path.parent.name else path.rename(path.with_name("work")) for path in paths]
    return dict(zip(cases, shop.graded_together(paths), strict=True))


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_earns_full_marks(reports, name):
    report, notes = reports[name], LAYOUTS[name][1]
    assert (failing(report), report["attention"], len(report["notes"])) == ({}, [], len(notes))
    assert all(words in note for words, note in zip(notes, report["notes"], strict=True))


@pytest.mark.parametrize("name", FLAGGED)
def test_staff_are_told_of_what_could_not_be_graded(reports, name):
    _, score, words = FLAGGED[name]
    assert (reports[name]["score"], len(reports[name]["attention"])) == (score, 1)
    assert words in reports[name]["attention"][0]


def test_task_of_an_undecided_module_says_why(reports):
    report = reports["two of one name"]
    assert failing(report)["Order.__init__"]["message"] == report["attention"][0]


@pytest.mark.parametrize("name", ["hw.py", "hw.ipynb", "hw.tar"])
def test_single_file(tmp_path, name):
    files = {"hw.py": BOTH, "hw.ipynb": notebook(BOTH), "hw.tar": tarred(WORK, "w")}
    assert failing(shop.graded(write(tmp_path, files) / name)) == {}


@pytest.mark.slow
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
    items = f"{ITEMS}{attempt}assert not set({plain}) - set(names), set({plain}) - set(names)"
    report = shop.graded(shop.submission(tmp_path / "work", items=items), config="[limits]\ncpu_seconds = 60")
    assert (failing(report), report["notes"]) == ({}, [])


def test_backup_inside_loses_and_two_versions_side_by_side_tie():
    def under(folder, orders):
        return {f"{folder}shop/items.py": ITEMS, f"{folder}shop/orders.py": orders}

    assert texts(gathered(under("hw/", ORDERS) | under("hw/old/", OLD)))["orders"] == ORDERS
    assert "orders" not in gathered(under("v1/", OLD) | under("v2/", ORDERS)).modules
    assert "orders" not in gathered({"v1.zip": zipped(under("", OLD)), "v2.tgz": tarred(WORK)}).modules


@pytest.mark.parametrize("beside", [DOWNLOAD, {}], ids=["in the download", "without its scripts"])
def test_stale_hand_in_never_competes_with_loose_files(beside):
    half_done = STUBS | {"shop/items.py": ITEMS}
    for loose in (WORK, half_done, STUBS, {"shop/items.py": ITEMS}, {"homework.py": BOTH}):
        files = loose | beside | {"hand-in.zip": STALE, "hand-in (1).zip": STALE}
        assert texts(gathered(files)) == texts(gathered({"all.zip": zipped(files)})) == texts(gathered(loose))
    assert len(flags(gathered(half_done | beside | {"hand-in.zip": STALE}))) == (0 if beside else 1)
    assert texts(gathered(beside | {"hand-in.zip": zipped(WORK)})) == texts(gathered(WORK))


def test_helper_with_a_tasks_name_does_not_make_one_part_another():
    helper = "\ndef takings(orders): return 0\n"
    assert "orders" not in gathered({"items.py": ITEMS + helper}).modules
    assert gathered({"items.py": ITEMS, "first_try.py": helper}).modules["orders"].name == "first_try.py"


def test_notebook_and_its_export_are_one_candidate():
    found = gathered({"hw.ipynb": notebook(ITEMS, ORDERS), "hw.py": f"# In[1]:\n\n{ITEMS}\n# In[2]:\n\n{ORDERS}"})
    assert ([source.name for source in found.modules.values()], flags(found)) == (["hw.py", "hw.py"], [])


def test_only_magics_are_taken_out_of_a_notebook():
    python = "a = (7\n%b)\nc = 7 \\\n  %b\nd = '''\n%time\n!ls # (\n'''\ne = [1\n!= 2]  # )?\nf = '(' # (\n"
    magics = "%timeit g()\nif a:\n    !echo 'it\\\n  goes on\nnames = !ls\n?len\nlen??\n"
    found = gathered({"hw.ipynb": notebook(BOTH, python + magics, "%%writefile notes.txt\nhello")})
    comments = "# %timeit g()\nif a:\n    pass  # !echo 'it\\\n#   goes on\n# names = !ls\n# ?len\n# len??\n"
    assert texts(found)["items"] == BOTH + python + comments


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_link_that_points_out_is_not_followed(tmp_path):
    folder, other = shop.submission(tmp_path / "work", orders=None), shop.submission(tmp_path / "other")
    (folder / "shop" / "orders.py").symlink_to(other / "shop" / "orders.py")
    (folder / "more").symlink_to(other)
    (folder / "round").symlink_to(folder)
    report = shop.graded(folder)
    assert (report["score"], len(report["attention"])) == (50, 2)
    assert "link that points out" in failing(report)["Order.__init__"]["message"]


def test_entries_that_point_out_are_refused(tmp_path):
    zip_link, tar_link = zipfile.ZipInfo("items.py"), tarfile.TarInfo("items.py")
    zip_link.external_attr = stat.S_IFLNK << 16
    tar_link.type, tar_link.linkname = tarfile.SYMTYPE, "../items.py"
    entries = {"../orders.py": ORDERS, "../items.py": ITEMS, f"{tmp_path}/a.py": ORDERS, "C:/orders.py": ORDERS}
    archives = {"in/a.zip": zipped(entries | {zip_link: "../items.py"}), "in/a.tgz": tarred(entries | {tar_link: ""})}
    for report in shop.graded_together([write(tmp_path, archives) / name for name in archives]):
        assert (report["score"], json.dumps(report["attention"]).count("was refused")) == (0, 5)
    assert not list(tmp_path.rglob("*.py"))


def test_names_in_utf8_without_the_flag(tmp_path):
    data = zipped({f"Zo??/{name}": text for name, text in WORK.items()} | {"Ren!e/.keep": ""})
    path = write(tmp_path, {"a.zip": data.replace(b"Zo??", "Zoë".encode()).replace(b"Ren!e", b"Ren\x82e")}) / "a.zip"
    assert read_submission(path, COURSE).modules["items"].name == "Zoë/shop/items.py"
    _, folders = class_zip(next(files_at(path)))
    assert folders == {"Zoë/shop", "Renée"}  # the second is in the zip's old code page


def test_zips_in_a_class_zip_are_read_as_they_are_alone(tmp_path):
    """One has a video of 101 MB, and the other a virtual environment with more files than a submission may hold."""
    packages = {f"env/lib/{number}.py": "" for number in range(300)} | {"env/pyvenv.cfg": ""}
    students = {
        "a.zip": zipped({"shop/items.py": ITEMS, "film.mp4": bytes(101 * 2**20)} | WORK, zipfile.ZIP_STORED),
        "b.zip": zipped(packages | WORK),
    }
    path = write(tmp_path, {"class.zip": zipped(students, zipfile.ZIP_STORED)}) / "class.zip"
    files, _ = class_zip(next(files_at(path)))
    found = [gather([file], COURSE) for file in files]
    assert [(texts(each), each.notes) for each in found] == [({"items": ITEMS, "orders": ORDERS}, [])] * 2
    path.unlink()


def test_disk_that_fails_is_not_the_students_fault():
    def fail():
        raise OSError(errno.EIO, "Input/output error")

    for name in ("items.py", "work.zip"):
        with pytest.raises(GraderFault, match="Input/output error"):
            gather([File(name, 1, fail)], COURSE)


def renamed(*stems):
    """Return the strategy for a name that a module may be handed in under."""
    folders = st.lists(st.sampled_from(["hw", "Zoë", "my work", "shop", "src", "orders"]), max_size=5)
    marks = st.sampled_from(["", " (1)", "(2)", "-2", " 2", " - Copy", " copy", "-1 (1)"])
    endings = st.sampled_from([".py", ".PY", ".py.txt", ".py.py", ".py (1).txt", ".txt", ".pyw", ""])
    parts = folders, st.sampled_from(stems), marks, endings
    return st.builds(lambda above, *name: "/".join([*above, "".join(name)]), *parts)


@given(
    renamed("items", "Items", "ITEMS", "part one"),
    renamed("orders", "Orders", "order_final"),
    st.sets(st.sampled_from(CLUTTER[:4])),
    st.sampled_from([{}, STARTER]),
    st.sampled_from(["work.zip", "work.tar.gz", "work.tar (1).gz"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_renaming_is_found(items, orders, clutter, starter, archive, newline):
    work = {"items": f"\ufeff{ITEMS}".replace("\n", newline), "orders": ORDERS.replace("\n", newline)}
    files = {items: work["items"], orders: work["orders"]} | dict.fromkeys(clutter, OLD) | starter
    found = gathered({archive: zipped(files) if archive == "work.zip" else tarred(files)})
    assert (texts(found), flags(found)) == (work, [])


PIECES = ["/", "/", "..", ".", "\\", "orders", "items", ".py", ".py", ".zip", ".tgz", ".ipynb", " (1)", "shop", "é"]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@given(st.dictionaries(NAMES, st.binary(max_size=9) | st.sampled_from([ITEMS, BOTH, notebook(BOTH)]), max_size=6))
def test_any_names_give_each_module_or_a_reason(files):
    found = gathered({"work.zip": zipped(files)})
    assert all((module in found.modules) != (module in found.absent) for module in COURSE.modules)
    assert all(name and ".." not in each.name.split("/") for name, each in found.modules.items())
    assert all(map(str, found.notes)) and bool(flags(found)) >= bool(found.absent)


@settings(max_examples=200)
@given(
    st.sampled_from([("work.zip", zipped(WORK)), ("work.tgz", tarred(WORK))]),
    st.lists(st.tuples(st.integers(-200, 60), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_any_damage_to_an_archive_gives_the_true_file_or_a_reason(archive, damage):
    name, data = archive[0], bytearray(archive[1])
    for place, byte in damage:
        data[place] = byte
    found = gathered({name: bytes(data)})
    for module in COURSE.modules:
        assert flags(found) if module in found.absent else texts(found)[module] == shop.source(module)


@given(st.lists(st.sampled_from([*"\n\n\n \"'\\#()[]%!?=x", '"""', "'''"]), max_size=30).map("".join))
def test_any_cell_keeps_its_lines_and_leaves_the_next_alone(cell):
    text = texts(gathered({"hw.ipynb": notebook(f"x\n{cell}\n", BOTH)}))["items"]
    assert text.endswith(f"\n{BOTH}") and text.count("\n") == f"x\n{cell}\n{BOTH}".count("\n")


def many(count, size=0):
    """Return some more Python files."""
    return {f"more/{number}.py": "#" * size for number in range(count)}


def test_files_just_inside_the_limits():
    uncounted = {f"{place}/{name}": "" for place in ("env/lib", ".git", "__pycache__") for name in many(201)}
    files = many(196) | {
        "big.py": "#" * 2**20,
        "d/" * 8 + "deep.py": "",
        "env/pyvenv.cfg": "",
        "film.mp4": bytes(21 * 2**20),
    }
    found = gathered({"work.zip": zipped(WORK | files | uncounted)})
    assert (found.absent, found.notes) == ({}, [])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (many(199), "201 Python files; the limit is 200"),
        ({"big.py": "#" * (2**20 + 1)}, "'big.py' is larger than the limit of 1 MB"),
        ({"d/" * 9 + "deep.py": ""}, "deeper than the limit of 8 folders"),
        (many(21, 2**20), "larger in all than the limit of 20 MB"),
    ],
    ids=["count", "size", "depth", "unpacked"],
)
def test_python_files_past_a_limit_are_refused(tmp_path, files, cause):
    report = shop.graded(write(tmp_path, {"work.zip": zipped(files | WORK)}) / "work.zip")
    assert (report["score"], failing(report)["Item.__init__"]["status"]) == (0, "error")
    assert cause in report["attention"][0]


def test_listing_stops_at_the_limit_on_files():
    endless = iter(partial(File, "photo.jpg", 0, io.BytesIO), None)
    assert "more than 200,000 files" in flags(gather(endless, COURSE))[0]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.zip": zipped(WORK | {"film": bytes(2**20)}, zipfile.ZIP_STORED)}, "1 MB for all archives"),
        ({"a.tgz": tarred(WORK | {"film": bytes(2**20)})}, "1 MB for all archives"),
        ({f"{number:02}.zip": zipped(WORK if number == 20 else {}) for number in range(21)}, "limit is 20 archives"),
        ({"a.ipynb": notebook(BOTH, output="#" * 2**21)}, "2 MB in all. Clear their outputs"),
        ({"a.ipynb": notebook(BOTH + "#" * 2**20)}, "code in 'a.ipynb' is larger than the limit of 1 MB"),
    ],
    ids=["zip", "tar unpacked", "archives", "notebook", "its code"],
)
def test_archive_or_notebook_past_a_limit_is_not_read_and_loose_work_still_is(files, cause):
    course = replace(COURSE, limits=replace(COURSE.limits, archive_mb=1, notebook_mb=2))
    found = gathered(files, course)
    assert not found.modules and cause in flags(found)[0]
    found = gathered(files | WORK, course)
    assert (found.absent, found.notes) == ({}, [])
