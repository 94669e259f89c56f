"""The search finds each kind of hard counterexample within a budget of points."""

import math
from fractions import Fraction as F
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chungcheck
from chungcheck.budget import Budget
from chungcheck.domain.plan import plan_of
from chungcheck.screen.wishes import Wishes
from chungcheck.search.examiner import Examiner
from chungcheck.search.search import Search

HARD = Path(__file__).parent.parent / "benchmarks" / "hard.claim"
KINDS = (
    "huge-param tiny-param beyond-doubles thin-corner thin-ridge interior-peak below-doubles cancel overflow"
)
KINDS += " slack-end slack-start hardy wirtinger implicit implicit-log narrow-set simplex budget alternating"


@pytest.mark.parametrize("id", KINDS.split())
def test_it_is_refuted(id):
    assert chungcheck.check(chungcheck.load(HARD, id=id), points=20_000_000).verdict == "refuted"


@pytest.mark.parametrize("seed", range(12))
def test_rounding_error_does_not_keep_a_real_suspect_waiting(seed):
    # The sum telescopes, so large values of d drown it in doubles. It fails from T = 1,359.
    claim = chungcheck.load(Path(__file__).parent / "corpus" / "averaging-1.claim")
    search = Search(Examiner(plan_of(claim)), Budget(points=200_000, seed=seed), 0)
    assert search.run().outcome.point["T", None] >= 1359


@pytest.mark.parametrize(
    ("formula", "power"),
    [
        ("sum(1/i for i in 1..n)", 1),
        ("sum(sum(1/j for j in 1..i) for i in 1..n)", 1),
        ("sum(sum(1/j for j in i..i+2) for i in 1..n)", 1),
        ("sum(sum(1/(i + j) for j in 1..n) for i in 1..n)", 2),
    ],
)
def test_the_work_of_certifying_is_foreseen_for_nested_sums(formula, power):
    examiner = Examiner(plan_of(chungcheck.parse(f"claim c\ninteger n >= 1\nshow {formula} > 0")))
    assert examiner.estimate(10**6) / examiner.estimate(10**5) == pytest.approx(10**power, rel=0.01)


def test_wishes_leave_out_what_has_no_value_and_prefer_a_planned_element():
    scalars = {("x", None): 1 / 3, ("y", None): math.inf, ("a", 0): 0.8}
    wishes = Wishes(scalars, {"a": np.array([5, 0.1, np.nan, 2])})
    assert dict(wishes) == {("x", None): F(1, 3), ("a", 0): F(4, 5), ("a", 1): F(1, 10), ("a", 3): 2}
    assert (len(wishes), wishes.get(("a", 4)), wishes.get(("b", 0))) == (4, None, None)


def test_an_implicit_recursion_is_followed_to_its_bound():
    text = "claim c\nreal c in [1, 2]\nsequence a > 0\nassume a[0] = 1\n"
    text += "assume a[k+1] + c*a[k+1]^3 <= a[k] for k in 0..1"
    first = mpmath.findroot(lambda x: x**3 + x - 1, 1)
    second = float(mpmath.findroot(lambda x: x**3 + x - first, 1))
    assert chungcheck.check(
        chungcheck.parse(text + "\nshow a[2] <= 1"), points=5000
    ).tightness == pytest.approx(second)


@pytest.mark.parametrize(
    "text",
    [
        "real x > 0\nsequence b\nshow b[0] = x implies b[1] < 5",
        "real p, c in (0, 1)\nshow (if p = 2/7 then 3*c else c) <= 2.99",
        "real x > 0\ninteger K >= 2\nsequence a\nassume a[k+1] <= a[k] for k in x..K\nshow a[K] <= a[0]",
        "real y in [-2, 2]\ninteger n in [0, 1]\nshow (-n)^y >= 0",
    ],
)
def test_a_value_that_only_an_equation_singles_out_is_tried(text):
    assert chungcheck.check(chungcheck.parse(f"claim c\n{text}"), points=20_000).verdict == "refuted"


@settings(max_examples=1)
@given(st.just(3))
def test_a_check_may_run_inside_a_hypothesis_test(seed):
    assert chungcheck.check("lemma-2.4b", points=200_000, seed=seed).verdict == "survived"


@pytest.mark.parametrize("seed", range(3))
def test_a_sharp_term_is_reported_as_sharp_at_moderate_values(seed):
    # With equality and a start at 0, r[K] tends to the second term, and it starts at the first.
    claim = chungcheck.parse(
        "claim c\nreal μ, γ > 0\nreal D >= 0\nassume γ <= 1/μ\ninteger K >= 1\nsequence r >= 0\n"
        "assume r[k+1] <= (1 - γ*μ)*r[k] + γ^2*D for k in 0..K-1\nshow r[K] <= (1 - γ*μ)^K*r[0] + D*γ/μ"
    )
    for _, peak in chungcheck.check(claim, points=50_000, seed=seed).peaks.terms:
        assert peak.confirmed
        assert peak.value == pytest.approx(1, abs=1e-3)
        assert all(1e-12 < value < 1e12 for value in peak.point.values() if value)
