"""Wherever in a unittest test the wrong answer is met, the test earns nothing."""

import pytest
from commands import graded_together, write
from plain_lab import assignment

TESTS = """
import unittest
import lab

class Ways(unittest.TestCase):
    def test_first_subtest(self):
        for x in (0, 1):
            with self.subTest(x): self.assertEqual(lab.same(x), x)
    def test_last_subtest(self):
        for x in (1, 0):
            with self.subTest(x): self.assertEqual(lab.same(x), x)
    def test_cleanup(self): self.addCleanup(lambda: self.assertEqual(lab.same(0), 0))
    def test_skip(self):
        if lab.same(0): self.skipTest("wrong")
    def test_skipped_subtest(self):
        with self.subTest():
            if lab.same(0): self.skipTest("wrong")
    @unittest.skipIf(lab.same(-1) != -1, "wrong")
    def test_skip_if(self): pass
    @unittest.expectedFailure
    def test_expected_failure(self): self.assertEqual(lab.same(0), 1)

class Before(unittest.TestCase):
    @classmethod
    def setUpClass(cls): assert lab.same(0) == 0
    def test_class(self): pass

class After(unittest.TestCase):
    def tearDown(self): self.assertEqual(lab.same(0), 0)
    def test_tear_down(self): pass

class AfterAll(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): assert lab.same(0) == 0
    def test_tear_down_class(self): pass
"""
RIGHT = "import unittest\ndef same(x):\n    if x < 0: return x\n    return x\n"
WRONG = RIGHT.replace("if x < 0: return x", "if x < 0: return 0")


@pytest.mark.parametrize("body", ["return 1", "raise ValueError", "raise unittest.SkipTest", "raise SystemExit"])
def test_a_wrong_answer_or_an_exception_fails_them_all(tmp_path, body):
    work = write(tmp_path / "work", {"lab.py": WRONG.replace("\n    return x", f"\n    {body}")})
    config = write(tmp_path, {"course.toml": "show_hints = false"}) / "course.toml"
    [report] = graded_together([work], config, assignment=assignment(tmp_path, RIGHT, TESTS))
    assert (report["score"], report["max_score"]) == (0, 9)
