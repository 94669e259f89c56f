from fractions import Fraction

import mpmath
import pytest
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st
from short_claims import one_line

import chungcheck
from chungcheck import catalogue, strategies

CHUNG = """
claim chung
real c, d, q, gamma > 0
integer K >= 1
assume c > q
assume gamma >= c
let r(x) = d/(c - q) * x^(-q)
sequence a > 0
assume a[k+1] <= (1 - c/(k + gamma))*a[k] + d/(k + gamma)^(1 + q)  for k in 0..K-1
show a[k] <= r(k + gamma) + gamma^c * max(a[0] - r(gamma), 0) * (k + gamma)^(-c)  for k in 1..K
"""


# No single point decides a sampled claim.
@pytest.mark.parametrize(
    "claim", [c for c in catalogue.claims() if not c.sampled], ids=lambda claim: claim.id
)
def test_each_catalogue_claim_under_plain_hypothesis(claim):
    started, admitted = [], []

    @settings(max_examples=5, phases=[Phase.generate])
    @given(st.data())
    def run(data):
        started.append(1)
        point = data.draw(strategies.points(claim, max_horizon=5))
        admitted.append(1)
        if claim.expect:
            assert chungcheck.evaluate(claim, point).outcome.admitted
        else:
            chungcheck.assert_holds(claim, point)

    run()
    assert len(admitted) >= 0.95 * len(started)


def test_a_planted_fault_is_found_and_shrunk():
    claim = chungcheck.parse(CHUNG.replace("d/(c - q) *", "d/(c + q) *"))
    failures = []

    @settings(phases=[Phase.generate, Phase.shrink])
    @given(strategies.points(claim))
    def run(point):
        failures.append(point)
        chungcheck.assert_holds(claim, point)

    with pytest.raises(AssertionError, match="chung: violated"):
        run()
    assert failures[-1]["K"] <= 2
    assert all(value.numerator <= 4 and value.denominator <= 4 for value in failures[-1].values())


@given(strategies.points(chungcheck.parse(CHUNG), fixed={"q": "1/2"}))
def test_draws_meet_the_assumptions_and_keep_fixed_values(point):
    assert point["gamma"] >= point["c"] > point["q"] == Fraction(1, 2)


def test_draws_reach_slack_and_the_ends_of_ranges():
    points = strategies.points(chungcheck.parse(CHUNG))
    unshrunk = settings(max_examples=2000, phases=[Phase.generate])
    assert find(points, lambda point: "a[2]" in point, settings=unshrunk)["K"] >= 2
    assert find(points, lambda point: point["gamma"] == point["c"] != 1, settings=unshrunk)


def cap(p):
    l1, l2, l3, delta, theta, tau = (mpmath.mpmathify(p[name]) for name in ("ℓ1", "ℓ2", "ℓ3", "δ", "θ", "τ"))
    zeta = max((2 * theta - 1) * delta, (l3 / l2) ** (1 / (2 * theta)))
    second = (theta * l2 * zeta ** (2 * theta - 1)) ** (-2 * theta / ((2 * theta - 1) * tau + 1))
    if not l1:
        return second
    return min(
        second, (theta * ((2 * theta - 1) * delta) ** (2 * theta - 1) * l2 / l1) ** (2 * theta / (tau - 1))
    )


SCHEDULES = {
    strategies.constant_steps: lambda p, k: p["α"],
    strategies.polynomial_steps: lambda p, k: p["α"] / (k + p["γ"]) ** p["p"],
    strategies.exponential_steps: lambda p, k: p["α"] * ((p["β"] / p["K"]) ** (p["p"] / p["K"])) ** k,
    strategies.cosine_steps: lambda p, k: p["α"] * mpmath.cos(k * mpmath.pi / (2 * p["K"])) ** (2 * p["p"]),
}


@pytest.mark.parametrize("schedule", SCHEDULES)
@settings(max_examples=30)
@given(parameters=strategies.recursion_parameters(), data=st.data())
def test_steps_follow_their_schedule_within_the_cap(schedule, parameters, data):
    steps = data.draw(schedule(parameters, max_horizon=6))
    assert parameters.items() <= steps.parameters.items()
    assert len(steps.sizes) == steps.parameters["K"] <= 6
    with mpmath.workdps(60):
        values = {name: mpmath.mpmathify(value) for name, value in steps.parameters.items()}
        for k, size in enumerate(map(mpmath.mpmathify, steps.sizes)):
            assert mpmath.almosteq(size, SCHEDULES[schedule](values, k), 1e-25, mpmath.mpf("1e-3000"))
            assert size <= cap(parameters) * (1 + mpmath.mpf(1e-40))


@pytest.mark.parametrize("kind", ["nonincreasing sequence a > 0", "nondecreasing sequence a > 0"])
def test_values_stay_short_along_a_long_monotone_sequence(kind):
    @settings(max_examples=5, suppress_health_check=[HealthCheck.too_slow])
    @given(strategies.points(one_line(f"{kind}; show a[k] > 0 for k in 0..3000")))
    def short(point):
        assert all(Fraction(1, 10**400) < value < 10**400 for value in point.values())

    short()
