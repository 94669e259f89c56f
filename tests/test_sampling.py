"""Sampled claims are doubted at a stated error level, and never refuted."""

import math

import numpy as np
import pytest
from short_claims import one_line

import chungcheck
from chungcheck.language.points import read_point
from chungcheck.optimizers import Problem, Vector
from chungcheck.sampling import doubt
from chungcheck.sampling.confidence import clopper_pearson, hoeffding
from chungcheck.sampling.experiment import Experiment
from chungcheck.sampling.samples import Samples


def sampled(show, problem="wavy(components = 2)", run="sgd(", way="sampled", **own):
    lines = ["claim c", f"problem {problem}", "real α in (0, 1/L]", "integer K >= 1"]
    return chungcheck.parse(
        "\n".join([*lines, f"run {run}step = α, steps = K, expectation = {way})", show]), **own
    )


@pytest.mark.parametrize(("hits", "count"), [(1, 10), (30, 100), (50, 50)])
def test_clopper_pearson_has_its_level(hits, count):
    p = clopper_pearson(hits, count, 1e-3)
    chance = sum(math.comb(count, n) * p**n * (1 - p) ** (count - n) for n in range(hits, count + 1))
    assert chance == pytest.approx(1e-3, rel=1e-6)


def test_hoeffding_and_no_hits():
    assert hoeffding(3, 10, 200, math.exp(-4)) == pytest.approx(2)
    assert clopper_pearson(0, 100, 0.01) == 0


@pytest.mark.parametrize("run", ["sgd(", "rr(", "saga(", "sag(order = markov, move = 1/10, first = 2, "])
def test_samples_have_the_exact_mean(run):
    point, show = {"b": 3, "ξ1": 2, "ξ2": -5, "x0": 1, "α": "1/8", "K": 3}, "show y[K] <= 1e9"
    exact = (
        chungcheck.evaluate(sampled(show, "wavy(components = 3)", run, "enumerated"), point).readings[0].small
    )
    claim = sampled(show, "wavy(components = 3)", run)
    experiment = Experiment(claim)
    samples = Samples(experiment, read_point(claim, point), 40_000, np.random.default_rng(0))
    values = samples.of(experiment.means[0].sample)
    assert abs(values.mean() - exact) < 4 * values.std() / 200 < exact / 20
    assert samples.replayed(experiment.means[0], 7) == pytest.approx(values[7], rel=1e-9)


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("y[K] <= (1 - μ*α)^K*r0 + L*σ^2*α/(2*μ)", "survived"),
        ("y[K] <= (1 - μ*α)^K*r0 + L*σ^2*α/(20*μ)", "doubted"),
        (
            "tail(K, 2*(r0 + L*σ^2*α/(2*μ))) <= 1/2",
            "survived",
        ),  # Markov's inequality; single runs do exceed it
        ("1/2 >= tail(K, r0)", "doubted"),
    ],
)
def test_verdicts(show, verdict):
    result = chungcheck.check(sampled(f"show {show}"), points=15_000)
    assert (result.verdict, result.counterexample) == (verdict, None)
    assert ("error level 1e-06" in result.remarks[-1]) == (verdict == "doubted")


def test_a_stall_of_doubles_is_not_evidence():
    def shifted():
        components = [lambda x, h=h: (x - Vector([1])) * h for h in (0.5, 1.5)]
        return Problem(gap=lambda x: (x[0] - 1) ** 2 / 2, components=components, L=2)

    claim = sampled("show y[K] <= (1 - α)^K*r0", "shifted", problems={"shifted": shifted})
    result = chungcheck.check(claim, points=1, pin={"x0": 2, "α": "1/8", "K": 700})
    assert result.verdict == "survived"
    assert result.points > 10_000  # the doubles did ask for a test


def test_only_an_invariant_region_is_sampled():
    claim, point = sampled("show y[K] <= 0", "power(components = 2)"), {"P": 4, "R": 1, "x0": 0}
    assert chungcheck.check(claim, points=500, pin={**point, "ξ1": 10}).verdict == "vacuous"
    assert chungcheck.check(claim, points=500, pin={**point, "ξ1": 1}).verdict == "doubted"


def test_the_certifier_refuses_a_sampled_claim():
    with pytest.raises(chungcheck.ClaimError, match="no single point decides"):
        chungcheck.evaluate(
            sampled("show y[K] <= 0"), {"b": 1, "ξ1": 1, "x0": 1, "α": "1/4", "K": 1, "draw[0]": 0}
        )


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("show y[K]^2 <= 1", "one mean"),
        ("show r[K] <= 1", "one mean"),
        ("show 1 <= y[K]", "one mean"),
        ("show y[K] <= y[1]", "one mean"),
        ("show y[k] <= 1 for k in 0..K", "one mean"),
        ("show y[i[0]] <= 1", "cannot be random"),
        ("assume x[K] <= 1\nshow y[K] <= 1", "would select"),
        ("assume x[K] = x[K]\nshow y[K] <= 0", "would select"),
        ("real M >= x[1]\nshow y[K] <= M", "would select"),
        ("assume K >= 10^6\nshow y[K] <= 1", "may have 5,000 steps"),
        ("random sequence u in [0, 2)\nshow y[K] <= 1", "uniform on"),
    ],
)
def test_what_cannot_be_sampled(lines, message):
    with pytest.raises(chungcheck.ClaimError, match=message):
        chungcheck.check(sampled(lines), points=2000)


@pytest.mark.parametrize("way", ["sampled", "enumerated"])
@pytest.mark.parametrize("show", ["y[K+1] <= r0", "y[K] <= (r0 + σ^2/μ)*log(K + 1)/log(K)"])
def test_an_undefined_show_is_undecided_however_the_mean_is_taken(way, show):
    result = chungcheck.check(sampled(f"show {show}", way=way), points=500, pin={"K": 1})
    assert (result.verdict, result.obstacle.status) == ("undecided", "undefined")


def test_instances_that_guesses_miss_are_found():
    ring = "real p, q\nassume abs(p^3 + q^3 + p*q - 1234.5) + abs(sin(p)) <= 0.01\n"
    assert chungcheck.check(sampled(f"{ring}show y[K] <= r0 + σ^2/μ"), points=500).verdict == "survived"


def test_a_draw_may_stand_under_a_logarithm():
    text = "claim c\nrandom sequence u in [0, 1)\nsequence e\nassume e[0] = -log(u[0])\nlet y[k] = e[k]\nshow y[0] <= "
    verdicts = [chungcheck.check(chungcheck.parse(text + c), points=500).verdict for c in ("1", "1/2")]
    assert verdicts == ["survived", "doubted"]  # an exponential variable has the mean 1


@pytest.mark.parametrize(
    ("steps", "remark"), [(4000, "before one instance was sampled"), (200, "time ran out in its test")]
)
def test_a_sample_that_is_cut_off_shows_nothing(clock, steps, remark):
    clock.tick = 0.001
    pin = {"b": 1, "ξ1": 1, "x0": 1, "α": "1/8", "K": steps}
    result = chungcheck.check(sampled("show y[K] <= 1e-9"), seconds=0.2, pin=pin)
    assert result.verdict == "undecided"
    assert remark in result.remarks[0]
    assert result.seconds <= 1.2


def test_the_search_for_an_instance_keeps_to_the_time_that_is_left(clock, monkeypatch):
    budgets, search = [], doubt.try_to_refute
    monkeypatch.setattr(
        doubt, "try_to_refute", lambda claim, budget: budgets.append(budget) or search(claim, budget)
    )
    run = "run sgd(step = 1/(k - k), steps = 2, expectation = sampled)"
    chungcheck.check(one_line(f"problem quadratic; {run}; show y[2] <= r0"), seconds=1)
    assert 0 < budgets[0].seconds + budgets[0].overtime <= 2  # the second that was given, and one more


def test_an_undefined_show_takes_no_overtime(monkeypatch):
    pilots, pilot = [], doubt._Search._pilot
    monkeypatch.setattr(doubt._Search, "_pilot", lambda *args: pilots.append(args) or pilot(*args))
    result = chungcheck.check(sampled("show y[K + 1] <= 1"), points=1)
    assert (result.verdict, result.obstacle.status) == ("undecided", "undefined")
    assert len(pilots) < 5
