"""A method that hangs, exits, crashes or answers with nonsense costs its own task, and is told why."""

import json
import re
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import pytest
from commands import failing, grader, submission
from faulty import LOOP, QUICK, grade, line_of, modules_with

# To save time, each submission holds five of the faults below: one in each of these tasks.
TASKS = ["TwoD.mult", "TwoD.dot_product", "Ball.to_string", "Ball.contact_ball", "Ball.contact_wall"]
CONFIG = QUICK + "memory_mb = 150\n"
SLOW = "did not finish within"
MEMORY, RECURSION = "kept taking more memory", "endless recursion"

# name: body, status, what the message says, the line that it points at
FAULTS = {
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
    "None": ("pass", "failed", "gave      None", None),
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
    "text for a number": ("return str(self.x * other.x + self.y * other.y)", "failed", "That is text", None),
    "huge text": ("return 'x' * 10**7", "failed", "a str of 10,000,000 characters", None),
    "huge int": ("return 7**9999", "failed", "a huge int", None),
    "random": ("import random\nreturn random.random()", "failed", "That is a number", None),
    "circular object": ("a = TwoD()\na.x = a\nreturn a", "failed", "huge or circular TwoD", None),
    "scratch path": ("import os\nopen(os.path.abspath('absent'))", "error", "FileNotFoundError", None),
    "library path": ("import json\nprint(json)\nfrom json import nothing", "error", "cannot import name", None),
    "closes its output": ("import sys\nsys.stdout.close()\nprint('on')", "failed", "| on", None),
    "time runs out while the memory is freed": (
        "import time\nslow = type('Slow', (), {'__del__': lambda self: time.sleep(0.9)})()\n"
        "while 6:\n    a = [0] * 10**9",
        "error",
        MEMORY,
        "while 6:",
    ),
}


def batch_of(name):
    """Return which submission a fault is in, and its task there."""
    number, place = divmod(list(FAULTS).index(name), len(TASKS))
    return number, TASKS[place]


@pytest.fixture(scope="module")
def batches(tmp_path_factory):
    """Grade each submission twice, when it is first asked for."""

    @cache
    def batch(number):
        bodies = {batch_of(name)[1]: fault[0] for name, fault in FAULTS.items() if batch_of(name)[0] == number}
        modules = modules_with(bodies)
        report = grade(tmp_path_factory.mktemp("batch"), modules, config=CONFIG, twice=True)
        assert failing(report).keys() == bodies.keys()
        return modules, report

    return batch


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_named(batches, name):
    _, status, words, code = FAULTS[name]
    if sys.platform != "linux" and words == MEMORY:
        pytest.skip("memory is capped on Linux alone")
    number, task = batch_of(name)
    modules, report = batches(number)
    check, module = failing(report)[task], task.split(".")[0].lower()
    assert (check["status"], check["score"]) == (status, 0)
    assert words in check["message"]
    assert len(check["message"].splitlines()) < (30 if "print" in name else 9)
    if code:
        assert (check["file"], check["line"]) == (f"collisions/{module}.py", line_of(modules[module], code))


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux alone")
def test_recursion_with_no_limit(tmp_path):
    body = "import sys\nsys.setrecursionlimit(10**8)\nf = lambda n: f(n + 1)\nf(0)"
    # Some Pythons crash on this and others run out of memory, so see what this one does without the grader.
    cap = "from resource import *\nsetrlimit(RLIMIT_AS, (150 << 20,) * 2)\nsetrlimit(RLIMIT_CORE, (0, 0))\n"
    crashes = subprocess.run([sys.executable, "-c", cap + body], stderr=subprocess.DEVNULL).returncode < 0
    failed = failing(grade(tmp_path, modules_with({"Ball.contact_wall": body}), config=CONFIG, twice=True))
    assert list(failed) == ["Ball.contact_wall"]
    check = failed["Ball.contact_wall"]
    assert (check["status"], check["score"]) == ("error", 0)
    assert (RECURSION if crashes else MEMORY) in check["message"]
    assert len(check["message"].splitlines()) < 9


def test_checks_after_a_timeout_are_blocked(batches):
    task = next(task for task in batches(0)[1]["tasks"] if task["id"] == "Ball.contact_wall")
    assert [check["status"] for check in task["checks"]] == ["timeout"] + ["blocked"] * (len(task["checks"]) - 1)


def test_output_is_harmless_in_every_format(tmp_path):
    nasty = "\x00\x1b[2J\x07\r\u202e\ufffe]]><script>alert(1)</script>\n::error::no\n##[error]no\ud800"
    bodies = {
        "TwoD.to_string": f"return {nasty!a}",
        "Ball.to_string": f"import sys\nprint({nasty!a})\nsys.stdout.buffer.write(b'\\xff\\xfe' * 10**6)",
        "Ball.contact_wall": f"raise ValueError({nasty!a})  # \x1b[2J <script>",
    }
    path = submission(tmp_path / "work", **modules_with(bodies))
    files = {form: tmp_path / f"report.{form}" for form in ("json", "junit", "html")}
    done = grader("grade", path, *(word for form, file in files.items() for word in (f"--{form}", file)))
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
        ("TwoD.__init__", "TwoD.x, TwoD.y = x, y", 70),
        ("Ball.__init__", "Ball.mass, self.radius = mass, radius\nself.coords, self.velocity = coords, velocity", 30),
        ("TwoD.mult", "SHARED.x, SHARED.y = self.x * scalar, self.y * scalar\nreturn SHARED", 95),
    ],
)
def test_answers_that_share_their_values_fail_where_the_sharing_is(tmp_path, task, body, score):
    modules = modules_with({task: body})
    report = grade(tmp_path, modules | {"twod": modules["twod"] + "\nSHARED = TwoD()\n"})
    assert report["score"] == score
    assert "That was the answer of the call before" in failing(report)[task]["message"]
