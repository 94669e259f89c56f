"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim thm-3.10-proof
# title The estimate of the exponential term of Theorem 3.10
# source Jiang, Li, Milzarek, Qiu, arXiv 2406.05637, section B.1
# integer K >= 1
# integer N >= 1
# real L > 0
# real μ > 0
# real σ > 0
# real A > 0
# real θ in [1/2, 1]
# let ϱ_r = θ/(3*θ - 1)
# let ζbar_r = max(2*θ - 1, (L^2*σ^2/μ)^(1/(2*θ)))
# let ξbar_r = θ*μ*ζbar_r^(2*θ - 1)/2
# let Nθ = N^(1 - 1/(2*θ))
# let αbar_r = if A = 0 then min((Nθ/ξbar_r)^ϱ_r, 1/(2*L)) else min((θ*(2*θ - 1)^(2*θ - 1)*μ*N^(1/(2*θ))/(A*L^2))^θ, (Nθ/ξbar_r)^ϱ_r, 1/(2*L))
# real α in (0, αbar_r]
# real p > 0
# real β in (0, K)
# assume p >= ϱ_r
# assume K/log(K/β) >= 2*p*log(sqrt(N)*K)/(θ*ξbar_r*α^(1/ϱ_r))*Nθ
# assume K >= 2*β
# show half: 1 - (β/K)^(p/ϱ_r) <= 1/2

import sys
from functools import total_ordering
from math import prod

from mpmath import mp

mp.dps = 600
TIE = mp.mpf("1e-450")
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
def log(x): return Real(0 if x == 1 else mp.log(Real(x).x))
def whole(x): return int(floor(x).x)
def span(first, last): return map(Real, range(whole(first), whole(last) + 1))
def require(condition, text): condition or sys.exit("NOT a counterexample: " + text)


# The counterexample.
K = Real("100")
N = Real("1")
L = Real("1/2")
μ = Real("1")
σ = Real("1")
A = Real("1")
θ = Real("1/2")
α = Real("1")
p = Real("1")
β = Real("49")

# The definitions.
def ρ_r(): return θ/(3*θ - 1)
def ζbar_r(): return max(2*θ - 1, (L**2*σ**2/μ)**(1/(2*θ)))
def ξbar_r(): return θ*μ*ζbar_r()**(2*θ - 1)/2
def Nθ(): return N**(1 - 1/(2*θ))
def αbar_r(): return min((Nθ()/ξbar_r())**ρ_r(), 1/(2*L)) if A == 0 else min(min((θ*(2*θ - 1)**(2*θ - 1)*μ*N**(1/(2*θ))/(A*L**2))**θ, (Nθ()/ξbar_r())**ρ_r()), 1/(2*L))

# The hypotheses.
require(p >= ρ_r(), 'assume p >= ϱ_r')
require(K/log(K/β) >= 2*p*log(sqrt(N)*K)/(θ*ξbar_r()*α**(1/ρ_r()))*Nθ(), 'assume K/log(K/β) >= 2*p*log(sqrt(N)*K)/(θ*ξbar_r*α^(1/ϱ_r))*Nθ')
require(K >= 2*β, 'assume K >= 2*β')
require(K >= 1 and floor(K) == K, 'integer K >= 1')
require(N >= 1 and floor(N) == N, 'integer N >= 1')
require(L > 0, 'real L > 0')
require(μ > 0, 'real μ > 0')
require(σ > 0, 'real σ > 0')
require(A > 0, 'real A > 0')
require(θ >= Real(1)/2 and θ <= 1, 'real θ in [1/2, 1]')
require(α > 0 and α <= αbar_r(), 'real α in (0, αbar_r]')
require(p > 0, 'real p > 0')
require(β > 0 and β < K, 'real β in (0, K)')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_():
    left, right = 1 - (β/K)**(p/ρ_r()), Real(1)/2
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false:', '1 - (β/K)^(p/ϱ_r) <= 1/2')
    print("  left side ", mp.nstr(left.x, 13))
    print("  right side", mp.nstr(right.x, 13))
    print("  difference", mp.nstr((left - right).x, 13))
conclusion_()
