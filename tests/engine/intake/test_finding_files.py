"""A student's files are found however they were handed in, and right work is right however it is laid out."""

import sys

import pytest
import shop
from commands import failing, run, write
from handed_in import (
    BOTH,
    CLUTTER,
    DOWNLOAD,
    ITEMS,
    OLD,
    ORDERS,
    STALE,
    STARTER,
    STUBS,
    WORK,
    damaged,
    flags,
    gathered,
    importing,
    texts,
)
from packing import notebook, tarred, zipped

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
