"""Carrying a point over to a longer run, or to a claim with other ranges."""

from collections.abc import Mapping
from fractions import Fraction

from chungcheck.domain.build import Chooser, granting
from chungcheck.language.claim import Key


def continuing(point: Mapping[Key, Fraction]) -> Chooser:
    """Chooses the nearest admitted point. A free sequence goes on with its last value."""
    last = {key[0]: point[key] for key in sorted(point, key=lambda key: key[1] or 0)}
    return granting(point, last)
