"""What a newcomer is told."""

import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from short_claims import one_line

import chungcheck
from chungcheck import refute
from chungcheck.cli import main
from chungcheck.prove.attempt import Finding
from chungcheck.report.words import point_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("2", "2"),
        ("1/3", "0.3333333"),
        ("1.99999999973", "1.99999999973"),
        ("-0.50000000012", "-0.50000000012"),
        ("1." + "9" * 40, "2 - 1.0e-40"),
    ],
)
def test_a_value_is_not_rounded_onto_the_end_of_its_range(value, text):
    claim = chungcheck.parse("claim c\nreal x\nshow x < 2")
    assert point_text(claim, {("x", None): Fraction(value)}, exact=False) == f"x = {text}"


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("real x; show x^2 >= 0", "No proof was found."),
        (
            "integer K >= 1; show sum(k for k in 1..K) >= K",
            "No proof was found. An `invariant` line may help.",
        ),
        (
            "problem quadratic; run gd(step = 1/L, steps = 1); show r[1] <= r0",
            "No proof was attempted: the prover does not take a claim with a `run`.",
        ),
        (
            "integer K >= 1; show 2/K = O(1/K)",
            "No proof was attempted: the prover does not take rates or sampled claims.",
        ),
    ],
)
def test_why_there_is_no_proof(text, remark, monkeypatch):
    monkeypatch.setattr(refute, "attempt", lambda *given, **named: Finding())
    claim = one_line(text)
    assert chungcheck.check(claim, points=50, prove=True).remarks[-1] == remark


@pytest.mark.parametrize("padding", [0, 5000])
def test_the_text_of_a_claim_is_sent_to_parse(padding):
    with pytest.raises(chungcheck.ClaimError, match=r"chungcheck\.parse") as caught:
        chungcheck.check(f"claim c\nshow 1 {' ' * padding} < 2")
    assert "show 1" not in str(caught.value)


def test_a_claim_is_picked_from_beside_a_faulty_one(tmp_path):
    (path := tmp_path / "f.claim").write_text("claim bad\nshow 2x > 0\nclaim good\nshow 1 < 2")
    assert [main(["show", f"{path}::{id}"]) for id in ("good", "bad")] == [0, 2]
    assert chungcheck.load(path, id="good").id == "good"


def test_the_version(capsys):
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"chungcheck {project['project']['version']}\n"


def test_equal_neighbours_of_a_long_sequence_are_merged():
    claim = chungcheck.parse("claim c\nsequence q\nshow q[0] > 0")
    point = {("q", k): Fraction(1 if k < 7 else 2) for k in [*range(10), 11]}
    assert point_text(claim, point) == "q[0..6] = 1, q[7..9] = 2, q[11] = 2"
    text = point_text(claim, {("q", k): Fraction(k) for k in range(20)})
    assert text.endswith("q[5] = 5, ... (20 elements of q in all), q[19] = 19")


def test_an_unknown_function_is_to_be_defined():
    with pytest.raises(chungcheck.ClaimError, match=r"let binom\(t\).*sqrt"):
        chungcheck.parse("claim c\ninteger n\nshow binom(n, 2) >= 0")
