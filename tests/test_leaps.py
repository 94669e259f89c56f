"""A matrix power gives what the steps give, and is refused wherever a skipped step could matter."""

from fractions import Fraction as F

import pytest

import chungcheck
from chungcheck.certify import certify
from chungcheck.language.points import read_point
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.leaps import LeapingRun
from chungcheck.numerics.linear_system import linear_system
from chungcheck.numerics.run import Missing, Run

K = 611


def recursion(step, above="sequence x", below="show x[K] <= 1e9", relation="="):
    lines = ["claim c", "integer K >= 1", above, "assume x[0] = 1"]
    return chungcheck.parse("\n".join([*lines, f"assume x[k+1] {relation} {step} for k in 0..K-1", below]))


def status(claim, **values):
    return certify(claim, read_point(claim, {"K": K, **values})).status


def both_ways(claim, point, name="x"):
    """Whether it leapt. Either way, each value has to agree with stepping."""
    balls, point = Balls(256), read_point(claim, point)
    stepping, leaping = Run(claim, point, balls), LeapingRun(claim, point, balls)
    with balls.precision():
        for index in (K, K - 1, 300, 97):
            plain, leapt = (balls.inexact(run.read(name, index)) for run in (stepping, leaping))
            assert plain.overlaps(leapt)
            assert leapt.rad() < abs(plain) * 1e-30
    return len(leaping.values[name]) < K / 2


@pytest.mark.parametrize(
    "step",
    [
        "0.99*x[k] + 1",
        "-x[k]/sqrt(1.01) - pi",
        "x[k]*(1 + (k mod 5)/1000) + k mod 3",
        "if k mod (-7) = 0 then 2 - x[k] else x[k]/2",
        "if k < 40.5 then x[k] + 1 else 0.999*x[k]",
    ],
)
def test_linear_steps_leap(step):
    assert both_ways(recursion(step), {"K": K})


@pytest.mark.parametrize(
    "step",
    [
        "x[k] + k",
        "x[k]/2 + x[0]",
        "x[k]*x[k]*0.001 + 1",
        "1 + 1/x[k]",
        "abs(x[k] - 300) + 1",
        "if x[k] < 400 then x[k] + 1 else 3",
        "if k > 400 then x[k]/2 else x[k] + 1",
        "if k < 400 + k mod 2 then x[k] + 1 else x[k]/2",
        "x[k] + k mod 2.5",
        "x[k] + k mod (1 + k mod 31)",
        "x[max(k - 1, 0)] + 1",
        "x[k] + sum(1 for j in 1..k)",
    ],
)
def test_other_steps_do_not(step):
    assert not both_ways(recursion(step), {"K": K})


@pytest.mark.parametrize(
    "options",
    [
        "iag(table = frozen, staleness = 5",
        "saga(order = periodic, period = 3, staleness = 3",
        "sag(order = markov, move = 1/5",
        "rr(order = reshuffle",
    ],
)
def test_optimizers_leap(options):
    text = f"claim c\nproblem quadratic_sum\ninteger K >= 1\nrun {options}, step = 1/300, steps = K)\nshow 0 <= 1"
    claim = chungcheck.parse(text)
    cycle = {"cycle[0]": 2, "cycle[1]": 2, "cycle[2]": 1} if "periodic" in options else {}
    name = next(name for name in claim.unknowns if name in ("x", "E_xx", "E_xx_at1"))
    assert both_ways(claim, {"h1": 1, "h2": 3, "v1": 1, "x0": 1, "K": 2 * K, **cycle}, name)


def test_a_million_steps_cost_a_few_hundred():
    point = {"h1": 100, "h2": -98, "v1": 1, "x0": 1, "τ": 2, "K": 10**6}
    for id, expected in (("iag-theorem-1", "holds"), ("iag-theorem-1-too-fast", "violated")):
        claim = chungcheck.load(id)
        assert certify(claim, read_point(claim, point), Meter(2000)).status == expected


def test_a_leap_decides_to_the_last_step():
    for bound, expected in (("K + 1", "holds"), ("K + 1 - 1e-30", "violated")):
        assert status(recursion("x[k] + 1", below=f"show x[K] <= {bound}"), K=10**7) == expected


FALSE = "show x[K] <= -1e9"


@pytest.mark.parametrize(
    ("above", "step", "below"),
    [
        ("sequence x < 400", "if k < 500 then x[k] + 1 else 0", FALSE),
        ("sequence x > -400", "x[k] - 1", "show x[0] <= 0"),
        ("nonincreasing sequence x", "if k mod 2 = 0 then x[k] - 0.02 else 0.99*x[k]", "show x[0] <= 0"),
        ("integer sequence x", "if k < 1 then 2^100 else x[k]/2", "show x[0] <= 0"),
        ("sequence x", "x[k] + 1/(k mod 29 - 28)", FALSE),
        ("sequence x", "x[k] + 1", f"assume x[300] = 0\n{FALSE}"),
        ("sequence x", "x[k] + 1", f"assume x[k] != 300 for k in 0..K\n{FALSE}"),
        ("sequence x\nlet one(a) = 1", "x[k] + one(1/(k - 300))", FALSE),
        ("sequence x\nlet one[j] = 1", "x[k] + one[300 - k]", "show x[0] <= 0"),
        ("sequence x\nlet one[j] = 1", "x[k] - one[x[k] + 300]", "show x[0] <= 0"),
    ],
)
def test_a_skipped_step_cannot_hide_a_broken_assumption(above, step, below):
    assert status(recursion(step, above, below)) == "not admitted"


def test_a_given_element_is_not_skipped():
    assert status(recursion("x[k] + 1", below=FALSE), **{"x[301]": 0}) == "not admitted"
    slack = recursion("x[k] + 1", below="show x[K] >= K", relation="<=")
    assert status(slack, **{"x[301]": F(0)}) == "violated"


def test_a_leap_stops_where_the_recursion_does():
    claim = recursion("x[k] + 1", below="show x[1200] <= 0")
    with pytest.raises(Missing, match=r"needs a value for x\[1200\]"):
        status(claim)


def test_a_period_that_is_undefined_but_never_reached_does_not_leap():
    assert not both_ways(recursion("if K > 0 then x[k]/2 + 1 else k mod (1/0)"), {"K": K})


def test_the_index_itself_is_no_affine_step():
    assert linear_system(recursion("k")) is None


def test_a_short_run_does_not_leap():
    run = LeapingRun(recursion("x[k] + 1"), {("K", None): F(100)}, Balls(64))
    assert run.read("x", 96) == 97
    assert len(run.values["x"]) == 97
