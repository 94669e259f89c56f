"""The values of one point, from doubles to fractions."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

import numpy as np

from chungcheck.language.claim import Key
from chungcheck.screen.kernel import Array

_DENOMINATORS = np.arange(1.0, 1001)


class Wishes(Mapping[Key, Fraction]):
    """An element becomes a fraction when it is asked for, since a claim may read a few out of a million."""

    def __init__(self, scalars: Mapping[Key, float], sequences: Mapping[str, Array]) -> None:
        """What is not finite has no wish."""
        self._scalars = {key: _simple(value) for key, value in scalars.items() if math.isfinite(value)}
        self._sequences = sequences
        for name, index in scalars:
            if index is not None and index < len(sequences.get(name, ())):
                sequences[name][index] = np.nan

    def __getitem__(self, key: Key) -> Fraction:
        name, index = key
        values = self._sequences.get(name, ())
        value = float(values[index]) if index is not None and index < len(values) else math.nan
        return Fraction(repr(value)) if math.isfinite(value) else self._scalars[key]

    def __iter__(self) -> Iterator[Key]:
        yield from self._scalars
        for name, values in self._sequences.items():
            yield from ((name, index) for index in np.flatnonzero(np.isfinite(values)).tolist())

    def __len__(self) -> int:
        return len(self._scalars) + sum(int(np.isfinite(values).sum()) for values in self._sequences.values())


def _simple(value: float) -> Fraction:
    """As near as the double itself, but 0.8 for 0.8, and 1/3 for 1/3."""
    if abs(value) < 1e6:
        fits = np.rint(value * _DENOMINATORS) / _DENOMINATORS == value
        if fits[place := int(fits.argmax())]:
            return Fraction(round(value * (place + 1)), place + 1)
    return Fraction(repr(value))
