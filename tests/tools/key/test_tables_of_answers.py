"""Work that only looks up the written answers is held for a person, and other work is not."""

import pytest
from authored import assignment, reports_on, task
from commands import write
from shop import with_body

TABLES = """
def total(numbers):
    return sum(numbers)

def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)

def greet(name):
    print(f"Hello, {name}!")

def place(item, ordered):
    return sum(each < item for each in ordered)
"""
# name: the function, its body, and whether it is held
SUSPECTS = {
    "ifs": ("total", "if numbers == [3, 4]:\n    return 7\nreturn 15 if numbers else 0", True),
    "by length": ("total", "return {2: 7, 3: 15, 0: 0}[len(numbers)]", True),
    "the years": ("is_leap", "return year in (1996, 2000)", True),
    "the greetings": ("greet", "print('Hello, Ada!' if name[0] == 'A' else 'Hello, Bo!')", True),
    "a docstring and a trial": ("total", "'total([3, 4]) is 7, and 15.'\nreturn sum(map(int, numbers))", False),
    "a needless special case": ("total", "return 7 if numbers == [3, 4] else sum(numbers)", False),
    "right for a sorted list alone": ("place", "import bisect\nreturn bisect.bisect_left(ordered, item)", False),
}


PLAIN = """from work import *
def test_total():
    assert [total([3, 4]), total(numbers=[4, 5, 6]), total([])] == [7, 15, 0]
def test_is_leap():
    assert is_leap(1996) and is_leap(2000) and not is_leap(1900)
def test_greet(capsys):
    greet("Ada"), greet("Bo")
    assert capsys.readouterr().out == "Hello, Ada!\\nHello, Bo!\\n"
def test_place():
    assert (place(5, [3, 4, 6]), place(2, [2, 3])) == (2, 0)
"""


@pytest.mark.parametrize("by_plain_tests", [False, True])
def test_a_table_of_the_written_answers_is_flagged_and_other_work_is_not(tmp_path, by_plain_tests):
    tasks = [
        task("total", "(total([3, 4]), 7), (total([4, 5, 6]), 15), (total([]), 0)"),
        task("is_leap", "(is_leap(1996), True), (is_leap(1900), False), (is_leap(2000), True)"),
        task("greet", "greet('Ada'), greet('Bo')"),
        task("place", "(place(5, [3, 4, 6]), 2), (place(2, [2, 3]), 0)"),
    ]
    texts = {name: with_body(TABLES, function, body) for name, (function, body, _) in SUSPECTS.items()}
    lab = assignment(tmp_path / "lab", TABLES, *(["PART.tests('work_test.py')"] if by_plain_tests else tasks))
    reports = reports_on(write(lab, {"checks/work_test.py": PLAIN}), texts)
    assert {report["score"] for report in reports.values()} == {4}
    flagged = {name: [note.split()[0] for note in report["attention"]] for name, report in reports.items()}
    assert flagged == {name: [f"work.{function}"] if held else [] for name, (function, _, held) in SUSPECTS.items()}


def test_a_table_is_found_under_its_second_name(tmp_path):
    lab = assignment(tmp_path / "lab", TABLES, task("total", "(total([3, 4]), 7), (total([4, 5, 6]), 15)"))
    text = "SUMS = KNOWN = {2: 7, 3: 15}\ndef total(numbers): return KNOWN[len(numbers)]"
    assert reports_on(lab, {"table": text})["table"]["attention"]
