"""What an author writes is honoured, a case runs as Python would run it, and wrong work does not pass by default."""

import sys

import pytest
from authored import assignment, reports_on, task
from commands import failing, grader, run, write
from shop import with_body

SOLUTION = """
import random

LIMIT = 40

def vast():
    return 2**64 - 1

def tell(number):
    print("Got", number)
    return number + 1

def first():
    number = int(input("One: "))
    input("Another: ")
    return number

def until_zero():
    return sum(iter(lambda: int(input()), 0))

def count(text):
    return {letter: text.count(letter) for letter in "ab"}

def halves(numbers):
    return [number / 2 for number in numbers]

def hand():
    return [random.randrange(9) for _ in range(3)]

def tenths():
    return {0.3}, {0.3: "a"}

def unknown(number):
    return float("nan")

def log(line):
    with open("d.txt", "a") as file:
        file.write(line)
    return open("d.txt").read()

def roll():
    return random.random()

def one():
    return 1

def root(number):
    if number < 0:
        raise ValueError("it must be positive")
    return number**0.5

def take(items, count):
    if count > len(items):
        raise IndexError
    del items[:count]

def save(name):
    print("Saving")
    with open("out.txt", "w") as file:
        file.write(open(name).read().upper())
    return LIMIT

class Table:
    def __init__(self, row):
        self.row = row

    def values(self):
        return self.row[::-1]

    def shape(self):
        return len(self.row)
"""
COUNTS = "lambda call, got, expected: all(got.get(key, 0) == expected.get(key, 0) for key in {*got, *expected})"
ZIPPED = "lambda call, got, expected: all(abs(a - b) < 0.1 for a, b in zip(got, expected))"
TASKS = [
    "Table = Shape('Table', 'work', 'row')\n",
    task("limit", "(limit, 40)", made="value('LIMIT')", points=0.5),
    task("vast", "(vast(), 2**64 - 1)"),
    task("tell", "(tell(1), prints('Got 1\\n')), (tell(2), 3)"),
    task("first", "(with_input(first(), '5', '3'), 5)"),
    task("until_zero", "(with_input(until_zero(), '5', '0', '7'), 5), (with_input(until_zero(), '0'), 0)"),
    task("count", "(count('aa'), {'a': 2, 'b': 0}), count('b')", made=f"task('work.count', same={COUNTS})"),
    task("halves", "(halves([2, 4]), [1, 2])", made=f"task('work.halves', same={ZIPPED})"),
    task(
        "hand",
        "(hand(), [1, 2, 3])",
        options="by_laws=True",
        body="[a.must(max(a.value) < 9, 'High.') for a in answers]",
    ),
    task("tenths", "(tenths(), ({0.3}, {0.3: 'a'}))"),
    task("unknown", "(unknown(float('nan')), float('nan'))"),
    task("log", "(log('b'), 'ab'), (log('c'), 'ac')"),
    task("roll", "roll(), roll()"),
    task("one", "(one(), 1), (one(), 1)", "(one(), 1)", points=0.1),
    task("root", "(root(-1), raises(ValueError, 'must be positive')), root(4)"),
    task("take", "(take([1], 2), raises(IndexError), changes([1])), take([1, 2], 1)"),
    task("save", "(with_files(save('a'), {'a': 'x\\n'}), prints('Saving\\n'), writes('out.txt', 'X\\n'), 40)"),
    task("values", "(Table([1, 2]).values(), [2, 1])", made="task('Table.values')"),
    task("shape", "(Table([1, 2]).shape(), 2)", made="task('Table.shape', bonus=True)", points=2),
]
GENERATORS = {"work.tell": "[tell(random.randrange(9, 99))]", "work.root": "[root(random.randint(-9, 9))]"}
READS_TWO = "\nnumber = int({0}())\n{0}()\nreturn number"
# name: the function, its body, and the lines above it
RIGHT = {
    "stdin by name": ("first", READS_TWO.format("stdin.readline"), "from sys import stdin"),
    "input by another name": ("first", READS_TWO.format("ask"), "ask = input"),
    "readline for input": ("first", READS_TWO.format("input"), "import sys\ninput = sys.stdin.readline"),
    "bytes": ("first", READS_TWO.format("sys.stdin.buffer.readline"), "import sys"),
    "the file 0": ("first", "return int(open(0).read().split()[0])", ""),
    "fileinput": ("first", "return int(list(fileinput.input())[0])", "import fileinput"),
    "reads on": ("until_zero", "lines = [*map(int, sys.stdin)]\nreturn sum(lines[: lines.index(0)])", "import sys"),
    "other keys": ("count", "return {letter: text.count(letter) for letter in text}", ""),
    "another length": ("hand", "return [1, 2, 3, 4, 5]", ""),
    "noise in a set and a key": ("tenths", "return {0.1 + 0.2}, {0.1 + 0.2: 'a'}", ""),
    "windows line ends": ("save", "print('Saving')\nopen('out.txt', 'wb').write(b'X\\r\\n')\nreturn LIMIT", ""),
}
# name: the function, its body, and what the message holds
WRONG = {
    "a float near a large int": ("vast", "return float(2**64 - 2**30)", "expected  18446744073709551615"),
    "the float nearest to it": ("vast", "return float(2**64)", "expected  18446744073709551615"),
    "returns the written answer": ("tell", "print('Got', number)\nreturn 3", "gave      3"),
    "prints the written answer": ("tell", "print('Got', 1)\nreturn number + 1", "gave      'Got 1'"),
    "a line unread": ("first", "return int(input())", "It read 1 of the typed lines, and should have read 2."),
    "no dict": ("count", "return None", "That is None, where a dict is expected."),
    "too short for a zip": ("halves", "return [1]", "That is a list of 1, where a list of 2 is expected."),
    "nothing for a law": ("hand", "return []", "gave      []"),
    "texts for a law": ("hand", "return ['a']", "gave      ['a']"),
    "another member": ("tenths", "return {0.31}, {0.3: 'a'}", "gave      ({0.31}"),
    "a number for nan": ("unknown", "return 0.0", "expected  nan"),
    "draws twice": ("roll", "random.random()\nreturn random.random()", "expected  0.84"),
    "another message": (
        "root",
        "if number < 0:\n    raise ValueError('no')\nreturn number**0.5",
        "raised    ValueError('no')",
    ),
    "prints what the solution does not": ("root", "print(1)\nreturn _root(number)", "expected  no more lines"),
    "changes, then raises": ("take", "for _ in range(count):\n    items.pop(0)", "gave      []\nexpected  [1]"),
    "changes nothing": ("take", "if count > len(items):\n    raise IndexError", "gave      [1, 2]\nexpected  [2]"),
    "writes nothing": ("save", "print('Saving')\nreturn LIMIT", "expected  it to write 'out.txt'"),
    "writes another text": (
        "save",
        "print('Saving')\nprint(1, file=open('out.txt', 'w'))\nreturn 40",
        "Line 1 of 'out",
    ),
    "counts its calls": ("one", "CALLS.append(1)\nreturn len(CALLS)", ">>> one()\n>>> one()\ngave      2"),
}
HELPERS = (
    "CALLS = []\ndef _root(n):\n    if n < 0:\n        raise ValueError('it must be positive')\n    return n**0.5\n"
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return assignment(tmp_path_factory.mktemp("lab"), SOLUTION, *TASKS, generators=GENERATORS, given={"d.txt": "a"})


@pytest.fixture(scope="module")
def reports(lab):
    texts = {name: f"{above}\n{with_body(SOLUTION, function, body)}" for name, (function, body, above) in RIGHT.items()}
    texts |= {name: with_body(SOLUTION, function, body) + HELPERS for name, (function, body, _) in WRONG.items()}
    texts["the solution"] = SOLUTION
    texts["input as a default"] = with_body(SOLUTION, "first", READS_TWO.format("ask")).replace(
        "first()", "first(ask=input)"
    )
    texts["a shared default"] = SOLUTION.replace(
        "one():\n    return 1", "one(seen=[]):\n    seen += [1]\n    return len(seen)"
    )
    texts["a wrong constant"] = SOLUTION.replace("LIMIT = 40", "LIMIT = 45")
    texts["no constant"] = SOLUTION.replace("LIMIT = 40", "")
    texts["no bonus"] = with_body(SOLUTION, "shape", "return 0")
    return reports_on(lab, texts)


@pytest.mark.parametrize("name", ["the solution", "input as a default", *RIGHT])
def test_right_work_passes(reports, name):
    assert (failing(reports[name]), reports[name]["attention"]) == ({}, [])


@pytest.mark.parametrize("name", WRONG)
def test_wrong_work_fails_its_own_task_and_is_told_why(reports, name):
    function, _, words = WRONG[name]
    ((id, check),) = failing(reports[name]).items()
    assert id == f"work.{function}"
    assert words in check["message"]


@pytest.mark.parametrize("name", ["counts its calls", "a shared default"])
def test_what_one_check_leaves_behind_does_not_reach_the_next(reports, name):
    (one,) = [each for each in reports[name]["tasks"] if each["id"] == "work.one"]
    assert [check["status"] for check in one["checks"]] == ["failed", "passed"]
    assert one["checks"][0]["message"].startswith(">>> one()\n>>> one()\n")


@pytest.mark.parametrize(("name", "status"), [("a wrong constant", "failed"), ("no constant", "todo")])
def test_a_constant_costs_only_its_own_half_point(reports, name, status):
    assert {id: check["status"] for id, check in failing(reports[name]).items()} == {"work.LIMIT": status}
    assert reports[name]["score"] == 17.2


def test_tenths_add_up_and_a_bonus_passes_the_maximum(reports, lab, tmp_path):
    assert [(reports[name]["score"], reports[name]["max_score"]) for name in ("the solution", "no bonus")] == [
        (17.7, 15.7),
        (15.7, 15.7),
    ]
    done = grader("grade", write(tmp_path, {"work.py": with_body(SOLUTION, "shape", "return 0")}), "--assignment", lab)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Score: 15.7/15.7")


def test_a_download_knows_the_solutions_answers_and_how_many_lines_it_reads(tmp_path):
    lab = assignment(
        tmp_path / "lab", SOLUTION.partition("def until_zero")[0], task("tell", "tell(1)"), TASKS[4], TASKS[2]
    )
    write(lab, {"handout/README.md": "[Work](work.md)", "handout/work.md": "# Work"})
    assert grader("build", "student", "--assignment", lab, "--out", tmp_path / "lab.zip").returncode == 0
    run(sys.executable, "-m", "zipfile", "-e", tmp_path / "lab.zip", tmp_path / "home")
    (script,) = (tmp_path / "home").rglob("check.py")
    write(script.parent, {"lab/work.py": with_body(with_body(SOLUTION, "tell", "return 2"), "first", "return 5")})
    said = run(sys.executable, script, cwd=script.parent).stdout
    assert "expected  'Got 1'" in said and "It read 0 of the typed lines" in said and "Score: 1/3" in said


@pytest.mark.parametrize("command", [["grade"], ["grade", "--public"]])
def test_no_score_is_given_unless_the_solution_passes(tmp_path, command):
    lab = assignment(tmp_path / "lab", SOLUTION, task("one", "(one(), 1), (one(), 2)"))
    done = grader(*command, write(tmp_path / "w", {"work.py": SOLUTION}), "--assignment", lab)
    assert (done.returncode, done.stdout) == (2, "")
    assert "test_work.py, line 4" in done.stderr and ">>> one() gave 1 expected 2" in done.stderr


def test_a_check_that_changes_its_answers_spoils_no_later_grading(tmp_path):
    body = "[a.must(a.value.pop() == a.expected[-1], 'The last.') for a in answers]"
    tasks = task("halves", "halves([2, 4])", body=body)
    lab = assignment(tmp_path / "lab", SOLUTION, tasks, generators={"work.halves": "[halves([1, random.random()])]"})
    wrong = with_body(SOLUTION, "halves", "return [1.0, 2.0]")
    reports = reports_on(lab, {"right": SOLUTION, "wrong": wrong, "right again": f"{SOLUTION}\n", "wrong again": wrong})
    assert [report["score"] for report in reports.values()] == [1, 0, 1, 0]


def test_numpy_draws_the_same_numbers_for_each_case_and_run(tmp_path):
    pytest.importorskip("numpy")
    text = "import numpy\ndef draw():\n    return numpy.random.rand(), numpy.random.default_rng().random()\n"
    lab = assignment(tmp_path / "lab", text, task("draw", "draw(), draw()", "draw()"), imports=["numpy"])
    assert [report["score"] for report in reports_on(lab, {"one": text, "other": f"{text}draw()"}).values()] == [2, 2]
