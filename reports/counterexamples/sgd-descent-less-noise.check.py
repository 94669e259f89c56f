"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim sgd-descent-less-noise
# title One step of SGD, with the noise term cut by 1%
# source Derived here: a false variant of Lemma 3.5(a), which shows that its noise term is sharp
# real h1
# real h2
# real v1
# assume h1/2 + h2/2 > 0
# real x0
# let L = h1/2 + h2/2
# let μ = h1/2 + h2/2
# let θ = 1/2
# let A = 2*((if ((h1/2 - h2/2)*v1/2 - (h2/2 - h1/2)*v1/2)^2 = 0 then 1 else 2)*(((h1/2 - h2/2)^2/2 + (h2/2 - h1/2)^2/2)/(h1/2 + h2/2)))
# let σ = sqrt((if ((h1/2 - h2/2)*v1/2 - (h2/2 - h1/2)*v1/2)^2 = 0 then 1 else 2)*v1^2)
# let descent(v, s) = (1 + A*L*s^2/2)*v - μ*s*v^(2*θ) + L*σ^2*s^2/2
# real α in (0, 1/L]
# integer K >= 1
# assume K >= 0
# sequence E_xx
# sequence E_x
# assume E_xx[0] = x0^2
# assume E_xx[k + 1] = ((1 - α*h1)^2/2 + (1 - α*h2)^2/2)*E_xx[k] + ((1 - α*h2)*(α*v1)/2 + α*v1*(1 - α*h2)/2 - (1 - α*h1)*(α*v1)/2 - α*v1*(1 - α*h1)/2)*E_x[k] + (α*v1)^2 for k in 0..K - 1
# assume E_x[0] = x0
# assume E_x[k + 1] = (1 - α*h1/2 - α*h2/2)*E_x[k] for k in 0..K - 1
# let y[k] = (h1/2/2 + h2/2/2)*E_xx[k]
# show lemma: y[k + 1] <= descent(y[k], α) - L*σ^2*α^2/200 for k in 0..K - 1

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


def sqrt(x): return Real(mp.sqrt(Real(x).x))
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
α = Real("1")
K = Real("1")
E_xx = Sequence({})
E_x = Sequence({})

# The definitions.
def L(): return h1/2 + h2/2
def μ(): return h1/2 + h2/2
def θ(): return Real(1)/2
def A(): return 2*((1 if ((h1/2 - h2/2)*v1/2 - (h2/2 - h1/2)*v1/2)**2 == 0 else 2)*(((h1/2 - h2/2)**2/2 + (h2/2 - h1/2)**2/2)/(h1/2 + h2/2)))
def σ(): return sqrt((1 if ((h1/2 - h2/2)*v1/2 - (h2/2 - h1/2)*v1/2)**2 == 0 else 2)*v1**2)
def descent(v, s): return (1 + A()*L()*s**2/2)*v - μ()*s*v**(2*θ()) + L()*σ()**2*s**2/2
def y(k): return (h1/2/2 + h2/2/2)*E_xx.at(k)

# What is not given above follows its recursion with equality.
E_xx.follows(0, lambda: x0**2)
[E_xx.follows(k + 1, lambda k=k: ((1 - α*h1)**2/2 + (1 - α*h2)**2/2)*E_xx.at(k) + ((1 - α*h2)*(α*v1)/2 + α*v1*(1 - α*h2)/2 - (1 - α*h1)*(α*v1)/2 - α*v1*(1 - α*h1)/2)*E_x.at(k) + (α*v1)**2) for k in span(0, K - 1)]
E_x.follows(0, lambda: x0)
[E_x.follows(k + 1, lambda k=k: (1 - α*h1/2 - α*h2/2)*E_x.at(k)) for k in span(0, K - 1)]

# The hypotheses.
require(E_xx.at(0) == x0**2, 'assume E_xx[0] = x0^2')
require(all(E_xx.at(k + 1) == ((1 - α*h1)**2/2 + (1 - α*h2)**2/2)*E_xx.at(k) + ((1 - α*h2)*(α*v1)/2 + α*v1*(1 - α*h2)/2 - (1 - α*h1)*(α*v1)/2 - α*v1*(1 - α*h1)/2)*E_x.at(k) + (α*v1)**2 for k in span(0, K - 1)), 'assume E_xx[k + 1] = ((1 - α*h1)^2/2 + (1 - α*h2)^2/2)*E_xx[ ...')
require(E_x.at(0) == x0, 'assume E_x[0] = x0')
require(all(E_x.at(k + 1) == (1 - α*h1/2 - α*h2/2)*E_x.at(k) for k in span(0, K - 1)), 'assume E_x[k + 1] = (1 - α*h1/2 - α*h2/2)*E_x[k] for k in 0..K - 1')
require(h1/2 + h2/2 > 0, 'assume h1/2 + h2/2 > 0')
require(K >= 0, 'assume K >= 0')
require(α > 0 and α <= 1/L(), 'real α in (0, 1/L]')
require(K >= 1 and floor(K) == K, 'integer K >= 1')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_(k=Real(0)):
    require(0 <= k <= K - 1, "the index is outside its range")
    left, right = y(k + 1), descent(y(k), α) - L()*σ()**2*α**2/200
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false at k = 0:', 'y[k + 1] <= descent(y[k], α) - L*σ^2*α^2/200')
    print("  left side ", mp.nstr(left.x, 13))
    print("  right side", mp.nstr(right.x, 13))
    print("  difference", mp.nstr((left - right).x, 13))
conclusion_()
