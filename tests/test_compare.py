"""When two numbers agree."""

from hypothesis import given
from hypothesis import strategies as st

from grader.calls import Call
from grader.compare import same
from grader.engine.model.target import Target


@given(st.integers(-(2**80), 2**80), st.floats(allow_nan=False, allow_infinity=False), st.floats(0, 1e30))
def test_no_float_that_is_one_or_more_from_an_expected_int_passes(expected, offset, scale):
    got = float(expected) + offset
    if same(Call(Target("function", "work", "f"), (scale,)), got, expected):
        assert abs(int(got) - expected) <= 1 and abs(got - expected) < 1
        assert got == expected or abs(expected) < 2**53
