import re

import pytest
from short_claims import one_line

import chungcheck
from chungcheck.language.printing import Printer
from chungcheck.language.reader import read, read_each, read_file


def holds(text):
    return chungcheck.evaluate(one_line(text), {}).status


@pytest.mark.parametrize(
    "text",
    [
        "show -2^2 = -4",
        "show 2^3^2 = 512",
        "show 2**-1 = 0.5",
        "show 8/4/2 = 1",
        "show 1e-3 = 1/1000",
        "show 7 mod 3 = 1 and -1 mod 3 = 2",
        "show (if 1 < 2 then 1 else 2 + 3) = 1",
        "show min(3, 1, 2) = 1 and max(3, 1, 2) = 3",
        "show sum(prod(j for j in 1..i) for i in 0..3) = 10",
        "show sum(i*j for i in 1..2 for j in 1..i) = 7",
        "show sum(i for i in 1..0) = 0 and prod(i for i in 1..0) = 1",
        "show 1 < 0 for k in 1..0",
        "show 2 < 1 implies 1/0 > 0",
        "show 3 − 1 ≥ 2·1 ≠ π",
        "show 3² + √16 × 2 ⩽ 17 – 0",
        "show log2(8) = 3 and ln(1) = 0",
        "let e = 2; let lambda = 3; let ℓ1 = 4; let N = 5; show e*lambda*ℓ1*N = 120",
        "let k = 9; let f(k) = k + 1; show f(1) = 2 and sum(k for k in 1..2) = 3",
        "let never = 1/0; show 1 < 2 or never > 0",
        "let r(x) = x^3; show r'(2) = 12 and r''(2) = 12",
        "sequence a; assume a[0] = 1; assume a[k+1] = 2*a[k] for k in 0..9; show a[10] = 1024",
    ],
)
def test_meaning(text):
    assert holds(text) == "holds"


@pytest.mark.parametrize(
    ("line", "column", "hint"),
    [
        ("show 2x > 0", 7, "no implicit product"),
        ("show a_k > 0 for k in 0..3", 6, "`a[k]`"),
        ("show a_{k+1} > 0", 8, "square brackets"),
        ("show y > 0", 6, "declare it above"),
        ("show x(1 + x) > 0", 6, "`x*(...)`"),
        ("show x > 0,5", 11, "decimal point"),
        ("show \\alpha > 0", 6, "LaTeX"),
        ("show |x| > 0", 6, "abs(x)"),
        ("show x == 1", 9, "single `=`"),
        ("show (x > 0", 12, "brackets do not match"),
        ("show x + 1", 6, "compare it"),
        ("real x", 6, "`assume`"),
        ("let f(t) = f(t)", 12, "for a recursion"),
        ("search x in [2, 1]", 8, "lower end first"),
        ("shwo x > 0", 1, "`show`"),
        ("show ‖x‖^2 > 0", 6, "`x0_1^2 + x0_2^2`"),
        ("show ||x|| > 0", 6, "`x0_1^2 + x0_2^2`"),
        ("show norm(x) > 0", 6, "`x0_1^2 + x0_2^2`"),
        ("real L ≥ [x + 1]^2", 10, "group with round"),
        ("show [x + 1]^2 > 0", 6, "group with round"),
        ("let log₊(t) = t", 8, "`log_plus`"),
        ("let log⁺(t) = t", 8, "`log_plus`"),
        ("show aₖ₊₁ > 0", 8, "`a[k+1]`"),
    ],
)
def test_an_error_has_its_place_a_caret_and_a_hint(line, column, hint):
    with pytest.raises(chungcheck.ClaimError) as caught:
        read(f"claim t\nreal x\nsequence a\n{line}\nshow x = x", "lemma.claim")
    first, source, caret, advice = str(caught.value).splitlines()
    assert first.startswith(f"lemma.claim:4:{column}: error: ")
    assert (source, caret) == (f"    {line}", " " * (3 + column) + "^")
    assert hint in advice


def test_shared_lines_used_files_and_variants(tmp_path):
    (tmp_path / "constants.inc").write_text("let c = 2")
    text = 'use "constants.inc"\nreal x\nclaim a\nassume low: x > c\nshow top: x > 1\n  + 0  # a comment\n'
    (tmp_path / "f.claim").write_text(text + "claim b\nvariant of a\ndrop low\nreplace show top: x^2 >= 0")
    assert [Printer(claim).text() for claim in read_file(tmp_path / "f.claim")] == [
        "claim a\nlet c = 2\nreal x\nassume low: x > c\nshow top: x > 1 + 0\n",
        "claim b\nlet c = 2\nreal x\nshow top: x^2 >= 0\n",
    ]


def test_a_run_lists_the_given_elements_even_where_their_recursion_is_undefined():
    text = "claim t\nsequence a\nassume a[k+1] <= 1/a[k] for k in 0..1\nshow a[2] < 9"
    run = chungcheck.evaluate(chungcheck.parse(text), {"a[0]": 0, "a[1]": 3, "a[2]": 1})
    assert (run.status, run.sequences) == ("not admitted", {"a": {0: 0, 1: 3, 2: 1}})


def test_a_mistake_in_one_claim_leaves_the_others(tmp_path):
    text = "claim a\nshow x > 0\nclaim b\nvariant of a\nclaim c\nshow 1 > 0"
    (tmp_path / "f.claim").write_text(text)
    error, claim = read_each(tmp_path / "f.claim")
    assert (error.message, claim.id) == ("`x` is not declared", "c")


def test_an_undefined_instance_needs_no_elements():
    claim = chungcheck.parse("claim t\nsequence b\nshow 1/k >= b[k] for k in 0..1")
    assert chungcheck.evaluate(claim, {"b[1]": 2}).ratio == 2


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("problem quadratic; integer N >= 1", "`N` as its number of components"),
        ("integer N >= 1; problem quadratic", "`N` as its number of components"),
        ("problem quadratic; let L = 2", "give your own `L` another name"),
        ("problem quadratic(dimension = 2); assume x0 > 0", "`x0_1`, `x0_2`"),
    ],
)
def test_the_names_of_a_problem_are_explained(text, advice):
    with pytest.raises(chungcheck.ClaimError) as caught:
        holds(text + "; show 1 > 0")
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("real x; assume 2x > 0; assume y > 0; show max{x, 1} > 0", [3, 4, 5]),
        ("real x > 2y; assume x > 0; nondecreasing sequence a; show 2x > 0", [2, 5]),  # x is not missed
        ("assume y > 0; assume y < 1; show 2y > 0", [2, 4]),
        ("rael x; assume x > 0; shwo x > 0", [2, 4]),
        ("show 2x > 0; " * 9, [2, 3, 4, 5, 6]),
    ],
)
def test_each_faulty_line_is_reported(text, lines):
    with pytest.raises(chungcheck.ClaimError) as caught:
        holds(text)
    assert re.findall(r"(?m)^<text>:(\d+):", str(caught.value)) == list(map(str, lines))
    assert caught.value.place.line == lines[0]


def test_a_faulty_shared_line_is_reported_once(tmp_path):
    (tmp_path / "f.claim").write_text("assume 1 == 1\nclaim a\nshow 2x > 0\nclaim b\nshow 3x > 0")
    text = "\n".join(map(str, read_each(tmp_path / "f.claim")))
    assert re.findall(r"f\.claim:(\d+):", text) == ["1", "3", "5"]
