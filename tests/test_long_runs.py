"""A long show that fails at its end is not evaluated at every other index. That must not change what is admitted."""

from fractions import Fraction

import pytest

import chungcheck
from chungcheck.certify import Status, certify
from chungcheck.numerics.run import Missing

K = 1500
HEAD = "claim c\ninteger K >= 1\nsequence a >= 0\nlet first(x, y) = x\n"


def outcome(show, changes=()):
    point = {("K", None): Fraction(K)} | {("a", k): Fraction(k) for k in range(K + 1)} | dict(changes)
    point = {key: value for key, value in point.items() if value is not None}
    return certify(chungcheck.parse(f"{HEAD}show {show} for k in 0..K"), point)


SHOWS = ["a[k] < K", "(if k >= 0 then a[k] else 0) < K", "first(k, a[k]) < K", "a[k] + 0/(k - 7) < K"]


@pytest.mark.parametrize("show", SHOWS)
def test_the_counterexample_keeps_every_element(show):
    found = outcome(show)
    assert (found.status, found.indices, len(found.point)) == (Status.VIOLATED, {"k": K}, K + 2)


@pytest.mark.parametrize("show", SHOWS)
def test_an_earlier_element_outside_its_range_is_refused(show):
    assert outcome(show, {("a", 700): Fraction(-1)}).status is Status.NOT_ADMITTED


@pytest.mark.parametrize("show", SHOWS)
def test_an_earlier_element_may_not_be_missing(show):
    with pytest.raises(Missing):
        outcome(show, {("a", 700): None})


def test_a_failure_before_the_end_is_found():
    assert outcome("a[k] != 700").indices == {"k": 700}
    assert outcome("a[k] + 0/(K - k) != 700").indices == {"k": 700}
    assert outcome("a[k] <= K").status is Status.HOLDS


def test_a_huge_power_of_a_ball_is_still_decided():
    claim = chungcheck.parse("claim c\nreal n\nshow sqrt(2)^(2*n + 0.5) < 2^n")
    assert certify(claim, {("n", None): Fraction(2**39)}).status is Status.VIOLATED
