"""Work is graded as its author ran it: a trial that takes a name costs no task, and a notebook is read cell by cell."""

import pytest
from authored import assignment, reports_on, task
from commands import failing, graded_together, write
from packing import notebook

RIGHT = """
import math

def letters(text):
    return list(text)

def count(text):
    return math.floor(len(letters(text)))
"""
TASKS = task("letters", "(letters('ab'), ['a', 'b'])"), task("count", "(count('ab'), 2)")
# name: the work, the tasks that fail, and the names that are given back
TRIALS = {
    "a built-in": (f"{RIGHT}list = [1, 2]", [], ["list"]),
    "above the functions": (f"len = 3\n{RIGHT}", [], ["len"]),
    "a task": (f"{RIGHT}count = count('a')", [], ["count"]),
    "a task that another calls": (f"{RIGHT}for letters in ['a']:\n    pass", [], ["letters"]),
    "a module": (f"{RIGHT}math = math.pi", [], ["math"]),
    "one that is passed on": (f"{RIGHT}def letters(text): return [*map(str, text)]\nstr = 'a'", [], ["str"]),
    "one that nothing needs": (f"{RIGHT}sum = 3", [], []),
    "one that is only an annotation": (f"{RIGHT}def unused(items: set): pass\nset = 3", [], []),
    "one that is also in annotations": (f"{RIGHT}def f(a: [list], b: list[int]): pass\nlist = [1]", [], ["list"]),
    "an object with a property that raises": (
        f"{RIGHT}class Row:\n    floor = property(lambda self: [][0])\nlen = Row()",
        [],
        ["len"],
    ),
    "one that is a class to test for": (f"{RIGHT}def f(x): return isinstance(x, (set, dict))\nset = 3", [], ["set"]),
    "a constant of such a name": (f"{RIGHT}def count(text): return min(len(text), max)\nmax = 9", [], []),
    "wrong work": (f"{RIGHT}def count(text): return 1\ncount = count('a')", ["work.count"], ["count"]),
    "a variable that is also called": (
        f"{RIGHT}sum = 0\ndef count(text):\n    global sum\n    sum = sum([len(text)])\n    return sum",
        ["work.count"],
        [],
    ),
}
CELLS = {
    "a late __future__": ["x = 1", "from __future__ import annotations", RIGHT.replace("(text):", "(text: Later):")],
    "display": ["from IPython.display import display", RIGHT.replace("return list", "display(text)\n    return list")],
    "an indented cell": ["x = 1", "# a note" + RIGHT.replace("\n", "\n  ")],
    "%time": ["%time k = 1\nj = %time k - 1", RIGHT.replace("(text)))", "(text))) * k + j")],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return assignment(tmp_path_factory.mktemp("trials") / "lab", RIGHT, *TASKS)


def test_a_trial_that_takes_a_name_costs_nothing_and_earns_nothing(lab):
    for name, report in reports_on(lab, {name: text for name, (text, *_) in TRIALS.items()}).items():
        given_back = [note.split("gives the name ")[1].split()[0] for note in report["notes"]]
        assert (list(failing(report)), given_back, report["attention"]) == (*TRIALS[name][1:], []), name


def test_a_programs_top_level_is_its_work(tmp_path):
    right = "def show():\n    print(len(input()))\n"
    lab = assignment(tmp_path / "lab", f"{right}show()", task("run", "(run('a'), prints('1'))", made="program()"))
    assert reports_on(lab, {"hidden": f"{right}len = 1\nshow()"})["hidden"]["score"] == 0


def test_notebooks_run_as_in_jupyter_and_an_error_names_its_cell(lab, tmp_path):
    books = [*CELLS.values(), ["x = 1", "", "%%bash\nls", f"{RIGHT}", "def count(text):\n    return 1 / 0"]]
    paths = [write(tmp_path / str(number), {"work.ipynb": notebook(*cells)}) for number, cells in enumerate(books)]
    *right, wrong = graded_together(paths, assignment=lab)
    assert [(failing(report), report["attention"]) for report in right] == [({}, [])] * len(CELLS)
    assert "(code cell 5, line 2), in count" in failing(wrong)["work.count"]["message"]
