"""The shapes that formulas are made of, in MathML and in LaTeX. `typeset.py` decides where each goes."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape

from chungcheck.language.characters import skeleton
from chungcheck.report.markup import SYMBOLS, latex_text

_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030a\u030c",
        "grave acute hat tilde bar overline breve dot ddot mathring check".split(),  # noqa: SIM905
        strict=True,
    )
)


class Notation(ABC):
    """Arguments are markup, but for those called `text`, which are escaped here."""

    @abstractmethod
    def name(self, text: str) -> str: ...

    @abstractmethod
    def number(self, text: str) -> str: ...

    @abstractmethod
    def operator(self, text: str) -> str: ...

    @abstractmethod
    def function(self, text: str) -> str: ...

    @abstractmethod
    def words(self, text: str) -> str: ...

    @abstractmethod
    def row(self, *parts: str) -> str: ...

    @abstractmethod
    def product(self, left: str, right: str) -> str: ...

    @abstractmethod
    def fraction(self, top: str, bottom: str) -> str: ...

    @abstractmethod
    def scripts(self, base: str, below: str = "", above: str = "") -> str: ...

    @abstractmethod
    def limits(self, text: str, below: str, above: str = "") -> str:
        """A large operator: ∑, ∏, min or max."""

    @abstractmethod
    def root(self, body: str) -> str: ...

    @abstractmethod
    def bar(self, body: str) -> str: ...

    @abstractmethod
    def fenced(self, left: str, body: str, right: str) -> str: ...

    @abstractmethod
    def cases(self, rows: Sequence[tuple[str, str]]) -> str: ...

    @abstractmethod
    def line(self, pieces: Sequence[str]) -> str:
        """A whole formula, which may be broken between its pieces."""


class MathML(Notation):
    def name(self, text: str) -> str:
        return f"<mi>{escape(text)}</mi>"

    def number(self, text: str) -> str:
        return f"<mn>{escape(text)}</mn>"

    def operator(self, text: str) -> str:
        return f"<mo>{escape(text)}</mo>"

    def function(self, text: str) -> str:
        return f'<mi mathvariant="normal">{escape(text)}</mi>'

    def words(self, text: str) -> str:
        return f"<mtext>{escape(text).replace(' ', '&#160;')}</mtext>"

    def row(self, *parts: str) -> str:
        return f"<mrow>{''.join(parts)}</mrow>"

    def product(self, left: str, right: str) -> str:
        return self.row(left, '<mspace width=".17em"></mspace>', right)

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        tag = "msubsup" if below and above else "msub" if below else "msup"
        return f"<{tag}>{base}{below}{above}</{tag}>"

    def limits(self, text: str, below: str, above: str = "") -> str:
        tag = "munderover" if above else "munder"
        return f"<{tag}>{self.operator(text)}{below}{above}</{tag}>"

    def root(self, body: str) -> str:
        return f"<msqrt>{body}</msqrt>"

    def bar(self, body: str) -> str:
        return f'<mover accent="true">{body}<mo stretchy="false">¯</mo></mover>'

    def fenced(self, left: str, body: str, right: str) -> str:
        rigid = "" if re.search("<(mfrac|munder|mtable)", body) else ' stretchy="false"'
        return self.row(f"<mo{rigid}>{left}</mo>", body, f"<mo{rigid}>{right}</mo>")

    def cases(self, rows: Sequence[tuple[str, str]]) -> str:
        cells = "".join(f"<mtr><mtd>{value}</mtd><mtd>{condition}</mtd></mtr>" for value, condition in rows)
        return self.row("<mo>{</mo>", f"<mtable>{cells}</mtable>")

    def line(self, pieces: Sequence[str]) -> str:
        """Browsers do not break a formula, so each piece is one of its own."""
        return "<wbr>".join(f'<math displaystyle="true">{piece}</math>' for piece in pieces)


class Latex(Notation):
    _SIGNS = SYMBOLS | {"⟹": r"\Rightarrow", "…": r"\dots", "∑": r"\sum", "∏": r"\prod", ",": r",\allowbreak"}
    _SIGNS |= {"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "{": r"\{", "}": r"\}"}
    _SIGNS |= {
        "mod": r"\bmod",
        "min": r"\min",
        "max": r"\max",
        "ℝ": r"\mathbf{R}",
        "ℤ": r"\mathbf{Z}",
        "′": "'",
    }
    _SIGNS |= {"ħ": r"\hbar", "ℏ": r"\hbar", "ℵ": r"\aleph", "ı": r"\imath", "ȷ": r"\jmath"}
    _TALL = re.compile(r"\\(frac|sum|prod|begin|max_|min_)")
    _UNBROKEN = 110  # characters of source; TeX cannot break a line between \left and \right

    def name(self, text: str) -> str:
        letters = [self._letter(letter) for letter in re.findall(".[\u0300-\u036f]*", text)]
        return rf"\mathit{{{''.join(letters)}}}" if len(letters) > 1 else "".join(letters)

    def _letter(self, letter: str) -> str:
        """One character with its accents."""
        if letter in self._SIGNS:
            return f"{{{self._SIGNS[letter]}}}"
        if letter.isascii() and letter.isalnum():
            return letter
        parts = unicodedata.normalize("NFD", letter)
        if len(parts) > 1 and parts[-1] in _ACCENTS:
            return f"\\{_ACCENTS[parts[-1]]}{{{self._letter(parts[:-1])}}}"
        if len(letter) == 1 and (plain := skeleton(letter)) != letter:
            # No two names of a claim differ in their font alone, so one that LaTeX lacks can be left out.
            style, body = unicodedata.name(letter), "".join(map(self._letter, plain))
            if "SCRIPT CAPITAL" in style:
                return rf"\mathcal{{{body}}}"
            return rf"\boldsymbol{{{body}}}" if "BOLD" in style or "DOUBLE-STRUCK" in style else body
        return rf"\mbox{{{latex_text(letter)}}}"

    def number(self, text: str) -> str:
        return text

    def operator(self, text: str) -> str:
        return f" {self._SIGNS.get(text, text)} "

    def function(self, text: str) -> str:
        return rf"\operatorname{{{text}}}"

    def words(self, text: str) -> str:
        return r"\allowbreak" * text.startswith(" ") + rf"\text{{{latex_text(text)}}}"

    def row(self, *parts: str) -> str:
        return "".join(parts)

    def product(self, left: str, right: str) -> str:
        return left + (r"\,\allowbreak " if len(left + right) > self._UNBROKEN else r"\,") + right

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        below, above = (script.replace(r",\allowbreak", ",") for script in (below, above))
        if re.search(r"[_^']", base) and not base.rstrip().endswith(")"):
            base = f"{{{base}}}"
        return base + (below and f"_{{{below}}}") + (above and f"^{{{above}}}")

    def limits(self, text: str, below: str, above: str = "") -> str:
        return self.scripts(self._SIGNS[text], below, above) + " "

    def root(self, body: str) -> str:
        return rf"\sqrt{{{body}}}"

    def bar(self, body: str) -> str:
        return rf"\bar{{{body}}}"

    def fenced(self, left: str, body: str, right: str) -> str:
        sizes = ("", "")
        if self._TALL.search(body):
            sizes = (r"\left", r"\right") if len(body) <= self._UNBROKEN else (r"\biggl", r"\biggr")
        left, right = (self._SIGNS[sign] + " " if sign in self._SIGNS else sign for sign in (left, right))
        return sizes[0] + left + body + sizes[1] + right

    def cases(self, rows: Sequence[tuple[str, str]]) -> str:
        if any(len(value + when) > 2 * self._UNBROKEN for value, when in rows):  # a row cannot be broken
            return r"\bigl(" + r";\allowbreak ".join(value + when for value, when in rows) + r"\bigr)"
        body = r"\\ ".join(f"{{{value}}} & {when}" for value, when in rows)
        return rf"\begin{{cases}}{body}\end{{cases}}"

    def line(self, pieces: Sequence[str]) -> str:
        formula = re.sub(" +(?=[ ,])", "", "".join(pieces)).strip()
        if len(formula) < 60:  # the source is for a referee to edit, so a short one stays plain
            formula = formula.replace(r",\allowbreak", ",")
        return rf"$\displaystyle {formula}$" if self._TALL.search(formula) else f"${formula}$"
