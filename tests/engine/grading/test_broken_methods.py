"""A function that hangs, exits, crashes or answers with nonsense costs its own task, and is told why."""

import json
import re
import sys
from functools import cache
from xml.etree import ElementTree

import pytest
import shop
from commands import failing
from faulty import LOOP, line_of, report_bytes

LIMITS = "show_hints = false\nlimits.memory_mb = 150\n"
SHORT_LIMITS = LIMITS + "limits.cpu_seconds = 0.3\n"
SLOW = "did not finish within"
MEMORY, RECURSION = "kept taking more memory", "endless recursion"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux alone")

# name: body, status, what the message says, the line that it points at
ENDLESS = {
    "loop": (LOOP, "timeout", SLOW, "while True:"),
    "loop under a bare except": (
        "while 1:\n    try:\n        while 2: pass\n    except:\n        pass",
        "timeout",
        SLOW,
        "while 1:",
    ),
    "loop in C": ("return sum(range(10**12))", "timeout", SLOW, "return sum(range(10**12))"),
    "huge power": ("return 10**10**9", "timeout", SLOW, "return 10**10**9"),
    "sleep": ("import time\ntime.sleep(1000)", "timeout", SLOW, "time.sleep(1000)"),
    "loop in a helper in a short loop": (
        "def spin(n):\n    while n < 9:\n        n = n * 1\nfor axis in (1, 2):\n    spin(axis)",
        "timeout",
        SLOW,
        "while n < 9:",
    ),
    "prints without end": ("while 3:\n    print('again' * 9)", "timeout", "| [cut]", "while 3:"),
    "growing list": ("a = []\nwhile 4:\n    a.append([0] * 99)", "error", MEMORY, "while 4:"),
    "slowly growing list": ("a = []\nwhile 5:\n    a.append(len(a) / 2)", "error", MEMORY, "while 5:"),
    "time runs out while the memory is freed": (
        "import time\nslow = type('Slow', (), {'__del__': lambda self: time.sleep(0.9)})()\n"
        "while 6:\n    a = [0] * 10**9",
        "error",
        MEMORY,
        "while 6:",
    ),
}
PROMPT = {
    "recursion": ("def f(n):\n    return f(n + 1)\nf(0)", "error", RECURSION, "return f(n + 1)"),
    "input": ("return input('x? ')", "error", "called input()", "return input('x? ')"),
    "input until it is a number": (
        "while True:\n    try:\n        return float(input())\n    except Exception:\n        pass",
        "error",
        "called input()",
        "return float(input())",
    ),
    "sys.exit": ("import sys\nsys.exit(0)", "error", "sys.exit()", "sys.exit(0)"),
    "os._exit": ("import os\nos._exit(0)", "error", "exit status 0, as os._exit()", None),
    "crash": ("import faulthandler\nfaulthandler._sigsegv()", "error", "crashed Python", "faulthandler._sigsegv()"),
    "quit": ("quit()", "error", "exit()", "quit()"),
    "KeyboardInterrupt": ("raise KeyboardInterrupt", "error", "KeyboardInterrupt", "raise KeyboardInterrupt"),
    "address": ("print(object())\nreturn str(object())", "failed", "<object object at 0x...>", None),
    "another package": ("import numpy", "error", "Only the standard library", "import numpy"),
    "an installed package": ("import pytest", "error", "Only the standard library", "import pytest"),
    "None": ("answer = 1", "failed", "gave      None", None),
    "NaN": ("return float('nan')", "failed", "That is NaN (not a number), where a number", None),
    "equals everything": (
        "from unittest.mock import ANY\nreturn ANY",
        "failed",
        "gave      <_ANY object>",
        None,
    ),
    "an int that equals everything": (
        "return type('Yes', (int,), {'__eq__': lambda a, b: True})(7)",
        "failed",
        "gave      7",
        None,
    ),
    "huge list": ("return [0] * 10**6", "failed", "huge or circular list", None),
    "circular list": ("a = []\na.append(a)\nreturn a", "failed", "huge or circular list", None),
    "text for a number": ("return str(amount * (1 - percent / 100))", "failed", "That is text", None),
    "huge text": ("return 'x' * 10**7", "failed", "a str of 10,000,000 characters", None),
    "long int": ("return 7**9999", "failed", "[cut]", None),
    "huge int": ("return 1 << 10**7", "failed", "a huge int", None),
    "random": ("import random\nreturn random.random()", "failed", "That is a number", None),
    "circular object": ("a = Item('', 1, 1)\na.count = a\nreturn a", "failed", "huge or circular Item", None),
    "scratch path": ("import os\nopen(os.path.abspath('absent'))", "error", "FileNotFoundError", None),
    "library path": ("import json\nprint(json)\nfrom json import nothing", "error", "cannot import name", None),
    "closes its output": ("import sys\nsys.stdout.close()\nprint('on')", "failed", "| on", None),
}
FAULTS = ENDLESS | PROMPT

# To save time, a submission holds a fault in each of these tasks. In the variant that is used, none calls another.
TASKS = ["Item.label", "Item.times", "items.discounted", "Order.total", "Order.repeated", "orders.takings", "Item.cost"]
ORDERS = (shop.LAB / "staff/variants/by_fields/orders.py").read_text(encoding="utf-8")
# The faults whose message depends on what kind of answer was expected.
PLACED = {
    "address": "Item.label",
    "random": "Order.is_within",
    "circular object": "Item.times",
    "text for a number": "items.discounted",
    "NaN": "Order.total",
}


def in_batches(names):
    """Return submissions' worth of faults, each as {name: task}."""
    starts = range(0, len(names), len(TASKS))
    return [dict(zip(names[start : start + len(TASKS)], TASKS, strict=False)) for start in starts]


BATCHES = [*in_batches(list(ENDLESS)), *in_batches([name for name in PROMPT if name not in PLACED]), PLACED]


def written_on(batch, folder, **options):
    """Return a batch's modules and the bytes of its report. Only code that never ends gets the short time limit."""
    modules = shop.modules_with({task: FAULTS[name][0] for name, task in batch.items()}, orders=ORDERS)
    config = SHORT_LIMITS if batch.keys() <= ENDLESS.keys() else LIMITS
    path = shop.submission(folder / "work", **modules)
    return modules, report_bytes(path, *shop.ASSIGNMENT, config=config, **options)


@pytest.fixture(scope="module")
def batches(tmp_path_factory):
    """Grade each submission when it is first asked for."""

    @cache
    def batch(number):
        modules, written = written_on(BATCHES[number], tmp_path_factory.mktemp("batch"))
        report = json.loads(written)
        assert failing(report).keys() == set(BATCHES[number].values())
        return modules, report

    return batch


@pytest.mark.parametrize(("name", "number"), [(name, number) for number, batch in enumerate(BATCHES) for name in batch])
def test_fault_is_named(batches, name, number):
    _, status, words, code = FAULTS[name]
    if sys.platform != "linux" and words == MEMORY:
        pytest.skip("memory is capped on Linux alone")
    task = BATCHES[number][name]
    modules, report = batches(number)
    check, module = failing(report)[task], shop.MODULE_OF[task.split(".")[0]]
    assert (check["status"], check["score"]) == (status, 0)
    assert words in check["message"]
    assert len(check["message"].splitlines()) < (30 if "print" in name else 9)
    if code:
        assert (check["file"], check["line"]) == (f"shop/{module}.py", line_of(modules[module], code))


@pytest.mark.slow
@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: next(iter(batch)))
def test_a_report_on_faults_is_the_same_byte_for_byte_in_a_new_python(tmp_path, batch):
    assert written_on(batch, tmp_path) == written_on(batch, tmp_path, cold=True)


@pytest.mark.slow
@linux_only
def test_recursion_with_no_limit(tmp_path):
    body = "import sys\nsys.setrecursionlimit(10**8)\nf = lambda n: f(n + 1)\nf(0)"
    crashes = sys.version_info < (3, 11)  # later Pythons keep these calls off the C stack
    # The memory is more than any machine can fill in the time, so that it is always the time that runs out.
    config = "show_hints = false\nlimits.cpu_seconds = 0.3\nlimits.memory_mb = 4000"
    path = shop.submission(tmp_path / "work", {"Item.label": body})
    report = shop.graded(path, config=config)
    assert shop.graded(path, config=config, cold=True) == report
    failed = failing(report)
    assert list(failed) == ["Item.label"]
    check = failed["Item.label"]
    assert (check["status"], check["score"]) == ("error", 0)
    assert (RECURSION if crashes else MEMORY) in check["message"]
    assert len(check["message"].splitlines()) < 9


def test_checks_after_a_timeout_are_blocked(tmp_path):
    report = shop.graded(shop.submission(tmp_path / "work", {"Order.is_within": LOOP}), config=SHORT_LIMITS)
    task = next(task for task in report["tasks"] if task["id"] == "Order.is_within")
    assert [check["status"] for check in task["checks"]] == ["timeout", "blocked"]


def test_output_is_harmless_in_every_format(tmp_path):
    nasty = "\x00\x1b[2J\x07\r\u202e\ufffe]]><script>alert(1)</script>\n::error::no\n##[error]no\ud800"
    bodies = {
        "Item.label": f"return {nasty!a}",
        "items.discounted": f"import sys\nprint({nasty!a})\nsys.stdout.buffer.write(b'\\xff\\xfe' * 10**6)",
        "Order.is_within": f"raise ValueError({nasty!a})  # \x1b[2J <script>",
    }
    path = shop.submission(tmp_path / "work", bodies)
    files = {form: tmp_path / f"report.{form}" for form in ("json", "junit", "html")}
    done = shop.grader("grade", path, *(word for form, file in files.items() for word in (f"--{form}", file)))
    texts = {form: file.read_text(encoding="utf-8") for form, file in files.items()} | {"text": done.stdout}
    texts["json"] = "\n".join(strings(json.loads(texts["json"])))
    for text in texts.values():
        assert text.replace("\n", "").replace("\xa0", "").isprintable()
        assert not re.search(r"(?m)^\s*::|##\[", text)
        assert "alert(1)" in text and "[cut]" in text and len(text) < 100_000
    assert "<script>alert" not in texts["html"]
    assert "<script>alert(1)</script>" in "".join(ElementTree.parse(files["junit"]).getroot().itertext())


def strings(value):
    """Yield every string in some JSON."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings(part)


@pytest.mark.parametrize(
    ("task", "body", "score"),
    [
        ("Item.__init__", "Item.name, Item.price, Item.count = name, price, count", 60),
        ("Order.__init__", "Order.item, self.postage = item, postage", 60),
        ("Item.times", "SHARED.__init__(self.name, self.price, self.count * factor)\nreturn SHARED", 90),
    ],
)
def test_answers_that_share_their_values_fail_where_the_sharing_is(tmp_path, task, body, score):
    items = shop.source("items") + "\nSHARED = Item('', 0, 0)\n"
    report = shop.graded(shop.submission(tmp_path / "work", {task: body}, items=items))
    assert report["score"] == score
    assert "That was the answer of the call before" in failing(report)[task]["message"]
