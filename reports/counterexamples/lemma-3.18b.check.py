"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim lemma-3.18b
# title Gradient descent without noise, θ > 1/2
# source Jiang, Li, Milzarek, Qiu, arXiv 2406.05637, Lemma 3.18, (50)
# real L > 0
# real μ > 0
# real θ in [1/2, 1]
# integer K >= 1
# sequence α in (0, 1/L]
# sequence a >= 0
# assume a[k + 1] <= a[k] - α[k]*μ*a[k]^(2*θ) for k in 0..K - 1
# let bound(y0, total) = if θ = 1/2 then y0*exp(-μ*total) else (y0^(1 - 2*θ) + (2*θ - 1)*μ*total)^(-1/(2*θ - 1))
# assume θ > 1/2
# assume a[0] > 0
# show main: a[k] <= bound(a[0], sum(α[i] for i in 0..K - 1)) for k in 0..K

import sys
from functools import total_ordering
from math import prod

from mpmath import mp

mp.dps = 580
TIE = mp.mpf("1e-435")
sys.setrecursionlimit(10**7)
sys.stdout.reconfigure(errors="backslashreplace")


@total_ordering
class Real:
    """An mpmath number. A sum that cancels to within TIE of its terms is 0, so that 0.1 + 0.2 = 0.3."""

    def __init__(self, x): self.x = x.x if isinstance(x, Real) else mp.mpf(x)
    def __add__(self, y):
        total = self.x + Real(y).x
        return Real(total if abs(total) > TIE * abs(self.x) else 0)
    def __mul__(self, y): return Real(self.x * Real(y).x)
    def __truediv__(self, y): return Real(self.x / Real(y).x)
    def __pow__(self, y): return Real(self.x ** (floor(y) if self < 0 and floor(y) == y else Real(y)).x)
    def __neg__(self): return Real(-self.x)
    def __abs__(self): return Real(abs(self.x))
    def __sub__(self, y): return self + -y
    def __rsub__(self, y): return -self + y
    def __rtruediv__(self, y): return Real(y) / self
    def __rpow__(self, y): return Real(y) ** self
    def __eq__(self, y): return (self - y).x == 0
    def __lt__(self, y): return (self - y).x < 0
    __radd__, __rmul__ = __add__, __mul__


def floor(x):
    nearest = Real(mp.nint(Real(x).x))
    return nearest if nearest <= x else nearest - 1


def exp(x): return Real(mp.exp(Real(x).x))
def whole(x): return int(floor(x).x)
def span(first, last): return map(Real, range(whole(first), whole(last) + 1))
def require(condition, text): condition or sys.exit("NOT a counterexample: " + text)


class Sequence:
    """An element that is not given equals the right side of its recursion."""

    def __init__(self, given): self.values, self.rules = {n: Real(x) for n, x in given.items()}, {}
    def follows(self, n, rule): self.rules.setdefault(whole(n), rule)
    def at(self, n):
        n = whole(n)
        if n not in self.values:
            self.values[n] = Real(self.rules[n]())
        return self.values[n]


# The counterexample.
L = Real("1")
μ = Real("1")
θ = Real("1")
K = Real("1")
α = Sequence({0: "1/2"})
a = Sequence({0: "1"})

# The definitions.
def bound(y0, total): return y0*exp(-μ*total) if θ == Real(1)/2 else (y0**(1 - 2*θ) + (2*θ - 1)*μ*total)**(-1/(2*θ - 1))

# What is not given above follows its recursion with equality.
[a.follows(k + 1, lambda k=k: a.at(k) - α.at(k)*μ*a.at(k)**(2*θ)) for k in span(0, K - 1)]

# The hypotheses.
require(all(a.at(k + 1) <= a.at(k) - α.at(k)*μ*a.at(k)**(2*θ) for k in span(0, K - 1)), 'assume a[k + 1] <= a[k] - α[k]*μ*a[k]^(2*θ) for k in 0..K - 1')
require(θ > Real(1)/2, 'assume θ > 1/2')
require(a.at(0) > 0, 'assume a[0] > 0')
require(L > 0, 'real L > 0')
require(μ > 0, 'real μ > 0')
require(θ >= Real(1)/2 and θ <= 1, 'real θ in [1/2, 1]')
require(K >= 1 and floor(K) == K, 'integer K >= 1')
require(all(value > 0 and value <= 1/L for value in list(α.values.values())), 'sequence α in (0, 1/L]')
require(all(value >= 0 for value in list(a.values.values())), 'sequence a >= 0')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_(k=Real(0)):
    require(0 <= k <= K, "the index is outside its range")
    left, right = a.at(k), bound(a.at(0), Real(sum(α.at(i) for i in span(0, K - 1))))
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false at k = 0:', 'a[k] <= bound(a[0], sum(α[i] for i in 0..K - 1))')
    print("  left side ", mp.nstr(left.x, 11))
    print("  right side", mp.nstr(right.x, 11))
    print("  difference", mp.nstr((left - right).x, 11))
conclusion_()
