"""mpmath's floating point: the reference for trajectories and ratios, but never a certificate."""

from contextlib import AbstractContextManager

from mpmath import mp, mpf

from chungcheck.numerics.arithmetic import Arithmetic, Number


class Reals(Arithmetic):
    def precision(self) -> AbstractContextManager[object]:
        manager: AbstractContextManager[object] = mp.workprec(self.bits)
        return manager

    def _from_rational(self, x: Number) -> Number:
        return mp.fdiv(int(x.p), int(x.q))

    def _call(self, function: str, *args: Number) -> Number:
        if function == "cos_pi":
            return mp.cospi(self._from_rational(args[0]))
        return mpf(mp.pi) if function == "pi" else getattr(mp, function)(*args)

    def _floor(self, x: Number) -> int:
        return int(mp.floor(x))

    def _between(self, a: Number, b: Number) -> Number:
        return a
