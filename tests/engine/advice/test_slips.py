"""A common slip in Python gets a plain sentence beside Python's own message, and other faults get none."""

from textwrap import indent

import pytest
import shop
from commands import failing, graded, write
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import Part
from grader.engine.advice.answers import explain_answer
from grader.engine.advice.slips import explain_slip
from grader.engine.model.fault import Fault, Frame
from grader.engine.model.outcome import WrongAnswer

# Each is the body of a function of `items`, which should give [3, 1, 2] for [3, 1, 2] and then [] for [].
EXPLAINED = {
    "return true": "Python spells it True.",
    "return itmes": "Did you mean items?",
    "kept = items\nreturn result": "The names here are items, kept.",
    "item_s = []\nreturn item_": "Did you mean items?",
    "return tidy(items)": "no function named tidy",
    "return sqrt(4)": "If you mean math.sqrt",
    "return math.fabs(4)": "top of the file: import math",
    "return ONLY_AS_A_PROGRAM": "ONLY_AS_A_PROGRAM gets its value on line 3",
    "for item in items:\n    count += 1": "uses count before any line has given it a value",
    "TOTAL += 1": "apart from the TOTAL outside",
    "for item in items:\n    kept = items\nreturn kept": "Here items is empty, and a loop over nothing never runs",
    "if len(items) > 5:\n    kept = items\nreturn kept": "which this call had not reached",
    "return [items[0]] + items[1:]": "Here items is empty, so it has no item at any index",
    "for i in range(len(items)):\n    items.remove(items[i])": "items gets shorter inside the loop",
    "for item in items:\n    print(items[item])": "gives the items themselves, not their positions",
    "return items[7]": "has the indexes 0 to n - 1",
    "seen = {}\nseen[items[0]] += 1": "A key needs a first value",
    "return {1: 2}[3]": "Test for it with `in` first",
    "kept = []\nfor item in items:\n    kept = kept.append(item)": ".append() changes the list itself and gives None",
    "kept = []\nkept = kept.extend(items)\nreturn kept": ".extend() changes the list itself and gives None",
    "return list(items).sort()": ".sort() changes the list itself and gives None",
    "return len({}.get(1))": "A value here is None.",
    "kept = []\nkept += items[0]": "here they are given one number",
    "for i in len(items):\n    pass": "cannot go over one number",
    "return items + 1": "the other side here is not a list",
    "return 'n' + 1": "One side is text, and the other is not",
    "return items.count[1]": "round brackets, not square ones",
    "return items(0)": "Square brackets take an item",
    "sum = 0\nreturn sum(items)": "Your variable sum hides Python's own sum()",
    "return items[len(items) / 2]": "/ always gives a float",
    "return range(items)": "A whole number is needed here",
    "tuple(items)[0] = 1": "cannot be changed once it is made",
    "return items[0][1]": "one number, which has no items",
    "return max(items) and items": "An empty list has no largest or smallest item",
    "return list[0][1]": "Python's own name for a kind of value",
    "raise NotImplementedError\nreturn list(items)": "your code below it never runs",
    "return items.copy": "round brackets of a call",
    "print(items)": "It prints, but returns no value",
    "if not items:\n    return None\nreturn items": "gives None. What should the answer be in that case?",
    "for item in items:\n    if item == 2:\n        return items": "Here items is empty, so the loop",
    "if len(items) > 5:\n    return items": "Which case has no return?",
    "for item in items:\n    if item == 2:\n        return items\n    else:\n        return []": "its first round",
    "if len(items) == 1 or 2:\n    return []\nreturn items": "is always true",
    "return items[::-1]": "in the opposite order",
    "return list(set(items))": "A set does not keep the order",
}
# A slip that one edit mends needs no rule of its own, since the question on its line says as much.
POINTED = {
    "if items == ():\n    return []\nreturn [items[0]] + items[1:]": "an empty list and an empty tuple",
    "kept = []\nfor i in range(len(items)):\n    kept.append(items[i + 1])\nreturn kept": "off by one",
    "items + []": "What becomes of the value",
    "kept = [0]\nkept == items\nreturn kept": "Is each operator in it the right one?",
    "kept = [*reversed(items)]\nlist(reversed(kept))\nreturn kept": "What becomes of the value",
}
UNEXPLAINED = [
    "return items[1:]",
    "return 1 / 0",
    "raise KeyError('mine')",
    "raise TypeError(\"'int' object is not iterable\")",
    "return {}.get(1)",  # it reaches a return, and gives None
    "for item in items:\n    if item > 5:\n        continue\n    return [item]\nreturn []",
    "if len(items) > 5:\n    sorted(items)\nreturn [7, 7, 7]",  # that line never ran
    "a, b = [0], [1]\nif items:\n    a = b\nelse:\n    b = a\nreturn a",
]
WITHOUT_PREMISE = {
    "if len(items) > 5:\n    day = 1\nreturn days": "Did you mean",
    "return items.pop([items[0]])": "length",
    "return items[:].sort()": "Printing",
    "kept = items[:]\nwhile True:\n    kept.remove(max(kept))": "What should happen when",
    "if len(items) > 5:\n    return items.sort()": ".sort() changes",
}
BODIES = [*EXPLAINED, *POINTED, *WITHOUT_PREMISE, *UNEXPLAINED]
CHECK = """
f{n} = PART.task("work.f{n}")
@f{n}.check(1, [(f{n}([3, 1, 2]), [3, 1, 2]), (f{n}([]), [])])
def test_f{n}(answers):
    "It copies."
    answers.must_match()
"""
IN_A_CLASS = {
    "Item.label": ('return "{self.count} x {self.name}"', "an f before its opening quote"),
    "Item.cost": ("return price * count", "as in self.price."),
    "Item.times": ("return self * 2", "Which of its methods"),
    "items.discounted": ("return amount(100 - percent) / 100", "Is a * missing"),
    "Order.is_within": ("return self[0] < budget", "reached by their names"),
    "orders.takings": ('total = len(orders)\nraise NotImplementedError("Task")', "raise line is still"),
}


def module_of(bodies):
    functions = [f"def f{n}(items):\n{indent(body, '    ')}\n" for n, body in enumerate(bodies)]
    return "TOTAL = 0\nif __name__ == '__main__':\n    ONLY_AS_A_PROGRAM = 1\n" + "".join(functions)


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    """The failed check for each body, from one grading of an assignment that has a task for each."""
    header = "from grader import Part\nPART = Part('work', 'Work')\n"
    files = {
        "lab/checks/__init__.py": "from grader import Assignment\nASSIGNMENT = Assignment('Lab', 'lab', ['work'])",
        "lab/checks/test_work.py": header + "".join(CHECK.format(n=n) for n in range(len(BODIES))),
        "lab/solution/lab/work.py": module_of(["return list(items)"] * len(BODIES)),
        "student/work.py": module_of(BODIES),
    }
    folder = write(tmp_path_factory.mktemp("slips"), files)
    failed = failing(graded(folder / "student", "--assignment", folder / "lab"))
    return {body: failed[f"work.f{n}"] for n, body in enumerate(BODIES)}


@pytest.mark.parametrize("body", EXPLAINED)
def test_a_slip_is_explained(checks, body):
    assert EXPLAINED[body] in (checks[body]["advice"] or "") and checks[body]["advice"] in checks[body]["message"]


@pytest.mark.parametrize("body", POINTED)
def test_a_slip_that_one_edit_mends_gets_its_question(checks, body):
    assert POINTED[body] in checks[body]["clues"]


@pytest.mark.parametrize("body", WITHOUT_PREMISE)
def test_advice_is_not_given_without_its_premise(checks, body):
    assert checks[body]["advice"] and WITHOUT_PREMISE[body] not in f"{checks[body]['message']} {checks[body]['hint']}"


@pytest.mark.parametrize("body", UNEXPLAINED)
def test_no_cause_is_guessed(checks, body):
    assert checks[body]["advice"] is None


def test_slips_with_objects_are_explained(tmp_path):
    work = shop.submission(tmp_path / "work", {task: body for task, (body, _) in IN_A_CLASS.items()})
    failed = failing(shop.graded(work, "--public"))
    for task, (_, words) in IN_A_CLASS.items():
        assert words in failed[task]["advice"]


def advice_for(source):
    """Return the advice on a crash of each kind, and on two wrong answers, in a file with this text."""
    frames = [Frame("work.py", min(5, source.count("\n") + 1), "f0", "")]
    crashes = {"NameError": "name 'x' is not defined", "UnboundLocalError": "local variable 'items'", "KeyError": "1"}
    crashes |= {"IndexError": "list index out of range", "TypeError": "'NoneType' object is not iterable"}
    faults = [Fault("raised", kind, text, frames=frames, source=source) for kind, text in crashes.items()]
    answers = [WrongAnswer(gave, [1], Part("work", "Work").task("work.f0"), source) for gave in (None, [2])]
    return [*map(explain_slip, faults), *map(explain_answer, answers)]


@pytest.mark.parametrize(
    "body",
    ["return (", "return 1\0", "return " + "1+" * 19_000 + "1", "return " + "-" * 9000 + "1", "return " + "[" * 9000],
    ids=["unclosed", "null", "long sum", "many signs", "many brackets"],
)
def test_text_that_cannot_be_read_gets_only_general_advice(body):
    assert advice_for(module_of([body])) == advice_for("")


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(BODIES), min_size=1, max_size=3), st.integers(0, 200))
def test_any_text_gets_one_short_line_or_none(bodies, cut):
    source = module_of(["\n".join(bodies)])
    for advice in advice_for(source) + advice_for(source[: 70 + cut] + source[71 + cut :]):
        assert len(advice) < 400 and "\n" not in advice
