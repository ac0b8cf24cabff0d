"""A failing task is run again, for a checked pointer, a smaller call and a trace."""

import json

import pytest
from clue_lab import FILES, PLAIN, PROGRAM, RIGHT, TALLY, work
from commands import failing, graded, graded_together, grader, write

pytest_plugins = ["browser"]

LOOP = "kept = []\nfor n in numbers:\n    if n % 2 == 0:\n        kept.append(n)\nreturn kept"
HALVE = "count = 0\nwhile n > 1:\n    n //= 2\n    count += 1\nreturn count"
NOT_ONE_EDIT = "return [n + 3 for n in numbers if n % 2 == 0 and n != 6 and n != 4]"
# The work, its task, the file and line to be pointed at, and some words of the question.
POINTED = {
    "operator": (work(evens=LOOP.replace("==", "!=")), "work.evens", "work.py", 4, "condition"),
    "boundary": (work(halve=HALVE.replace("> 1", ">= 1")), "work.halve", "work.py", 3, "comparison"),
    "constant": (work(halve=HALVE.replace("= 0", "= 1")), "work.halve", "work.py", 2, "fixed value"),
    "name": (work(evens=LOOP.replace("return kept", "return numbers")), "work.evens", "work.py", 6, "name"),
    "early return": (
        work(evens=LOOP.replace("\nreturn", "\n    return")),
        "work.evens",
        "work.py",
        6,
        "inside the loop",
    ),
    "endless": (work(halve=HALVE.replace("//= 2", "//= 1")), "work.halve", "work.py", 4, "fixed value"),
    "skipping": (
        work(evens="kept = numbers[:]\nfor n in kept:\n    if n % 2:\n        kept.remove(n)\nreturn kept"),
        *("work.evens", "work.py", 3, "very list"),
    ),
    "elif": (
        work(evens=LOOP.replace("    if", "    if numbers:\n        n += 0\n    elif")),
        *("work.evens", "work.py", 6, "the test above it"),
    ),
    "helper": (
        work(evens="def even(n):\n    return n % 3 == 0\nreturn [n for n in numbers if even(n)]"),
        *("work.evens", "work.py", 3, "fixed value"),
    ),
    "method": (work(tally=TALLY.replace("+=", "-=")), "Tally.add", "work.py", 5, "operator"),
    "program": (work(adder=PROGRAM.replace("+=", "=")), "adder.py", "adder.py", 3, "operator"),
    "plain test": (work(small=PLAIN.replace(">", "<")), "small.clamp", "small.py", 2, "condition"),
}
OTHERS = {
    "right": work(),
    "two mistakes": work(evens=NOT_ONE_EDIT),
    "stuck": work(halve="count = 0\nwhile n > 1:\n    count += 1\n    print(count)\nreturn str(count)"),
    "never true": work(
        evens="kept = []\nfor n in numbers:\n    if type(n) == 'int':\n        kept.append(n)\nreturn kept"
    ),
    "long": work(halve="total = 0\nfor i in range(500):\n    total += i\nreturn total"),
    "clock": work(halve="import time\nstart = time.perf_counter()\nreturn [object(), n]"),
    "unequal": work(dot="return sum(xs[i] * ys[i] for i in range(len(xs))) ** 3 % 5 + 100"),
    "crash": work(evens="kept = numbers[1:]\ni = len(numbers) + 4\nreturn kept[i]"),
    "doubling": work(halve="text = 'ab'\nwhile n > 1:\n    n //= 2\n    text = text + 'c'\nreturn text"),
    "blank": work(dot="return", halve="'''Count.'''\npass"),
    "unknown name": work(evens="return wanted"),
    "only generated": work(evens="return [n for n in numbers if n % 2 == 0 and n < 100]"),
    "hoarder": work(
        small="import sys\n"
        "def clamp(x, most):\n    kept = getattr(sys, 'kept', 0)\n    return max(x, most)\n"
        "def twice(x):\n    sys.kept = x\n    return 2 * x\n"
    ),
    "hidden test": work(small=PLAIN.replace("2 * x", "3 * x")),
    "markup": work(halve="text = '</script><img src=x> `a`'\nif n == 8 or 1:\n    return text"),
    "spoiler": work(
        evens="import os, sys\n"
        "if sys.gettrace() and 'follow' in str(sys._getframe().f_trace):\n"
        "    globals().clear()\n"
        "    os._exit(3)\n"
        "return numbers"
    ),
    "forged": work(
        halve="import sys\nif sys.gettrace():\n    sys.gettrace().__self__.steps.append({'file': 1})\nreturn -5"
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {f"lab/{name}": text for name, text in FILES.items()}
    files |= {f"lab/solution/{name}": text for name, text in work(**RIGHT).items()}
    for name, submission in (OTHERS | {name: each[0] for name, each in POINTED.items()}).items():
        files |= {f"{name}/{file}": text for file, text in submission.items()}
    for name, setting in {"usual": "", "no hints": "show_hints = false", "secret": "show_generated = false"}.items():
        files[f"{name}.toml"] = f"{setting}\nlimits.cpu_seconds = 0.3"
    return write(tmp_path_factory.mktemp("clues"), files)


def reports_on(folder, names, config="usual", public=False):
    paths = [folder / name for name in names]
    reports = graded_together(paths, folder / f"{config}.toml", public, assignment=folder / "lab")
    return dict(zip(names, reports, strict=True))


@pytest.fixture(scope="module")
def reports(folder):
    return reports_on(folder, [*POINTED, *OTHERS])


def checks_of(report):
    return [check for task in report["tasks"] for check in task["checks"]]


@pytest.mark.parametrize("name", POINTED)
def test_the_line_is_pointed_at_and_the_run_is_traced(reports, name):
    _, task, file, line, words = POINTED[name]
    check = failing(reports[name])[task]
    assert check["suspect"] == {"file": file, "line": line} and words in check["clues"]
    assert line in [step["line"] for step in check["trace"]] or name in ("helper", "elif")


def test_right_work_has_no_clues_and_two_mistakes_have_no_pointer(reports):
    assert {(check["suspect"], check["trace"], check["clues"]) for check in checks_of(reports["right"])} == {
        (None,) * 3
    }
    assert failing(reports["two mistakes"])["work.evens"]["suspect"] is None


def test_a_trace_has_what_each_line_changed(reports):
    steps = [
        {key: step[key] for key in step if key != "file"}
        for step in failing(reports["constant"])["work.halve"]["trace"]
    ]
    assert steps == [
        {"line": 1, "changed": {"n": "1"}, "called": "halve"},
        {"line": 2, "changed": {"count": "1"}},
        {"line": 3, "changed": {}, "way": "false"},
        {"line": 6, "changed": {}, "returned": "1"},
    ]


def test_a_long_run_is_folded_and_keeps_its_end(reports):
    trace = failing(reports["long"])["work.halve"]["trace"]
    assert len(trace) < 80 and trace[-1]["returned"] == "124750"
    assert next(step for step in trace if "folded" in step)["changed"].keys() == {"n", "total", "i"}
    assert len(trace) - 1 + sum(step.get("folded", 0) for step in trace) == 1004


@pytest.mark.parametrize(
    "name, task, words",
    [
        ("stuck", "work.halve", "The loop on line 3 goes round and round, while n stays 8."),
        ("never true", "work.evens", "The condition on line 4 was never true, in any case"),
        ("crash", "work.evens", "When it failed, kept was [] and i was 5."),
    ],
)
def test_what_the_runs_show_is_said(reports, name, task, words):
    assert words in failing(reports[name])[task]["clues"]


def test_the_smaller_call_is_clear_and_fair_and_stands_beside_the_first(reports):
    check = failing(reports["two mistakes"])["work.evens"]
    assert check["case"]["arguments"] == ["tuple", ["list", 3, 8, 5, 7, 9, 11]]
    assert ">>> evens([6])\ngave      []\nexpected  [6]" in check["clues"] and check["trace"][0]["changed"] == {
        "numbers": "[6]"
    }
    assert ">>> evens([8])" not in json.dumps(reports)
    assert ">>> dot([1], [4])" in failing(reports["unequal"])["work.dot"]["clues"]  # of one length, and not empty


def test_at_home_the_pointer_works_and_the_shortest_written_case_is_taken(folder):
    check = failing(reports_on(folder, ["name"], public=True)["name"])["work.evens"]
    assert check["suspect"]["line"] == 6 and ">>> evens([6, 1, 4])" in check["clues"]


def test_nothing_hidden_is_shown(folder, reports):
    secret = reports_on(folder, ["only generated", "two mistakes"], "secret")
    assert failing(reports["only generated"])["work.evens"]["trace"]
    assert failing(secret["only generated"])["work.evens"]["trace"] is None
    assert ">>> evens([6, 1, 4])" in failing(secret["two mistakes"])["work.evens"]["clues"]
    hidden = failing(reports["hidden test"])["small.twice"]
    assert (hidden["suspect"], hidden["trace"], hidden["clues"]) == (None, None, None)
    assert failing(reports["hoarder"])["small.clamp"]["trace"]
    assert "7007" not in json.dumps(reports) and "own words" not in json.dumps(reports)


def test_show_hints_turns_it_off_and_no_score_depends_on_it(folder, reports):
    names = ["operator", "program", "plain test", "forged", "doubling", "spoiler"]
    for name, report in reports_on(folder, names, "no hints").items():
        assert not any(check["suspect"] or check["trace"] or check["clues"] for check in checks_of(report))
        assert [check["score"] for check in checks_of(report)] == [check["score"] for check in checks_of(reports[name])]


def test_code_that_ends_its_worker_under_the_trace_still_gets_its_refund(reports):
    failed = failing(reports["spoiler"])
    assert set(failed) == {"work.evens"} and failed["work.evens"]["trace"] is None


def test_the_same_work_gets_the_same_report_alone_or_in_a_class(folder, reports):
    options = ("--assignment", folder / "lab", "--config", folder / "usual.toml")
    assert graded(folder / "clock", *options, cold=True) == reports["clock"]
    assert {"start": "(varies)"} in [step["changed"] for step in failing(reports["clock"])["work.halve"]["trace"]]


def test_a_blank_function_is_not_written_yet(reports):
    failed = failing(reports["blank"])
    assert {(check["status"], check["message"], check["hint"]) for check in failed.values()} == {
        ("todo", "Not written yet.", None)
    }
    assert set(failed) == {"work.dot", "work.halve"}


def test_a_blank_function_still_has_its_group_in_a_class(folder):
    for student, body in {"ada": "return", "ben": "pass"}.items():
        write(folder / "class" / student, work(dot=body))
    done = grader("class", folder / "class", "--assignment", folder / "lab", "--out", folder / "results", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    assert "work.dot" in (folder / "results" / "groups.csv").read_text(encoding="utf-8-sig")


def page_for(folder, name):
    """Return what `grader grade` prints, and the page that it writes."""
    page = folder / f"{name}.html"
    done = grader("grade", folder / name, "--assignment", folder / "lab", "--html", page, "--public")
    return done.stdout, page


def test_an_error_that_two_tasks_meet_is_told_once(folder):
    printed, page = page_for(folder, "unknown name")
    for text in (printed, page.read_text(encoding="utf-8")):
        assert text.count("is not defined") == 1 and "It meets the same error as work.evens." in text


@pytest.mark.slow
def test_the_page_steps_by_touch_and_keyboard_and_is_a_table_on_paper(folder, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(page_for(folder, "markup")[1].as_uri())
    assert page.locator(".message code").all_inner_texts() == ["n == 8 or 1", "or"] and "`a`" in page.inner_text(
        ".message"
    )
    assert not page.is_visible(".steps") and page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Next").click()
    assert (
        page.inner_text(".step dd.changed") == "'</script><img src=x> `a`'"
        and page.get_attribute(".now", "data-line") == "2"
    )
    page.keyboard.press("ArrowRight")
    assert "The condition is true." in page.inner_text(".step")
    assert page.get_by_role("slider").bounding_box()["height"] >= 44
    page.emulate_media(media="print")
    assert page.is_visible(".steps") and not page.is_visible(".stepper")
    bare = page.context.browser.new_context(java_script_enabled=False).new_page()
    bare.goto(page.url)
    assert bare.is_visible(".steps") and not bare.is_visible(".stepper")
