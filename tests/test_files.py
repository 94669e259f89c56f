"""Files as people save, type and paste them."""

import unicodedata

import pytest

import chungcheck
from chungcheck.language.printing import Printer

CLEAN = """claim lemme-é
title Décroissance
use "shared constants.inc"
real θ, μ in (0, 1]
integer K >= 1
sequence ā > 0
assume ā[k+1] <= (1 - θ*μ)*ā[k]
    + c/(k + 1)^2 for k in 0..K-1  # the step
show ā[K] != sqrt(K)*pi^-1 + floor(1e-3)
"""
SAVED = {
    "a byte-order mark": lambda text: "\ufeff" + text,
    "a byte-order mark where two files were joined": lambda text: text.replace("\nreal", "\n\ufeffreal"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "line separators": lambda text: text.replace("\n", "\u2028"),
    "page breaks": lambda text: text.replace("\n", "\n\f"),
    "tabs": lambda text: text.replace("    ", "\t").replace(" <", "\t<").replace("real ", "real\t"),
    "trailing spaces": lambda text: text.replace("\n", " \t\u00a0\n"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").replace("shared\u00a0", "shared "),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "indented as a whole": lambda text: "".join(f"  {line}" for line in text.splitlines(True)),
    "no final newline": str.rstrip,
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "invisible characters": lambda text: text.replace("show", "\u200bsh\u00adow"),
    "curly quotes": lambda text: text.replace('"shared constants.inc"', "“shared constants.inc”"),
}
PASTED = [
    ("^2", "²"),
    ("^-1", "⁻¹"),
    ("sqrt(K)", "√K"),
    ("*", "×"),
    ("*", "·"),
    ("/(", "∕("),
    (" in ", " ∈ "),
]
PASTED += [
    ("<=", "⩽"),
    ("<=", "≦"),
    (">=", "⩾"),
    ("!=", "≠"),
    ("!=", "\u0338="),
    ("K-1", "K–1"),
    ("e-3", "e−3"),
]
PASTED += [("θ*μ", "ϑ*µ"), ("[K]", "[𝐾]"), ("pi", "𝜋"), ("floor", "ﬂoor")]


@pytest.fixture
def loaded(tmp_path):
    folder = tmp_path / "my papers é"
    folder.mkdir()

    def load(text, save=str, encoding="utf-8"):
        (folder / "shared constants.inc").write_bytes(save("let c = 2\n").encode())
        (folder / "a lemma.claim").write_bytes(save(text).encode(encoding))
        return chungcheck.load(folder / "a lemma.claim")

    return load


@pytest.mark.parametrize("way", SAVED)
def test_a_saved_file_reads_like_the_clean_one(loaded, way):
    assert loaded(CLEAN, SAVED[way]) == loaded(CLEAN)


@pytest.mark.parametrize(("typed", "pasted"), PASTED)
def test_a_pasted_symbol_means_what_it_looks_like(loaded, typed, pasted):
    assert typed in CLEAN
    assert loaded(CLEAN.replace(typed, pasted)) == loaded(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_another_encoding_is_named(loaded, encoding):
    with pytest.raises(chungcheck.ClaimError, match="save it as UTF-8"):
        loaded("claim t\ntitle Décroissance\nshow 1 < 2\n", encoding=encoding)


def test_a_square_is_not_the_name_that_it_folds_to():
    claim = chungcheck.parse("claim t\nreal x, x2\nshow x² <= x2")
    assert Printer(claim).line(claim.shows[0]) == "show x^2 <= x2"


def test_a_name_that_is_read_as_its_twin_gets_a_warning():
    (warning,) = chungcheck.parse("claim t\nreal μ\nshow µ > 0").warnings
    assert "`µ` is read as `μ`" in warning


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("real θ, ϑ", "looks like"),
        ("real Κ", "looks like `K`"),
        ("let f(х) = x", "looks like `x`"),
        ("let 𝜋 = 3", "built in"),
        ("real xn\nshow xⁿ > 0 for n in 0..K", "`x^(n)`"),
        ("show x2 > 0", "`x^2`"),
        ("show ½ > x", "`(1/2)`"),
        ("show aₖ > 0 for k in 0..K", "`a[k]`"),
        ("show a_k > 0 for k in 0..K", "`a[k]`"),
        ("show √x² > 0", "how far the root reaches"),
        ("show x > 0,5", "decimal point"),
        ("show max(x, 0,5) > 0", "decimal point"),
        ("show x > 1 000", "between thousands"),
        ("show x \\le \\frac{1}{2}", "LaTeX"),
        ("show x > 0, for k in 0..K", "punctuation"),
        ("show x > 0 for k in {0, ..., K}", "`for k in 0..K`"),
        ("show log x > 0", "`log(x)`"),
        ("show ⌊x⌋ > 0", "`floor(x)`"),
        ("real y > 0, z > 0", "its own line"),
        ("note a remark\n  assume x > 0", "first column"),
    ],
)
def test_what_is_ambiguous_gets_advice(text, advice):
    with pytest.raises(chungcheck.ClaimError) as caught:
        chungcheck.parse(f"claim t\nreal x\ninteger K\nsequence a\n{text}\nshow x = x")
    assert advice in str(caught.value)
