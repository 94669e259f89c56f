"""Points as users write them: `{"c": "1/2", "a[0]": 1}`."""

import re
from collections.abc import Mapping
from fractions import Fraction

from chungcheck.language import limits
from chungcheck.language.characters import plain_symbols, skeleton
from chungcheck.language.claim import Claim, Key, key_text
from chungcheck.language.errors import ClaimError
from chungcheck.language.printing import number_text

Values = Mapping[str, Fraction | int | float | str]


def read_key(claim: Claim, text: str) -> Key:
    parts = re.fullmatch(r"\s*([^\[\s]+)\s*(?:\[\s*([0-9]{1,1000})\s*\]\s*)?", text)
    # Python folds the names of keyword arguments, so that ℓ1 arrives as l1.
    names = [name for name in claim.unknowns if parts and skeleton(name) == skeleton(parts[1])]
    if not parts or not names or claim.unknowns[names[0]].sequence != bool(parts[2]):
        known = ", ".join(name + "[0]" * unknown.sequence for name, unknown in claim.unknowns.items())
        raise ClaimError(f"{claim.id} has no variable or element `{text}`", hint=f"its names are {known}")
    return names[0], int(parts[2]) if parts[2] else None


def read_number(value: Fraction | int | float | str) -> Fraction:
    """A float stands for the decimal that it prints as."""
    if isinstance(value, Fraction | int):
        return Fraction(value)
    text = plain_symbols(str(value))
    try:
        if abs(int(text.lower().partition("e")[2] or 0)) <= 10 * limits.LITERAL_DIGITS:
            return Fraction(text)
    except ValueError, ZeroDivisionError:
        pass
    raise ClaimError(f"`{text[:40]}` is not an exact number", hint="write it as 2, 1/3, 0.25 or 1e-6")


def read_point(claim: Claim, values: Values) -> dict[Key, Fraction]:
    return {read_key(claim, text): read_number(value) for text, value in values.items()}


def named(claim: Claim, point: Mapping[Key, Fraction]) -> dict[str, Fraction]:
    """Variables first, in the order of the file."""
    order = {name: (unknown.sequence, place) for place, (name, unknown) in enumerate(claim.unknowns.items())}
    return {key_text(key): point[key] for key in sorted(point, key=lambda key: (order[key[0]], key[1] or 0))}


def exact_point(claim: Claim, point: Mapping[Key, Fraction]) -> dict[str, str]:
    return {name: number_text(value) for name, value in named(claim, point).items()}
