"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim saga-gradient-error-sag-c
# title The error of SAGA's gradient, with SAG's constant
# source Derived here: a false variant
# real h1
# real h2
# real h3
# real v1
# real v2
# assume h1/3 + h2/3 + h3/3 > 0
# real x0
# let N = 3
# let L = max(abs(h1), abs(h2), abs(h3))
# integer τ >= N
# integer K >= 1
# real α > 0
# let c = 1 - 1/N
# assume K >= 0
# integer sequence wish in [1, 3]
# sequence i
# assume τ >= 3
# sequence age1 <= τ - 1
# sequence age2 <= τ - 1
# sequence age3 <= τ - 1
# assume i[k] = (if (if wish[k] = 1 then age1[k] else if wish[k] = 2 then age2[k] else age3[k]) < age1[k] and age1[k] + 1 + (if age2[k] >= age1[k] then 1 else 0) + (if age3[k] >= age1[k] then 1 else 0) >= τ then (if age3[k] >= age1[k] and age3[k] >= age2[k] then 3 else if age2[k] >= age1[k] and age2[k] >= age3[k] then 2 else 1) else if (if wish[k] = 1 then age1[k] else if wish[k] = 2 then age2[k] else age3[k]) < age2[k] and age2[k] + 1 + (if age1[k] >= age2[k] then 1 else 0) + (if age3[k] >= age2[k] then 1 else 0) >= τ then (if age3[k] >= age1[k] and age3[k] >= age2[k] then 3 else if age1[k] >= age2[k] and age1[k] >= age3[k] then 1 else 2) else if (if wish[k] = 1 then age1[k] else if wish[k] = 2 then age2[k] else age3[k]) < age3[k] and age3[k] + 1 + (if age1[k] >= age3[k] then 1 else 0) + (if age2[k] >= age3[k] then 1 else 0) >= τ then (if age2[k] >= age1[k] and age2[k] >= age3[k] then 2 else if age1[k] >= age2[k] and age1[k] >= age3[k] then 1 else 3) else wish[k]) for k in 0..K - 1
# assume age1[0] = 0
# assume age1[k + 1] = (if i[k] = 1 then 0 else age1[k] + 1) for k in 0..K - 1
# assume age2[0] = 0
# assume age2[k + 1] = (if i[k] = 2 then 0 else age2[k] + 1) for k in 0..K - 1
# assume age3[0] = 0
# assume age3[k + 1] = (if i[k] = 3 then 0 else age3[k] + 1) for k in 0..K - 1
# sequence x
# sequence m1
# sequence m2
# sequence m3
# assume x[0] = x0
# assume x[k + 1] = (if i[k] = 1 then x[k] - α*(m2[k]/3 + m3[k]/3 + h1*x[k] - 2*m1[k]/3) else if i[k] = 2 then x[k] - α*(m1[k]/3 + m3[k]/3 + h2*x[k] - 2*m2[k]/3) else x[k] - α*(m1[k]/3 + m2[k]/3 + h3*x[k] - 2*m3[k]/3)) for k in 0..K - 1
# assume m1[0] = h1*x0
# assume m1[k + 1] = (if i[k] = 1 then h1*x[k] else m1[k]) for k in 0..K - 1
# assume m2[0] = h2*x0
# assume m2[k + 1] = (if i[k] = 2 then h2*x[k] else m2[k]) for k in 0..K - 1
# assume m3[0] = h3*x0
# assume m3[k + 1] = (if i[k] = 3 then h3*x[k] else m3[k]) for k in 0..K - 1
# let g[k] = if i[k] = 1 then m2[k]/3 + m3[k]/3 + h1*x[k] - 2*m1[k]/3 else if i[k] = 2 then m1[k]/3 + m3[k]/3 + h2*x[k] - 2*m2[k]/3 else m1[k]/3 + m2[k]/3 + h3*x[k] - 2*m3[k]/3
# let g_norm[k] = abs(g[k])
# let err[k] = if i[k] = 1 then m2[k]/3 + m3[k]/3 + 2*(h1*x[k])/3 - 2*m1[k]/3 - h2*x[k]/3 - h3*x[k]/3 else if i[k] = 2 then m1[k]/3 + m3[k]/3 + 2*(h2*x[k])/3 - 2*m2[k]/3 - h1*x[k]/3 - h3*x[k]/3 else m1[k]/3 + m2[k]/3 + 2*(h3*x[k])/3 - 2*m3[k]/3 - h1*x[k]/3 - h2*x[k]/3
# let err_norm[k] = abs(err[k])
# show err_norm[k] <= c*L*α*sum(g_norm[j] for j in max(k - τ, 0)..k - 1) for k in 0..K - 1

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
h1 = Real("1")
h2 = Real("1")
h3 = Real("-1")
v1 = Real("0")
v2 = Real("0")
x0 = Real("1")
τ = Real("3")
K = Real("2")
α = Real("1")
wish = Sequence({0: "1", 1: "3"})
i = Sequence({})
age1 = Sequence({})
age2 = Sequence({})
age3 = Sequence({})
x = Sequence({})
m1 = Sequence({})
m2 = Sequence({})
m3 = Sequence({})

# The definitions.
def N(): return Real(3)
def L(): return max(max(abs(h1), abs(h2)), abs(h3))
def c(): return 1 - 1/N()
def g(k): return m2.at(k)/3 + m3.at(k)/3 + h1*x.at(k) - 2*m1.at(k)/3 if i.at(k) == 1 else m1.at(k)/3 + m3.at(k)/3 + h2*x.at(k) - 2*m2.at(k)/3 if i.at(k) == 2 else m1.at(k)/3 + m2.at(k)/3 + h3*x.at(k) - 2*m3.at(k)/3
def g_norm(k): return abs(g(k))
def err(k): return m2.at(k)/3 + m3.at(k)/3 + 2*(h1*x.at(k))/3 - 2*m1.at(k)/3 - h2*x.at(k)/3 - h3*x.at(k)/3 if i.at(k) == 1 else m1.at(k)/3 + m3.at(k)/3 + 2*(h2*x.at(k))/3 - 2*m2.at(k)/3 - h1*x.at(k)/3 - h3*x.at(k)/3 if i.at(k) == 2 else m1.at(k)/3 + m2.at(k)/3 + 2*(h3*x.at(k))/3 - 2*m3.at(k)/3 - h1*x.at(k)/3 - h2*x.at(k)/3
def err_norm(k): return abs(err(k))

# What is not given above follows its recursion with equality.
[i.follows(k, lambda k=k: (3 if age3.at(k) >= age1.at(k) and age3.at(k) >= age2.at(k) else 2 if age2.at(k) >= age1.at(k) and age2.at(k) >= age3.at(k) else 1) if (age1.at(k) if wish.at(k) == 1 else age2.at(k) if wish.at(k) == 2 else age3.at(k)) < age1.at(k) and age1.at(k) + 1 + (1 if age2.at(k) >= age1.at(k) else 0) + (1 if age3.at(k) >= age1.at(k) else 0) >= τ else (3 if age3.at(k) >= age1.at(k) and age3.at(k) >= age2.at(k) else 1 if age1.at(k) >= age2.at(k) and age1.at(k) >= age3.at(k) else 2) if (age1.at(k) if wish.at(k) == 1 else age2.at(k) if wish.at(k) == 2 else age3.at(k)) < age2.at(k) and age2.at(k) + 1 + (1 if age1.at(k) >= age2.at(k) else 0) + (1 if age3.at(k) >= age2.at(k) else 0) >= τ else (2 if age2.at(k) >= age1.at(k) and age2.at(k) >= age3.at(k) else 1 if age1.at(k) >= age2.at(k) and age1.at(k) >= age3.at(k) else 3) if (age1.at(k) if wish.at(k) == 1 else age2.at(k) if wish.at(k) == 2 else age3.at(k)) < age3.at(k) and age3.at(k) + 1 + (1 if age1.at(k) >= age3.at(k) else 0) + (1 if age2.at(k) >= age3.at(k) else 0) >= τ else wish.at(k)) for k in span(0, K - 1)]
age1.follows(0, lambda: 0)
[age1.follows(k + 1, lambda k=k: 0 if i.at(k) == 1 else age1.at(k) + 1) for k in span(0, K - 1)]
age2.follows(0, lambda: 0)
[age2.follows(k + 1, lambda k=k: 0 if i.at(k) == 2 else age2.at(k) + 1) for k in span(0, K - 1)]
age3.follows(0, lambda: 0)
[age3.follows(k + 1, lambda k=k: 0 if i.at(k) == 3 else age3.at(k) + 1) for k in span(0, K - 1)]
x.follows(0, lambda: x0)
[x.follows(k + 1, lambda k=k: x.at(k) - α*(m2.at(k)/3 + m3.at(k)/3 + h1*x.at(k) - 2*m1.at(k)/3) if i.at(k) == 1 else x.at(k) - α*(m1.at(k)/3 + m3.at(k)/3 + h2*x.at(k) - 2*m2.at(k)/3) if i.at(k) == 2 else x.at(k) - α*(m1.at(k)/3 + m2.at(k)/3 + h3*x.at(k) - 2*m3.at(k)/3)) for k in span(0, K - 1)]
m1.follows(0, lambda: h1*x0)
[m1.follows(k + 1, lambda k=k: h1*x.at(k) if i.at(k) == 1 else m1.at(k)) for k in span(0, K - 1)]
m2.follows(0, lambda: h2*x0)
[m2.follows(k + 1, lambda k=k: h2*x.at(k) if i.at(k) == 2 else m2.at(k)) for k in span(0, K - 1)]
m3.follows(0, lambda: h3*x0)
[m3.follows(k + 1, lambda k=k: h3*x.at(k) if i.at(k) == 3 else m3.at(k)) for k in span(0, K - 1)]

# The hypotheses.
require(all(i.at(k) == ((3 if age3.at(k) >= age1.at(k) and age3.at(k) >= age2.at(k) else 2 if age2.at(k) >= age1.at(k) and age2.at(k) >= age3.at(k) else 1) if (age1.at(k) if wish.at(k) == 1 else age2.at(k) if wish.at(k) == 2 else age3.at(k)) < age1.at(k) and age1.at(k) + 1 + (1 if age2.at(k) >= age1.at(k) else 0) + (1 if age3.at(k) >= age1.at(k) else 0) >= τ else (3 if age3.at(k) >= age1.at(k) and age3.at(k) >= age2.at(k) else 1 if age1.at(k) >= age2.at(k) and age1.at(k) >= age3.at(k) else 2) if (age1.at(k) if wish.at(k) == 1 else age2.at(k) if wish.at(k) == 2 else age3.at(k)) < age2.at(k) and age2.at(k) + 1 + (1 if age1.at(k) >= age2.at(k) else 0) + (1 if age3.at(k) >= age2.at(k) else 0) >= τ else (2 if age2.at(k) >= age1.at(k) and age2.at(k) >= age3.at(k) else 1 if age1.at(k) >= age2.at(k) and age1.at(k) >= age3.at(k) else 3) if (age1.at(k) if wish.at(k) == 1 else age2.at(k) if wish.at(k) == 2 else age3.at(k)) < age3.at(k) and age3.at(k) + 1 + (1 if age1.at(k) >= age3.at(k) else 0) + (1 if age2.at(k) >= age3.at(k) else 0) >= τ else wish.at(k)) for k in span(0, K - 1)), 'assume i[k] = (if (if wish[k] = 1 then age1[k] else if wish[ ...')
require(age1.at(0) == 0, 'assume age1[0] = 0')
require(all(age1.at(k + 1) == (0 if i.at(k) == 1 else age1.at(k) + 1) for k in span(0, K - 1)), 'assume age1[k + 1] = (if i[k] = 1 then 0 else age1[k] + 1) f ...')
require(age2.at(0) == 0, 'assume age2[0] = 0')
require(all(age2.at(k + 1) == (0 if i.at(k) == 2 else age2.at(k) + 1) for k in span(0, K - 1)), 'assume age2[k + 1] = (if i[k] = 2 then 0 else age2[k] + 1) f ...')
require(age3.at(0) == 0, 'assume age3[0] = 0')
require(all(age3.at(k + 1) == (0 if i.at(k) == 3 else age3.at(k) + 1) for k in span(0, K - 1)), 'assume age3[k + 1] = (if i[k] = 3 then 0 else age3[k] + 1) f ...')
require(x.at(0) == x0, 'assume x[0] = x0')
require(all(x.at(k + 1) == (x.at(k) - α*(m2.at(k)/3 + m3.at(k)/3 + h1*x.at(k) - 2*m1.at(k)/3) if i.at(k) == 1 else x.at(k) - α*(m1.at(k)/3 + m3.at(k)/3 + h2*x.at(k) - 2*m2.at(k)/3) if i.at(k) == 2 else x.at(k) - α*(m1.at(k)/3 + m2.at(k)/3 + h3*x.at(k) - 2*m3.at(k)/3)) for k in span(0, K - 1)), 'assume x[k + 1] = (if i[k] = 1 then x[k] - α*(m2[k]/3 + m3[k ...')
require(m1.at(0) == h1*x0, 'assume m1[0] = h1*x0')
require(all(m1.at(k + 1) == (h1*x.at(k) if i.at(k) == 1 else m1.at(k)) for k in span(0, K - 1)), 'assume m1[k + 1] = (if i[k] = 1 then h1*x[k] else m1[k]) for ...')
require(m2.at(0) == h2*x0, 'assume m2[0] = h2*x0')
require(all(m2.at(k + 1) == (h2*x.at(k) if i.at(k) == 2 else m2.at(k)) for k in span(0, K - 1)), 'assume m2[k + 1] = (if i[k] = 2 then h2*x[k] else m2[k]) for ...')
require(m3.at(0) == h3*x0, 'assume m3[0] = h3*x0')
require(all(m3.at(k + 1) == (h3*x.at(k) if i.at(k) == 3 else m3.at(k)) for k in span(0, K - 1)), 'assume m3[k + 1] = (if i[k] = 3 then h3*x[k] else m3[k]) for ...')
require(h1/3 + h2/3 + h3/3 > 0, 'assume h1/3 + h2/3 + h3/3 > 0')
require(K >= 0, 'assume K >= 0')
require(τ >= 3, 'assume τ >= 3')
require(τ >= N() and floor(τ) == τ, 'integer τ >= N')
require(K >= 1 and floor(K) == K, 'integer K >= 1')
require(α > 0, 'real α > 0')
require(all(value >= 1 and value <= 3 and floor(value) == value for value in list(wish.values.values())), 'integer sequence wish in [1, 3]')
require(all(value <= τ - 1 for value in list(age1.values.values())), 'sequence age1 <= τ - 1')
require(all(value <= τ - 1 for value in list(age2.values.values())), 'sequence age2 <= τ - 1')
require(all(value <= τ - 1 for value in list(age3.values.values())), 'sequence age3 <= τ - 1')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_(k=Real(1)):
    require(0 <= k <= K - 1, "the index is outside its range")
    left, right = err_norm(k), c()*L()*α*sum(g_norm(j) for j in span(max(k - τ, 0), k - 1))
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false at k = 1:', 'err_norm[k] <= c*L*α*sum(g_norm[j] for j in max(k - τ, 0)..k - 1)')
    print("  left side ", mp.nstr(left.x, 11))
    print("  right side", mp.nstr(right.x, 11))
    print("  difference", mp.nstr((left - right).x, 11))
conclusion_()
