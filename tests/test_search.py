"""The search finds each kind of hard counterexample within a budget of points."""

import math
from fractions import Fraction as F
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from short_claims import one_line

import chungcheck
from chungcheck.budget import Budget
from chungcheck.checking import check_claim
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


@pytest.mark.parametrize(
    "text",
    [
        "real x in [-2, 2]; show (-1)^(2*x) = 1",  # x = 1/2
        "real y >= 0; integer n > 0; show (n - pi)^y > 0",  # n = y = 1
        "real d > 0; integer T >= 1; sequence a >= 0; let S[t] = d + sum(a[i] for i in 1..t)"
        "; show sum(a[t]/S[t] for t in 1..T) < log(S[T]) - log(d)",  # d = 1, a = 0
        "real x > 0; real y; show x/2 != -0.5/y",  # x*y = -1
        "real y > 0; integer n >= 0; show sum(1 for i in n - y..0) > 0",  # n = 2, y = 1
        "let s[k] = 2; sequence a; sequence b > 0; assume a[k+1] = s[b[k]] for k in 0..2; show a[3] < 2",
        "integer K >= 1; sequence a; assume a[K - k] = 2*a[max(k - 1, 0)] + 1 for k in 0..K-1; show a[0] > 0",
    ],
)
def test_a_fault_at_simple_values_is_found(text):
    assert chungcheck.check(one_line(text), points=20_000).verdict == "refuted"


def test_a_lone_admitted_point_is_found():
    # Below 1, only 0 is as small as its own square.
    text = "real x < 0; integer K >= 1; nondecreasing sequence a in [0, exp(x)]"
    claim = one_line(f"{text}; assume a[k+1] <= a[k]^2 for k in 0..K; show a[K] > 0")
    assert chungcheck.check(claim, points=20_000).counterexample["a[0]"] == 0


@pytest.mark.parametrize("seed", range(3))
def test_guesses_keep_to_a_pin(seed):
    claim = one_line("real x, y; assume x^3 + x*y^2 + y^3 != 0; show x != 1")
    assert chungcheck.check(claim, points=20_000, pin={"x": 0}, seed=seed).verdict == "survived"


@pytest.mark.parametrize(
    ("text", "sparse"),
    [
        ("integer K >= 1; sequence a; show a[k + 1e6] > 0 for k in 0..K", True),
        ("integer K; sequence a; show a[k + 1e6] > 0 for k in 0..K", True),
        ("sequence a; show a[1e6] > a[0]", True),
        ("integer K >= 1; sequence a; show a[k + 1000] > 0 for k in 0..K", False),
        ("integer K >= 1; sequence a; show a[k] > 0 for k in 1e6..K", False),
        ("integer K >= 1e6; sequence a; show sum(a[k] for k in 0..K) > 0", False),
        ("sequence a; assume a[k+1] <= a[k] for k in 0..999999; show a[1e6] <= a[0]", False),
        (
            "integer K; sequence a; assume a[k+1] <= a[k] for k in 0..K; show K > 1e5 implies a[1e5] < 1",
            False,
        ),
    ],
)
def test_the_screen_is_left_out_only_where_it_would_sweep_what_is_not_read(text, sparse):
    assert plan_of(one_line(text)).is_sparse is sparse


def test_a_far_element_is_refuted_at_the_least_horizon():
    claim = one_line(
        "integer K >= 1; sequence a >= 1; sequence b < 0; show 1/3 - a[k] >= b[k + 1e6] for k in 0..K-1"
    )
    found = chungcheck.check(claim, points=20_000).counterexample
    assert found["K"] == 1
    assert F(1, 3) - found["a[0]"] < found["b[1000000]"] < 0


STEPS = "real c in (0, 1); sequence a > 0; assume a[k+1] <= c*a[k] for k in 0..K-1; show a[K] <= a[0]"


def test_a_run_that_the_time_cannot_pay_for_is_not_called_vacuous():
    budget = Budget(seconds=1e-3, overtime=1e-3)
    result = check_claim(one_line(f"integer K >= 10^6; {STEPS}"), budget)
    assert (result.verdict, result.points) == ("undecided", 0)
    assert "The time ran out" in result.remarks[0]


def test_a_run_that_is_too_long_to_certify_is_not_searched():
    result = chungcheck.check(one_line(f"integer K >= 10^7; {STEPS}"))
    assert (result.verdict, result.points) == ("undecided", 0)
    assert "too long to certify" in result.remarks[0]


@pytest.mark.parametrize(("written", "end"), [("10^3", 1000), ("10^4", 10_000), ("7^3", 343), ("5^3", 125)])
def test_both_ends_of_a_horizon_are_tried_however_they_are_written(written, end):
    for bounds, show in [(f"in [1, {written}]", f"<= {end - 0.5}"), (f">= {written}", f">= {end + 0.5}")]:
        claim = one_line(f"integer K {bounds}; show sum(1 for k in 1..K) {show}")
        assert chungcheck.check(claim, points=100_000).counterexample == {"K": end}


@pytest.mark.parametrize(
    ("steps", "largest"),
    [
        ("assume a[k+1] <= a[k] + b[k]*b[3] for k in 0..5", 1 + 6 * 4),
        ("assume a[k+1] <= a[k] + b[k] for k in 0..1; assume a[k+1] <= a[k] + a[1] for k in 2..5", 5 + 4 * 3),
        ("assume a[k+1] <= a[k] + b[k] for k in 0..5; assume b[k] <= a[1]/3 for k in 2..5", 5 + 4 * 1),
    ],
)
def test_a_recursion_may_read_a_fixed_element(steps, largest):
    claim = one_line(f"sequence a >= 0; sequence b in [0, 2]; assume a[0] = 1; {steps}; show a[6] <= 100")
    assert chungcheck.check(claim, points=20_000).tightness == pytest.approx(largest / 100)


@pytest.mark.parametrize("start", ["2^39", "2^40", "2^63", "9^999"])
def test_a_loop_may_start_beyond_every_run(start):
    text = (
        f"real y in [0, 1]; sequence a, b > 0; assume a[k+1] < a[k]*b[k] for k in {start}..y; show a[0] < 2"
    )
    assert chungcheck.check(one_line(text), points=2000).verdict == "refuted"


def test_a_claim_with_an_admitted_point_is_not_vacuous_though_no_show_can_be_decided():
    result = chungcheck.check(
        one_line("real x; assume x^2 <= 0; show exp(1/sin(1e-400)) mod 2 > x"), points=2000
    )
    assert (result.verdict, result.obstacle.point) == ("undecided", {("x", None): 0})


def test_an_assumption_that_always_ties_is_named():
    result = chungcheck.check(one_line("real x > 1; assume exp(log(x)) <= x; show x < 0"), points=2000)
    assert (result.verdict, result.obstacle.line.place.line) == ("undecided", 3)


def test_two_opposite_inequalities_are_met_at_simple_values():
    lines = "real d > 0; integer T >= 1; sequence a >= 0; let S[t] = d + sum(a[s] for s in 1..t)"
    left, right = "sum(a[t]/(S[t] - max(a[T - i] for i in 0..T)) for t in 1..T)", "log(S[T]) - log(d)"
    claim = one_line(f"{lines}; assume {left} <= {right}; assume {right} <= {left}; show d > 0")
    assert chungcheck.check(claim, points=20_000).verdict == "survived"  # d = 1, a = 0


def test_the_work_of_certifying_counts_a_repeated_part_each_time():
    def step_work(power):
        formula = "(k + x)"
        for _ in range(power):
            formula = f"({formula} + {formula})"
        examiner = Examiner(plan_of(one_line(f"real x; integer K >= 1; show {formula} > 0 for k in 0..K")))
        return examiner.estimate(10**6)

    assert step_work(9) / step_work(7) == pytest.approx(4, rel=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_a_show_that_is_defined_only_at_simple_values_is_refuted(seed):
    names = "real x > 0; integer K >= 0; let s[k] = x; sequence a >= 0.5; sequence b in (0, 1)"
    show = "show min(b[k]^a[k] for i in 1..k) < s[x*cos(pi*x)] for k in 0..K-1"  # x = 1/2, K = 2
    assert chungcheck.check(one_line(f"{names}; {show}"), points=20_000, seed=seed).verdict == "refuted"


@pytest.mark.parametrize("least", ["1e8", "1e300", "1e400"])
@pytest.mark.parametrize("steps", ["", "assume a[k+1] <= a[k] for k in x..x + 1; "])
def test_every_index_may_be_huge(least, steps):
    claim = one_line(f"real x >= {least}; sequence a in [0, 2]; {steps}show a[x] < 1")
    assert chungcheck.check(claim, points=2000).verdict == "refuted"
