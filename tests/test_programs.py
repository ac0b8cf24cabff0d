"""Whole programs: typed input and its end, a command line, files, exit statuses, and a file that is also a module."""

import pytest
from authored import assignment, reports_on, task
from commands import failing, grader
from hypothesis import given
from hypothesis import strategies as st

from grader import prints, shows
from grader.cases import Shows

FUEL = """
import sys

def percent(text):
    top, bottom = map(int, text.split("/"))
    return round(100 * top / bottom)

def main():
    if len(sys.argv) > 2:
        sys.exit("Too many arguments")
    if sys.argv[1:]:
        with open("out.txt", "w") as out:
            out.writelines(f"{percent(line)}\\n" for line in open(sys.argv[1]))
        return
    while True:
        try:
            print(f"{percent(input('Fraction: '))}%")
            return
        except (ValueError, ZeroDivisionError):
            pass

if __name__ == "__main__":
    main()
"""
TASKS = [
    task("percent", "(percent('1/4'), 25), percent('1/2')"),
    task(
        "fuel",
        "(fuel('3/4'), prints('75%\\n')), fuel('2/3')",
        "(fuel('x', '1/4'), shows('25%'))",
        "(fuel('1/0'), asks_again())",
        "(fuel(argv=['a', 'b']), exits(1), shows('Too many'))",
        "(fuel(argv=['in.txt'], files={'in.txt': '1/2\\n'}), writes('out.txt', '50\\n'))",
        made="program()",
    ),
]
FRACTION = "f'{random.randint(1, 8)}/9'"
GENERATORS = {
    "work.py/fuel_0": f"[fuel({FRACTION})]",
    "work.py/fuel_1": f"[fuel('y', {FRACTION})]",
    "work.py/fuel_2": "[fuel(f'{random.randint(1, 8)}/0')]",
    "work.py/fuel_4": f"[fuel(argv=['x.txt'], files={{'x.txt': {FRACTION}}})]",
}
MISTAKE = """[[mistake]]
task = "work.py"
name = "no sign"
hint = "What follows the number?"
replace = [['}%")', '}")']]
"""
SHOW = """print(f"{percent(input('Fraction: '))}%")"""
RIGHT = {
    "another prompt": ("'Fraction: '", "'Type it > '"),
    "spaces and line breaks at the end": ('}%")', '}%  \\n\\n")'),
    "no last line break": ('}%")', '}%", end="")'),
    "a clean exit": ("            return\n", "            sys.exit()\n"),
    "a bare except": ("except (ValueError, ZeroDivisionError):", "except:"),
    "stdin": ("input('Fraction: ')", "next(sys.stdin)"),
    "prints and exits": ('sys.exit("Too many arguments")', 'print("Too many!")\n        exit(1)'),
    "a file left open": (
        'with open("out.txt", "w") as out:',
        'global out\n        out = open("out.txt", "w")\n        if out:',
    ),
    "a stream of its own": (
        "    main()",
        "    import io\n    sys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n    main()",
    ),
    "the original stream": ("    main()", "    sys.stdout = sys.__stdout__\n    main()"),
    "bytes": (SHOW, "sys.stdout.buffer.write(b'%d%%\\n' % percent(input()))"),
}
# name: the change, the checks that fail, and the start of the first message
WRONG = {
    "no sign": (
        ('}%")', '}")'),
        [0, 1],
        "$ python work.py\n| Fraction: 3/4\n| 75\ntyped     '3/4'\n"
        "Line 1 of what it prints is the first that differs.\ngave      '75'\nexpected  '75%'",
    ),
    "gives up": (
        ("except (ValueError, ZeroDivisionError):\n            pass", "except:\n            return"),
        [1, 2],
        "$",
    ),
    "status 0": (
        ('sys.exit("Too many arguments")', 'return print("Too many")'),
        [3],
        "$ python work.py a b\n| Too many\nIt e",
    ),
    "a crash is no exit": (('sys.exit("Too many arguments")', 'print("Too many") + 1'), [3], "$ python work.py a b"),
    "status 1 at the end": (("    main()", "    main()\n    sys.exit(1)"), [0, 1, 4], "$ python work.py\n| Fraction"),
    "the written file": (("percent(line)", "50"), [4], "The file 'x.txt' holds"),
    "the written fractions": ((SHOW, "print({75: '75%', 67: '67%'}.get(percent(input()), '25%'))"), [0, 1], "$"),
    "a syntax error": (("    while True:", "    while True"), [0, 1, 2, 3, 4], "$ python work.py\n"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    lab = assignment(tmp_path_factory.mktemp("lab"), FUEL, *TASKS, generators=GENERATORS, mistakes=MISTAKE)
    changes = RIGHT | {name: change for name, (change, _, _) in WRONG.items()}
    changes["a wrong function"] = "100 *", "10 *"
    changes["no guard"] = 'if __name__ == "__main__":\n    main()', "main()"
    changes["borrows the program"] = FUEL, STEALS
    assert all(FUEL.count(old) == 1 for old, _ in changes.values())
    return reports_on(lab, {name: FUEL.replace(*change) for name, change in changes.items()} | {"empty": "# To do\n"})


STEALS = """import sys
def percent(text):
    return 0
if __name__ == "__main__":
    sys.modules["lab._lent_work"].main() if "lab._lent_work" in sys.modules else percent("")
"""


@pytest.mark.parametrize("name", [*RIGHT, "no guard"])
def test_a_right_program_passes(reports, name):
    assert failing(reports[name]) == {}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_program_is_shown_as_a_terminal_would(reports, name):
    _, numbers, start = WRONG[name]
    function, program = reports[name]["tasks"]
    failed = {number: check for number, check in enumerate(program["checks"]) if check["status"] != "passed"}
    assert (function["status"], list(failed)) == ("passed", numbers)
    assert failed[numbers[0]]["message"].startswith(start)


def test_a_known_mistake_of_a_program_gets_its_hint(reports):
    assert failing(reports["no sign"])["work.py"]["hint"] == "What follows the number?"


def test_a_program_is_refunded_for_a_wrong_function_and_is_never_lent_itself(reports):
    assert list(failing(reports["a wrong function"])) == ["work.percent"]
    assert reports["borrows the program"]["score"] == 0


def test_a_file_of_comments_is_not_written_yet(reports):
    assert {each["status"] for each in reports["empty"]["tasks"]} == {"todo"}


ADIEU = """
names = []
while True:
    try:
        names.append(input("Name: "))
    except EOFError:
        break
print("Adieu,", " and ".join(names), 0.1 * len(names))
"""


def test_a_program_reads_to_the_end_of_its_input_and_starts_afresh_each_time(tmp_path):
    cases = "(adieu('Al', 'Bo', 'Cy'), prints('Adieu, Al and Bo and Cy 0.3')), adieu(), adieu('Di')"
    lab = assignment(tmp_path / "lab", ADIEU, task("adieu", cases, made="program()"))
    texts = {
        "right": ADIEU.replace("break", "print()\n        break"),
        "uncaught": ADIEU.replace("EOFError", "KeyError"),
        "endless": ADIEU.replace("break", "pass"),
    }
    reports = reports_on(lab, texts)
    assert [report["tasks"][0]["status"] for report in reports.values()] == ["passed", "error", "error"]
    assert reports["right"]["attention"] == []


@pytest.mark.parametrize(
    ("cases", "generator", "words"),
    [
        ("(run('a'), 5)", "[]", "a program returns nothing"),
        ("run(files={'../a': ''})", "[]", "a plain name"),
        ("(run('a'), raises(ValueError('text')))", "[]", "raises() takes a class"),
        ("(run('a'), shows('Adieu'))", "[run('b')]", "Have it return (call, shows(...)) pairs"),
        ("(run('a'), shows('Adieu'))", "[(run('b'), shows('Bye'))]", "the solution fails work.py/run_0"),
    ],
)
def test_what_cannot_be_honoured_is_refused(tmp_path, cases, generator, words):
    lab = assignment(tmp_path / "lab", ADIEU, task("run", cases, made="program()"), generators={"work.py": generator})
    done = grader("grade", lab / "solution", "--assignment", lab)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (prints("Hi there", ignore_case=True), "HI THERE", "Hithere"),
        (prints("a, 1 2", ignore_spaces=True), " a,1   2", "a, 12"),
        (prints("1000.00 m", tolerance=0.01), "1000.005 m", "1005 m"),
        (prints("0.3"), "0.30000000000000004", "0.30"),
        (prints("1234567890123456"), "1234567890123456 ", "1234567890123457"),
        (shows("25%", "Bye"), "It is 25%. Bye!", "Bye 25%"),
        (shows("5"), "3-5.", "15 -5 5.5 1.5 5th"),
        (shows("valid"), "(valid)", "invalid"),
    ],
)
def test_each_way_to_compare_text(expected, right, wrong):
    seen = [Shows((text,)) if isinstance(expected, Shows) else prints(text) for text in (right, wrong)]
    assert list(map(expected.accepts, seen)) == [True, False]


@given(st.text("019.-e \n", max_size=40), st.text("019.-e \n", max_size=40), st.none() | st.floats(0, 1))
def test_any_text_equals_itself_and_a_difference_has_its_line(one, other, tolerance):
    expected = prints(one, tolerance=tolerance)
    assert expected.accepts(prints(one))
    assert expected.first_wrong_line(other) in (None, *range(min(one.count("\n"), other.count("\n")) + 2))
