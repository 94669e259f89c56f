"""Text and tables in Markdown, LaTeX and CSV. Whatever a user wrote stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

from tabulate import tabulate

Rows = Iterable[Sequence[object]]

_LOWER = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau"
)
_LOWER += " upsilon varphi chi psi omega"
_UPPER = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P - Sigma T Upsilon Phi X Psi Omega"
_OTHERS = (
    "ϑ vartheta ϕ phi ϖ varpi ϱ varrho ϵ epsilon ℓ ell µ mu ≤ le ≥ ge ⩽ le ⩾ ge ≠ ne ≈ approx ∈ in ∞ infty"
)
_OTHERS += " → to · cdot × times ± pm ∇ nabla √ surd ∑ Sigma ‖ Vert ∼ sim ≡ equiv ∝ propto ′ prime"
_MACROS = {
    **{chr(ord("α") + offset): name for offset, name in enumerate(_LOWER.split())},
    **{chr(ord("Α") + offset): name for offset, name in enumerate(_UPPER.split())},
    **dict(zip(_OTHERS.split()[::2], _OTHERS.split()[1::2], strict=True)),
}
# What stands for a character in LaTeX's math mode.
SYMBOLS = {char: name if len(name) == 1 else "\\" + name for char, name in _MACROS.items()} | {"−": "-"}

# These need no package, and mean the same in any font encoding.
_LATEX = {
    **{char: "\\" + char for char in "{}$&#%_"},
    **{char: f"{{{char}}}" for char in "[]*"},  # after `\\` they would be its argument
    **{char: f"${char}$" for char in "<>|"},
    **{char: f"${macro}$" for char, macro in SYMBOLS.items()},
    **{
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"$\sim$",
        "`": "{`}",
        '"': "''",
    },
    **{"–": "--", "—": "---", "‘": "{`}", "’": "'", "“": "{``}", "”": "''", "…": r"\dots{}", "§": r"\S{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "ı": r"\i{}"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_WIDE = 90  # characters in a row, beyond which the columns of a LaTeX table wrap


def printable(text: object) -> str:
    """On one line, without control characters."""
    return "".join(char if char.isprintable() else " " for char in str(text))


def markdown_text(text: object) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", printable(text).strip())
    return re.sub(r"^(\d*)([-+.)])(?= |$)|^[-=](?=[-= ]*$)", lambda m: f"{m[0][:-1]}\\{m[0][-1]}", escaped)


def markdown_code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([fence + "text", *map(printable, text.splitlines()), fence])


def markdown_table(heads: Sequence[str], rows: Rows) -> str:
    cells = [[markdown_text(cell) for cell in row] for row in rows]
    padded = tabulate(cells, [markdown_text(head) for head in heads], "github", disable_numparse=True)
    return re.sub(r"(?<=\|)-{4,}", "---", re.sub(" {2,}", " ", padded))  # one long cell would pad every row


def latex_text(text: object) -> str:
    return "".join(map(_latex_character, unicodedata.normalize("NFC", printable(text))))


def _latex_character(char: str) -> str:
    if char in _LATEX or char.isascii():
        return _LATEX.get(char, char)
    kind, plain = unicodedata.decomposition(char).partition(" ")[0], unicodedata.normalize("NFKC", char)
    if kind in ("<sub>", "<super>"):
        return f"\\text{kind[1:-1]}script{{{latex_text(plain)}}}"
    if kind in ("<font>", "<compat>"):
        return latex_text(plain)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(char):04X}{{]}}"  # pdflatex stops at a character that it has no font for


def latex_table(heads: Sequence[str], rows: Rows) -> str:
    """A `longtable`, so that it can run over several pages."""
    texts = [[str(cell) for cell in row] for row in rows]
    words = (max(head.split() or [""], key=len) for head in heads)  # a heading may wrap
    widths = [min(max(map(len, column)), 28) + 3 for column in zip(words, *texts, strict=False)]
    wrapping = "".join(
        rf"p{{\dimexpr {width / sum(widths):.3f}\linewidth - 2\tabcolsep\relax}}" for width in widths
    )
    cells = [[latex_text(cell) for cell in row] for row in texts]
    lines = tabulate(cells, [*map(latex_text, heads)], "latex_raw", disable_numparse=True).splitlines()
    lines[0] = rf"\begin{{longtable}}{{{wrapping if sum(widths) > _WIDE else 'l' * len(heads)}}}"
    lines[3] += r"\endhead"
    return re.sub(" {2,}", " ", "\n".join([*lines[:-1], r"\end{longtable}"]))


def csv_table(heads: Sequence[str], rows: Rows) -> str:
    """A spreadsheet runs a cell that starts like a formula, so such a text gets an apostrophe. Numbers do not."""

    def inert(cell: object) -> object:
        return re.sub(r"^(?=\s*[=+\-@])", "'", printable(cell)) if isinstance(cell, str) else cell

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([inert(cell) for cell in row] for row in (heads, *rows))
    return out.getvalue()
