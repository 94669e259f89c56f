"""The optimizer claims: known values, false alarms, false variants, and a user's own method."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import pytest
from mpmath import mp, mpf

import chungcheck
from chungcheck import catalogue
from chungcheck.audit import looseness
from chungcheck.language.printing import Printer
from chungcheck.optimizers import IAG, RR, SAG, SAGA, SGD, Method, Problem, Vector, expected_gap, trajectory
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


def test_optimizer_claims_read_back_as_plain_ones():
    ids = [id for id, path in catalogue.files().items() if path.name.startswith("opt-")]
    assert "sag-lyapunov" in ids
    for claim in map(catalogue.claim, ids):
        assert chungcheck.parse(Printer(claim).text()) == claim


def heavy_ball(problem, x, memory, i, momentum):
    g = problem.gradient(x) + momentum * memory[0]
    return g, [g]


@pytest.mark.parametrize(("bound", "verdict"), [("r0/(1 - m)^2", "survived"), ("(1 - μ/L)^K*r0", "refuted")])
def test_a_method_of_ones_own(bound, verdict):
    text = f"""
        claim own
        problem quadratic(dimension = 2)
        real m in [0, 1)
        integer K >= 1
        run heavy_ball(step = (1 - m)/L, momentum = m, steps = K)
        show r[K] <= {bound}
    """
    method = Method(heavy_ball, start=lambda problem, x: [0 * x], order="cyclic")
    assert (
        chungcheck.check(chungcheck.parse(text, methods={"heavy_ball": method}), points=20_000).verdict
        == verdict
    )


def test_a_method_may_not_branch_on_a_number():
    def clipped(problem, x, memory, i):
        return (x if x[0] < 1 else x / x[0]), memory

    text = "claim c\nproblem quadratic\nrun clipped(step = 1, steps = 3, order = cyclic)\nshow r[3] <= r0"
    with pytest.raises(chungcheck.ClaimError, match="cannot be traced"):
        chungcheck.parse(text, methods={"clipped": Method(clipped)})


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("run sgd(step = 1, steps = 1)", "needs a `problem`"),
        ("problem cubic", "no problem `cubic`"),
        ("problem quadratic\nrun os(step = 1, steps = 1)", "no method `os`"),
        ("problem quadratic\nproblem wavy", "has one `problem`"),
        ("problem quadratic(components = 1000)", "from 1 to 8"),
        ("problem quadratic(dimensions = 2)", "did you mean `dimension`"),
        ("problem quadratic(dimension = 2, dimension = 2)", "given twice"),
        ("problem quadratic(2)", "options read"),
        ("real L > 0\nproblem quadratic", "declares `L`"),
        ("problem quadratic\nrun gd(step = 1)", "needs the option `steps`"),
        ("problem quadratic_sum\nrun sag(step = 1, steps = 1, table = empty)", "one of filled"),
        ("problem wavy(components = 2)\nrun sgd(step = 1, steps = 1, expectation = moments)", "affine step"),
        ("problem wavy(components = 6)\nrun rr(step = 1, steps = 1)", "at most 4 components"),
        ("problem quadratic_sum(components = 8, dimension = 4)\nrun sag(step = 1, steps = 1)", "limit"),
        ("problem power(components = 2)\nrun sag(step = 1, steps = 1, expectation = sampled)", "invariant"),
        ("draws iid(components = 8, steps = 50, staleness = 40)", "combinations of ages"),
    ],
)
def test_bad_setups(lines, message):
    with pytest.raises(chungcheck.ClaimError, match=message):
        chungcheck.parse(f"claim c\n{lines}\nshow 1 <= 2")


def test_nothing_is_free_past_the_end_of_a_run():
    text = "claim c\nproblem quadratic\ninteger K >= 1\nrun gd(step = 1/L, steps = K)\nshow r[K + 1] <= r0"
    claim = chungcheck.parse(text)
    assert chungcheck.evaluate(claim, {"h": 1, "x0": 1, "K": 1, "x[2]": 5}).status == "undefined"
    result = chungcheck.check(claim, points=2000)
    assert result.verdict == "undecided"
    assert "past the end of the run" in result.obstacle.reason


def test_invariants_are_kept_and_not_assumed():
    claim = chungcheck.parse("claim c\nreal a\ninvariant small: a*k <= 1 for k in 1..3\nshow a <= 1")
    assert [invariant.label for invariant in claim.invariants] == ["small"]
    assert chungcheck.parse(Printer(claim).text()) == claim
    assert chungcheck.evaluate(claim, {"a": 2}).status == "violated"


def test_a_term_is_printed_with_its_names():
    claim = chungcheck.parse("claim c\nreal a, b > 0\nlet s = a + b\nlet half = 1/2\nshow a <= 1/2*s^2 + b")
    term = chungcheck.evaluate(claim, {"a": 1, "b": 1}).readings[0].link.terms[0]
    assert Printer(claim).term(term) == "1/2*s^2"


def test_looseness_tables():
    assert ["Markov, switch 0.1", "2", "5000", "66", "117", "89", "0.41"] in looseness.staleness().rows
    # With α = 1/(16Lτ), gradient descent itself has r_K = (1 - 1/(16τκ))^(2K)*r_0.
    assert all(7.7 < float(row[4]) <= 8 and row[-1] == "yes" for row in looseness.rate().rows)
    assert all(0 < float(row[-1]) <= 1 for row in looseness.constant().rows)
