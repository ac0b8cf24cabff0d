"""What the key keeps of the solution's replies, and what it lends."""

from authored import assignment, reports_on, task
from commands import failing, graded_together, write

OPERATIONS = """
TABLE = {}
def double(x): return 2 * x
TABLE.update(double=double)
def apply(name, x): return TABLE[name](x)
"""
USE = "from operations import apply\ndef four(x): return apply('double', apply('double', x))\n"
PART = "from grader import Part\nPART = Part({0!r}, 'A part', needs={1})\nPART.tests('{0}_test.py')\n"


def test_two_checks_may_ask_different_things_of_one_call(tmp_path):
    solution = "def greet(name):\n    print('Hi', name)\n    return len(name)\n"
    checks = task("greet", "(ada := greet('Ada'), prints('Hi Ada\\n'))", "(ada, 3)")
    [report] = reports_on(assignment(tmp_path / "lab", solution, checks), {"right": solution}).values()
    assert report["score"] == 2


def test_an_earlier_part_is_lent_with_the_lines_that_set_it_up(tmp_path):
    tests = "def test_double(): assert double(3) == 6\ndef test_apply(): assert apply('double', 3) == 6\n"
    files = {
        "checks/__init__.py": "import grader\nASSIGNMENT = grader.Assignment('Lab', parts=['operations', 'use'])",
        "checks/test_operations.py": PART.format("operations", []),
        "checks/test_use.py": PART.format("use", ["operations"]),
        "checks/operations_test.py": f"from operations import apply, double\n{tests}",
        "checks/use_test.py": "import use\ndef test_four(): assert use.four(3) == 12\n",
        "solution/operations.py": OPERATIONS,
        "solution/use.py": USE,
    }
    work = write(tmp_path / "work", {"operations.py": OPERATIONS.replace("TABLE[name](x)", "x"), "use.py": USE})
    [report] = graded_together([work], assignment=write(tmp_path / "lab", files))
    assert failing(report).keys() == {"operations.apply"}
