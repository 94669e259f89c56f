"""Parsing one statement, with a hint for each mistake that people commonly make."""

import re
import unicodedata
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from chungcheck.language import limits
from chungcheck.language.characters import plain_symbols
from chungcheck.language.errors import ClaimError
from chungcheck.language.lines import KEYWORDS, Line
from chungcheck.language.names import NORM

Syntax = Tree[Token]

DECIMAL_POINT = "write a decimal point, as in `0.5`, and no separator between thousands"
_NAME = "a name has letters, digits and `_`: `xstar`, `αbar`, `log_plus`"
_EXAMPLES = {
    "declaration": "a declaration reads `real x, y > 0` or `integer K in [1, 100]`",
    "definition": "a definition reads `let c = 2`, `let f(x) = x^2` or `let alpha[k] = 1/k`",
    "quantified": "a condition reads `a[k] <= 1/k for k in 1..K`",
    "values": "a point reads `known c = 2, q = 1/2, a[0] = 1`",
    "setup": "a name and its options read `run sgd(step = 1/L, steps = K)`",
}
# What stands before the error, what stands at it, and what to tell the user.
_HINTS = [
    ("", r"\\", "LaTeX commands are not read: write `alpha` or `α`, `a/b`, `<=` and `*`"),
    (r"_", r"[{(]", "write an element with square brackets, as in `a[k+1]`"),
    (r"for\s+\w+\s*(in|∈)\s*", r"[\[{]", "write `for k in 0..K`"),
    ("", r"[{}]", "group with round brackets, as in `x^(k+1)` and `max(a, b)`"),
    ("", r"[‖∥]|\|\|\w+(\[.*?\])?\|\|", NORM),
    (r"^\s*\w+", r"[₊₋⁺⁻*^]\S?\s*\([\w\s,]*\)\s*=", _NAME),
    (r"[ₐ-ₜᵢ-ᵪⱼ]", r"[₊₋]\w", "write an element with square brackets, as in `a[k+1]`"),
    ("", r"[₊₋]", f"{_NAME}; a positive part is `max(x, 0)`"),
    ("", r"\|", "write `abs(x)` for an absolute value, and `or` between conditions"),
    ("", r"\$", "LaTeX is not read: leave out the dollar signs"),
    ("", r"&", "write `and`"),
    ("", r"¬", "write `not`"),
    ("", r"—", "write `-` for a minus sign"),
    ("", r"[∑∏]", "write `sum(a[i] for i in 1..K)` or `prod(a[i] for i in 1..K)`"),
    ("", r"[⌊⌈]", "write `floor(x)` or `ceil(x)`"),
    ("", r"∀", "end the line with `for k in 0..K`"),
    ("", r"[≲≳≪≫≈∼]", "write the constant out, or state a rate: `show a[K] = O(1/K)`"),
    ("", r"!", "write `prod(i for i in 1..n)` for a factorial"),
    ("", r"[ℝℕℤ]", "write `real x`, `real x > 0` or `integer K >= 1`"),
    ("", r"[⁺⁽⁻]", "write a power with `^`, as in `x^(k+1)`, and a positive part as `max(x, 0)`"),
    (r"√\s*\S*", r"[\^√⁰¹²³⁴-⁹]", "show with brackets how far the root reaches: `√(x^2)` or `(√x)^2`"),
    (r"(?<!\w)(log|ln|exp|sqrt|sin|cos)[\s²³]+", "", "write `log(x)`, and `log(x)^2` for its square"),
    (r"/", r"/", "a comment starts with `#`; write `floor(a/b)` for a whole quotient"),
    ("", r"[.,;]\s*(\Z|for\s)", "leave out the punctuation"),
    (
        r"^\s*(\w+\s*,\s*)*\w+",
        r"['*¯ˆ˜]\s*(\Z|[,<>=]|in\b)",
        _NAME,
    ),
    ("", r"%", "write `k mod N` for a remainder; a comment starts with `#`"),
    ("", r":=", "write `=`"),
    (r"=", r"=", "equality is a single `=`"),
    (r"=", r"[<>]", "write `<=`, `>=` or `implies`"),
    (r"\d(,\d+)?", r",\s*\d|_\d", DECIMAL_POINT),
    (r"\d\s", r"\d{3}", DECIMAL_POINT),
    (r"[<>=≤≥].*", r",\s*\w+\s*([<>=≤≥∈]|in\b)", "give each its own line"),
    ("", r"\.\.\.|…", "a range has two dots, as in `1..K`"),
    (r"for\s+\w+\s*", r"=|[<>≤≥]", "write `for k in 0..K`"),
    (r"for\s+(all|each|every)\s+", "", "write `for k in 0..K`"),
    (r"\n\s+", rf"({'|'.join(KEYWORDS)})\s", "an indented line continues the one before: remove the indent"),
    (r"(?<!\w)(in|if|then|else|for|and|or|not|mod|implies)\s*", r"[\w(]", ""),
    (
        r"[\w)\]]\s*",
        r"(?!(in|if|then|else|for)\b)[\w(√]",
        "there is no implicit product: write `2*x`, `a*(b + c)`",
    ),
    (
        r"(^|[-+*/^(,√<>=≤≥≠\d)]|\b(if|then|else|and|or|not|implies))\s*",
        r"\[",
        "square brackets are for elements: group with round ones",
    ),
]


@cache
def _parser() -> Lark:
    start = list(_EXAMPLES)
    return Lark.open_from_package(
        "chungcheck.language",
        "grammar.lark",
        parser="lalr",
        lexer="basic",
        start=start,
        propagate_positions=True,
    )


def parse(line: Line, start: str) -> Syntax:
    try:
        tree = _parser().parse(plain_symbols(line.text), start=start)
    except UnexpectedInput as error:
        raise _explained(error, line, start) from None
    level = [tree]
    for _ in range(limits.NESTING):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level or _bracket_depth(line.text) > limits.NESTING:
        raise ClaimError(f"an expression may nest {limits.NESTING} levels deep", line.at())
    return tree


def _bracket_depth(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        deepest = max(deepest, depth)
    return deepest


def _explained(error: UnexpectedInput, line: Line, start: str) -> ClaimError:
    offset = error.pos_in_stream or 0
    if isinstance(error, UnexpectedCharacters):
        name = "" if error.char.isascii() else f" ({unicodedata.name(error.char, 'unnamed').lower()})"
        message = f"unexpected character `{error.char}`{name}"
    elif isinstance(error, UnexpectedToken) and error.token.type != "$END":
        message = f"unexpected `{error.token[:40]}`"
    else:
        message, offset = "the statement ends too early", len(line.text)
    before, after = plain_symbols(line.text[max(offset - 80, 0) : offset]), plain_symbols(line.text[offset:])
    hints = (
        hint for left, right, hint in _HINTS if re.search(rf"(?:{left})\Z", before) and re.match(right, after)
    )
    hint = next(hints, "")
    if not hint and start != "declaration" and line.text.count("(") != line.text.count(")"):
        hint = "the round brackets do not match"
    return ClaimError(message, line.at(offset), hint or _EXAMPLES[start])
