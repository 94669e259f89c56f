"""The constants of each family, checked against their definitions, and plain @given tests over them."""

from fractions import Fraction

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from mpmath import mp, mpf

import chungcheck
from chungcheck.optimizers import RR, SAGA, SGD, Vector, expected_gap, mean, trajectory
from chungcheck.strategies import (
    any_problems,
    exponential_problems,
    orders,
    points,
    power_problems,
    quadratic_sums,
    quadratics,
)

SLACK = 1 + 1e-9
UNITS = st.lists(st.floats(-1, 1).map(lambda u: round(u, 3)), min_size=2, max_size=2)


def inside(instance, units):
    x = Vector(map(mpf, units[: instance.problem.dimension])) * 8
    while instance.problem.outside and instance.problem.outside(x) > 0:
        x = -x / 1.3
    return x


@settings(max_examples=300)
@given(any_problems(), UNITS, UNITS)
def test_constants_meet_their_definitions(instance, here, there):
    f, x, z = instance.problem, inside(instance, here), inside(instance, there)
    gradient, indices = f.gradient(x), range(f.count)
    for axis in range(f.dimension):
        step = Vector(int(axis == other) for other in range(f.dimension))
        slope = mp.diff(lambda t, step=step: f.gap(x + step * t), 0)
        assert mp.almosteq(gradient[axis], slope, 1e-9, 1e-9 * (1 + mp.sqrt(mp.convert(f.variance))))
    noise = 1e-12 * (1 + mp.sqrt(mp.convert(f.variance)))
    for i in indices:
        assert (f.gradient(x, i) - f.gradient(z, i)).norm() <= (x - z).norm() * f.L * SLACK + noise
    assert (gradient - f.gradient(z)).norm() <= (x - z).norm() * f.L_objective * SLACK + noise
    assert (gradient.norm() + noise) ** 2 * SLACK >= f.gap(x) ** (2 * f.theta) * 2 * f.mu
    spread = mean((f.gradient(x, i) - gradient).norm() ** 2 for i in indices)
    assert spread <= (f.gap(x) * f.A + f.variance) * SLACK + noise


@given(power_problems() | exponential_problems())
def test_a_region_is_never_left(instance):
    f = instance.problem
    for i in range(f.count):
        for x, _ in trajectory(SGD, f, instance.start, [(i, mpf(1) / f.L)] * 12):
            assert f.outside(x) <= 1e-12


def descent(instance, noise_share):
    f, gap = instance.problem, instance.problem.gap(instance.start)
    alpha = 1 / f.L_objective
    bound = (1 + f.A * alpha / 2 - f.mu * alpha) * gap + noise_share * f.variance * alpha / 2
    assert expected_gap(SGD, f, instance.start, [alpha]) <= bound


@given(quadratics() | quadratic_sums())
def test_sgd_descends(instance):
    descent(instance, 1)


def test_a_plain_test_finds_and_shrinks_a_cut_of_the_noise_term():
    @settings(phases=[Phase.generate, Phase.shrink])
    @given(quadratics())
    def cut(instance):
        descent(instance, Fraction(99, 100))

    with pytest.raises(AssertionError) as failure:
        cut()
    assert "<quadratic, h = [1], ξ = [[1], [-1]], start = [0]>" in "".join(failure.value.__notes__)


@given(quadratic_sums(max_components=3))
def test_reshuffling_descends(instance):
    f, gap = instance.problem, instance.problem.gap(instance.start)
    alpha = 1 / (2 * f.L)
    bound = (1 - f.mu * alpha / 2) * gap + f.L**2 * alpha**3 * (f.A * gap + f.variance) / (2 * f.count)
    assert expected_gap(RR, f, instance.start, [alpha]) <= bound


@given(quadratic_sums(), st.integers(0, 4), st.data())
def test_saga_on_orders_in_the_good_event(instance, spare, data):
    f, tau = instance.problem, instance.problem.count + spare
    order = data.draw(orders(f.count, tau, max_steps=20))
    assert all(len(set(order[k : k + tau])) == f.count for k in range(len(order) - tau + 1))
    alpha = 1 / (16 * f.L * tau)
    *_, (x, _) = trajectory(SAGA, f, instance.start, [(i, alpha) for i in order])
    assert f.gap(x) <= (1 - f.mu * alpha) ** len(order) * f.gap(instance.start)


ADVERSARY = chungcheck.parse("""
    claim adversary
    problem quadratic(components = 4)
    integer τ >= N
    integer K >= 1
    run sag(step = 1, steps = K, order = adversary, staleness = τ)
    show i[k] > 0 for k in 0..K-1
""")


@settings(max_examples=60)
@given(st.lists(st.integers(0, 3), min_size=12, max_size=12), st.integers(4, 7), st.data())
def test_the_adversary_takes_the_good_event_and_nothing_else(anything, tau, data):
    def taken(wishes):
        point = {"h": 1, "ξ1": 1, "ξ2": 1, "ξ3": 1, "x0": 1, "τ": tau, "K": len(wishes)}
        found = chungcheck.evaluate(ADVERSARY, point | {f"wish[{k}]": i + 1 for k, i in enumerate(wishes)})
        assert found.status == "holds"
        return [int(i) - 1 for i in found.sequences["i"].values()]

    order = taken(anything)
    assert all(len(set(order[k : k + tau])) == 4 for k in range(13 - tau))
    good = data.draw(orders(4, tau, max_steps=12))
    assert taken(good) == good


@settings(max_examples=30)
@given(points(chungcheck.load("rr-descent"), max_horizon=5))
def test_points_of_an_optimizer_claim(point):
    chungcheck.assert_holds("rr-descent", point)
