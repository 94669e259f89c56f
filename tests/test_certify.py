"""One case for each guard of the certifier: without the guard, the case gets another status."""

from fractions import Fraction

import pytest
from mpmath import mp, mpf
from short_claims import one_line

import chungcheck
from chungcheck.certify import certify
from chungcheck.certify.mean_value import MeanValueRun
from chungcheck.language.points import read_point
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.run import Missing

ROOT_TWO = "sqrt(2)*sqrt(2)"
STEP = "integer K >= 0; sequence a; assume a[k+1] <= a[k]/2 for k in 0..K-1"


def outcome(text, point, meter=None):
    claim = one_line(text)
    return certify(claim, read_point(claim, point), meter)


NOT_ADMITTED = {
    "below its range": ("real x >= 1; show x > 5", {"x": "1/2"}),
    "above its range": ("real x <= 1; show x < 0", {"x": 2}),
    "on an open low end": ("real x > 0; show x > 0", {"x": 0}),
    "on an open high end": ("real x in [0, 1); show x < 1", {"x": 1}),
    "a fractional integer": ("integer n; show floor(n) = n", {"n": "1/2"}),
    "a false assumption": ("real x; assume x > 1; show x > 1", {"x": 0}),
    "an undefined assumption": ("real x; assume 1/x > 0; show x > 0", {"x": 0}),
    "an undefined range": ("real x; real y > log(x); show x > 0", {"x": 0, "y": 1}),
    "a listed element above its recursion": (f"{STEP}; show a[K] <= a[0]", {"K": 1, "a[0]": 1, "a[1]": 2}),
    "a worked-out element outside its range": (
        "sequence a >= 0; assume a[k+1] <= a[k] - 2 for k in 0..0; show a[1] >= 0",
        {"a[0]": 1},
    ),
    "an element that only a later instance of the show reads": (
        "sequence a in [0, 1]; show a[k] < 0 for k in 0..1",
        {"a[0]": 0, "a[1]": 7},
    ),
    "a second assumption on an element": (
        "sequence a; assume a[0] <= 2; assume a[0] <= 1; show a[0] <= 1",
        {},
    ),
    "a second instance on an element": ("sequence a; assume a[0] <= 2 - k for k in 0..1; show a[0] <= 1", {}),
    "a fractional element": ("integer sequence n; show floor(n[0]) = n[0]", {"n[0]": "1/2"}),
    "a sequence out of order": ("nondecreasing sequence a; show a[0] <= a[2]", {"a[0]": 2, "a[2]": 1}),
    "an element that only another range reads": (
        "sequence a > 0; sequence b > a[5]; show b[0] > 0",
        {"a[5]": -2, "b[0]": -1},
    ),
    "an element that the recursion of such an element reads": (
        "sequence a; sequence b > a[5]; sequence c > b[1]; assume a[0] = 1; show c[0] > 0",
        {"a[5]": 3, "b[1]": -2, "c[0]": -1},
    ),
    "a constraint that reads its own element": (
        "sequence a; assume a[0] <= 2*a[0]; show a[0] > 0",
        {"a[0]": -1},
    ),
    "an undefined end of a loop": ("real x; assume x > k for k in 0..1/x; show x > 0", {"x": 0}),
    "a false line after a tie": (f"real x; assume {ROOT_TWO} <= 2; assume x > 0; show x > 0", {"x": 0}),
}
UNDECIDED = {
    "a tie in an assumption": (f"assume {ROOT_TWO} <= 2; show 1 < 0", {}),
    "a tie in a range": (f"real x <= {ROOT_TWO}; show 1 < 0", {"x": 2}),
    "a tie in a strict show": (f"show {ROOT_TWO} < 2", {}),
    "a tie under not": (f"show not {ROOT_TWO} <= 2", {}),
    "a tie under !=": (f"show {ROOT_TWO} != 2", {}),
    "a tie in an if": (f"show (if {ROOT_TWO} <= 2 then 0 else 1) = 0", {}),
    "a tie in a floor": (f"show floor({ROOT_TWO}) = 2", {}),
    "a tie in a divisor": (f"show 1/({ROOT_TWO} - 2) < 0", {}),
    "a tie that may shield an undefined part": (f"show {ROOT_TWO} <= 2 or 1/0 > 0", {}),
    "two ties that must not both hold": (f"show not ({ROOT_TWO} <= 2 and {ROOT_TWO} >= 2)", {}),
    "a tie in an index": (f"let a[k] = k; show a[{ROOT_TWO}] < 0", {}),
    "a root of a ball around zero": (f"show sqrt({ROOT_TWO} - 2) < 0", {}),
    "a ball that does not shrink": ("show 2*exp(-exp(50)) <= exp(-exp(50))", {}),
    "an exponent too large for Arb": ("show exp(exp(exp(50))) < 0", {}),
    "an angle too large for Arb": ("show sin(exp(1e6)) > 2", {}),
}
UNDEFINED = {
    "division by zero": ("real x; show 1/x < 0", {"x": 0}),
    "log of zero": ("real x; show log(x) > 0", {"x": 0}),
    "a fractional power of a negative number": ("real x; show x^(1/3) > 0", {"x": -8}),
    "an irrational power of a negative number": ("show (-2)^sqrt(2) > 0", {}),
    "a negative power of zero": ("show 0^(-pi) > 0", {}),
    "the root of a negative number": ("show sqrt(-1e-99) > 0", {}),
    "the binary logarithm of zero": ("show log2(0) > 0", {}),
    "an element past the end of a run": (
        "problem wavy; run gd(step = 1/L, steps = 2); show x[3] < 0",
        {"b": 0, "x0": 1},
    ),
    "a negative index": ("sequence a; show a[-1] > 0", {}),
    "a fractional index": ("let a[k] = k; show a[1/2] < 0", {}),
    "several undefined instances": ("show k/0 > 0 for k in 0..2", {}),
    "an empty max": ("show max(k for k in 1..0) > 0", {}),
    "a range from a fraction": ("show sum(k for k in 1/2..3) < 0", {}),
}
HOLDS = {
    "one tenth is exact": ("show 0.1 + 0.2 = 0.3", {}),
    "the last cosine step": ("integer K; show (1 + cos(K*pi/K))^0.5 = 0", {"K": 7}),
    "zero to the zero": ("real x; show x^x = 1", {"x": 0}),
    "a lazy or": ("real x; show x = 0 or 1/x > 0", {"x": 0}),
    "an irrational set by equality": ("real x; assume x = sqrt(2); show x < 1.5", {}),
    "the square of a ball around zero": (f"show ({ROOT_TWO} - 2)^2 < 1", {}),
    "a sequence in order": ("nonincreasing sequence a; show a[0] >= a[2]", {"a[0]": 2, "a[2]": 2}),
    "a cycle that a second assumption breaks": (
        "sequence a, b; assume a[0] <= b[0]; assume b[0] <= a[0]; assume b[0] <= 1; show a[0] = 1",
        {},
    ),
    "a recursion with a stride": ("sequence a; assume a[2*k] = k for k in 0..3; show a[6] = 3", {}),
    "a sum that reads its own recursion": (
        "sequence a; let s(n) = sum(a[i] for i in 0..n); assume a[0] = 1; assume s(9) > 0; "
        "assume a[k+1] = s(k) for k in 0..8; show a[9] = 256",
        {},
    ),
    "a recursion that sets no element": (
        "sequence a; assume a[k+0.5] = 1 for k in 1..0; assume a[0] = 1; show a[0] = 1",
        {},
    ),
    "a premise that shields an undefined part": ("real x; show x > 0 implies log(x) < 0", {"x": 0}),
    "the smaller of two irrationals": ("show min(sqrt(2), sqrt(3)) < 1.5", {}),
    "two calls of one sequence": ("let s[k] = 2*k; show s[1] + s[2] = 6", {}),
    "a radius that would grow geometrically": (
        "sequence y > 0; assume y[k+1] <= 3*y[k] - 2.5*y[k]^1.01 + 0.5 for k in 0..3000; show y[3001] < 2",
        {"y[0]": 2},
    ),
}
VIOLATED = {
    "an exact tie in a strict show": ("real x; show x/3 < 1/3", {"x": 1}),
    "a margin far below doubles": ("show exp(1e-100) <= 1 + 1e-100", {}),
    "a false instance beside an undefined one": ("show 1/k < 0 for k in 0..1", {}),
    "a false link after a tie": (f"show 2 <= {ROOT_TWO} <= 1", {}),
    "a trajectory with slack": (f"{STEP}; show a[K] >= 0", {"K": 2, "a[0]": 1, "a[1]": -1}),
}
CASES = {
    "not admitted": NOT_ADMITTED,
    "undecided": UNDECIDED,
    "undefined": UNDEFINED,
    "holds": HOLDS,
    "violated": VIOLATED,
    "tie": {op: (f"show {ROOT_TWO} {op} 2", {}) for op in ("<=", ">=", "=")},
}


@pytest.mark.parametrize(("status", "name"), [(status, name) for status in CASES for name in CASES[status]])
def test_status(status, name):
    assert outcome(*CASES[status][name]).status == status


def test_a_free_element_must_be_given():
    with pytest.raises(Missing, match=r"a\[0\]"):
        outcome(f"{STEP}; show a[K] <= 0", {"K": 1})


def test_an_element_that_is_never_read_is_no_part_of_the_point():
    found = outcome("sequence a > 0; show a[1] < 1", {"a[0]": -5, "a[1]": 2})
    assert (found.status, found.point) == ("violated", {("a", 1): 2})


def test_a_run_past_its_budget_is_undecided():
    found = outcome("integer K; show sum(1/k^1.5 for k in 1..K) < 0", {"K": 1000}, Meter(100))
    assert found.status == "undecided"


def test_the_first_broken_link_and_instance_are_named():
    found = outcome("show 0 <= k <= 2 <= 5 - k for k in 0..9", {})
    assert found.indices == {"k": 3}
    assert repr(found.link) == "<=(local(k), 2)"


def test_no_point_decides_a_sampled_claim():
    with pytest.raises(chungcheck.ClaimError, match="random draws"):
        outcome("random sequence u in [0, 1); let y[k] = u[k]; show y[0] < 0", {"u[0]": "1/2"})


def test_an_index_that_reads_its_own_sequence_needs_a_value():
    with pytest.raises(Missing, match=r"a\[0\]"):
        outcome("sequence a; assume a[a[0]] <= 1; show a[0] <= 1", {})


def test_a_distant_element_is_charged_to_the_budget():
    text = "sequence a; assume a[9000] > 0; assume a[k+1] = a[k] + k for k in 0..8999; show a[0] > 0"
    assert outcome(text, {}, Meter(100)).status == "undecided"


def test_loops_are_charged_to_the_budget():
    assert outcome("show k < 0 for k in 0..999", {}, Meter(100)).status == "undecided"


@pytest.mark.parametrize(
    ("step", "exact"),
    [
        ("3*y[k] - 2.5*y[k] + z[k]/y[0]", lambda y: y / 2 + 1 / mp.sqrt(2)),
        ("if y[k] > 0 then y[k]/3 + 1 else 0", lambda y: y / 3 + 1),
        ("if k >= 0 then cos(y[k]) else y[k+7]", mp.cos),
        ("abs(y[k] - y[k])/9 + y[k]/3", lambda y: y / 3),
        ("k/7", lambda y: mpf(19) / 7),
    ],
)
def test_the_mean_value_form_encloses_the_run(step, exact):
    lines = ["claim c", "sequence y, z", "assume y[0] = sqrt(2)", "assume z[k] = 1 for k in 0..19"]
    claim = chungcheck.parse("\n".join([*lines, f"assume y[k+1] = {step} for k in 0..19", "show y[20] > 0"]))
    balls = Balls(64)
    with balls.precision(), mp.workdps(60):
        low, high = balls.ends(MeanValueRun(claim, {}, balls).read("y", 20))
        y = mp.sqrt(2)
        for _ in range(20):
            y = exact(y)
        assert low - Fraction(1, 10**50) <= Fraction(str(y)) <= high + Fraction(1, 10**50)
        assert high - low < 1e-16


@pytest.mark.parametrize(("index", "status"), [(2, "violated"), (3, "undefined")])
def test_a_point_cannot_give_an_element_past_the_end_of_a_run(index, status):
    text = f"problem quadratic; run gd(step = 1/L, steps = 2); show x[{index}] < 0"
    assert outcome(text, {"h": 1, "x0": 1, f"x[{index}]": 0}).status == status
