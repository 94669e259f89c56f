"""The statements `problem`, `run`, `draws` and `invariant`: reading, printing, errors, and a user's own method."""

import pytest

import chungcheck
from chungcheck import catalogue
from chungcheck.language.printing import Printer
from chungcheck.optimizers import Method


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
        (
            "problem quadratic_sum(components = 8, dimension = 4)\nrun sag(step = 1, steps = 1)",
            "fewer components",
        ),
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


def test_enumeration_reaches_the_least_horizon_that_is_declared():
    lines = [
        "problem wavy(components = 2)",
        "integer K >= 7",
        "run sgd(step = 1/L, steps = K)",
        "show y[K] <= r0",
    ]
    result = chungcheck.check(chungcheck.parse("\n".join(["claim c", *lines])), points=500)
    assert result.counterexample["K"] == 7
