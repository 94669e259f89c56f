"""The optimizer claims: known values, false alarms, and false variants."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import pytest
from mpmath import mp, mpf

import chungcheck
from chungcheck import catalogue
from chungcheck.audit import looseness
from chungcheck.optimizers import IAG, RR, SAG, SAGA, SGD, Problem, Vector, expected_gap, trajectory
from chungcheck.optimizers.chains import Chain
from chungcheck.optimizers.problems import quadratic_sum
from chungcheck.optimizers.staleness import miss_bound, miss_probability

ORDER = [1, 2, 2, 1, 1, 2, 1, 2]
TWO = {"h1": 1, "h2": 3, "v1": 1, "x0": 1}
THREE = {"h1": 1, "h2": 2, "h3": 3, "v1": 1, "v2": -2, "x0": 1}


def line(curvatures, shifts):
    return quadratic_sum([[Vector([F(h)])] for h in curvatures], [Vector([F(v)]) for v in shifts])


def value(lines, quantity, point):
    claim = chungcheck.parse(f"claim c\ninteger K >= 1\n{lines}\nshow {quantity} <= 1e9")
    (reading,) = chungcheck.evaluate(claim, point).readings
    return reading.small


def digits(number):
    with mp.workdps(40):
        return mp.nstr(mp.convert(number), 15, strip_zeros=False)


@pytest.mark.parametrize(
    ("name", "method", "gap"), [("sag", SAG, "0.798129804152313"), ("saga", SAGA, "0.800299042717865")]
)
def test_table_methods_on_a_given_order(name, method, gap):
    problem = line([1, 3], [1, -1])
    *_, (x, _) = trajectory(method, problem, Vector([F(1)]), [(i - 1, F(1, 144)) for i in ORDER])
    assert digits(problem.gap(x)) == gap
    run = f"problem quadratic_sum\nrun {name}(step = 1/144, steps = K, order = adversary, staleness = 3)"
    wishes = {f"wish[{k}]": i for k, i in enumerate(ORDER)}
    assert digits(value(run, "r[K]", {**TWO, **wishes, "K": 8})) == gap


def test_cyclic_iag_in_mpmath_and_in_a_claim():
    problem = line([1, 3], [1, -1])
    with mp.workdps(50):
        *_, (x, _) = trajectory(IAG, problem, Vector([mpf(1)]), [(k % 2, mpf(1) / 96) for k in range(1000)])
    assert digits(problem.gap(x)) == "3.27558534537115e-19"
    found = chungcheck.evaluate("iag-theorem-1", {**TWO, "τ": 2, "K": 1000})
    assert digits(found.readings[0].small) == "3.27558534537115e-19"


def test_mean_gap_of_sgd():
    run = "problem quadratic_sum(components = 3)\nrun sgd(step = 1/6, steps = K)"
    assert digits(value(run, "y[K]", {**THREE, "K": 10})) == "0.103853819729600"


@pytest.mark.parametrize("way", ["moments", "enumerated"])
@pytest.mark.parametrize(("name", "method"), [("sgd", SGD), ("rr", RR), ("sag", SAG), ("saga", SAGA)])
def test_exact_means_agree_with_listing_every_run(name, method, way):
    steps = [F(1, k + 4) for k in range(3)]
    listed = expected_gap(method, line([1, 2, 3], [1, -2, 1]), Vector([F(1)]), steps)
    run = (
        f"problem quadratic_sum(components = 3)\nrun {name}(step = 1/(k + 4), steps = K, expectation = {way})"
    )
    assert digits(value(run, "y[K]", {**THREE, "K": 3})) == digits(listed)


def test_an_epoch_of_six_components():
    h, v = [1, 2, 3, -1, 5, 1], [1, -2, 4, 0, 3, -6]
    point = {f"h{i}": x for i, x in enumerate(h, 1)} | {f"v{i}": x for i, x in enumerate(v[:5], 1)}
    run = "problem quadratic_sum(components = 6)\nrun rr(step = 1/2, steps = K)"
    listed = expected_gap(RR, line(h, v), Vector([F(1)]), [F(1, 2)])
    assert digits(value(run, "y[K]", {**point, "x0": 1, "K": 1})) == digits(listed)


@pytest.mark.parametrize("way", ["moments", "enumerated"])
def test_mean_under_a_markov_chain(way):
    problem, moves, mean = line([1, 3], [1, -1]), [[F(9, 10), F(1, 10)], [F(1, 3), F(2, 3)]], 0
    for order in product([1], *[range(2)] * 3):
        *_, (x, _) = trajectory(SAGA, problem, Vector([F(1)]), [(i, F(1, 5)) for i in order])
        a, b, c, d = order
        mean += moves[a][b] * moves[b][c] * moves[c][d] * problem.gap(x)
    chain = "order = markov, first = 2, move = if i = 1 then 1/10 else 1/3"
    run = f"problem quadratic_sum\nrun saga(step = 1/5, steps = K, {chain}, expectation = {way})"
    assert digits(value(run, "y[K]", {**TWO, "K": 4})) == digits(mean)


@pytest.mark.parametrize(("table", "moving"), [("zero", 0), ("frozen", 2)])
def test_other_tables(table, moving):
    problem, zeros = line([1, 3], [1, -1]), [Vector([0])] * 2
    draws = [(k % 2, F(1, 7) * (k >= moving)) for k in range(6)]
    *_, (x, _) = trajectory(IAG, problem, Vector([F(1)]), draws, zeros)
    run = f"problem quadratic_sum\nrun iag(step = 1/7, steps = K, table = {table}, staleness = 2)"
    assert digits(value(run, "r[K]", {**TWO, "K": 6})) == digits(problem.gap(x))


def test_an_exact_tail_probability():
    # x_1 = -ξ, for ξ = 1, 2, -3, so the gaps are 1/2, 2 and 9/2.
    run = "problem quadratic(components = 3)\nrun sgd(step = 1, steps = K, expectation = enumerated)"
    assert digits(value(run, "tail(K, 1)", {"h": 1, "ξ1": 1, "ξ2": 2, "x0": 5, "K": 1})) == digits(F(2, 3))


def test_staleness_probabilities():
    fair, sticky = Chain.uniform(2, F(1)), Chain([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]])
    assert miss_probability(fair, 10, 4) == F(119, 256)
    assert digits(miss_probability(fair, 100, 45)) == "1.62003743753297e-12"
    assert miss_probability(sticky, 5000, 66) == pytest.approx(0.410379810344423, rel=1e-11)
    assert miss_bound(sticky, 5000, 117) <= 0.05 < miss_bound(sticky, 5000, 116)
    assert value("draws iid(steps = K, staleness = 4)", "miss[K]", {"K": 10}) == 119 / 256
    assert (
        digits(value("draws iid(steps = K, staleness = 45)", "miss[K]", {"K": 100})) == "1.62003743753297e-12"
    )
    markov = "draws markov(move = 1/10, steps = K, staleness = 66)"
    assert digits(value(markov, "miss[K]", {"K": 5000})) == "0.410379810344423"


def test_age_chain_against_listing_every_order():
    orders = list(product(range(3), repeat=7))
    stale = F(sum(any(len(set(order[k : k + 4])) < 3 for k in range(4)) for order in orders), len(orders))
    assert miss_probability(Chain.uniform(3, F(1)), 7, 4) == stale
    for sampler in ("iid(", "markov(move = 1/3, "):
        draws = f"draws {sampler}components = 3, steps = K, staleness = 4)"
        assert digits(value(draws, "miss[K]", {"K": 7})) == digits(stale)


def edited(id, *lines, **own):
    """A variant of a claim of the catalogue."""
    path = catalogue.files()[id]
    return chungcheck.parse(
        "\n".join([f"{path.read_text('utf-8')}\nclaim v\nvariant of {id}", *lines]).replace(
            'use "', f'use "{path.parent.as_posix()}/'
        ),
        id="v",
        **own,
    )


def test_false_alarm_doubles_stall():
    def shifted():
        return Problem(gap=lambda x: (x[0] - 1) ** 2 / 2, components=[lambda x: x - Vector([1])], **constants)

    constants = {"L": 1, "mu": 1, "A": 0, "variance": 0}
    claim = edited("sgd-descent", "replace problem shifted", problems={"shifted": shifted})
    claim = replace(claim, search=())
    assert chungcheck.evaluate(claim, {"x0": 2, "α": "1/8", "K": 1000}).status == "holds"
    assert chungcheck.check(claim, points=3000, pin={"x0": 2, "α": "1/8", "K": 1000}).verdict == "survived"


def test_false_alarm_the_wrong_smoothness():
    point = {"h1": 13, "h2": -11, "v1": 1, "x0": 0, "α": "1/2", "K": 1}
    right = edited("rr-descent", "replace problem quadratic_sum")
    assert chungcheck.evaluate(right, point).status == "not admitted"
    wrong = edited("rr-descent", "replace problem quadratic_sum(smoothness = objective)")
    assert chungcheck.evaluate(wrong, point).ratio == 145 / 32


def test_false_alarm_leaving_the_region():
    point = {"P": 4, "R": 1, "x0": 0, "α": "1/3", "K": 1}
    assert chungcheck.evaluate("sgd-descent-power", {**point, "ξ1": 10}).status == "not admitted"
    assert chungcheck.evaluate("sgd-descent-power", {**point, "ξ1": 1}).status == "holds"


def test_false_alarm_a_zero_table():
    point = {"h1": 1, "h2": 1, "v1": 1, "x0": "1e-5", "τ": 2, "K": 3}
    assert chungcheck.evaluate("iag-theorem-1-zero-table", point).ratio == pytest.approx(2.3e6, rel=0.03)
    assert chungcheck.evaluate("iag-theorem-1", point).status == "holds"
    two = edited("sag-zero-table", "replace problem quadratic_sum")
    assert chungcheck.evaluate(two, {**point, "wish[0]": 1, "wish[1]": 2, "wish[2]": 1}).status == "holds"


def test_false_alarm_a_run_outside_the_good_event():
    point = {"h1": 1, "h2": 1, "v1": 1, "x0": 1, "τ": 66, "K": 5000}
    run = "replace run sag(step = α, steps = K, order = 1{})"
    two = "replace problem quadratic_sum"
    anyhow = chungcheck.evaluate(edited("sag-theorem-1", two, run.format(""), "drop derived"), point)
    assert anyhow.ratio == pytest.approx(2.16, abs=0.005)
    guarded = edited("sag-theorem-1", two, run.format(", staleness = τ"))
    assert chungcheck.evaluate(guarded, point).status == "not admitted"
    wishes = {f"wish[{k}]": 1 for k in range(500)}
    assert chungcheck.evaluate(edited("sag-theorem-1", two), {**point, **wishes, "K": 500}).status == "holds"


def test_false_alarm_a_sample_mean():
    point = {"h": 1, "x0": 1, "α": 1, "K": 1, "ξ1": 2, **{f"ξ{i}": 0 for i in range(2, 8)}}
    eight = "replace problem quadratic(components = 8)"
    exact = chungcheck.evaluate(edited("sgd-descent", eight), point)
    assert (exact.status, exact.ratio) == ("holds", 1)
    run = "replace run sgd(step = α, steps = K, expectation = sampled)"
    sampled = edited("sgd-descent", eight, run, "replace show lemma: y[1] <= descent(r0, α)")
    assert chungcheck.check(sampled, points=20_000, pin=point).verdict == "survived"


@pytest.mark.parametrize(
    ("id", "longest"),
    [
        ("iag-theorem-1-too-fast", 3),
        ("iag-theorem-1-zero-table", 3),
        ("sag-staleness-markov-iid-tau", 40),
        ("saga-gradient-error-sag-c", 3),
        ("sgd-descent-less-noise", 1),
    ],
)
def test_the_search_refutes_false_variants_unaided(id, longest):
    result = chungcheck.check(replace(chungcheck.load(id), known=()), points=100_000)
    assert result.verdict == "refuted"
    assert result.counterexample["K"] <= longest


def test_looseness_tables():
    assert ["Markov, switch 0.1", "2", "5000", "66", "117", "89", "0.41"] in looseness.staleness().rows
    # With α = 1/(16Lτ), gradient descent itself has r_K = (1 - 1/(16τκ))^(2K)*r_0.
    assert all(7.7 < float(row[4]) <= 8 and row[-1] == "yes" for row in looseness.rate().rows)
    assert all(0 < float(row[-1]) <= 1 for row in looseness.constant().rows)
