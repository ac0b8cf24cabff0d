"""An assignment with functions, a class, a program and plain tests, for trying the clues on."""

from textwrap import dedent

CHECKS = """
from grader import Part, Shape, after
PART = Part("work", "Work")
LISTS = [3, 8, 5, 7, 9, 11], [1, 3, 5, 2, 4, 6, 8], [6, 1, 4]
Tally = Shape("Tally", "work", "")
evens, dot, halve, share = (PART.task(f"work.{name}") for name in ("evens", "dot", "halve", "share"))
PART.task("Tally.__init__")
@PART.tasks[-1].check(1, [(Tally(1).add(0), 1)])
def test_start(answers):
    "It starts."
    answers.must_match()
@PART.task("Tally.add").check(1, [(after(Tally(1).add(2)).add(4), 7)])
def test_add(answers):
    "It adds."
    answers.must_match()
@evens.check(1, [(evens(each), [n for n in each if n % 2 == 0]) for each in LISTS])
def test_evens(answers):
    "It keeps the even ones."
    answers.must_match()
@dot.check(1, [(dot([1, 2, 3], [4, 5, 6]), 32), (dot([2, 7, 1, 1], [3, 1, 1, 5]), 19)])
def test_dot(answers):
    "It multiplies."
    answers.must_match()
@halve.check(1, [(halve(8), 3), (halve(1), 0)])
def test_halve(answers):
    "It counts halvings."
    answers.must_match()
@share.check(1, [(share([1, 2]), 0.5)])
def test_share(answers):
    "It gives the share of even ones."
    answers.must_match()
"""
RIGHT = {
    "evens": "return [n for n in numbers if n % 2 == 0]  # the solution's own words",
    "dot": "return sum(a * b for a, b in zip(xs, ys))",
    "halve": "return n.bit_length() - 1",
    "share": "return len(evens(numbers)) / len(numbers)",
}
PARAMETERS = {"evens": "numbers", "dot": "xs, ys", "halve": "n", "share": "numbers"}
TALLY = """class Tally:
    def __init__(self, n):
        self._n = n
    def add(self, n):
        self._n += n
        return self._n
"""
PROGRAM = "total = 0\nfor _ in range(2):\n    total += int(input('Number: '))\nprint(total)\n"
PLAIN = "def clamp(x, most):\n    if x > most:\n        return most\n    return x\n\ndef twice(x):\n    return 2 * x\n"
FILES = {
    "checks/__init__.py": "from grader import Assignment\n"
    "ASSIGNMENT = Assignment('Lab', parts=['work', 'adder', 'small'])",
    "checks/test_work.py": CHECKS,
    "checks/test_adder.py": dedent("""
        from grader import Part
        PART = Part("adder", "Adder")
        adder = PART.program()
        @adder.check(1, [adder("3", "4"), adder("10", "1")])
        def test_sum(answers):
            "It adds."
            answers.must_match()
        """),
    "checks/test_small.py": "from grader import Part\nPART = Part('small', 'Small')\n"
    "PART.tests('shown.py', points=1)\nPART.tests('secret.py', points=1)",
    "checks/shown.py": "from small import clamp\n"
    "def test_low():\n    assert clamp(2, 5) == 2\ndef test_high():\n    assert clamp(9, 5) == 5\n",
    "staff/secret.py": "from small import twice\ndef test_twice():\n    assert twice(7007) == 14014\n",
    "staff/parts/work.py": dedent("""
        from ...checks.test_work import evens
        GENERATORS = {"work.evens": lambda random: [evens([random.randrange(100, 999) for _ in range(9)])]}
        def is_clear(call):
            return call.arguments != ([8],)
        """),
}


def work(tally=TALLY, adder=PROGRAM, small=PLAIN, **bodies):
    """Return the files of a submission. The functions that are given come first, so that line 1 is a def."""
    text = ""
    for name, body in (bodies | {name: body for name, body in RIGHT.items() if name not in bodies}).items():
        body = body if name in bodies else body.partition("  #")[0]
        text += f"def {name}({PARAMETERS[name]}):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    return {"work.py": tally + text if tally != TALLY else text + tally, "adder.py": adder, "small.py": small}
