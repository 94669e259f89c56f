"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim iag-theorem-1-zero-table
# title Cyclic IAG from a table of zeros, with the constant of a filled table
# source Derived here: a false variant
# real h1
# real h2
# real v1
# assume h1/2 + h2/2 > 0
# real x0
# let N = 2
# let L = max(abs(h1), abs(h2))
# let μ = h1/2 + h2/2
# let r0 = (h1/2 + h2/2)*x0*x0/2
# let κ = L/μ
# integer τ >= N
# integer K > τ
# let α = 1/(16*L*τ)
# let ρ = 1 - 1/(64*τ*κ)
# assume K >= 0
# assume τ >= 2
# let i[k] = 1 + k mod 2
# sequence x
# sequence m1
# sequence m2
# assume x[0] = x0
# assume x[k + 1] = (if i[k] = 1 then x[k] - α*(m2[k]/2 + h1*x[k]/2) else x[k] - α*(m1[k]/2 + h2*x[k]/2)) for k in 0..K - 1
# assume m1[0] = -v1
# assume m1[k + 1] = (if i[k] = 1 then h1*x[k] else m1[k]) for k in 0..K - 1
# assume m2[0] = v1
# assume m2[k + 1] = (if i[k] = 1 then m2[k] else h2*x[k]) for k in 0..K - 1
# let r[k] = (h1/2 + h2/2)*x[k]*x[k]/2
# show slides: r[K] <= ρ^K*r0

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


def mod(x, y): return x - y * floor(Real(x) / y)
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
h1 = Real("1")
h2 = Real("1")
v1 = Real("1")
x0 = Real("0")
τ = Real("2")
K = Real("3")
x = Sequence({})
m1 = Sequence({})
m2 = Sequence({})

# The definitions.
def N(): return Real(2)
def L(): return max(abs(h1), abs(h2))
def μ(): return h1/2 + h2/2
def r0(): return (h1/2 + h2/2)*x0*x0/2
def κ(): return L()/μ()
def α(): return 1/(16*L()*τ)
def ρ(): return 1 - 1/(64*τ*κ())
def i(k): return 1 + mod(k, 2)
def r(k): return (h1/2 + h2/2)*x.at(k)*x.at(k)/2

# What is not given above follows its recursion with equality.
x.follows(0, lambda: x0)
[x.follows(k + 1, lambda k=k: x.at(k) - α()*(m2.at(k)/2 + h1*x.at(k)/2) if i(k) == 1 else x.at(k) - α()*(m1.at(k)/2 + h2*x.at(k)/2)) for k in span(0, K - 1)]
m1.follows(0, lambda: -v1)
[m1.follows(k + 1, lambda k=k: h1*x.at(k) if i(k) == 1 else m1.at(k)) for k in span(0, K - 1)]
m2.follows(0, lambda: v1)
[m2.follows(k + 1, lambda k=k: m2.at(k) if i(k) == 1 else h2*x.at(k)) for k in span(0, K - 1)]

# The hypotheses.
require(x.at(0) == x0, 'assume x[0] = x0')
require(all(x.at(k + 1) == (x.at(k) - α()*(m2.at(k)/2 + h1*x.at(k)/2) if i(k) == 1 else x.at(k) - α()*(m1.at(k)/2 + h2*x.at(k)/2)) for k in span(0, K - 1)), 'assume x[k + 1] = (if i[k] = 1 then x[k] - α*(m2[k]/2 + h1*x ...')
require(m1.at(0) == -v1, 'assume m1[0] = -v1')
require(all(m1.at(k + 1) == (h1*x.at(k) if i(k) == 1 else m1.at(k)) for k in span(0, K - 1)), 'assume m1[k + 1] = (if i[k] = 1 then h1*x[k] else m1[k]) for ...')
require(m2.at(0) == v1, 'assume m2[0] = v1')
require(all(m2.at(k + 1) == (m2.at(k) if i(k) == 1 else h2*x.at(k)) for k in span(0, K - 1)), 'assume m2[k + 1] = (if i[k] = 1 then m2[k] else h2*x[k]) for ...')
require(h1/2 + h2/2 > 0, 'assume h1/2 + h2/2 > 0')
require(K >= 0, 'assume K >= 0')
require(τ >= 2, 'assume τ >= 2')
require(τ >= N() and floor(τ) == τ, 'integer τ >= N')
require(K > τ and floor(K) == K, 'integer K > τ')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_():
    left, right = r(K), ρ()**K*r0()
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false:', 'r[K] <= ρ^K*r0')
    print("  left side ", mp.nstr(left.x, 10))
    print("  right side", mp.nstr(right.x, 10))
    print("  difference", mp.nstr((left - right).x, 10))
conclusion_()
