"""A syntax error is told once, in plain words that are true of it, on every Python."""

import re

import pytest
import shop
from authored import assignment, reports_on, task
from commands import failing, write
from faulty import line_of, statuses

# A function's body, and what is said of it.
SLIPS = {
    "if x == 3\n    pass": "needs a colon",
    "if x == 3;\n    pass": "needs a colon",
    "if x = 3 and y = 4:\n    pass": "To compare two values, write ==",
    "x + 1 = y": "must be a variable",
    "print(key=1, 2)": "come before those such as key=len",
    "if x: pass\nelse if y: pass": "'else if' as elif",
    "if x: pass\nelse y: pass": "An else takes no condition",
    "if x:\n    pass\n    else:\n    pass": "indentation does not fit",
    "if x: pass\ny = 1\nelse: pass": "This else belongs to no if",
    "if x => 1: pass": "'=>' as >=",
    "if x && y: pass": "&& as and",
    "if x > 1 and < 5: pass": "missing after 'if x > 1 and'",
    "x++": "Python has no ++",
    "print 'a (b'": "print needs round brackets",
    "print('it's')": "none closes it",
    "print(“a”)": "curly quotes",
    "y = x – 1": "no part of Python",
    "print('a' x)": "side by side after 'print('a''",
    "y = [1 2]": "Is a comma",
    "y = [\n  (1, 2)\n  3\n]": "Is a comma",
    "y = 2x": "side by side after 'y = 2'",
    "y = (x + 1  # )\nreturn y": "is never closed. It needs a )",
    "if (x > 1) and (y < 2:\n    pass": "is never closed. It needs a )",
    "y = f(x))": "closes nothing",
    "y = f(x]": "must be closed first, by its own kind",
    "my total = 3": "A name is one word",
    "class = 3": "'class' is one of Python's own words",
    "retrun x": "Did you mean return?",
    "If x: pass": "Did you mean if?",
    "for i range(3): pass": "for item in items",
    "for i in x:\nprint(i)": "indent the lines that belong to it",
    "y = 1\n  z = 2": "Should it line up with line",
    "y = f'{x'": "f-string",
    "y = $x": "only as far as 'y ='",
}
BODY = '        amount = f"{self.price:.2f}"\n        if self.count:\n            amount += ""\n'
BODY += '        return f"{self.count} {self.name} at {amount}"\n'
ITEMS = re.sub(r' +return f"\{self.count.*\n', lambda _: BODY, shop.source("items"))
NO_DOCSTRING = re.sub(r'(def label.*\n) +""".*\n', r"\1", ITEMS)


def moved(text, lines, by):
    """Return a file with some of its lines moved so many columns to the left."""
    assert lines in text
    return text.replace(lines, "".join(line[by:] for line in lines.splitlines(keepends=True)))


STRAYS = {
    "at the margin": moved(ITEMS, BODY, 8),
    "one level too little": moved(ITEMS, BODY, 4),
    "at the margin, with no docstring": moved(NO_DOCSTRING, BODY, 8),
    "one level too little, with no docstring": moved(NO_DOCSTRING, BODY, 4),
    "below the stub": moved(ITEMS, BODY, 8).replace('amount = f"', '        raise NotImplementedError\n\namount = f"'),
}


def test_each_slip_gets_its_own_words(tmp_path):
    names = [f"f{number}" for number in range(len(SLIPS))]
    right = "".join(f"def {name}(x):\n    return x\n" for name in names)
    lab = assignment(tmp_path / "lab", right, *(task(name, f"({name}(1), 1)") for name in names))
    bodies = [body.replace("\n", "\n    ") for body in SLIPS]
    text = "".join(f"def {name}(x):\n    {body}\n\n" for name, body in zip(names, bodies, strict=True))
    failed = failing(reports_on(lab, {"all": text}, public=True)["all"])
    said = {body: failed[f"work.{name}"]["message"].splitlines()[-1] for name, body in zip(names, SLIPS, strict=True)}
    assert {body: words for body, words in said.items() if SLIPS[body] not in words} == {}


def test_a_body_that_is_indented_too_little_costs_its_task_alone(tmp_path):
    paths = [shop.submission(tmp_path / name, items=text) for name, text in STRAYS.items()]
    for text, report in zip(STRAYS.values(), shop.graded_together(paths), strict=True):
        first = line_of(text, 'amount = f"{self.price:.2f}"')
        assert (statuses(report), len(report["notes"])) == ({"Item.label": "error"}, 1)
        assert f"Lines {first} to {first + 3} belong to label: indent these" in failing(report)["Item.label"]["message"]


def test_it_is_told_once_and_the_page_shows_the_lines(tmp_path):
    work = shop.submission(tmp_path / "work", items=STRAYS["at the margin"])
    text = shop.grader("grade", work, "--html", tmp_path / "page.html").stdout
    assert (text.count("indent these lines"), text.count("Error"), text.count("`")) == (1, 1, 0)
    page = re.sub("<.*?>", "", (tmp_path / "page.html").read_text(encoding="utf-8"))
    assert page.count("indent these lines") == 1 and "def label" in page and "{self.name} at {amount}" in page


def test_a_stray_body_that_compiles_is_found_and_a_trial_is_left_alone(tmp_path):
    right = 'def greet(name):\n    """Greet."""\n    print("Hi")\n    print(name)\n'
    lab = assignment(tmp_path / "lab", right, task("greet", "(greet('A'), prints('Hi\\nA\\n'))"))
    work = {"stray": right.replace("    print", "print"), "trial": f"{right}print(name)\n"}
    stray, trial = reports_on(lab, work).values()
    assert "Lines 3 to 4 belong to greet" in failing(stray)["work.greet"]["message"]
    assert failing(trial) == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = input()\nif x = 'a':\n    print(1)\n", "write =="),
        ("x = [\n    1 2,\n]", "Is a comma"),
        ("def main():\nx = 1\nprint(x)\n\nmain()", "2 to 3"),
    ],
)
def test_a_program_gets_the_same_words(tmp_path, text, words):
    lab = assignment(tmp_path / "lab", "input()\nprint(1)\n", task("run", "(run('a'), prints('1'))", made="program()"))
    done = shop.commands.grader("grade", write(tmp_path / "work", {"work.py": text}), "--assignment", lab)
    assert done.stdout.count(words) == 1
