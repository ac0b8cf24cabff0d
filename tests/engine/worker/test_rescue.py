"""A file that cannot be imported is graded less its broken parts: a slip costs its own task, or none."""

import sys
from random import Random

import pytest
import shop
from commands import failing, write
from faulty import LOOP, QUICK, line_of, messages, statuses
from shop import changed, graded, graded_together, source, submission
from typing_slips import slips_of

ITEMS, ORDERS = source("items"), source("orders")
# name: a statement for the middle of a file, and what the note says of it
STATEMENTS = {
    "trial": ("print(Item('tea', 1, 2).times('x').cost() + 1)", "TypeError"),
    "typo": ("print(sise)", "NameError"),
    "input": ("size = float(input('Size? '))", "nobody types"),
    "sys.exit": ("raise SystemExit(0)", "sys.exit()"),
    "os._exit": ("import os; os._exit(0)", "os._exit()"),
    "crash": ("import ctypes; ctypes.string_at(0)", "crashed Python"),
    "package": ("import numpy as np", "Only the standard library"),
    "two packages": ("import numpy, math", "No module named 'numpy'"),
    "prose": ("Now for the discount:", "SyntaxError"),
    "bracket": ("print(Item('tea', 1, 2)", "never closed"),
    "guard": ("if __name__ == '__main__'\n    print(1)\n    print(2)", "expected ':'"),
    "helper": ("def unused(:\n    return 1", "in unused"),
    "class": ("class Unused\n    def cost(self):\n        return 1", "expected ':'"),
}
# name: the modules, and the status of each task that must fail
SLIPS = {
    "no colon": ({"items": changed("items", "cost(self) -> float:", "cost(self)")}, {"Item.cost": "error"}),
    "open bracket": ({"items": changed("items", "* factor)", "* factor")}, {"Item.times": "error"}),
    "no body": (shop.modules_with({"Order.total": "# later"}), {"Order.total": "error"}),
    "constructor": ({"items": changed("items", "self.name = name", "self.name == = name")}, {"Item.__init__": "error"}),
    "constructor's last line": (
        {"items": changed("items", "    self.count = count", "self.count = count")},
        {"Item.__init__": "error"},
    ),
    "def indented": ({"items": changed("items", "def cost", "    def cost")}, {"Item.cost": "error"}),
    "def not indented": ({"items": changed("items", "    def cost", "def cost")}, {"Item.cost": "error"}),
    "return not indented": (
        {"items": changed("items", "        return self.price", "return self.price")},
        {"Item.cost": "error"},
    ),
    "a constant straight below a broken function": (
        {
            "items": changed("items", "percent / 100)", "percent / HUNDRED)")
            + "def broken(x)\n    print(x)\nHUNDRED = 100"
        },
        {},
    ),
    "line among methods": ({"items": changed("items", "    def cost", "print(1)\n    def cost")}, {}),
    "open docstring": ({"items": changed("items", 'pieces cost."""', 'pieces cost.""')}, {"Item.cost": "error"}),
    "default that raises": ({"items": changed("items", "factor: int)", "factor=ONE)")}, {"Item.times": "error"}),
    "annotation": ({"items": changed("items", '-> "Item"', "-> Item")}, {}),
    "annotation, below an Exception of its own": (
        {"items": "class Exception(Exception): pass\n" + changed("items", '-> "Item"', "-> Item")},
        {},
    ),
    "two slips": (
        {"items": changed("items", "* factor)", "* factor").replace("percent / 100)", "percent / 100))")},
        {"Item.times": "error", "items.discounted": "error"},
    ),
    "used package": (
        {
            "items": "import numpy as np\n"
            + changed("items", "self.price * self.count", "np.prod([self.price, self.count])")
        },
        {"Item.cost": "error"},
    ),
    "used constant": (
        {"items": changed("items", "percent / 100", "percent / HUNDRED") + "HUNDRED = int('a hundred')\n"},
        {"items.discounted": "error"},
    ),
    "used helper": (
        shop.modules_with(
            {
                "Item.cost": "return product(self.price, self.count)",
                "items.discounted": "return product(amount, 1 - percent / 100)",
            },
            items=f"from helpers import product\n{ITEMS}",
            helpers="print(oops)\ndef product(a, b):\n    return (a * b\n",
        ),
        {"Item.cost": "error", "items.discounted": "error"},
    ),
    "wrong import": ({"orders": changed("orders", "import Item", "import Iten")}, {}),
    "wrong as well": (
        {"items": changed("items", "* self.count\n", "+ self.count\n") + "print(oops)\n"},
        {"Item.cost": "failed"},
    ),
    "newer syntax": (
        {"items": changed("items", "{self.name} at", '{"".join([self.name])} at')},
        {"Item.label": "error"},
    ),
}
if sys.version_info >= (3, 12):
    del SLIPS["newer syntax"]
if sys.version_info >= (3, 14):
    del SLIPS["annotation"], SLIPS["annotation, below an Exception of its own"]


def with_statement(code):
    return changed("items", "def discounted", f"{code}\n\n\ndef discounted")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rescue")
    work = {name: {"items": with_statement(code)} for name, (code, _) in STATEMENTS.items()}
    work |= {name: modules for name, (modules, _) in SLIPS.items()}
    paths = [submission(folder / str(number), **modules) for number, modules in enumerate(work.values())]
    return dict(zip(work, graded_together(paths), strict=True))


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_outside_every_task_costs_nothing_and_is_flagged(reports, name):
    code, words = STATEMENTS[name]
    (note,) = reports[name]["attention"]
    assert reports[name]["score"] == 100
    assert note.startswith(f"shop/items.py, line {line_of(with_statement(code), code.splitlines()[0])}")
    assert words in note


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_its_own_task(reports, name):
    assert statuses(reports[name]) == SLIPS[name][1]
    assert reports[name]["notes"][0] == reports[name]["attention"][0]
    assert ".py, line " in reports[name]["notes"][0]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("used package", "No module named 'numpy'"),
        ("used constant", "invalid literal for int()"),
        ("used helper", "shop/helpers.py, line 3, in product: return (a * b"),
        ("default that raises", "name 'ONE' is not defined"),
    ],
)
def test_a_task_that_needs_what_was_left_out_gets_its_message(reports, name, words):
    assert all(words in check["message"] for check in failing(reports[name]).values())


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python has that syntax")
def test_a_failure_that_a_newer_python_may_explain_names_this_one(reports):
    running = f"graded by Python 3.{sys.version_info.minor}"
    assert running in reports["newer syntax"]["attention"][1] and "3.12 or later" in reports["newer syntax"]["notes"][1]
    assert not any("graded by Python" in note for note in reports["open bracket"]["notes"])


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="this Python has those names")
def test_a_name_from_a_newer_python_is_flagged(tmp_path):
    annotated = "from typing import ReadOnly\n" + changed("items", "percent: float", "percent: ReadOnly[float]")
    called = shop.modules_with({"Item.cost": "import math\nreturn math.fma(self.price, self.count, 0)"})
    unused, used = graded_together([submission(tmp_path / "a", items=annotated), submission(tmp_path / "b", **called)])
    assert (unused["score"], used["score"]) == (100, 90)
    assert all("3.13 or later" in report["attention"][-1] for report in (unused, used))


def test_a_run_on_another_python_than_the_courses_says_so(tmp_path):
    work, minor = submission(tmp_path / "work"), sys.version_info.minor
    (note,) = graded(work, "--public", config=f'python = "3.{minor + 1}"')["notes"]
    assert f"used Python 3.{minor}." in note and f"3.{minor + 1}" in note
    assert graded(work, "--public", config=f'python = "3.{minor}"')["notes"] == []


def test_at_home_a_caller_waits_for_the_broken_method(tmp_path):
    work = submission(tmp_path / "work", **SLIPS["no colon"][0])
    assert failing(graded(work, "--public"))["Order.total"]["message"] == "Waits for Item.cost."
    text = shop.grader("grade", work, "--public").stdout
    assert text.index("shop/items.py, line 25 was left out") < text.index(">>>")
    assert "Start with Item.cost: look at shop/items.py, line 25." in text


def test_endless_statements_are_each_waited_for_once(tmp_path):
    endless = ["while True: pass", "hoard = [bytes(10**7) for _ in iter(int, 1)]", "import time; time.sleep(99)"]
    items = ITEMS + "\n".join(endless) + "\nlate = hoard\n"
    report = graded(submission(tmp_path / "work", {"Item.cost": "return 0"}, items=items), config=QUICK)
    assert statuses(report) == {"Item.cost": "failed"}
    assert [note.split("`")[1] for note in report["attention"]] == endless


def test_past_twelve_statements_that_end_python_the_file_is_reported_whole(tmp_path):
    work = [submission(tmp_path / str(n), orders=ORDERS + "import os\n" + "os._exit(0)\n" * n) for n in (12, 13)]
    assert [report["score"] for report in graded_together(work)] == [100, 50]


def test_a_trial_that_calls_an_endless_method_costs_only_that_method(tmp_path):
    modules = shop.modules_with({"Item.times": LOOP})
    modules["items"] += "print(Item('tea', 1, 2).times(2))\n"
    assert statuses(graded(submission(tmp_path / "work", **modules), config=QUICK)) == {"Item.times": "timeout"}


def test_an_error_that_cannot_be_pinned_is_reported_once_by_the_files_name(tmp_path):
    work = submission(tmp_path / "work", items=changed("items", "class Item:", "class Item"))
    report = graded(work)
    assert report["score"] == 50 and report["attention"] == []
    assert len([message for message in messages(report) if "expected ':'" in message]) == 1
    assert "Start with shop/items.py, line 4" in shop.grader("grade", work).stdout


def test_a_rescued_file_is_imported_again_only_if_a_check_has_changed_it(tmp_path):
    orders = f"import sys\nsys.runs = getattr(sys, 'runs', 0) + 1\nprint(oops)\nseen = []\n{ORDERS}"
    takings = "return sum(order.item.cost() + order.postage for order in orders)"
    counts = {"orders.takings": f"assert sys.runs <= 2\n{takings}"}  # the import that fails, and the rescue
    changes = {
        "Order.total": "seen.append(1)\nreturn self.item.cost() + self.postage",
        "orders.takings": f"assert not seen\n{takings}",
    }
    work = [submission(tmp_path / "a", counts, orders=orders), submission(tmp_path / "b", changes, orders=orders)]
    assert [report["score"] for report in graded_together(work, public=True)] == [100, 100]


def test_one_file_that_is_both_modules_is_rescued_and_refunded(tmp_path):
    text = changed("items", "cost(self) -> float:", "cost(self)") + changed("orders", "from .items import Item", "")
    swapped = text.replace("cost(self)", "cost(self):").replace("self.name = name", "self.title = name")
    work = [write(tmp_path / name, {"homework.py": each}) for name, each in (("a", text), ("b", swapped))]
    slip, constructor = graded_together(work)
    assert statuses(slip) == {"Item.cost": "error"}
    assert not [task for task in failing(constructor) if not task.startswith("Item.")]


WRONG = {
    "Item.times": "return Item(self.name, self.price * factor, self.count)",
    "orders.takings": "return len(orders)",
}
RIGHT_SLIPS = [slip for name in ("items", "orders") for slip in slips_of(name, source(name))]
WRONG_SLIPS = [slip for name, text in shop.modules_with(WRONG).items() for slip in slips_of(name, text)]


def test_a_typing_slip_costs_no_other_task_and_earns_wrong_work_nothing(tmp_path):
    """This tries a fixed sample. tests/benchmarks/slips.py tries every slip."""
    folder, random = tmp_path, Random(1)
    right, wrong = random.sample([slip for slip in RIGHT_SLIPS if slip.within], 30), random.sample(WRONG_SLIPS, 10)
    paths = [submission(folder / f"r{n}", **{slip.module: slip.text}) for n, slip in enumerate(right)]
    paths += [
        submission(folder / f"w{n}", **shop.modules_with(WRONG) | {slip.module: slip.text})
        for n, slip in enumerate(wrong)
    ]
    reports = graded_together(paths)
    for slip, report in zip(right, reports, strict=False):
        assert failing(report).keys() <= {slip.within}, slip
        assert slip.compiles or report["attention"], slip
    for slip, report in zip(wrong, reports[len(right) :], strict=True):
        assert [task["score"] for task in report["tasks"] if task["id"] in WRONG] == [0, 0], slip
