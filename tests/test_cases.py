"""Each kind of case, and each option of a task: right work passes, and wrong work gets lines to read and paste."""

import re
import sys

import pytest
from commands import failing, graded, graded_together, grader, write
from faulty import statuses
from shop import with_body

SOLUTION = """
from .helpers import double

def count(text):
    return {(word, len(word)): text.split().count(word) for word in text.split()}

def power(base, exponent=2):
    return base**exponent

def digit_sum(number):
    return sum(map(int, str(number)))

def chant(word, times):
    return word * times

def mean(numbers):
    if not numbers:
        raise ValueError("no numbers")
    return sum(numbers) / len(numbers)

def greet(name):
    print(f"Hello, {name}!")
    print("Welcome.")

def reverse(items, keep):
    items[keep:] = items[keep:][::-1]

def ask_age():
    while not (text := input("Age? ")).isdigit():
        print("Again.")
    return int(text)

def top(numbers, k):
    return [numbers.pop(numbers.index(max(numbers))) for _ in range(k)]

def word(index):
    with open("words.txt") as file:
        return double(file.read().split()[index])

class Overdrawn(Exception):
    pass

class Account:
    def __init__(self, opening):
        self._balance = opening

    def deposit(self, amount):
        if self._balance + amount < 0:
            raise Overdrawn
        self._balance += amount

    def balance(self):
        return self._balance
"""
CASES = {
    "work.count": ("", "(T('a b a'), {('a', 1): 2, ('b', 1): 1}), (T(''), {})"),
    "work.power": ("", "(T(7, exponent=6000), 7**6000), (T(10, 20), 10**20), (T(base=3), 9)"),
    "work.digit_sum": ("", "(T(10**18 + 25), 8)"),
    "work.chant": ("", "(T('olé ', 5000), 'olé ' * 5000)"),
    "work.mean": ("", "(T([]), raises(ValueError)), (T([1, 2]), 1.5)"),
    "work.greet": ("", "(T('Ada'), prints('Hello, Ada!\\nWelcome.\\n'))"),
    "work.reverse": ("", "(T([1, 2, 3], 1), changes([1, 3, 2]))"),
    "work.ask_age": ("", "(with_input(T(), 'x', '20'), 20)"),
    "work.top": ("may_change=True, exact_types=True, forbid=['sort', 'sorted', 'heapq']", "(T([9, 4, 9], 2), [9, 9])"),
    "work.word": ("", "(T(1), 'figfig')"),
    "Account.__init__": ("", "(Account(opening=3), Account(3))"),
    "Account.balance": ("", "(Account(10).balance(), 10), (after(Account(1).deposit(2)).balance(), 3)"),
    "Account.deposit": (
        "",
        "(after(after(Account(10).deposit(5)).deposit(1)).balance(), 16),(Account(1).deposit(-2), raises('Overdrawn')),"
        "(after(Account(1).deposit(-2), despite=raises('Overdrawn')).balance(), 1)",
    ),
}
HEAD = """from grader import Part, Shape, after, changes, prints, raises, with_input
PART = Part("work", "Work")
Account = Shape("Account", "work", "")
"""
GENERATORS = """from grader import after, with_input
from ...checks.test_work import PART, Account
T = {task.name: task for task in PART.tasks}
GENERATORS = {
    "work.mean": lambda random: [T["mean"]([]), T["mean"]([random.randrange(99), 1])],
    "work.greet": lambda random: [T["greet"](f"No. {random.randrange(99)}")],
    "work.reverse": lambda random: [T["reverse"](random.sample(range(99), 5), 2)],
    "work.ask_age": lambda random: [with_input(T["ask_age"](), str(random.randrange(99)))],
    "Account.deposit": lambda random: [after(Account(5).deposit(random.randrange(99))).balance()],
}
"""
MISTAKES = """
[[mistake]]
task = "work.greet"
name = "no comma"
hint = "Is every mark there?"
body = 'print(f"Hello {name}!\\nWelcome.")'

[[mistake]]
task = "Account.deposit"
name = "replaces"
hint = "What becomes of the money that was there?"
body = "self._balance = amount"
"""
RIGHT = {
    "a Counter": ("count", "from collections import Counter\nreturn Counter((w, len(w)) for w in text.split()[::-1])"),
    "a subclass": ("mean", "if not numbers:\n    raise UnicodeError\nreturn sum(numbers) / len(numbers)"),
    "spaces at the end": ("greet", "print(f'Hello, {name}!  \\nWelcome.', '')\nreturn 5"),
    "standard error": (
        "greet",
        "import sys\nprint(1, file=sys.stderr)\nsys.stdout.write(f'Hello, {name}!\\nWelcome.\\n')",
    ),
    "standard input": ("ask_age", "import sys\nreturn int(next(line for line in sys.stdin if line[0] != 'x'))"),
    "its own sort": (
        "top",
        "def sort(a):\n    return [a.pop(a.index(max(a))) for _ in a[:]]\nsorted = sort(numbers)\nreturn sorted[:k]",
    ),
    "in the package": ("word", "return 2 * open('kinds/words.txt').read().split()[index]"),
    "beside the module": (
        "word",
        "from pathlib import Path\nreturn 2 * Path(__file__).with_name('words.txt').read_text().split()[index]",
    ),
}
# name: the function, its body, and what the message holds
WRONG = {
    "a key missing": ("count", "return {}", "The key ('a', 1) is missing."),
    "a large int off by one": ("power", "return base**exponent + (exponent == 20)", "gave      100000000000000000001"),
    "a keyword misnamed": ("power", "raise TypeError", ">>> power(7, exponent=6000)"),
    "a float beside a large int": ("digit_sum", "return 8.5", "expected  8"),
    "long text": ("chant", "return (word * times)[:-1] + '!'", "They first differ after 20,000 characters"),
    "no exception": (
        "mean",
        "return sum(numbers) / (len(numbers) or 1)",
        "gave      0.0\nexpected  it to raise ValueError",
    ),
    "another exception": ("mean", "return sum(numbers) / len(numbers)", "expected  it to raise ValueError"),
    "a namesake": (
        "mean",
        "class ValueError(Exception): pass\nif not numbers: raise ValueError\nreturn 1.5",
        "to raise",
    ),
    "prints nothing": ("greet", "return f'Hello, {name}!'", "It printed nothing."),
    "second line": (
        "greet",
        "print(f'Hello, {name}!\\nwelcome.')",
        "Line 2 of what it prints is the first that differs.\ngave      'welcome.'",
    ),
    "a blank line more": ("greet", "print(f'Hello, {name}!\\nWelcome.\\n')", "ending in 2 line breaks"),
    "only the written name": ("greet", "print('Hello, Ada!\\nWelcome.')", "expected  'Hello, No. "),
    "changes nothing": (
        "reverse",
        "return items[:keep] + items[keep:][::-1]",
        ">>> my_list = [1, 2, 3]\n>>> reverse(my_list, 1)\n>>> my_list\ngave      [1, 2, 3]",
    ),
    "changes an argument": (
        "mean",
        "if not numbers: raise ValueError\nreturn (numbers.pop() + numbers.pop()) / 2",
        "changed   [1, 2]",
    ),
    "asks too often": ("ask_age", "while True:\n    try: input()\n    except Exception: pass", "typed     'x', '20'"),
    "a tuple": ("top", "return (9, 9)", "has the type tuple, where list is expected"),
    "a float": ("top", "return [9, 9.0]", "Inside your answer, 9.0 has the type float, where int is expected"),
    "a built-in": (
        "top",
        "return sorted(numbers)[::-1][:k]",
        "in top: return sorted(numbers)[::-1][:k]\nThis task must be done without sorted.",
    ),
    "a method": ("top", "numbers.sort(reverse=True)\nreturn numbers[:k]", "without sort."),
    "a helper": (
        "top",
        "def ordered(a):\n    return sorted(a)\nreturn ordered(numbers)[1:]",
        "in ordered: return sorted(a)",
    ),
    "a branch not taken": ("top", "return [9, 9] if k == 2 else sorted(numbers)", "without sorted."),
    "a module": ("top", "from heapq import nlargest\nreturn nlargest(k, numbers)", "without heapq."),
    "changes, then raises": (
        "deposit",
        "self._balance += amount\nif self._balance < 0: raise Overdrawn",
        ">>> my_account.deposit(-2)  # may raise Overdrawn\n>>> my_account.balance()\ngave      -1",
    ),
    "a raise left over": (
        "reverse",
        "items[keep:] = items[keep:][::-1]\nraise NotImplementedError('Task')",
        "delete it",
    ),
    "state": (
        "deposit",
        "self._balance = amount",
        ">>> my_account = Account(10)\n>>> my_account.deposit(5)\n"
        ">>> my_account.deposit(1)\n>>> my_account.balance()\ngave      1",
    ),
}


def assignment(folder, checks=None, **files):
    if checks is None:
        checks = HEAD + "".join(
            f"T = PART.task({id!r}, {options})\n@T.check(5, [{cases}], generated=3)\n"
            f"def test_{number}(answers):\n    'A check.'\n    answers.must_match()\n"
            for number, (id, (options, cases)) in enumerate(CASES.items())
        )
        files |= {"staff/parts/work.py": GENERATORS, "staff/parts/work.toml": MISTAKES}
    front = "from grader import Assignment\n"
    front += "ASSIGNMENT = Assignment('Kinds', 'kinds', ['work'], given=['words.txt', 'helpers.py'])"
    solution = {"work.py": SOLUTION, "words.txt": "date fig", "helpers.py": "def double(text):\n    return text * 2\n"}
    files |= {f"solution/kinds/{name}": text for name, text in solution.items()}
    return write(folder, {"checks/__init__.py": front, "checks/test_work.py": checks} | files)


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    return assignment(tmp_path_factory.mktemp("kinds"))


@pytest.fixture(scope="module")
def work():
    texts = {name: with_body(SOLUTION, function, body) for name, (function, body, *_) in (RIGHT | WRONG).items()}
    return texts | {
        "the solution": SOLUTION,
        "other attributes": texts["state"].replace("_balance", "total"),
        "a known mistake": with_body(SOLUTION, "greet", "print('Hello', name + '!')\nprint('Welcome.')"),
        "state on the class": SOLUTION.replace("self._balance", "Account._balance"),
        "nested": SOLUTION.replace("    def balance(self):\n", "        def balance(self):\n    "),
        "names taken by trials": SOLUTION + "sum = 3\ncount = count('a')\n",
        "a stub": with_body(SOLUTION, "mean", "raise NotImplementedError('Task')"),
        "a slip": SOLUTION.replace("def deposit(self, amount):", "def deposit(self, amount)") + "greet(input())\n",
    }


@pytest.fixture(scope="module")
def reports(kinds, work, tmp_path_factory):
    folder, spoiled = tmp_path_factory.mktemp("work"), {"helpers.py": "def double(text): return 0", "words.txt": "a b"}
    paths = [write(folder / name, {"work.py": text} | spoiled) for name, text in work.items()]
    return dict(zip(work, graded_together(paths, assignment=kinds), strict=True))


@pytest.mark.parametrize("name", ["the solution", *RIGHT])
def test_right_work_passes_with_the_runs_own_copy_of_the_given_files(reports, name):
    assert failing(reports[name]) == {}


@pytest.mark.parametrize("name", WRONG)
def test_wrong_work_fails_its_own_task_and_is_told_why(reports, name):
    function, _, words = WRONG[name]
    ((task, check),) = failing(reports[name]).items()
    assert task.endswith(f".{function}")
    assert words in check["message"]


@pytest.mark.parametrize("name", ["changes nothing", "state", "a tuple", "a large int off by one"])
def test_the_lines_of_a_failure_give_its_answer_when_pasted(reports, work, name):
    (check,) = failing(reports[name]).values()
    *steps, last = re.findall(r"^>>> (.*)", check["message"], re.MULTILINE)
    names = {}
    exec("\n".join([work[name].replace("from .helpers import double", ""), *steps]), names)
    assert f"gave      {eval(last, names)!r}\n" in check["message"]


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("a known mistake", "Is every mark there?"),
        ("other attributes", "What becomes of the money that was there?"),
        ("prints nothing", "Does it print its text?"),
        ("changes nothing", "Does it change what it is given?"),
    ],
)
def test_hints_and_refunds_suit_every_kind(reports, name, hint):
    (check,) = failing(reports[name]).values()
    assert check["hint"].startswith(hint) and "It calls" not in check["message"]


def test_a_stub_and_a_slip_cost_their_own_task(reports):
    assert statuses(reports["a stub"]) == {"work.mean": "todo"}
    assert statuses(reports["a slip"]) == {"Account.deposit": "error"}


def test_a_constructor_that_keeps_nothing_on_its_object_is_blamed(reports):
    lost = failing(reports["state on the class"])
    assert "stored on self" in lost.pop("Account.__init__")["message"]
    assert {check["message"] for check in lost.values()} == {"Waits for Account.__init__."}


def test_a_misplaced_method_does_not_cost_a_task_whose_cases_call_it(reports):
    (check,) = failing(reports["nested"]).values()
    assert check["id"].startswith("Account.balance") and "indented too far" in check["message"]


def test_a_trial_that_takes_a_functions_name_costs_nothing(reports):
    assert failing(reports["names taken by trials"]) == {}


def test_a_changed_given_module_gets_a_note(reports):
    assert "'helpers.py' is a given file" in reports["the solution"]["notes"][0]


CHECK = "def test_a(answers):\n    answers.must_match()\n"
SECOND = 8 if sys.version_info >= (3, 11) else 9  # Python 3.10 places a decorator's error on the line of the def


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        ("PART.task('work.mean')", 5, "already a task work.mean"),
        ("PART.task('mean')", 5, "work.function or Class.method"),
        (
            f"@T.check(1, [(T([1]), 1)])\n{CHECK}@T.check(1, [(T([2]), 2)])\n{CHECK}",
            SECOND,
            "already a check named test_a",
        ),
        (f"@T.check(1, [(T(range(3)), 1)])\n{CHECK}", 5, "a range cannot cross"),
        (f"@T.check(1, [(T([1]), 'x' * 10**6)])\n{CHECK}", 5, "cannot cross"),
        (f"@T.check(1, [T([1]), 1])\n{CHECK}", 5, "a call or (call, answer)"),
        (f"@T.check(1, [(Account(1).balance(), 1)])\n{CHECK}", 5, "calls Account.balance, and not work.mean"),
        (f"@T.check(1, [(T([1]), changes(Account(1)))])\n{CHECK}", 5, "Use after()"),
        ("oops(", 5, "SyntaxError"),
    ],
)
def test_an_authors_error_is_one_line_with_its_place(tmp_path, lines, line, words):
    folder = assignment(tmp_path / "lab", f"{HEAD}T = PART.task('work.mean')\n{lines}\n")
    done = grader("grade", folder / "solution", "--assignment", folder)
    (said,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert f"test_work.py, line {line}: " in said and words in said


@pytest.mark.parametrize("by_laws", [False, True])
def test_a_bug_in_a_check_gives_no_score_but_a_law_that_a_wrong_answer_breaks_fails_it(tmp_path, by_laws):
    check = f"{HEAD}T = PART.task('work.mean')\n@T.check(1, [(T([2]), 2)], by_laws={by_laws})\ndef test_a(answers):\n"
    check += "    for answer in answers:\n        answer.must(2 / (answer.value - {}) == 1, 'Wrong.')\n"
    buggy, sound = (assignment(tmp_path / f"lab{number}", check.format(number)) for number in (2, 0))
    done = grader("grade", buggy / "solution", "--assignment", buggy)
    assert (done.returncode, done.stdout) == (3, "") and "ZeroDivisionError" in done.stderr
    wrong = write(tmp_path / "work", {"work.py": with_body(SOLUTION, "mean", "return 0")})
    assert statuses(graded(wrong, "--assignment", sound)) == {"work.mean": "failed"}
