"""A counterexample outside the search: the stand-alone script, and `chungcheck replay`."""

import contextlib
import io
import json
import subprocess
import sys
from pathlib import Path

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from random_claims import claims

import chungcheck
from chungcheck import catalogue, saved
from chungcheck.cli import main
from chungcheck.meaning import meaning
from chungcheck.report.script import script

REPORTS = Path(__file__).parents[1] / "reports"
FALSE = "claim bad\nreal x > 0\nassume x <= 2\nshow 3*x <= x^2 + 1\n"


def script_at(text, **point):
    claim = chungcheck.parse(text)
    return script(claim, saved.recertified(claim, point).simplest)


def run(program):
    """In this process, which is quicker. The program's settings are put back."""
    out, limit = io.TextIOWrapper(io.BytesIO(), "utf-8"), sys.getrecursionlimit()
    try:
        with mpmath.workdps(15), contextlib.redirect_stdout(out):
            exec(program, {})
    finally:
        sys.setrecursionlimit(limit)
    out.seek(0)
    return out.read()


def test_a_script_needs_mpmath_alone(tmp_path):
    (tmp_path / "mpmath").symlink_to(Path(mpmath.__file__).parent)
    (tmp_path / "bad.check.py").write_text(script_at(FALSE, x="1"), "utf-8")
    done = subprocess.run(
        [sys.executable, "-S", "-E", tmp_path / "bad.check.py"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "left side  3.0\n  right side 2.0\n  difference 1.0" in done.stdout


@pytest.mark.parametrize(
    ("value", "reason"), [("0.1", "conclusion holds"), ("2.5", "x <= 2"), ("-1", "x > 0")]
)
def test_a_script_fails_at_a_point_that_is_no_counterexample(value, reason):
    with pytest.raises(SystemExit, match=reason):
        run(script_at(FALSE, x="1").replace('x = Real("1")', f'x = Real("{value}")'))


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("real x\nassume x + 0.2 = 0.3\nshow 3*x < 0.3", {"x": "0.1"}),
        ("real x\nshow floor(49*x) < 1 or 1/3 + 1/3 + 1/3 != 1 or 2^-1 != 0.5", {"x": "1/49"}),
        ("real x\nshow 1 + x <= 1", {"x": "1e-400"}),
        ("real x\nassume 1 + x^900 > 1\nshow x > 1", {"x": "1/2"}),
        ("real x\nshow cos(pi*x) != 0 or sin(2*pi*x) != 0 or (-8)^(2*x) > 0", {"x": "1/2"}),
        ("real x, y\nassume y = sqrt(x)\nlet f(t) = t^3\nshow f'(y) <= 5", {"x": "2"}),
        (
            "real lambda, print, mp, __debug__, K\nshow lambda + print + mp + __debug__ <= K for K in 1..2",
            None,
        ),
        (
            "integer K\nsequence a\nassume a[K] = 1\nassume a[k] = a[k+1] + 1 for k in 0..K-1\nshow a[0] <= 5",
            {"K": 3000},
        ),
        (
            "sequence u\nassume u[n] <= 1 + sum(u[k]/2 for k in 1..n) for n in 1..1\nshow u[1] <= 1",
            {"u[1]": 2},
        ),
        ("nondecreasing sequence b in [0, 9]\nshow b[1] - b[0] mod 2 <= 1", {"b[0]": 3, "b[1]": 4}),
        ('title """ \\ coding: x\nreal x\nshow x > 0 implies x > 1 and x > 2', {"x": "1.5"}),
    ],
)
def test_a_script_agrees_with_the_certifier(text, point):
    point = point or dict.fromkeys(["lambda", "print", "mp", "__debug__", "K"], 1)
    assert "The conclusion is false" in run(script_at(f"claim c\n{text}", **point))


@settings(max_examples=60)
@given(claims(), st.sampled_from(["1", "1/2", "0.1"]), st.sampled_from(["0", "1", "1/3"]))
def test_scripts_of_random_claims_show_the_certified_sides(text, x, y):
    point = {"x": x, "y": y, "z": "-2", "K": 3, "a[0]": "0.7"} | {f"b[{k}]": f"{k + 1}/3" for k in range(4)}
    claim = chungcheck.parse(text)
    result = saved.recertified(claim, point)
    assume(result and result.simplest.reading)
    left, right = (
        mpmath.mpf(line.split()[-1]) for line in run(script(claim, result.simplest)).splitlines()[2:4]
    )
    reading = result.simplest.reading
    assert mpmath.almosteq(left, reading.small, 1e-8, 1e-40)
    assert mpmath.almosteq(right, reading.large, 1e-8, 1e-40)


@pytest.fixture
def replay(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bad.claim").write_text(FALSE)
    Path("good.claim").write_text(FALSE.replace("3*x", "2*x").replace("bad", "good"))
    Path("bad.json").write_text(json.dumps(saved.document(chungcheck.parse(FALSE), {("x", None): 1})))
    Path("check.json").write_text('{"results": [{"id": "bad", "counterexample": {"x": 0.5}}]}')
    Path("broken.json").write_text('{"results": [')
    return lambda *arguments: (main(["replay", *arguments]), "".join(capsys.readouterr()))


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("bad.json", 0, "bad: refuted"),
        ("bad.json --json", 0, '"ratio": 1.5'),
        ("bad.json x=0.1", 1, "bad: holds"),
        ("bad.json --against good.claim", 1, "good: holds"),
        ("check.json --against bad.claim", 0, "x = 1/2"),
        ("check.json", 2, "--against"),
        ("broken.json", 2, "not JSON"),
        ("bad.claim x=1/10", 0, "bad: holds"),
        ("bad.claim::bad x=1", 1, "Certified"),
        ("bad.claim x=3", 1, "not admitted"),
        ("bad.claim", 2, "needs a value for x"),
        ("bad.claim x=0,5", 2, "0.5 with a point"),
        ("lemma-2.4b c=2,d=1,q=1,γ=2 K=1e30 a[0]=1", 2, "too long"),
        ("bad.claim y=1", 2, "no variable"),
        ("lemma-2.4b c=2,d=1,q=1,γ=2 K=3 a[0]=1", 0, "lemma-2.4b: holds"),
    ],
)
def test_replay(replay, arguments, status, said):
    outcome = replay(*arguments.split())
    assert outcome[0] == status
    assert said in outcome[1]


def test_the_committed_audit_agrees_with_the_catalogue():
    results = json.loads((REPORTS / "results.json").read_text("utf-8"))["results"]
    fields = ("meaning", "title", "source", "notes", "expect", "verdict")
    committed = {r["id"]: [r[field] for field in fields] for r in results}
    for facts in committed.values():
        facts[-1] = facts[-1].replace("proved", "survived")
    current = {
        c.id: [meaning(c), c.title, c.source, list(c.notes), c.expect, c.expect or "survived"]
        for c in catalogue.claims()
    }
    stale = [id for id in committed | current if committed.get(id) != current.get(id)]
    assert not stale, "run `make reports`"
    findings = (REPORTS / "README.md").read_text("utf-8")
    assert all(f"### {c.id}: {c.expect}\n" in findings for c in catalogue.claims() if c.expect)


def test_every_refuted_claim_of_the_audit_travels():
    for claim in (claim for claim in catalogue.claims() if claim.expect == "refuted"):
        stem = REPORTS / "counterexamples" / claim.id
        [entry] = saved.load(Path(f"{stem}.json"))
        assert meaning(entry.claim) == meaning(claim)
        assert saved.recertified(claim, entry.point)
        assert "The conclusion is false" in run(Path(f"{stem}.check.py").read_text("utf-8"))
        assert "is false as typed" in Path(f"{stem}.tex").read_text("ascii")


def test_a_saved_run_still_ends_at_its_last_step(tmp_path):
    lines = [
        "claim late",
        "problem quadratic",
        "run gd(step = 1/L, steps = 1)",
        "show r[k] <= r0/2  for k in 0..2",
    ]
    claim = chungcheck.parse("\n".join(lines))
    point = saved.recertified(claim, {"h": "1", "x0": "1"}).simplest.outcome.point
    (tmp_path / "late.json").write_text(json.dumps(saved.document(claim, point)), "utf-8")
    assert main(["replay", str(tmp_path / "late.json")]) == 0


def test_a_statement_too_long_to_read_back_replays_against_its_file(tmp_path, capsys):
    (tmp_path / "bad.claim").write_text(FALSE, "utf-8")
    document = {
        "id": "bad",
        "claim": ["claim bad", f"show {'1 + ' * 6000}1 > 0"],
        "counterexample": {"x": "1"},
    }
    (tmp_path / "bad.json").write_text(json.dumps(document), "utf-8")
    assert main(["replay", str(tmp_path / "bad.json")]) == 2
    assert "--against" in capsys.readouterr().err
    assert main(["replay", str(tmp_path / "bad.json"), "--against", str(tmp_path / "bad.claim")]) == 0
