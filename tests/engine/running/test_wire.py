"""Whatever a worker sends back is safe to look at, and a right answer arrives as it was sent."""

import json

import shop
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.calls import Call, show
from grader.compare import alike, close, other_type, same
from grader.engine.model.target import Target
from grader.engine.running.wire import from_wire, to_wire
from grader.engine.worker.values import Values
from grader.tools.settings.config import load_course

SHAPES = load_course(assignment=shop.LAB).shapes
KINDS = st.sampled_from(["tuple", "list", "set", "dict", "Item", "Order", "?", "os"])
SINGLES = st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | st.text(max_size=5)
ANY_JSON = st.recursive(
    SINGLES,
    lambda inner: (
        st.builds(lambda kind, parts: [kind, *parts], KINDS | inner, st.lists(inner, max_size=4))
        | st.dictionaries(KINDS, inner, max_size=2)
    ),
    max_leaves=12,
)
NUMBERS = st.floats(allow_nan=False) | st.integers(-(2**64), 2**64)
ANSWERS = st.recursive(
    NUMBERS | st.none() | st.booleans() | st.text(max_size=5) | st.sets(st.tuples(NUMBERS, NUMBERS), max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.builds(SHAPES["Order"], inner, inner),
    max_leaves=6,
)


@given(ANY_JSON, ANSWERS)
def test_whatever_a_worker_sends_is_shown_and_compared_without_an_error(wire, expected):
    value = from_wire(wire, SHAPES)
    assert show(value)
    assert {alike(value, expected), close(value, expected, 1e-9)} <= {True, False}


@given(ANSWERS)
def test_answers_cross_unchanged(value):
    assert show(from_wire(json.loads(json.dumps(to_wire(value))), SHAPES), exact=True) == show(value, exact=True)


KEYS = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**300), 2**300) | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.tuples(inner, inner),
    max_leaves=3,
)
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, database=None)
@given(VALUES)
def test_a_plain_value_crosses_whole_and_back(value):
    worker = Values("kinds", {}, None, None)
    there = worker.build(json.loads(json.dumps(to_wire(value))))
    back = from_wire(json.loads(json.dumps(worker.read(there))), {})
    assert there == back == value
    assert same(Call(Target("function", "work", "f"), ()), back, value) and not other_type(back, value)
    assert show(back) == show(value)
