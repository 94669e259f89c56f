"""The exact room that the assumptions leave for one value."""

import math
from dataclasses import dataclass
from fractions import Fraction

# A wish is a value, or minus or plus infinity for the lowest or the highest one that is admitted.
Wish = Fraction | float
LOWEST, HIGHEST = -math.inf, math.inf
_DIGITS = 24


def magnitude(value: Fraction) -> int:
    """The exponent of the leading decimal digit."""
    guess = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    return guess + (abs(value) >= Fraction(10) ** (guess + 1)) - (abs(value) < Fraction(10) ** guess)


def rounded(value: Fraction, digits: int, direction: int = 0) -> Fraction:
    """To so many significant digits: down (-1), up (1) or to the nearest."""
    if not value:
        return value
    unit = Fraction(10) ** (magnitude(value) + 1 - digits)
    return unit * (round, math.ceil, math.floor)[direction](value / unit)


def snapped(value: Fraction, digits: int) -> Fraction:
    """A small fraction if one agrees with it to so many digits, and otherwise a short decimal."""
    small = value.limit_denominator(10**digits // 3 + 1)
    return small if abs(small - value) * 10 ** (2 * digits) < abs(value) else rounded(value, digits)


@dataclass(frozen=True)
class Room:
    low: Fraction | None
    high: Fraction | None
    low_open: bool = False
    high_open: bool = False
    integer: bool = False

    def __contains__(self, value: Fraction) -> bool:
        above = self.low is None or (value > self.low if self.low_open else value >= self.low)
        below = self.high is None or (value < self.high if self.high_open else value <= self.high)
        return above and below and (value.denominator == 1 or not self.integer)

    def nearest(self, wish: Wish) -> Fraction | None:
        """The admitted value next to a wish, or None if there is no room."""
        if isinstance(wish, Fraction):
            wish = Fraction(round(wish)) if self.integer else wish
            if wish in self:
                return wish
        upward = wish == LOWEST or (self.low is not None and wish <= self.low)
        end, other = (self.low, self.high) if upward else (self.high, self.low)
        sign = 1 if upward else -1
        if end is None:
            end = Fraction(0) if other is None else other - sign * (1 + abs(other))
        if self.integer:
            whole = Fraction(math.ceil(end) if upward else math.floor(end))
            candidates = [whole, whole + sign]
        else:
            scale = abs(end) or (min(abs(other), Fraction(1)) if other else Fraction(1))
            short = end.numerator.bit_length() + end.denominator.bit_length() < 8 * _DIGITS
            inside = rounded(end + sign * scale / 10**12, _DIGITS, sign)
            candidates = [end if short else rounded(end, _DIGITS, sign), end, inside]
            candidates += [] if other is None else [(end + other) / 2]
        return next((value for value in candidates if value in self), None)
