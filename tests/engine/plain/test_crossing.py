"""Values cross unchanged, and nothing that a worker says can hang or crash the judge."""

import collections
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as some

from grader.engine.front.loading import load_assignment
from grader.engine.model.course import Course
from grader.engine.model.fault import Fault
from grader.engine.model.plain_test import PlainTest
from grader.engine.model.reply import Reply
from grader.engine.model.submission import Source, Submission
from grader.engine.model.target import Target
from grader.engine.plain.fence import Fence, Stopped
from grader.engine.plain.link import Link
from grader.engine.plain.tape import Tape
from grader.engine.running.launcher import Launcher
from grader.engine.running.student_code import StudentCode
from grader.engine.worker.handles.kinds import KINDS
from grader.rubric import Part, Task

COURSE = Course(load_assignment(Path(__file__).with_name("data")))
TASK = Task(Part("zoo", ""), Target("program", "zoo"))
SEEDED = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)
KEYS = some.one_of(
    some.none(),
    some.booleans(),
    some.integers() | some.integers(-(10**90), 10**90),
    some.text(max_size=5) | some.binary(max_size=5),
    some.fractions() | some.dates() | some.datetimes() | some.times() | some.timedeltas(),
)
ATOMS = KEYS | some.floats() | some.complex_numbers() | some.decimals() | some.builds(range, some.integers(0, 99))
VALUES = some.recursive(
    ATOMS | some.sampled_from([int, ValueError, ...]) | some.builds(bytearray, some.binary(max_size=3)),
    lambda inner: some.one_of(
        *(some.lists(inner, max_size=3).map(cls) for cls in (list, tuple, collections.deque)),
        *(some.dictionaries(KEYS, inner, max_size=3).map(cls) for cls in (dict, collections.OrderedDict)),
        *(some.sets(KEYS, max_size=1).map(cls) for cls in (set, frozenset)),
    ),
    max_leaves=8,
)


def link_to(code, folder):
    return Link(Tape(PlainTest(""), TASK, code), Fence(str(folder), set(), []))


@pytest.fixture(scope="module")
def code():
    source = Source("zoo.py", b"import copy\ndef echo(value):\n    return repr(value), copy.deepcopy(value)\n")
    with Launcher() as launcher:
        yield StudentCode(Submission({"zoo": source}), COURSE, launcher)


@settings(SEEDED, max_examples=25)
@given(values=some.lists(VALUES, min_size=5, max_size=5))
def test_a_value_crosses_to_a_worker_and_back_unchanged(code, tmp_path, values):
    seen, back = link_to(code, tmp_path).ask("import", "zoo", False, None, ())[0].echo(values)
    assert seen == repr(back) == repr(values)


class Forger(StudentCode):
    """Gives the same reply to every request."""

    reply = ""

    def ask(self, request, count, clock):
        return [Reply(self.reply)]

    def finish(self):
        return True


WORDS = [*KINDS, "known", "named", "class", "object", "builtins", "os", "eval", "type", "BaseException"]
WORDS += ["getattr", "operate", "__globals__", "__call__", "1e999999999", "../out.txt", "code.py", ".text", "/"]
JUNK = some.sampled_from([*WORDS, None, True, 1.5, 10**30, *range(-3, 4)])
WIRES = some.recursive(
    JUNK,
    lambda inner: some.one_of(
        some.builds(lambda form, rest: [form, *rest], some.sampled_from(WORDS), some.lists(inner, max_size=5)),
        some.builds(lambda form, rest: [form, 0, *rest], some.sampled_from([*KINDS]), some.lists(inner, max_size=3)),
        some.lists(inner, max_size=3),
        some.dictionaries(some.sampled_from(WORDS), inner, max_size=2),
    ),
    max_leaves=10,
)
SOUND = {"verb": "return", "body": None, "changed": [], "dropped": [], "files": {}, "printed": []}


@settings(SEEDED, max_examples=200)
@given(
    verb=some.sampled_from(["return", "return", "raise", "do"]),
    field=some.sampled_from(["body", "body", "body", "raised", *SOUND]),
    wire=WIRES,
)
def test_any_reply_gives_a_value_or_a_fault_of_the_students(tmp_path, verb, field, wire):
    code = Forger(Submission(), COURSE, None)
    code.reply = json.dumps(SOUND | {"verb": verb, field: wire})
    (tmp_path / "in").mkdir(exist_ok=True)
    link = link_to(code, tmp_path / "in")
    link.calls = 49_990  # so that a worker which calls back for ever is soon at the limit
    try:
        repr(link.ask("operate", len, "__call__", ([1], lambda: 1), ()))
    except Stopped:
        assert isinstance(link.fence.cause, Fault)
    assert [path for path in tmp_path.rglob("*.*") if path.name in ("out.txt", "code.py")] == []


@pytest.mark.parametrize(
    "body",
    [
        ["builtins.range", 0, 0, 10**18, 1],
        ["builtins.bytes", 0, 10**12],
        ["decimal.Decimal", 0, "1e999999999"],
        ["fractions.Fraction", 0, "1e999999999"],
        ["numpy.ndarray", 0, "V99999999999", 1, [0]],
        ["builtins.int", 0, "f" * 10**6],
        ["known", 99],
        ["object", 1, ["known", 1]],
        ["class", -1, "Mine", "zoo", [["named", "builtins", "type"]], {}],
    ],
    ids=lambda body: body[0],
)
def test_a_few_words_cannot_make_something_huge_or_take_over_a_number(tmp_path, body):
    code = Forger(Submission(), COURSE, None)
    code.reply = json.dumps(SOUND | {"body": body})
    with pytest.raises(Stopped):
        link_to(code, tmp_path).ask("operate", lambda: 1, "__call__", (), ())
