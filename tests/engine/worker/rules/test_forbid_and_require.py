"""What a task forbids or requires is honoured, however the work spells it, or else refused as the author's error."""

import pytest
from authored import assignment, reports_on, task
from commands import failing, grader
from faulty import statuses

SOLUTION = """
def root(n):
    return (n >= 1) + (n >= 4) + (n >= 9)

def total(n):
    return n + total(n - 1) if n else 0

def evens(n):
    return [each for each in range(n) if each % 2 == 0]

def odds(n):
    return [each + 1 for each in evens(n)]

class Box:
    def __init__(self, items):
        self.items = items

    def size(self):
        return sum(1 for _ in self.items)
"""
TASKS = [
    task(
        "root", "(root(9), 3)", made="task('work.root', forbid=['math.sqrt', '**', 'for', 'while', 'recursion', 'pow'])"
    ),
    task("total", "(total(0), 0)", "(total(3), 6)", made="task('work.total', require=['recursion'])"),
    task("evens", "(evens(3), [0, 2])", made="task('work.evens', forbid=['for', 'list'], require=['comprehension'])"),
    task("odds", "(odds(3), [1, 3])", made="task('work.odds', uses=['work.evens'], require=['work.evens'])"),
    "Box = Shape('Box', 'work', 'items')\n",
    task("size", "(Box([1, 2]).size(), 2)", made="task('Box.size', forbid=['len', 'list.copy'])"),
]
# name: what is added below the solution, and the task and the word that it fails by, if it does
WORK = {
    "right": ("", None),
    "a dotted name": ("import math\ndef root(n): return math.sqrt(n)", "root math.sqrt"),
    "a renamed module": ("def root(n):\n import math as m\n return m.sqrt(n) if n < 0 else 3", "root math.sqrt"),
    "a renamed import": ("from math import sqrt as s\ndef root(n): return next(map(s, [n]))", "root math.sqrt"),
    "a star import": ("from math import *\ndef root(n): return next(map(sqrt, [n]))", "root math.sqrt"),
    "a name in a text": ("import math\ndef root(n): return getattr(math, 'sqrt')(n)", "root math.sqrt"),
    "a default": ("import math\ndef root(n, f=math.sqrt): return next(map(f, [n]))", "root math.sqrt"),
    "a partial": ("from functools import partial\nf = partial(pow, exp=0.5)\ndef root(n): return f(n)", "root pow"),
    "a table made on import": ("ROOTS = {i * i: i for i in range(9)}\ndef root(n): return ROOTS[n]", "root for"),
    "an operator": ("def root(n): return n ** 0.5", "root **"),
    "an operator that assigns": ("def root(n):\n n **= 0.5\n return n", "root **"),
    "a lambda": ("half = lambda n: n ** 0.5\ndef root(n): return half(n)", "root **"),
    "a helper's loop": ("def up(i):\n while i < 3: i += 1\n return i\ndef root(n): return up(0)", "root while"),
    "a decorated one": ("import functools\n@functools.cache\ndef root(n):\n for i in [3]: return i", "root for"),
    "another thread": (
        "from concurrent.futures import ThreadPoolExecutor as T\ndef half(n): return n ** 0.5\n"
        "def root(n): return T().submit(half, n).result()",
        "root **",
    ),
    "in a broken file": ("def broken(:\n pass\ndef root(n): return n ** 0.5", "root **"),
    "forbidden recursion": ("def root(n, i=0): return i if i * i >= n else root(n, i + 1)", "root recursion"),
    "only like it": (
        "import math\ndef sqrt(**named): return math.isqrt(*named.values())\ndef unused(n): return n ** 2\n"
        "def root(n):\n 'for ** while'\n pow = sqrt(n=n)\n return pow",
        None,
    ),
    "a loop for recursion": ("def total(n): return sum(range(n + 1))", "total recursion"),
    "recursion that never runs": ("def total(n): return total(0) if n < 0 else n * (n + 1) // 2", "total recursion"),
    "one decorator twice": (
        "def logged(f):\n def wrapper(n): return f(n)\n return wrapper\n"
        "@logged\ndef gauss(n): return n * (n + 1) // 2\n@logged\ndef total(n): return gauss(n)",
        "total recursion",
    ),
    "a recursive helper": ("def total(n):\n def go(i): return i and i + go(i - 1)\n return go(n)", None),
    "mutual recursion": ("def rest(n): return total(n - 1)\ndef total(n): return n and n + rest(n)", None),
    "no comprehension": ("def evens(n): return [*range(0, n, 2)]", "evens comprehension"),
    "an annotation": ("def evens(n) -> list:\n found: list = [i for i in range(0, n, 2)]\n return found", None),
    "not the other task": ("def odds(n): return [*range(1, n + 1, 2)]", "odds work.evens"),
    "a method's built-in": ("Box.size = lambda self: len(self.items)", "size len"),
    "a type's method": ("Box.size = lambda self: sum(1 for _ in self.items.copy())", "size list.copy"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    lab = assignment(tmp_path_factory.mktemp("rules") / "lab", SOLUTION, *TASKS)
    texts = {name: f"{SOLUTION}\n{text}\n" for name, (text, _) in WORK.items()}
    return reports_on(lab, texts | {"knock-on": f"{SOLUTION}\ndef evens(n): return [i for i in range(n)]\n"})


@pytest.mark.parametrize("name", WORK)
def test_a_rule_fails_the_whole_task_that_breaks_it_and_no_other(reports, name):
    function, _, word = (WORK[name][1] or "").partition(" ")
    lost = [task for task in reports[name]["tasks"] if task["score"] < task["max_score"]]
    assert [(task["id"].partition(".")[2], task["score"]) for task in lost] == ([(function, 0)] if word else [])
    assert all(f" {word}" in check["message"] for task in lost for check in task["checks"])


def test_the_words(reports):
    used, unused = (failing(reports[name]) for name in ("a helper's loop", "a loop for recursion"))
    assert used["work.root"]["message"].endswith("in up: while i < 3: i += 1\nThis task must be done without while.")
    assert "must be done with recursion" in unused["work.total"]["message"]


def test_a_required_task_still_counts_when_it_is_lent(reports):
    assert statuses(reports["knock-on"]) == {"work.evens": "failed"}


def test_a_programs_top_level_is_under_the_rules(tmp_path):
    right = "sum = 0\nfor word in input().split():\n    sum += int(word)\nprint(sum)\n"
    adder = task("adder", "(adder('1 2'), prints('3'))", made="program(forbid=['sum', 'math.fsum'], require=['for'])")
    work = {
        "right": right,
        "built-in": "for _ in [1]: print(sum(map(int, input().split())))",
        "star": "from math import *\nfor _ in [1]: print(int(fsum(map(int, input().split()))))",
        "no loop": "def unused():\n    for _ in []: pass\na, b = input().split()\nprint(int(a) + int(b))",
    }
    reports = reports_on(assignment(tmp_path / "lab", right, adder), work)
    assert [name for name, report in reports.items() if report["score"]] == ["right"]


@pytest.mark.parametrize(
    ("rule", "command", "words"),
    [
        ("forbid=['sortd']", "grade", "Did you mean 'sorted'?"),
        ("forbid=['math.sqr']", "audit", "Did you mean 'math.sqrt'?"),
        ("forbid=['maths.sqrt']", "grade", "Did you mean 'math.sqrt'?"),
        ("forbid=['list.srot']", "grade", "Did you mean 'list.sort'?"),
        ("require=['recursive']", "grade", "Did you mean 'recursion'?"),
        ("require=['evens']", "grade", "Did you mean 'work.evens'?"),
        ("forbid=['[::-1]']", "grade", "cannot look for '[::-1]'"),
        ("forbid=['if'], require=['if']", "grade", "both forbids and requires"),
        ("forbid=['sqrt', 'most_common', 'os.path.join', 'recursion']", "grade", "must be done without recursion"),
        ("require=['while']", "grade", "must be done with while"),
    ],
)
def test_a_rule_that_cannot_be_kept_is_the_authors_error(tmp_path, rule, command, words):
    lab = assignment(tmp_path / "lab", SOLUTION, task("total", "(total(3), 6)", made=f"task('work.total', {rule})"))
    done = grader(command, *([lab / "solution"] if command == "grade" else []), "--assignment", lab)
    assert (done.returncode, done.stdout) == (2, "")
    assert "test_work.py, line " in done.stderr and words in done.stderr
