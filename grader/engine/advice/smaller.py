"""Find a smaller call that fails as a student's first failure does."""

from ...rubric import Case
from ..model.outcome import Outcome, WrongAnswer
from .reading import size_of
from .reruns import FailingRun

ROUNDS = 3  # of making a call smaller
SMALL = 9  # parts of a call that is not worth another round


def smallest(first: FailingRun) -> FailingRun | None:
    """Return the smallest run that fails alike: of a written case, then of one that the key makes."""
    outcome, check, run = first.outcome, first.check, first
    if not outcome.call or outcome.earlier or check.by_laws or first.breaks_law:
        return None  # a law may hold only of the check's own cases
    if first.is_endless or first.is_unknown_name:
        return None
    first.code.forget_secrets()
    run = first_alike(run, check.cases) or run
    for _ in range(0 if outcome.hint else ROUNDS):
        found = first_alike(run, first.code.key.smaller(check, run.cases[0]))
        run = found or run
        if not found or size_of(run.outcome.call)[0] <= SMALL:
            break
    has_fewer_parts = size_of(run.outcome.call)[0] < size_of(outcome.call)[0]
    return run if has_fewer_parts or run.seen.followed < first.seen.followed else None


def first_alike(run: FailingRun, cases: list[Case]) -> FailingRun | None:
    """Return the run of the smallest of some cases that fails alike, if that is smaller than `run`."""
    code, size = run.code, size_of(run.outcome.call)
    cases = [case for case in cases if size_of(case.call) < size]
    cases.sort(key=lambda case: size_of(case.call))
    if cases:
        code.observe()
    right = {case.call for case in code.right_among(cases)}
    for case in cases:
        failure = case.call not in right and code.run(run.check, [case])
        if failure and is_alike(failure.outcome, run.outcome):
            return FailingRun(code, run.check, failure.outcome)
    return None


def is_alike(one: Outcome, other: Outcome) -> bool:
    """Return whether two calls go wrong in the same way."""
    if one.fault and other.fault:
        return (one.fault.type, one.place) == (other.fault.type, other.place)
    if isinstance(one.cause, WrongAnswer) and isinstance(other.cause, WrongAnswer):
        return type(one.cause.gave) is type(other.cause.gave) and not one.cause.remark
    return type(one.cause) is type(other.cause)
