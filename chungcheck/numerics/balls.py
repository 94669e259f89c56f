"""Arb balls: every result contains the true value."""

from contextlib import AbstractContextManager
from fractions import Fraction

from flint import arb, ctx, fmpq

from chungcheck.numerics.arithmetic import Arithmetic, Number, Unresolved, fraction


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
        return a + b if (type(a), type(b)) in _WITH_A_BALL else super().add(a, b)

    def sub(self, a: Number, b: Number) -> Number:
        return a - b if (type(a), type(b)) in _WITH_A_BALL else super().add(a, self.neg(b))

    def mul(self, a: Number, b: Number) -> Number:
        stays_exact = (type(a) is fmpq and not a) or (type(b) is fmpq and not b)
        return a * b if (type(a), type(b)) in _WITH_A_BALL and not stays_exact else super().mul(a, b)

    def pow(self, a: Number, b: Number) -> Number:
        if type(a) is arb and (type(b) is arb or (type(b) is fmpq and b.q != 1)) and a > _NOUGHT:
            exponent = a.log() * b
            if abs(exponent) < _MODERATE:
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
_WITH_A_BALL = {(arb, arb), (arb, fmpq), (fmpq, arb)}


def _rational(point: Number, outward: int) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    if exponent < -40_000:  # too small to write out
        return Fraction(outward, 2**20_000) if mantissa * outward > 0 else Fraction(0)
    return mantissa * Fraction(2) ** exponent
