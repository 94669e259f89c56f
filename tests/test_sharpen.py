import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from short_claims import one_line

import chungcheck
from chungcheck import catalogue
from chungcheck.budget import Budget
from chungcheck.certify import Status, certify
from chungcheck.cli import main
from chungcheck.language.printing import Printer
from chungcheck.numerics.evaluator import Meter
from chungcheck.report.sharpness import describe_sharpening, sharpening_json
from chungcheck.search.suspects import Find
from chungcheck.sharpen import Sharpening, sharpen
from chungcheck.sharpen.boundary import Boundary
from chungcheck.sharpen.edits import named_dial
from chungcheck.sharpen.probing import probe

BUDGET = Budget(points=30_000)


def test_the_constant_of_lemma_c1_is_2():
    text = Printer(catalogue.claim("lemma-c.1")).text().replace("<= 2*ζ", "<= 3*ζ")
    [found] = sharpen(chungcheck.parse(text), Budget(points=100_000), ["3"]).constants
    assert found.best == 2
    assert 1.9999 < found.beyond < 2
    assert certify(found.dial.at(found.beyond), found.counterexample.point).status is Status.VIOLATED


def test_an_irrational_constant_is_found_to_nine_digits():
    text = (Path(__file__).parent / "corpus" / "schedule-2.claim").read_text().replace("0.6933613", "0.5")
    [found] = sharpen(chungcheck.parse(text), BUDGET, ["0.5"]).constants
    assert found.best**3 <= Fraction(1, 3) < found.beyond**3
    assert found.beyond - found.best < 1e-9


def test_a_let_is_sharpened_to_a_small_fraction():
    [found] = sharpen(one_line("real x in [0, 1]; let C = 1; show x^2*(1 - x) <= C"), BUDGET, ["C"]).constants
    assert found.best == Fraction(4, 27)


def test_the_middle_of_a_chain_is_one_number():
    [found] = sharpen(one_line("real x in [0, 1]; show x <= 1.5 <= 4"), BUDGET, ["1.5"]).constants
    assert found.best == 1


def test_each_hypothesis_is_needed_or_not():
    found = sharpen(one_line("real x in [0, 5]; real y > 0; assume x <= 1; show x^2 <= x + y"), BUDGET)
    needs = {row["hypothesis"]: row["without"] for row in sharpening_json(found)["hypotheses"]}
    assert needs == {"x >= 0": "refuted", "x <= 5": "survived", "y > 0": "refuted", "x <= 1": "refuted"}
    assert describe_sharpening(found).count("not needed as far as searched") == 1


def test_a_refuted_claim_is_repaired_by_a_constant_or_a_range():
    found = sharpen(one_line("integer K in [1, 8]; show sum(k for k in 1..K) <= 3*K"), BUDGET)
    assert [constant.best for constant in found.constants] == [Fraction(9, 2), Fraction(3, 2)]
    assert [(narrower.dial.name, narrower.best) for narrower in found.ranges] == [("K <=", 5)]


@pytest.mark.parametrize(("name", "message"), [("2", "2@2 is"), ("7", "0 times"), ("D", "no `let D`")])
def test_a_constant_must_be_named_unambiguously(name, message):
    with pytest.raises(chungcheck.ClaimError, match=message):
        sharpen(one_line("real x; show 2*x <= 1 + x^2"), BUDGET, [name])


def test_a_leading_constant_is_found_inside_a_let_that_no_hypothesis_uses():
    text = "real x in [0, 1]; let top = 2*x; let bound = 5*x; assume x <= top; show 3*x <= bound + top"
    assert [(found.dial.stated, found.best) for found in sharpen(one_line(text), BUDGET).constants] == [
        (5, 1)
    ]


def test_points_that_do_not_divide_among_the_searches():
    claim = chungcheck.parse("claim c\nreal x > 0\nshow 2*x <= 3 + x^2")
    [(hypothesis, without)] = sharpen(claim, Budget(points=1001)).hypotheses
    assert (hypothesis, without.verdict) == ("x > 0", "survived")


def test_a_factor_of_zero_is_no_repair():
    """x^2 >= c*x fails at x = c/2 for each c > 0."""
    found = sharpen(one_line("real x in (0, 1); show x^2 >= 2*x"), Budget(points=3000))
    assert found.constants == []
    assert "No positive factor" in describe_sharpening(found)


def test_a_constant_term_may_be_repaired_to_zero():
    found = sharpen(one_line("real x in [0, 1]; show x >= 1"), Budget(points=3000))
    assert [constant.best for constant in found.constants] == [0]


def test_long_runs_are_not_certified_beyond_the_budget(monkeypatch):
    """The range K >= 1,000,000 is among those tried, and one of its points has a million steps."""
    steps, spend = [], Meter.spend
    monkeypatch.setattr(Meter, "spend", lambda meter, count: steps.append(spend(meter, count) or count))
    found = sharpen(one_line("integer K >= 1; show sum(1/k for k in 1..K) <= 0"), Budget(points=1000))
    assert found.ranges == []
    assert sum(steps) < 10**6


def test_a_terminal_is_told_each_question(tmp_path, capsys, monkeypatch):
    (tmp_path / "c.claim").write_text("claim c\nreal x > 0\nshow x <= 3 + x^2")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["sharpen", str(tmp_path / "c.claim"), "--points", "1000"]) == 0
    told = [line.strip() for line in capsys.readouterr().err.split("\r") if line.strip()]
    assert told[:2] == ["c: as stated", "c: question 1 of 2, without x > 0"]
    assert told[2].startswith("c: question 2 of 2")


@pytest.mark.parametrize("options", [[], ["--constant", "c"], ["--constant", "r"]])
def test_worker_processes_give_the_same_answers(tmp_path, capsys, options):
    shared = "real x in (0, 4]\nlet c = 3\nlet r = sqrt(x)\n"
    (tmp_path / "c.claim").write_text(f"{shared}claim true\nshow x <= c*r\nclaim false\nshow x*c <= 2*r")
    answers = []
    for jobs in "12":
        main(["sharpen", str(tmp_path / "c.claim"), "--points", "1000", "--jobs", jobs, *options])
        answers.append(capsys.readouterr().out)
    assert "best" in answers[0]
    assert answers[0] == answers[1]


def test_a_constant_below_the_line_is_a_leading_one():
    """x*(1 - x) is at most 1/4."""
    [found] = sharpen(one_line("real x in [0, 1]; real y > 0; show x*(1 - x)*y <= y/2"), BUDGET).constants
    assert (found.dial.stated, found.best, found.settled) == (2, 4, True)


def test_a_bound_without_a_number_says_how_to_name_one():
    assert "`--constant`" in describe_sharpening(
        sharpen(one_line("real x; show x <= exp(x)"), Budget(points=1000))
    )


@pytest.mark.parametrize(("beyond", "settled"), [("0.999e-9", True), ("1e-5", False)])
def test_a_value_far_from_its_counterexample_is_not_called_best(beyond, settled):
    result = chungcheck.check(one_line("real x in [0, 1]; show x <= 0.5"), points=1000)
    found = Boundary(
        named_dial(result.claim, "0.5"), Fraction("1e-9"), Fraction(beyond), result.simplest.outcome
    )
    text = describe_sharpening(Sharpening(result, [found]))
    assert (found.settled, "best" in text, "not settled" in text) == (settled, settled, not settled)


def test_a_search_follows_the_counterexample_of_a_similar_claim():
    """The second claim fails only right beside the first one's counterexample, and no slope leads there."""
    text = "real x in [0, 1]; show (if abs(x - {}) < {} then 2 else 0) <= 1"
    wide = probe(one_line(text.format(0.3137, 1e-3)), Budget(points=300_000), 1e9)
    narrow = one_line(text.format(float(wide.outcome.point["x", None]), 1e-9))
    unrelated = Find(certify(narrow, {("x", None): Fraction(0)}))
    assert probe(narrow, Budget(points=1000), 1e9, unrelated).outcome.status is Status.HOLDS
    led = probe(narrow, Budget(points=1000), 1e9, replace(unrelated, column=wide.column))
    assert led.outcome.status is Status.VIOLATED


def test_a_number_of_a_hypothesis_can_be_named():
    [found] = sharpen(one_line("real x; assume x >= 1.5; show x^2 >= 4"), BUDGET, ["1.5"]).constants
    assert found.best == 2
