"""Input past a limit is refused with the limit's name. Without its guard, each case takes hours or crashes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from short_claims import one_line

import chungcheck
from chungcheck.language import limits


def ladder(first, step, count, last):
    rungs = (step.format(i=i, j=i - 1) for i in range(1, count + 1))
    return "; ".join(["real x", first, *rungs, f"show {last.format(count)} >= 0"])


LOOPS = " ".join(f"for i{n} in 0..1" for n in range(60))
CLAIMS = "".join(f"claim c{n}; show x > 0; " for n in range(900))
REFUSED = {
    "a tower": ("show 9^9^9^9 > 0", "1,000 digits"),
    "an exponent": ("show 1e999999999 > 0", "1,000 digits"),
    "a long literal": (f"show {'9' * 5000} > 0", "1,000 digits"),
    "brackets": (f"show {'(' * 3000}1{')' * 3000} > 0", "200 levels"),
    "10,000 brackets": (f"show {'(' * 10_000}1{')' * 10_000} > 0", "20,000 characters"),
    "a wide max": (f"real x; show max({'x,' * 6000}x) > 0", "200 levels"),
    "lets that double": (ladder("let f0 = x", "let f{i} = f{j} + f{j}", 60, "f{}"), "20,000 operations"),
    "calls that double": (
        ladder("let f0(t) = t", "let f{i}(t) = f{j}(f{j}(t))", 60, "f{}(x)"),
        "written out",
    ),
    "arguments that double": (
        ladder("let f0(t) = t", "let f{i}(t) = f{j}(t*t + t)", 40, "f{}(x)"),
        "20,000 operations",
    ),
    "unused arguments that double": (
        ladder("let f0(t) = 1", "let f{i}(t) = f0(f{j}(t) + f{j}(t + 1))", 40, "f{}(x)"),
        "20,000 operations",
    ),
    "derivatives of derivatives": (
        ladder("let f0(t) = t*sin(t)", "let f{i}(t) = f{j}''(t)", 40, "f{}(x)"),
        "20,000 operations",
    ),
    "many large shows": (
        ladder("let f0 = x", "let f{i} = f{j} + f{j}", 11, "f{}") + "; show f11 > 1" * 99,
        "200,000 operations",
    ),
    "a horizon": ("integer K >= 10^30; show sum(1/k for k in 1..K) > 0", "a horizon may be"),
    "a fixed horizon": ("let K = 10^30; show sum(1/k for k in 1..K) > 0", "a horizon may be"),
    "nested sums": ("show sum(sum(1/(i + j) for j in 1..10^6) for i in 1..10^6) > 0", "a horizon may be"),
    "nested loops": (f"show 1 > 0 {LOOPS}", "a horizon may be"),
    "an index": ("sequence a; show a[10^30] > 0", "an index may be"),
    "a shift": ("sequence a; show a[k + 1e12] > 0 for k in 0..3", "an index may be"),
    "names": (f"real {', '.join(f'x{n}' for n in range(1500))}; show x1 > 0", "1,000 names"),
    "statements": ("show 1 > 0; " * 501, "500 statements"),
    "formulas": (f"show 1 > {' ' * 19_000} 0; " * 3, "50,000 characters"),
    "lines": ("note; " * 30_000, "20,000 statements"),
    "text": ("#" * 1_000_001, "1,000,000 characters"),
    "the steps of a run": (
        "problem wavy; run gd(step = 1/L, steps = 10^30); show r[3] <= r0",
        "a horizon may be",
    ),
    "the paths of a run": (
        "problem wavy(components = 2); integer K >= 100; run sgd(step = 1/L, steps = K); show y[K] <= r0",
        "paths to list",
    ),
    "a large run": (
        "problem wavy(components = 4, dimension = 4); run rr(step = 1/L, steps = 2); show y[2] <= r0",
        "fewer components",
    ),
    "components": ("problem quadratic(components = 10^9); show r0 > 0", "from 1 to 8"),
    "ages": ("draws iid(components = 8, steps = 9, staleness = 40); show miss[9] <= 1", "40 combinations"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_claim_past_a_limit(name):
    text, limit = REFUSED[name]
    with pytest.raises(chungcheck.ClaimError, match=limit):
        chungcheck.check(one_line(text), points=1)


def test_shared_lines_count_for_each_claim():
    with pytest.raises(chungcheck.ClaimError, match="once for each claim"):
        chungcheck.parse(("real x; " + "assume x > 0; " * 400 + CLAIMS).replace("; ", "\n"))


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (lambda n: f'use "{n % 2}.inc"', "uses itself"),
        (lambda n: f'use "{n + 1}.inc"', "16 files deep"),
        (lambda n: f'use "{n + 1}.inc"\n' * 9 * (n < 12), "each file that it uses"),
        (lambda n: "#" * 1_000_001 * (n == 0), "1,000,000 bytes"),
        (lambda n: f'use "{"x" * 5000}"', "there is no file"),
    ],
)
def test_used_files_past_a_limit(tmp_path, content, limit):
    for n in range(20):
        (tmp_path / f"{n}.inc").write_text(content(n))
    (tmp_path / "t.claim").write_text('claim t\nuse "0.inc"\nshow 1 > 0')
    with pytest.raises(chungcheck.ClaimError, match=limit):
        chungcheck.load(tmp_path / "t.claim")


def test_the_manual_states_each_limit():
    page = (Path(__file__).parent.parent / "docs" / "language.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"\d[\d,]*\d", page.partition("## Limits")[2]))
    assert {f"{value:,}" for name, value in vars(limits).items() if name.isupper()} <= stated


def test_the_limits_of_python_are_raised_only_while_a_call_lasts():
    """The deepest claim that may be typed, in a program that keeps Python's default limits."""
    program = """if 1:
        import sys, chungcheck
        before = sys.getrecursionlimit(), sys.get_int_max_str_digits()
        deep = "abs(" * 190 + "a[k]" + ")" * 190
        lines = ["claim deep", "sequence a > 0", f"assume a[k+1] = {deep} for k in 0..9", "show a[10] <= 1"]
        claim = chungcheck.parse("\\n".join(lines))
        print(chungcheck.check(claim, points=100).to_json()["verdict"], chungcheck.evaluate(claim, {"a[0]": 1}).status)
        print(before == (sys.getrecursionlimit(), sys.get_int_max_str_digits()))
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["refuted", "holds", "True"], "")
