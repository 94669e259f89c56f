"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim cor-2.6
# title Forgetting the initial condition
# source Jiang, Li, Milzarek, Qiu, arXiv 2406.05637, Corollary 2.6
# integer K >= 1
# sequence a
# sequence b
# sequence s >= 1
# sequence r > 0
# let t[k] = s[k]/r[k]
# assume a[k + 1] <= (1 - 1/s[k])*a[k] + 1/t[k] for k in 0..K
# real λ > 0
# sequence u
# assume convex: r[j] >= r[k] + u[k]/t[k]*(b[j] - b[k]) for j in 0..K + 1 for k in 0..K + 1
# assume (b[k + 1] - b[k])*u[k] >= -1 + 1/λ for k in 0..K - 1
# let bound(k) = λ*r[k + 1] + max(a[0]/r[0] - λ, 0)*prod(1 - 1/λ/(s[i] - 1 + 1/λ) for i in 0..k)*r[k + 1]
# show main: a[k + 1] <= bound(k) for k in 0..K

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
K = Real("1")
a = Sequence({0: "1"})
b = Sequence({0: "0", 1: "1/2", 2: "0.9"})
s = Sequence({0: "1", 1: "1", 2: "1"})
r = Sequence({0: "1", 1: "1/2", 2: "0.1"})
λ = Real("2")
u = Sequence({0: "-1", 1: "-2", 2: "-10"})

# The definitions.
def t(k): return s.at(k)/r.at(k)
def bound(k): return λ*r.at(k + 1) + max(a.at(0)/r.at(0) - λ, 0)*prod(1 - 1/λ/(s.at(i) - 1 + 1/λ) for i in span(0, k))*r.at(k + 1)

# What is not given above follows its recursion with equality.
[a.follows(k + 1, lambda k=k: (1 - 1/s.at(k))*a.at(k) + 1/t(k)) for k in span(0, K)]

# The hypotheses.
require(all(a.at(k + 1) <= (1 - 1/s.at(k))*a.at(k) + 1/t(k) for k in span(0, K)), 'assume a[k + 1] <= (1 - 1/s[k])*a[k] + 1/t[k] for k in 0..K')
require(all(r.at(j) >= r.at(k) + u.at(k)/t(k)*(b.at(j) - b.at(k)) for j in span(0, K + 1) for k in span(0, K + 1)), 'assume convex: r[j] >= r[k] + u[k]/t[k]*(b[j] - b[k]) for j  ...')
require(all((b.at(k + 1) - b.at(k))*u.at(k) >= -1 + 1/λ for k in span(0, K - 1)), 'assume (b[k + 1] - b[k])*u[k] >= -1 + 1/λ for k in 0..K - 1')
require(K >= 1 and floor(K) == K, 'integer K >= 1')
require(all(value >= 1 for value in list(s.values.values())), 'sequence s >= 1')
require(all(value > 0 for value in list(r.values.values())), 'sequence r > 0')
require(λ > 0, 'real λ > 0')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_(k=Real(1)):
    require(0 <= k <= K, "the index is outside its range")
    left, right = a.at(k + 1), bound(k)
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false at k = 1:', 'a[k + 1] <= bound(k)')
    print("  left side ", mp.nstr(left.x, 11))
    print("  right side", mp.nstr(right.x, 11))
    print("  difference", mp.nstr((left - right).x, 11))
conclusion_()
