"""Numbers and points in a few characters, for every kind of report."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby

from mpmath import mp

from chungcheck.language.claim import Claim, Key
from chungcheck.language.points import named
from chungcheck.language.printing import number_text
from chungcheck.numerics.arithmetic import Number
from chungcheck.numerics.measure import Reading
from chungcheck.result import Peak

_LISTED = 8  # elements of one sequence


def ratio_text(value: float | None) -> str:
    """With enough digits to tell it from 1, up to a point."""
    if value is None:
        return "-"
    distance = abs(value - 1)
    return f"{value:.{min(max(4, 2 - math.floor(math.log10(distance))), 12 if value > 1 else 6) if distance else 4}g}"


def peak_text(peak: Peak) -> str:
    return "~" * (not peak.confirmed) + ratio_text(peak.value)


def sides_text(reading: Reading) -> tuple[str, str]:
    """The left and the right side, with enough digits to tell them apart."""
    digits = min(8 - math.floor(math.log10(abs(reading.margin) or 1)), 60)
    sides = mp.nstr(reading.small, digits), mp.nstr(reading.large, digits)
    return (sides[1], sides[0]) if ">" in reading.link.op else sides


def short(value: Number) -> str:
    return str(mp.nstr(value, 7)).removesuffix(".0")


def indices_text(indices: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {index}" for name, index in indices.items())


def point_text(claim: Claim, point: Mapping[Key, Fraction], exact: bool = True) -> str:
    parts = []
    for name, group in groupby(named(claim, point).items(), key=lambda item: item[0].partition("[")[0]):
        items = [
            f"{key} = {number_text(value) if exact else short(mp.fdiv(*value.as_integer_ratio()))}"
            for key, value in group
        ]
        if len(items) > _LISTED:
            items[_LISTED - 2 : -1] = [f"... ({len(items) - _LISTED + 1:,} more of {name})"]
        parts += items
    return ", ".join(parts)
