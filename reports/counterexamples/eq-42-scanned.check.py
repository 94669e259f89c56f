"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim eq-42-scanned
# title (42) with the factor 2ξ_s
# source Jiang, Li, Milzarek, Qiu, arXiv 2406.05637, Theorem 3.13, (42)
# integer K >= 2
# real L > 0
# real μ > 0
# real σ > 0
# real A >= 0
# real θ in [1/2, 1]
# let ϱ_s = 2*θ/(4*θ - 1)
# let ω_s = 1/(4*θ - 1)
# let ζ_s = max(2*θ - 1, (L*σ^2/(2*μ))^(1/(2*θ)))
# let ξ_s = θ*μ*ζ_s^(2*θ - 1)
# let αbar_s = if A = 0 then min(ξ_s^(-ϱ_s), 1/L) else min((2*θ*(2*θ - 1)^(2*θ - 1)*μ/(A*L))^(2*θ), ξ_s^(-ϱ_s), 1/L)
# let descent(v, s) = (1 + A*L*s^2/2)*v - μ*s*v^(2*θ) + L*σ^2*s^2/2
# real β > 0
# let α = (β*log(K)/K)^ϱ_s
# assume K >= β*log(K)/αbar_s^(1/ϱ_s)
# assume β >= ω_s/ξ_s
# let step[k] = α
# sequence y >= 0
# assume y[k + 1] <= descent(y[k], step[k]) for k in 0..K - 1
# show main: y[K] <= 2*ξ_s*β^ω_s*(log(K)/K)^ω_s + y[0]*K^(-β*ξ_s)
# assume β >= ω_s/αbar_s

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


def log(x): return Real(0 if x == 1 else mp.log(Real(x).x))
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
K = Real("8")
L = Real("1")
μ = Real("1")
σ = Real("4")
A = Real("0")
θ = Real("1/2")
β = Real("2")
y = Sequence({0: "0"})

# The definitions.
def ρ_s(): return 2*θ/(4*θ - 1)
def ω_s(): return 1/(4*θ - 1)
def ζ_s(): return max(2*θ - 1, (L*σ**2/(2*μ))**(1/(2*θ)))
def ξ_s(): return θ*μ*ζ_s()**(2*θ - 1)
def αbar_s(): return min(ξ_s()**(-ρ_s()), 1/L) if A == 0 else min(min((2*θ*(2*θ - 1)**(2*θ - 1)*μ/(A*L))**(2*θ), ξ_s()**(-ρ_s())), 1/L)
def descent(v, s): return (1 + A*L*s**2/2)*v - μ*s*v**(2*θ) + L*σ**2*s**2/2
def α(): return (β*log(K)/K)**ρ_s()
def step(k): return α()

# What is not given above follows its recursion with equality.
[y.follows(k + 1, lambda k=k: descent(y.at(k), step(k))) for k in span(0, K - 1)]

# The hypotheses.
require(all(y.at(k + 1) <= descent(y.at(k), step(k)) for k in span(0, K - 1)), 'assume y[k + 1] <= descent(y[k], step[k]) for k in 0..K - 1')
require(K >= β*log(K)/αbar_s()**(1/ρ_s()), 'assume K >= β*log(K)/αbar_s^(1/ϱ_s)')
require(β >= ω_s()/ξ_s(), 'assume β >= ω_s/ξ_s')
require(β >= ω_s()/αbar_s(), 'assume β >= ω_s/αbar_s')
require(K >= 2 and floor(K) == K, 'integer K >= 2')
require(L > 0, 'real L > 0')
require(μ > 0, 'real μ > 0')
require(σ > 0, 'real σ > 0')
require(A >= 0, 'real A >= 0')
require(θ >= Real(1)/2 and θ <= 1, 'real θ in [1/2, 1]')
require(β > 0, 'real β > 0')
require(all(value >= 0 for value in list(y.values.values())), 'sequence y >= 0')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_():
    left, right = y.at(K), 2*ξ_s()*β**ω_s()*(log(K)/K)**ω_s() + y.at(0)*K**(-β*ξ_s())
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false:', 'y[K] <= 2*ξ_s*β^ω_s*(log(K)/K)^ω_s + y[0]*K^(-β*ξ_s)')
    print("  left side ", mp.nstr(left.x, 11))
    print("  right side", mp.nstr(right.x, 11))
    print("  difference", mp.nstr((left - right).x, 11))
conclusion_()
