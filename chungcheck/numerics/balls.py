"""Arb balls: every result contains the true value."""

from contextlib import AbstractContextManager
from fractions import Fraction

from flint import arb, ctx, fmpq

from chungcheck.numerics.arithmetic import ONE, ROOTS, Arithmetic, Number, PiTimes, Unresolved, fraction


class Balls(Arithmetic):
    def precision(self) -> AbstractContextManager[object]:
        manager: AbstractContextManager[object] = ctx.workprec(self.bits)
        return manager

    def _from_rational(self, x: Number) -> Number:
        return arb(x)

    def _call(self, function: str, *args: Number) -> Number:
        value = arb.cos_pi_fmpq(*args) if function == "cos_pi" else getattr(arb, function)(*args)
        if not value.is_finite():
            raise Unresolved
        return value

    def _floor(self, x: Number) -> int:
        whole = x.floor().unique_fmpz()
        if whole is None:
            raise Unresolved
        return int(whole)

    def _between(self, a: Number, b: Number) -> Number:
        return a.union(b)

    # Shortcuts past the general cases, for what a long run does at nearly every step.
    def add(self, a: Number, b: Number) -> Number:
        if type(a) is PiTimes or type(b) is PiTimes:
            return super().add(a, b)
        x = a + b
        return x if type(x) is arb or x.height_bits() <= self.exact_bits else arb(x)

    def sub(self, a: Number, b: Number) -> Number:
        if type(a) is PiTimes or type(b) is PiTimes:
            return super().sub(a, b)
        x = a - b
        return x if type(x) is arb or x.height_bits() <= self.exact_bits else arb(x)

    def mul(self, a: Number, b: Number) -> Number:
        if not ((type(a) is arb or (type(a) is fmpq and a)) and (type(b) is arb or (type(b) is fmpq and b))):
            return super().mul(a, b)
        x = a * b
        return x if type(x) is arb or x.height_bits() <= self.exact_bits else arb(x)

    def div(self, a: Number, b: Number) -> Number:
        divides = b > _NOUGHT if type(b) is arb else type(b) is fmpq and b
        if not (divides and (type(a) is arb or (type(a) is fmpq and a))):
            return super().div(a, b)
        x = a / b
        return x if type(x) is arb or x.height_bits() <= self.exact_bits else arb(x)

    def pow(self, a: Number, b: Number) -> Number:
        if type(b) is arb or (type(b) is fmpq and b.q >= (2 if type(a) is arb else ROOTS)):
            base = arb(a) if type(a) is fmpq and a != ONE else a
            if type(base) is arb and base > _NOUGHT and abs(exponent := base.log() * b) < _MODERATE:
                return exponent.exp()
        return super().pow(a, b)

    def ends(self, x: Number) -> tuple[Fraction, Fraction]:
        """Rationals below and above `x`; the same one twice if `x` is rational."""
        if (value := fraction(x)) is not None:
            return value, value
        ball = self.inexact(x)
        if not abs(ball) < _HUGE:
            raise Unresolved
        return _rational(ball.lower(), -1), _rational(ball.upper(), 1)


_NOUGHT, _MODERATE, _HUGE = arb(0), arb(2**30), arb(2) ** 8192


def _rational(point: Number, outward: int) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    if exponent < -40_000:  # too small to write out
        return Fraction(outward, 2**20_000) if mantissa * outward > 0 else Fraction(0)
    return mantissa * Fraction(2) ** exponent
