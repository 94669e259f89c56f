"""One case for each guard of the certifier: without the guard, the case gets another status."""

import pytest

import chungcheck
from chungcheck.certify import certify
from chungcheck.language.points import read_point
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.run import Missing

ROOT_TWO = "sqrt(2)*sqrt(2)"
STEP = "integer K >= 0; sequence a; assume a[k+1] <= a[k]/2 for k in 0..K-1"


def outcome(text, point, meter=None):
    claim = chungcheck.parse("claim guard\n" + text.replace("; ", "\n"))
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
    "a ball that does not shrink": ("show 2*exp(-exp(50)) <= exp(-exp(50))", {}),
    "an exponent too large for Arb": ("show exp(exp(exp(50))) < 0", {}),
    "an angle too large for Arb": ("show sin(exp(1e6)) > 2", {}),
}
UNDEFINED = {
    "division by zero": ("real x; show 1/x < 0", {"x": 0}),
    "log of zero": ("real x; show log(x) > 0", {"x": 0}),
    "a fractional power of a negative number": ("real x; show x^(1/3) > 0", {"x": -8}),
    "a negative index": ("sequence a; show a[-1] > 0", {}),
    "a fractional index": ("let a[k] = k; show a[1/2] < 0", {}),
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
