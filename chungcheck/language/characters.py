"""Text as editors save it and as a PDF pastes it."""

import re
import unicodedata

_INVISIBLE = re.compile("[\f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2061\u2066-\u2069\ufeff]")
SUBSCRIPTS = "[₀-₉ₐ-ₜᵢ-ᵪⱼ]+"  # those that a name may have
_BREAK = re.compile("\r\n?|[\n\x85\u2028\u2029]")
# One character for another, so that columns stay true. The grammar knows the last of each group.
_SAME = ["−–‐‑‒-", "·⋅∙×∗*", "÷∕⁄/", "⩽≦≤", "⩾≧≥", "⟹⇒", "∊∈", "′’'", "∆Δ"]
_SYMBOLS = str.maketrans({symbol: group[-1] for group in _SAME for symbol in group[:-1]})
# Greek and Cyrillic letters that print like Latin ones.
_TWINS = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсухіјѕ∆", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyxijsΔ")


def rows_of(text: str) -> list[str]:
    """The lines of a file, with composed accents and without the characters that print as nothing."""
    text = _INVISIBLE.sub("", text).replace("\u0338=", "≠")  # TeX strikes the stroke before the sign
    return _BREAK.split(unicodedata.normalize("NFC", text))


def plain_symbols(formula: str) -> str:
    return formula.translate(_SYMBOLS)


def skeleton(name: str) -> str:
    """The same for names that a reader could take for each other: `µ` and `μ`, `ϑ` and `θ`."""
    # NFKC takes `ϖ` for a form of pi, which no reader does.
    return "ϖ".join(unicodedata.normalize("NFKC", part) for part in name.split("ϖ")).translate(_TWINS)


def as_formula(name: str) -> str | None:
    """What to write for `xⁿ` or `½`, which Unicode counts as words."""
    for place, character in enumerate(name):
        kind = unicodedata.decomposition(character).partition(" ")[0]
        if kind == "<super>":
            return f"{name[:place]}^({skeleton(name[place:])})"
        if kind == "<fraction>":
            return f"({plain_symbols(skeleton(character))})"
    return None
