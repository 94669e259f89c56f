import pickle
import signal
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st
from short_claims import one_line

import chungcheck
from chungcheck.budget import Budget
from chungcheck.certify import Status, certify
from chungcheck.checking import check_claim
from chungcheck.domain.plan import plan_of
from chungcheck.prove import boxes, induction, models
from chungcheck.prove.facts import facts
from chungcheck.search.examiner import Examiner

CORPUS = Path(__file__).parent / "corpus"
AMPLE = 120  # seconds; what is expected to be proved takes about one


def is_proved(claim, seconds):
    deadline = time.monotonic() + seconds
    return bool(boxes.argument(claim, deadline) or induction.argument(claim, deadline).argument)


numbers = st.fractions(-8, 8, max_denominator=50) | st.sampled_from([Fraction(n, 2) for n in range(-2, 5)])


@pytest.mark.parametrize("name", facts())
@settings(max_examples=150)
@given(data=st.data())
def test_every_fact_holds_in_arb(name, data):
    fact = facts()[name]
    point = {(variable, None): data.draw(numbers) for variable in fact.unknowns}
    assert certify(fact, point).status in (Status.HOLDS, Status.TIE, Status.NOT_ADMITTED)


@pytest.mark.parametrize("y", ["-x", "pi - x", "pi/2 - x", "2*x"])
@settings(max_examples=25)
@given(turns=numbers)
def test_the_symmetries_of_the_cosine_hold_in_arb(y, turns):
    """Their premises are equations, which random points miss."""
    text = Path(induction.__file__).with_name("facts.claim").read_text().partition("claim cos-pair")[2]
    fact = one_line(text.replace("real x, y", f"real t; let x = t*pi; let y = {y}"))
    assert certify(fact, {("t", None): turns}).status in (Status.HOLDS, Status.TIE)


@pytest.mark.parametrize("name", facts())
def test_the_search_breaks_no_fact(name):
    assert chungcheck.check(facts()[name], points=20_000).verdict != "refuted"


@pytest.mark.parametrize(
    "source",
    [
        "lemma-2.4b",
        "lemma-a.2b",
        "lemma-a.2c",
        "eq-21",
        *(CORPUS / f"{id}.claim" for id in ("frank-wolfe-2", "adagrad-3", "complexity-2", "polyak-1")),
    ],
    ids=str,
)
def test_true_claims_are_proved(source):
    assert is_proved(chungcheck.load(source), AMPLE)


GRONWALL = "real c >= 0; integer N >= 0; sequence b, u >= 0; let S[n] = c + sum(b[k]*u[k] for k in 0..n-1)"
GRONWALL += "; let P[n] = c*prod(1 + b[k] for k in 0..n-1); assume u[n] <= S[n] for n in 0..N"


def test_an_invariant_carries_an_induction_that_the_show_does_not():
    show = "; show u[n] <= P[n] for n in 0..N"
    assert not is_proved(one_line(GRONWALL + show), 3)
    assert is_proved(one_line(GRONWALL + "; invariant S[n] <= P[n] for n in 0..N" + show), AMPLE)


@pytest.mark.parametrize(
    "text",
    [
        "real x; invariant x > 0; show x > 0",
        "real x; search x in [1, 2]; show x > 0",
        "real x >= 0; show x/x = 1",
        "real x >= 0; show 0*log(x) = 0",
        "real x; show sqrt(x)^2 = x",
        "real x; show (x^2)^(1/2) = x",
        "real x, r >= 0; show x^r > 0",
        "real x >= 0; real r; show x^r*x^(-r) = 1",
        "real x; let one(t) = 1; show one(1/x) = 1",
        "real x; let s[k] = 1; show s[x] = 1",
        "integer K; show max(k for k in 1..K) >= 1",
        "integer K >= 1; show sum(1/(k - 50) - 1/(k - 50) for k in 1..K) = 0",
        "real x; integer K >= 0; sequence a in (0, x); show x + sum(a[k] for k in 1..K) > 0",
        "real x in (0, 1); show floor(2*x) = 0",
        "real x > 0; show x >= 1",
        "integer K >= 0; sequence a; assume a[0] = 0; assume a[k+1] <= a[k] for k in 0..K-1; show a[K+1] <= 0",
        "integer K >= 1; sequence a; assume a[k+1] <= a[k] for k in 0..K-1; show a[k] <= a[1] for k in 0..K",
        "integer K >= 1; show sum(1/k for k in 1..K) <= 30",
        "real x in [0, 1]; show exp(x) <= 2.7182818",
        "real x in [0, 1]; show abs(x - 1/3) > 0",
        "integer n in [1, 100]; show n != 37",
    ],
)
def test_false_or_undefined_claims_are_not_proved(text):
    assert not is_proved(one_line(text), 1)


@pytest.mark.parametrize(
    "id", ["complexity-1", "delay-1", "fista-1", "nemirovski-1", "polyak-3", "schedule-2"]
)
def test_false_claims_of_the_corpus_are_not_proved(id):
    assert not is_proved(chungcheck.load(CORPUS / f"{id}.claim"), 1.5)


def test_branch_and_bound_proves_a_bound_with_room_to_spare():
    text = "real x in [0, 3]; integer n in [1, 4]; assume x <= n; show sin(x)*exp(-x/n) <= {}"
    assert boxes.argument(one_line(text.format(0.7)), time.monotonic() + AMPLE)
    assert not boxes.argument(one_line(text.format(0.69)), time.monotonic() + AMPLE)  # the maximum is 0.6964


def test_the_solver_finds_a_needle():
    needle = one_line("real x, y; integer K >= 1; show sum(x for k in 1..K) != 7/13 or x*y != 5 or K = 1")
    examiner = Examiner(plan_of(needle))
    outcomes = map(examiner.examine, models.suspects(needle, time.monotonic() + AMPLE))
    point = next(outcome.point for outcome in outcomes if outcome.status is Status.VIOLATED)
    assert point == {("x", None): Fraction(7, 26), ("y", None): Fraction(130, 7), ("K", None): 2}


def test_a_proof_states_its_argument_and_needs_an_admitted_point():
    budget = Budget(points=2000, proving=AMPLE)
    proved = check_claim(chungcheck.load(CORPUS / "frank-wolfe-2.claim"), budget)
    assert proved.verdict == "proved"
    assert "by induction over k" in proved.remarks[0]
    empty = check_claim(chungcheck.load(CORPUS / "bcn-1.claim"), budget)
    assert empty.verdict == "vacuous"
    assert "contradict" in empty.remarks[0]


def test_a_time_out_leaves_survived():
    assert check_claim(chungcheck.load("lemma-2.4b"), Budget(points=2000, proving=0.01)).verdict == "survived"


def test_a_plain_check_does_not_import_the_solver():
    code = "import chungcheck, sys; chungcheck.check('ex-2.2', points=500); sys.exit('z3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_ctrl_c_ends_the_prover_quietly():
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-m", "chungcheck.prove"], stdin=pipe, stderr=pipe) as prover:
        prover.stdin.write(
            pickle.dumps(bytes(10**6))[:-100]
        )  # more than a pipe holds, so it has started to read
        prover.stdin.flush()
        prover.send_signal(signal.SIGINT)
        assert (prover.stderr.read(), prover.wait()) == (b"", -signal.SIGINT)


def test_z3_leaves_ctrl_c_to_the_process(monkeypatch):
    options, set_option = {}, z3.Solver.set

    def recorded(solver, name, value):
        options[name] = value
        set_option(solver, name, value)

    monkeypatch.setattr(z3.Solver, "set", recorded)
    assert is_proved(one_line("real x, y; show x^2 + y^2 + 1 > x*y"), AMPLE)
    assert options["ctrl_c"] is False


def test_a_failed_proof_says_what_became_of_each_line():
    lines = ["integer K >= 1", "sequence a", "assume a[0] = 0", "assume a[k+1] = a[k] + 1 for k in 0..K-1"]
    lines += ["invariant a[k] >= 0 for k in 0..K", "invariant a[k] <= 3 for k in 0..K", "show a[K] < 0"]
    finding = induction.argument(chungcheck.parse("\n".join(["claim c", *lines])), time.monotonic() + 60)
    assert (finding.argument, finding.progress) == (
        [],
        [
            "The invariant of line 6 is defined and holds, by induction over k.",
            "The invariant of line 7 was not proved: an induction starts, but no argument was found for its step.",
            "The show of line 8 was not proved.",
        ],
    )
