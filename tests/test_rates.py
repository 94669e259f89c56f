"""O(.) and Theta(.), on series whose orders are known in closed form."""

import json

import pytest

import chungcheck
from chungcheck.budget import Budget
from chungcheck.checking import check_claim
from chungcheck.language.errors import ClaimError
from chungcheck.language.reader import read
from chungcheck.report.terminal import describe
from chungcheck.screen.kernel import SURE_PACE, Kernel

# (K + 1)*a[K] is a sum of log(k)^power/k, so a[K] is of order log(K)^(power + 1)/K.
AVERAGING = """
real c > 0
sequence a > 0
assume a[k+1] <= (1 - 1/(k + 2))*a[k] + c*log(k + 2)^{power}/(k + 2)^2  for k in 0..K-1
"""
CHUNG = """
real c, d, q > 0
assume c > q
sequence a > 0
assume a[k+1] <= (1 - c/(k + c + 1))*a[k] + d/(k + c + 1)^(1 + q)  for k in 0..K-1
"""
GEOMETRIC = "real r in (0, 1)\nsequence a > 0\nassume a[k+1] <= r*a[k]  for k in 0..K-1\n"
ONE_LOG, TWO_LOGS = AVERAGING.format(power=0), AVERAGING.format(power=1)


def checked(text, horizon="integer K >= 2", **budget):
    return check_claim(read(f"claim rate\n{horizon}\n{text}")[0], Budget(**{"points": 1} | budget))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (ONE_LOG + "show a[K] = O(log(K)/K)", "survived"),
        (ONE_LOG + "show a[K] = Theta(log(K)/K)", "survived"),
        (ONE_LOG + "show a[K] = O(log(K)^2/K)", "survived"),
        (ONE_LOG + "show a[K] = Theta(log(K)^2/K)", "doubted"),
        (ONE_LOG + "show a[K] = O(1/K)", "doubted"),
        (ONE_LOG + "show a[K] = O(log(K)/K^1.05)", "doubted"),
        (ONE_LOG + "show a[K] = Theta(log(K)/K^0.95)", "doubted"),
        (TWO_LOGS + "show a[K] = O(log(K)/K)", "doubted"),
        (TWO_LOGS + "show a[K] = Theta(log(K)^2/K)", "survived"),
        (CHUNG + "show a[K] = O(K^-q)", "survived"),
        (CHUNG + "show a[K] = O(K^(-q - 0.05))", "doubted"),
        (CHUNG.replace("c > q", "c >= q") + "show a[K] = O(K^-q)", "doubted"),
        (GEOMETRIC + "show a[K] = O(r^K)", "survived"),
        (GEOMETRIC + "show a[K] = O(1/K^3)", "survived"),
        (GEOMETRIC + "show a[K] = O(r^(1.1*K))", "doubted"),
        (GEOMETRIC + "show a[K] = O(r^K/K)", "doubted"),
        ("show 1/K = O(log(K)/K^1.05)", "doubted"),  # the ratio only starts to rise at K = 5e8
        ("show 2^K = O(K)", "doubted"),
        ("show -1/sqrt(K) = O(1/K)", "doubted"),
        ("show 0*K = O(1/K)", "survived"),
        ("show (2 + sin(K))/K = Theta(1/K)", "survived"),
        ("show (2 + sin(K))/sqrt(K) = O(1/K)", "doubted"),
        ("real c, α > 0\nassume α = c/sqrt(K)\nshow α + 1/(α*K) = Theta(1/sqrt(K))", "survived"),
        ("real β in (0, K)\nshow β/K = O(1/K)", "survived"),  # β is held fixed, not scaled with K
        ("show 1/K <= 1\nshow 1/K = O(1/K^2)", "doubted"),
        ("show 1/K <= 1/3\nshow 1/K = O(1/K)", "refuted"),
        ("show 1/K = O(1/K)\nshow 1/K = O(1/K^2)", "doubted"),
        ("real c > 0\nassume K <= c\nshow 1/K = O(1/K)", "vacuous"),
    ],
)
def test_verdict(text, verdict):
    assert checked(text, points=5000).verdict == verdict


def test_a_recursion_that_has_not_started_to_move_is_not_doubted():
    slow = "sequence a > 0\nassume a[k+1] = (1 - 1e-9)*a[k]  for k in 0..K-1\nshow a[K] = O(1/K)"
    assert checked(slow).verdict == "undecided"


def test_too_few_horizons_show_nothing():
    result = checked("show 1/K = O(1/K^2)", horizon="integer K in [1, 10]")
    assert result.verdict == "undecided"
    assert "6 doublings" in describe(result)


def test_the_fit_covers_the_true_powers():
    result = checked("show (log(K) + 1)^2/K^0.7 = O(K^-0.5)")
    fit = result.rates[0].measured
    assert abs(fit.power.value + 0.7) <= fit.power.resolution < 0.05
    assert abs(fit.log_power.value - 2) <= fit.log_power.resolution < 1


def test_the_drift_is_reported():
    result = checked("show 1/K = O(1/K^2)")
    found = json.loads(json.dumps(result.to_json(), allow_nan=False))["rates"][0]
    assert found["drift"] == pytest.approx(8)
    assert found["excess"]["power_alone"]["value"] == pytest.approx(1)
    assert found["horizons"][-1] == 10**6
    assert result.counterexample is None
    assert "×8 from 125,000 to 1,000,000" in describe(result)


def test_more_budget_buys_longer_runs():
    assert checked("show 1/K = O(1/K)", points=10**7).rates[0].horizons[-1] == 10**7


def test_the_growing_variable_may_be_real_but_must_be_clear():
    assert checked("show sqrt(x + 1) - sqrt(x) = Theta(x^-0.5)", horizon="real x > 1").verdict == "survived"
    with pytest.raises(ClaimError, match="which variable grows"):
        checked("show n/K = O(1)", horizon="integer n, K >= 1")


def test_a_quadratic_cost_shortens_the_runs():
    result = checked("show sum(sum(1/(i + k) for i in 1..k) for k in 1..K) = Theta(K)")
    assert result.verdict == "survived"
    assert 1000 < result.rates[0].horizons[-1] < 100_000


@pytest.fixture
def on_a_slow_machine(clock, monkeypatch):
    """Checks a true rate where one round of the usual runs takes `round_seconds`. Only compiled code takes time."""
    claim = chungcheck.parse(f"claim rate\ninteger K >= 2\n{ONE_LOG}show a[K] = O(log(K)/K)")
    run, pace = Kernel.__call__, [1.0]

    def charged(kernel, inputs, fuel):
        outputs = run(kernel, inputs, fuel)
        clock.now += pace[0] * (fuel - max(outputs[0, 0], 0))
        return outputs

    def check(round_seconds, **budget):
        pace[0] = round_seconds / chungcheck.check(claim, points=1).seconds
        return chungcheck.check(claim, **budget)

    monkeypatch.setattr(Kernel, "__call__", charged)
    return check


@pytest.mark.parametrize("round_seconds", [2.1, 5, 500])
def test_a_round_that_outlasts_the_seconds_is_cut_off_and_shows_nothing(on_a_slow_machine, round_seconds):
    result = on_a_slow_machine(round_seconds, seconds=1)
    assert (result.verdict, result.rates) == ("undecided", [])
    assert "time ran out" in result.remarks[0]
    assert result.seconds <= 2


def test_the_default_budget_finishes_a_round(on_a_slow_machine):
    result = on_a_slow_machine(50)
    assert (result.verdict, result.rates[0].horizons[-1]) == ("survived", 10**6)


def test_far_runs_that_are_cut_off_leave_the_usual_ones(on_a_slow_machine):
    result = on_a_slow_machine(4, seconds=10)
    assert (result.verdict, result.rates[0].horizons[-1]) == ("survived", 10**6)
    assert "rests on the usual ones" in result.remarks[-1]
    assert result.seconds <= 12


def test_shows_and_rates_share_the_seconds(clock):
    clock.tick = 0.005
    result = checked("show 1/K <= 1\nshow 1/K = O(1/K)", seconds=5, points=10**9)
    assert result.verdict == "survived"
    assert result.seconds <= 5.2


def test_a_block_that_gives_up_at_once_does_not_count_as_fast(clock, monkeypatch):
    """Short runs get too little fuel to sweep up to the far element, and return before they burn any."""
    text = "claim c\ninteger K >= 2\nsequence b in [1, 2]\nshow sum(b[k + 1e6] for k in 1..K) = O(K)"
    run, granted = Kernel.__call__, []

    def charged(kernel, inputs, fuel):
        granted.append(fuel)
        clock.now += 1e-6
        return run(kernel, inputs, 0)

    monkeypatch.setattr(Kernel, "__call__", charged)
    chungcheck.check(chungcheck.parse(text), seconds=0.1)
    assert SURE_PACE / 100 < max(granted) <= SURE_PACE
