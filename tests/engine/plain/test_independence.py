"""A test's result depends on that test and that student alone: not on a namesake, another case or earlier work."""

import pytest
from commands import graded_together, write
from plain_lab import assignment


def statuses(tmp_path, solution, tests, *works):
    """Return the status of each check by its id, for each of some texts of lab.py."""
    paths = [write(tmp_path / f"work{number}", {"lab.py": text}) for number, text in enumerate(works)]
    reports = graded_together(paths, assignment=assignment(tmp_path, solution, tests))
    return [{check["id"]: check["status"] for task in each["tasks"] for check in task["checks"]} for each in reports]


def test_a_method_is_not_taken_for_a_function_of_its_name(tmp_path):
    tests = """import lab
def test_same(): assert lab.same(0) == 0
class TestMore:
    class TestInner:
        def test_same(self): assert lab.same(0) == 0
    def test_same(self): assert lab.same(1) == 1
"""
    [found] = statuses(tmp_path, "def same(x): return x\n", tests, "def same(x): return 0\n")
    assert list(found.values()) == ["passed", "passed", "failed"]


def test_a_student_who_empties_what_an_object_is_compared_with_harms_no_other(tmp_path):
    solution = "class Stack:\n    def __eq__(self, other):\n        return other == []\n"
    empties = solution.replace("return other == []", "return other.clear() is None")
    tests = "from lab import Stack\ndef test_empty(): assert Stack() == []\n"
    found = statuses(tmp_path, solution, tests, empties, solution)
    assert [each["Stack.__eq__/empty"] for each in found] == ["failed", "passed"]


@pytest.mark.parametrize("fixture", ["", ", tmp_path"])
@pytest.mark.parametrize(("first", "status"), [("", "todo"), ("A = 1, 2, 3", "failed")])
def test_a_row_that_student_code_spoils_costs_only_its_own_case(tmp_path, first, status, fixture):
    solution = "A = 1, 2\nB = 2, 4\ndef double(x): return 2 * x\n"
    tests = f"""import pytest
from lab import A, B, double
@pytest.mark.parametrize("x, y", [A, B, (3, 6)])
def test_double(x, y{fixture}): assert double(x) == y
"""
    [found] = statuses(tmp_path, solution, tests, solution.replace("A = 1, 2", first))
    assert list(found.values()) == [status, "passed", "passed"]


@pytest.mark.parametrize("fixture", ["", ", request"])
def test_no_object_is_asked_for_the_id_of_its_case(tmp_path, fixture):
    solution = "class Record:\n    def size(self): return 1\n"
    tests = f"""import lab, pytest
@pytest.mark.parametrize("record", [lab.Record()])
def test_size(record{fixture}): assert record.size() == 1
"""
    [found] = statuses(tmp_path, solution, tests, f"{solution}    def __getattr__(self, name): raise KeyError(name)\n")
    assert list(found.values()) == ["passed"]


def test_each_case_gets_its_own_parameters_from_wherever_they_come(tmp_path):
    tests = """import lab, pytest
@pytest.fixture(params="ab")
def letter(request): return request.param
def pytest_generate_tests(metafunc):
    if "a" in metafunc.fixturenames: metafunc.parametrize("a", [0, 1])
@pytest.mark.parametrize("d", [0, 1], ids=["zero", "one"])
class TestAll:
    @pytest.mark.parametrize(argnames="c", argvalues=[0, 1, 2])
    @pytest.mark.parametrize("b", [0, pytest.param(1, id="1")])
    def test_all(self, a, b, c, d): assert lab.same((a, b, c, d)) == (a, b, c, d)
@pytest.mark.parametrize("n", [0, 1])
def test_id(request, letter, n): assert request.node.callspec.id == lab.same(f"{letter}-{n}")
"""
    wrong = "def same(x): return None if x in [(1, 0, 2, 1), 'b-0'] else x\n"
    [found] = statuses(tmp_path, "def same(x): return x\n", tests, wrong)
    assert [id for id in found if found[id] != "passed"] == ["lab.same/all[1-0-2-one]", "lab.same/id[b-0]"]


def test_what_an_import_prints_is_not_read_as_the_tests_own(tmp_path):
    solution = "import sys\ndef warn(): print('!', file=sys.stderr)\n"
    tests = """import sys, unittest, lab
class Warnings(unittest.TestCase):
    def test_warn(self):
        lab.warn()
        self.assertEqual(sys.stderr.getvalue(), "!\\n")
"""
    assert statuses(tmp_path, solution, tests, f"{solution}warn()\n") == [{"lab.warn/warn": "passed"}]


def test_of_two_functions_a_test_is_about_the_one_that_is_entered_last(tmp_path):
    solution = "def apply(function): return function()\ndef double(x): return 2 * x\n"
    tests = "import lab\ndef test_both(): assert lab.apply(lambda: lab.double(2)) == 4\n"
    assert statuses(tmp_path, solution, tests, solution) == [{"lab.double/both": "passed"}]
