"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim eq-3
# title The recursion (2), unrolled
# source Jiang, Li, Milzarek, Qiu, arXiv 2406.05637, section 1, (3)
# integer K >= 0
# sequence s > 0
# sequence t > 0
# sequence a > 0
# assume a[k + 1] <= (1 - 1/s[k])*a[k] + 1/t[k] for k in 0..K
# show a[K + 1] <= a[0]*prod(1 - 1/s[k] for k in 0..K) + sum(prod(1 - 1/s[i] for i in k + 1..K)/t[k] for k in 0..K)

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
s = Sequence({0: "1", 1: "1/2"})
t = Sequence({0: "1", 1: "1/2"})
a = Sequence({0: "1", 1: "1/2"})

# What is not given above follows its recursion with equality.
[a.follows(k + 1, lambda k=k: (1 - 1/s.at(k))*a.at(k) + 1/t.at(k)) for k in span(0, K)]

# The hypotheses.
require(all(a.at(k + 1) <= (1 - 1/s.at(k))*a.at(k) + 1/t.at(k) for k in span(0, K)), 'assume a[k + 1] <= (1 - 1/s[k])*a[k] + 1/t[k] for k in 0..K')
require(K >= 0 and floor(K) == K, 'integer K >= 0')
require(all(value > 0 for value in list(s.values.values())), 'sequence s > 0')
require(all(value > 0 for value in list(t.values.values())), 'sequence t > 0')
require(all(value > 0 for value in list(a.values.values())), 'sequence a > 0')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_():
    left, right = a.at(K + 1), a.at(0)*prod(1 - 1/s.at(k) for k in span(0, K)) + sum(prod(1 - 1/s.at(i) for i in span(k + 1, K))/t.at(k) for k in span(0, K))
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false:', 'a[K + 1] <= a[0]*prod(1 - 1/s[k] for k in 0..K) + sum(prod(1 ...')
    print("  left side ", mp.nstr(left.x, 11))
    print("  right side", mp.nstr(right.x, 11))
    print("  difference", mp.nstr((left - right).x, 11))
conclusion_()
