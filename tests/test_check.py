"""Verdicts, counterexamples and tightness, through the Python API."""

import math
import re
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from short_claims import one_line

import chungcheck
from chungcheck.budget import Budget
from chungcheck.checking import check_claim
from chungcheck.domain.plan import plan_of
from chungcheck.report.terminal import describe
from chungcheck.search.examiner import Examiner
from chungcheck.search.search import Search


def check(text, points=100_000, **options):
    return chungcheck.check(one_line(text), points=points, **options)


LINEAR = "real q in (0, 1); real b > 0; integer K >= 1; sequence a >= 0; assume a[k+1] <= q*a[k] + b for k in 0..K-1"
LOGISTIC = (
    "integer K >= 2; sequence y in [0, 1]; assume y[0] = 0.5"
    "; assume y[k+1] <= 3.6*y[k]*(1 - y[k]) for k in 0..K-1"
)


def test_a_counterexample_has_the_least_horizon_and_round_numbers():
    found = check(f"{LINEAR}; show a[K] <= a[0] + 3*b").counterexample
    assert found["K"] == 4  # a[K] - a[0] < K*b
    assert all(value.denominator <= 10 and value <= 10 for value in found.values())


def test_the_worst_violation_is_kept_beside_the_simplest():
    result = check("real x in [0, 10]; show x^2 <= 0.9*x + 0.05")
    assert result.counterexample == {"x": 1}
    assert result.tightness == pytest.approx(100 / 9.05)


def test_each_term_gets_the_share_that_is_needed():
    result = check(f"{LINEAR}; show a[K] <= q^K*a[0] + 4*b/(1 - q)")
    assert [peak.value for _, peak in result.peaks.terms] == pytest.approx([1, 0.25], abs=1e-3)
    assert result.peaks.overall.confirmed


def test_each_band_of_horizons_gets_its_ratio():
    bands = check("integer K >= 1; show sum(k for k in 1..K) <= K^2", points=400_000).peaks.bands
    for low, high in [(9, 64), (65, 512)]:
        assert bands[low, high].value == pytest.approx((low + 1) / (2 * low))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("real x > 0; show sqrt(x)*sqrt(x) <= x", "survived"),
        ("real x > 0; show log(1 + x) < x", "survived"),
        ("real x > 0; show 1 - exp(-x) < 1", "survived"),
        ("real x; show (x - 0.3)^2 > 0", "refuted"),
        ("real x in [0, 1/3]; show 3*x < 1", "refuted"),
        ("real x > 2; assume x^2 < 3; show x < 0", "vacuous"),
        ("real x >= 0; show x*log(x) >= -1", "undecided"),
        ("real x > 0; show exp(log(x + 2)) < x + 2", "undecided"),
        ("real x > 1000; show exp(exp(exp(x))) > 0", "undecided"),
        ("real x in [0, 9]; search x in [0, 1]; show x <= 1", "survived"),
        ("show 2 < 1", "refuted"),
        ("integer K >= 1; show a: i*j <= 2*K^2/3 + 3 for i in 0..K for j in 0..i", "refuted"),
        (f"{LOGISTIC}; show y[2] <= 0.5", "refuted"),  # only with slack: equality gives 0.324
        (
            "integer K >= 1; sequence v; assume v[K] = 0; assume v[k] = v[k+1] + 1 for k in 0..K-1; show v[0] <= 20",
            "refuted",
        ),
        (
            "integer K >= 1; sequence u, v; assume u[0] = 1; assume v[0] = 0"
            "; assume u[k+1] = u[k] - v[k+1]/10 for k in 0..K-1; assume v[k+1] = v[k] + u[k]/10 for k in 0..K-1"
            "; show u[K] >= -0.99",
            "refuted",
        ),
        (
            "integer K >= 1; integer sequence i in [0, 2]; show sum((i[k] - k mod 3)^2 for k in 0..K) > 0",
            "refuted",
        ),
    ],
)
def test_verdict(text, verdict):
    assert check(text).verdict == verdict


def test_a_vacuous_claim_names_the_lines_in_conflict():
    result = check("real x, y > 0; assume y < 5; assume x > 2; assume x < 1; show x < y")
    assert [line.place.line for line in result.unmet] == [4, 5]
    assert result.points == 0


def test_a_seed_and_a_number_of_points_repeat_a_run():
    runs = [check(f"{LINEAR}; show a[K] <= a[0] + 2*K*b", 50_000, seed=seed) for seed in (1, 1, 2)]
    assert runs[0].peaks == runs[1].peaks != runs[2].peaks
    assert runs[0].points == runs[1].points <= 50_000


def test_a_known_point_is_certified_afresh():
    assert check("real x; show x != 12345.678; known x = 12345.678", 1).counterexample == {
        "x": Fraction("12345.678")
    }
    stale = check("real x; show x^2 >= 0; known x = 1; expect refuted", 1000)
    assert stale.verdict == "survived"
    assert "`holds` of a `known` point" in stale.warnings[0]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("real x, y; show x <= x", "`y` is never used"),
        (f"{LINEAR}; show a[K+1] <= a[0] + b/(1 - q)", "`a[K + 1]`, which nothing bounds"),
        ("real x; sequence a > 0; show a[3] <= x", "`a[3]`, which nothing bounds"),
        ("real x > 0; show x < 0 implies x > 1", "never applied"),
    ],
)
def test_warning(text, warning):
    assert [found for found in check(text, 2000).warnings if warning in found]


def test_a_sound_claim_gets_no_warning():
    assert check(f"{LINEAR}; show a[k] <= a[0] + b/(1 - q) for k in 0..K", 2000).warnings == []


def test_evaluate_runs_the_recursion_at_the_chosen_precision():
    text = "integer K; sequence a; assume a[k+1] <= sqrt(2 + a[k]) for k in 0..K-1; show a[K] <= 2"
    found = chungcheck.evaluate(one_line(text), {"K": 5, "a[0]": 0}, digits=80)
    with mpmath.workdps(90):
        assert abs(found.sequences["a"][5] - 2 * mpmath.cos(mpmath.pi / 64)) < 1e-78
    assert found.ratio == pytest.approx(math.cos(math.pi / 64))


def test_the_worst_case_takes_slack_where_the_step_falls():
    bound = one_line(f"{LOGISTIC}; show y[K] <= 1")
    assert chungcheck.evaluate(bound, {"K": 2}).ratio == pytest.approx(0.324)
    worst = chungcheck.evaluate(bound, {"K": 2}, worst_case=True)
    assert (worst.ratio, float(worst.point["y[1]"])) == pytest.approx((0.9, 0.5))


@pytest.mark.parametrize(("x", "message"), [(2, "violated"), (-1, "not admitted")])
def test_assert_holds_fails_with_the_reason(x, message):
    with pytest.raises(AssertionError, match=message):
        chungcheck.assert_holds(one_line("real x > 0; show x <= 1"), {"x": x})


@pytest.mark.parametrize("point", [{}, {"y": 1}, {"x": "one"}, {"x[0]": 1}])
def test_a_bad_point_is_a_clear_error(point):
    with pytest.raises(chungcheck.ClaimError):
        chungcheck.evaluate(one_line("real x; show x <= 1"), point)


def test_an_equation_with_irrational_roots_is_not_called_vacuous():
    text = (
        "integer K >= 1; sequence t > 0; assume t[0] = 1; assume t[k+1]^2 - t[k+1] = t[k]^2 for k in 0..K-1"
    )
    result = check(text + "; show t[K] >= K/2", points=5000)
    assert result.verdict == "undecided"
    assert "Solve each" in result.remarks[0]


def test_runs_that_are_too_long_are_not_called_vacuous():
    assert check("integer K >= 100; show sum(1/k for k in 1..2^K) > 0", points=500).verdict == "undecided"


def test_a_range_may_read_an_element():
    assert check("sequence a > 0; sequence b > a[5]; show b[0] > 0", points=2000).verdict == "survived"


def test_a_constant_beside_a_term_that_folds_to_1_is_kept():
    assert check("real p in [0, 1]; show 2*p + 2*(1/2)/(4*(1/2) - 1) <= 2.999").tightness > 1.0003


@pytest.mark.parametrize("seed", range(3))
def test_a_point_too_extreme_to_certify_leaves_no_claim_undecided(seed):
    budget = Budget(points=50_000, seed=seed, wide=True)
    assert check_claim(chungcheck.load("lemma-2.4a"), budget).verdict == "survived"


def test_evaluating_a_run_past_the_limit_is_refused():
    with pytest.raises(chungcheck.ClaimError, match="too long"):
        chungcheck.evaluate(one_line("integer K >= 1; show k > 0 for k in 1..K"), {"K": 10**30})


def test_a_counterexample_may_have_thousands_of_digits():
    result = check("real x > 0; assume x*9e999*9e999*9e999*9e999*9e999 = 7; show x < 0", points=500)
    assert result.to_json()["counterexample"]["x"] == f"7/{9**5}" + "0" * (5 * 999)


@pytest.mark.parametrize(("bound", "verdict"), [("3", "refuted"), ("1 + log(k + 1)", "survived")])
def test_a_recursion_may_end_at_a_first_element(bound, verdict):
    lines = "claim c\ninteger sequence n >= 1\nsequence h\nassume h[0] = 0\n"
    lines += f"assume h[k+1] = h[k] + 1/(k + 1)  for k in 0..n[0]\nshow h[k] <= {bound}  for k in 0..n[0]"
    result = chungcheck.check(chungcheck.parse(lines), points=3000)
    assert result.verdict == verdict
    assert verdict == "survived" or result.counterexample["n[0]"] >= 11  # the first harmonic number above 3


def test_an_equation_whose_loop_ends_at_a_later_element_is_refused():
    lines = (
        "claim c\ninteger K >= 1\nsequence a, b\nassume b[k+1] = b[k]/3  for k in 0..a[K]\nshow b[1] <= b[0]"
    )
    with pytest.raises(chungcheck.ClaimError, match="its loop ends at an element"):
        chungcheck.check(chungcheck.parse(lines), points=100)


@pytest.mark.parametrize("budget", [{"seconds": 0}, {"seconds": math.nan}, {"points": 10.5}, {"seed": -1}])
def test_a_bad_budget_is_a_claim_error(budget):
    with pytest.raises(chungcheck.ClaimError, match="seconds must be above 0"):
        chungcheck.check(one_line("show 1 > 0"), **budget)


def test_each_comparison_gets_its_own_tightness():
    result = check("real x in [1, 2]; show first: x <= 4*x <= 8; show x^2 <= 5*x", 20_000)
    found = [(row["line"], row["comparison"], row["tightness"]) for row in result.to_json()["comparisons"]]
    assert found == [(3, "x <= 4*x", 0.25), (3, "4*x <= 8", 1), (4, "x^2 <= 5*x", pytest.approx(0.4))]
    assert "Tightness 0.25 for x <= 4*x, in `first` (line 3)" in describe(result)


def test_a_start_that_no_fraction_equals_is_named():
    result = check("sequence a; assume a[0] <= sqrt(2); show a[0]^2 < 2 - 1e-40 or a[0] < 0", 2000)
    assert result.counterexample == {}
    assert "with a[0] = sqrt(2)" in describe(result)


CUBIC = "show sum(sum(sum(1/(i + j + l) for l in 1..n) for j in 1..n) for i in 1..n) > 0"


def test_a_band_is_narrowed_to_the_runs_that_nested_sums_allow():
    search = Search(Examiner(plan_of(one_line(f"integer n >= 1; {CUBIC}"))), Budget(points=1), 0)
    search.run()
    below, band = search.bands[1:3]
    below.step()  # its best point is then tried at n = 512
    horizons = [band.step()[band.screen.points.horizon] for _ in range(3)]
    assert np.isnan(horizons[0]).any()
    assert 65 <= horizons[-1].min() <= horizons[-1].max() <= band.longest < 512


def test_a_survivor_says_what_kept_its_runs_short():
    remarks = check(f"integer n >= 1; show n > 0; {CUBIC}; search n in [1, 9000]", 2000).remarks
    assert "`search` lets n go further" in remarks[0]
    assert "nested loops of line 4" in remarks[1]
    assert check(f"integer n in [1, 5]; show n > 0; {CUBIC}", 2000).remarks == []


DOUBLING = "integer T >= 1; show sum(sqrt(2^j) for j in 0..floor(log2(T))) <= 3.411*sqrt(T)"


def test_a_horizon_under_a_logarithm_goes_further_and_is_measured():
    """At T = 2^m the sum is (2 + √2)*√T - (1 + √2), which passes the bound from m = 20."""
    result = check(DOUBLING, 500_000)
    root = math.sqrt(horizon := result.counterexample["T"])
    assert horizon in (2**20, 2**21, 2**22, 2**23)
    assert result.simplest.reading.ratio == pytest.approx((2 + 2**0.5 - (1 + 2**0.5) / root) / 3.411)


@pytest.mark.parametrize(
    ("end", "short"),
    [("log2(T)", True), ("2^ceil(log2(T))", False), ("1e6*log(T)", False), ("1e7 - T", False)],
)
def test_a_logarithm_alone_does_not_make_a_loop_short(end, short):
    assert plan_of(one_line(f"integer T >= 1; show sum(j for j in 0..{end}) >= 0")).has_short_loops is short


def test_a_search_line_takes_a_horizon_past_the_default():
    text = "integer K >= 1; show sum(1 for k in K - 2..K) + K <= 1500000"
    assert check(text).verdict == "survived"
    assert check(f"{text}; search K in [1, 2000000]", 10**6).counterexample["K"] >= 1_499_998


def test_a_survivor_says_where_doubles_overflowed():
    [remark] = check("integer K >= 1; show prod(2 for k in 1..K) <= 3^K", 300_000).remarks
    assert 600 < int(re.search(r"K above (\d+)", remark)[1]) <= 646  # 3^647 overflows


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("assume exp(1e-99) <= 1; show 0 < 1", "not admitted"),
        ("show (exp(1e-99) - 1)*1e99 <= 1/2", "violated"),  # with 50 digits, the left side is 0
        ("show floor(log(9)/log(3)) <= 5", "holds"),  # no ball decides this floor
    ],
)
def test_too_few_digits_do_not_make_a_point_hold(text, status):
    assert chungcheck.evaluate(one_line(text), {}).status == status


def test_too_few_digits_do_not_make_a_point_incomplete():
    claim = one_line("sequence a; show (if exp(1e-99) > 1 then a[0] else a[1]) > 0")
    assert chungcheck.evaluate(claim, {"a[0]": -1}).status == "violated"
    with pytest.raises(chungcheck.ClaimError, match=r"a\[0\]"):
        chungcheck.evaluate(claim, {"a[1]": -1})
