"""What every arithmetic shares: where an operation is defined, and when its result is exact.

A number is a rational, a rational multiple of pi, or the subclass's own inexact type. Rationals stay exact
until they pass `exact_bits`.
"""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

Number = Any
ZERO, ONE = fmpq(0), fmpq(1)
# cos(n*pi/6), at the only angles where the cosine of a rational multiple of pi is rational.
_COSINES = {0: ONE, 2: ONE / 2, 3: ZERO, 4: -ONE / 2, 6: -ONE, 8: -ONE / 2, 9: ZERO, 10: ONE / 2}
ROOTS = 64  # below this degree, a root is tried in rationals
# Beyond these, Arb aborts the process and mpmath does not return.
_LARGEST_EXPONENT = 2**62
_LARGEST_WHOLE = 2**4096


class Undefined(Exception):
    """The expression has no value at this point."""


class Unresolved(Exception):
    """This precision cannot tell."""


@dataclass(frozen=True, slots=True)
class PiTimes:
    factor: Any  # a rational, never 0


def exact(value: Fraction | int) -> Number:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Number) -> Fraction | None:
    """The value, if it is known to be rational."""
    return Fraction(int(value.p), int(value.q)) if type(value) is fmpq else None


class Arithmetic(ABC):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.exact_bits = 8 * bits

    @abstractmethod
    def precision(self) -> AbstractContextManager[object]:
        """Must be entered while this arithmetic is in use."""

    @abstractmethod
    def _from_rational(self, x: Number) -> Number: ...

    @abstractmethod
    def _call(self, function: str, *args: Number) -> Number:
        """pi, exp, log, sqrt, sin or cos of inexact numbers, or cos_pi of a rational."""

    @abstractmethod
    def _floor(self, x: Number) -> int: ...

    @abstractmethod
    def _between(self, a: Number, b: Number) -> Number:
        """Stands for a number that lies between `a` and `b`."""

    def inexact(self, x: Number) -> Number:
        kind = type(x)
        if kind is fmpq:
            return self._from_rational(x)
        return self._from_rational(x.factor) * self._call("pi") if kind is PiTimes else x

    def sign(self, x: Number) -> int | None:
        """None if it cannot be told. A ball answers False to a comparison that it cannot decide."""
        if type(x) is PiTimes:
            x = x.factor
        if type(x) is fmpq:
            x = x.p  # comparing fractions is slow
        return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None

    def known_sign(self, x: Number) -> int:
        sign = self.sign(x)
        if sign is None:
            raise Unresolved
        return sign

    def whole(self, x: Number) -> int | None:
        """The value as an integer, or None if it is none."""
        if type(x) is fmpq:
            return int(x.p) if x.q == 1 else None
        below = self.floor(x)
        return None if self.known_sign(self.sub(x, below)) else int(below.p)

    def _kept(self, x: Number) -> Number:
        return x if x.height_bits() <= self.exact_bits else self._from_rational(x)

    def _moderate(self, x: Number) -> Number:
        x = self.inexact(x)
        if not abs(x) < _LARGEST_WHOLE:
            raise Unresolved
        return x

    def pi(self) -> Number:
        return PiTimes(ONE)

    def neg(self, a: Number) -> Number:
        return PiTimes(-a.factor) if type(a) is PiTimes else -a

    def add(self, a: Number, b: Number) -> Number:
        if type(a) is type(b):
            if type(a) is PiTimes:
                return self.mul(self.add(a.factor, b.factor), self.pi())
            return self._kept(a + b) if type(a) is fmpq else a + b
        if type(a) is PiTimes or type(b) is PiTimes:
            for first, second in ((a, b), (b, a)):
                if type(first) is fmpq and not first:
                    return second
        return self.inexact(a) + self.inexact(b)

    def sub(self, a: Number, b: Number) -> Number:
        return self.add(a, self.neg(b))

    def mul(self, a: Number, b: Number) -> Number:
        if type(b) is fmpq:
            a, b = b, a
        if type(a) is fmpq:
            if type(b) is fmpq:
                return self._kept(a * b)
            if not a:
                return ZERO
            if type(b) is PiTimes and a.height_bits() + b.factor.height_bits() <= self.exact_bits:
                return PiTimes(a * b.factor)
        return self.inexact(a) * self.inexact(b)

    def div(self, a: Number, b: Number) -> Number:
        if not self.known_sign(b):
            raise Undefined("division by zero")
        if type(b) is fmpq:
            return self.mul(a, 1 / b)
        if type(a) is type(b) is PiTimes:
            return self.div(a.factor, b.factor)
        return ZERO if type(a) is fmpq and not a else self.inexact(a) / self.inexact(b)

    def mod(self, a: Number, b: Number) -> Number:
        return self.sub(a, self.mul(b, self.floor(self.div(a, b))))

    def pow(self, a: Number, b: Number) -> Number:
        if type(b) is fmpq and b.q == 1 and abs(b) < 2**20:
            return self._whole_power(a, int(b.p))
        sign = self.known_sign(a)
        if sign == 0:
            return self._whole_power(ZERO, self.known_sign(b))
        if sign < 0:
            whole = self.whole(b)
            if whole is None:
                raise Undefined("a fractional power of a negative number")
            size = self.pow(self.neg(a), b)
            return self.neg(size) if whole % 2 else size
        if type(a) is type(b) is fmpq and b.q < ROOTS:
            root = self._rational_root(a, int(b.q))
            if root is not None and abs(b.p) < 2**20:
                return self._whole_power(root, int(b.p))
        return self.exp(self.mul(b, self.log(a)))

    def _whole_power(self, a: Number, n: int) -> Number:
        if n <= 0:
            return self._whole_power(self.div(ONE, a), -n) if n else ONE
        if n == 1:
            return a
        if type(a) is fmpq and (a.height_bits() - 1) * n <= self.exact_bits:
            return self._kept(a**n)
        a = self.inexact(a)
        if self.sign(a) is None:  # Arb's own power of such a ball is nan
            half = self._whole_power(a, n // 2)
            return half * half * a if n % 2 else half * half
        return a**n

    def _rational_root(self, a: Number, n: int) -> Number | None:
        above = a.p.root(n)
        if above**n != a.p:
            return None
        below = a.q.root(n)
        return fmpq(above, below) if below**n == a.q else None

    def sqrt(self, a: Number) -> Number:
        if self.known_sign(a) < 0:
            raise Undefined("the square root of a negative number")
        root = self._rational_root(a, 2) if type(a) is fmpq else None
        return self._call("sqrt", self.inexact(a)) if root is None else root

    def exp(self, a: Number) -> Number:
        if type(a) is fmpq and not a:
            return ONE
        a = self.inexact(a)
        if abs(a) < _LARGEST_EXPONENT:
            return self._call("exp", a)
        if a < -_LARGEST_EXPONENT // 2:
            return self._between(self.inexact(ZERO), self.exp(fmpq(-_LARGEST_EXPONENT // 2)))
        raise Unresolved

    def log(self, a: Number) -> Number:
        if self.known_sign(a) <= 0:
            raise Undefined("the logarithm of a number that is not positive")
        return ZERO if type(a) is fmpq and a == 1 else self._call("log", self.inexact(a))

    def log2(self, a: Number) -> Number:
        if type(a) is fmpq and a > 0:
            power = a.p.bit_length() - a.q.bit_length()
            if a == fmpq(2) ** power:
                return fmpq(power)
        return self.div(self.log(a), self.log(fmpq(2)))

    def cos(self, a: Number) -> Number:
        if type(a) is not PiTimes:
            return ONE if type(a) is fmpq and not a else self._call("cos", self._moderate(a))
        return self._cos_pi(a.factor)

    def sin(self, a: Number) -> Number:
        if type(a) is not PiTimes:
            return ZERO if type(a) is fmpq and not a else self._call("sin", self._moderate(a))
        return self._cos_pi(a.factor - ONE / 2)

    def _cos_pi(self, turns: Number) -> Number:
        sixths = turns * 6
        value = _COSINES.get(int(sixths.p % 12)) if sixths.q == 1 else None
        return self._call("cos_pi", turns) if value is None else value

    def abs(self, a: Number) -> Number:
        return PiTimes(abs(a.factor)) if type(a) is PiTimes else abs(a)

    def floor(self, a: Number) -> Number:
        return fmpq(a.floor() if type(a) is fmpq else self._floor(self._moderate(a)))

    def ceil(self, a: Number) -> Number:
        return -self.floor(self.neg(a))

    def max(self, a: Number, b: Number) -> Number:
        sign = self.sign(self.sub(a, b))
        if sign is None:
            return self._between(self.inexact(a), self.inexact(b))
        return a if sign >= 0 else b

    def min(self, a: Number, b: Number) -> Number:
        return self.neg(self.max(self.neg(a), self.neg(b)))
