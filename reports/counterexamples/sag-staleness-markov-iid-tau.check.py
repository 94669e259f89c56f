"""Shows a counterexample to the statement below, as it was typed. It needs Python and mpmath, and nothing else."""

# claim sag-staleness-markov-iid-tau
# title Markov draws with the τ that was chosen for IID draws
# source Derived here: a false variant
# let N = 2
# real switch in (0, 1]
# real δ in (0, 1)
# integer K >= 1
# let τ = ceil(8*N/3*log(N*K/δ))
# assume K > τ
# assume 1 - switch >= 0
# assume switch >= 0
# sequence miss
# assume τ >= 1
# sequence alive1
# sequence alive2
# sequence begins1
# sequence begins2
# assume begins1[k] = (if k = 0 then 1/2 else alive2[k]*switch) for k in 0..K - 1
# assume alive1[0] = 0
# assume alive1[k + 1] = alive1[k]*(1 - switch) + begins1[k] - (if k + 1 >= τ then begins1[k + 1 - τ]*(1 - switch)^(τ - 1) else 0) for k in 0..K - 1
# assume begins2[k] = (if k = 0 then 1/2 else alive1[k]*switch) for k in 0..K - 1
# assume alive2[0] = 0
# assume alive2[k + 1] = alive2[k]*(1 - switch) + begins2[k] - (if k + 1 >= τ then begins2[k + 1 - τ]*(1 - switch)^(τ - 1) else 0) for k in 0..K - 1
# assume miss[0] = 0
# assume miss[k + 1] = miss[k] + (if k + 1 >= τ then begins1[k + 1 - τ]*(1 - switch)^(τ - 1) else 0) + (if k + 1 >= τ then begins2[k + 1 - τ]*(1 - switch)^(τ - 1) else 0) for k in 0..K - 1
# show miss[K] <= δ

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


def ceil(x): return -floor(-x)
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
switch = Real("0.01")
δ = Real("1/2")
K = Real("27")
miss = Sequence({})
alive1 = Sequence({})
alive2 = Sequence({})
begins1 = Sequence({})
begins2 = Sequence({})

# The definitions.
def N(): return Real(2)
def τ(): return ceil(8*N()/3*log(N()*K/δ))

# What is not given above follows its recursion with equality.
[begins1.follows(k, lambda k=k: Real(1)/2 if k == 0 else alive2.at(k)*switch) for k in span(0, K - 1)]
alive1.follows(0, lambda: 0)
[alive1.follows(k + 1, lambda k=k: alive1.at(k)*(1 - switch) + begins1.at(k) - (begins1.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0)) for k in span(0, K - 1)]
[begins2.follows(k, lambda k=k: Real(1)/2 if k == 0 else alive1.at(k)*switch) for k in span(0, K - 1)]
alive2.follows(0, lambda: 0)
[alive2.follows(k + 1, lambda k=k: alive2.at(k)*(1 - switch) + begins2.at(k) - (begins2.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0)) for k in span(0, K - 1)]
miss.follows(0, lambda: 0)
[miss.follows(k + 1, lambda k=k: miss.at(k) + (begins1.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0) + (begins2.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0)) for k in span(0, K - 1)]

# The hypotheses.
require(all(begins1.at(k) == (Real(1)/2 if k == 0 else alive2.at(k)*switch) for k in span(0, K - 1)), 'assume begins1[k] = (if k = 0 then 1/2 else alive2[k]*switch ...')
require(alive1.at(0) == 0, 'assume alive1[0] = 0')
require(all(alive1.at(k + 1) == alive1.at(k)*(1 - switch) + begins1.at(k) - (begins1.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0) for k in span(0, K - 1)), 'assume alive1[k + 1] = alive1[k]*(1 - switch) + begins1[k] - ...')
require(all(begins2.at(k) == (Real(1)/2 if k == 0 else alive1.at(k)*switch) for k in span(0, K - 1)), 'assume begins2[k] = (if k = 0 then 1/2 else alive1[k]*switch ...')
require(alive2.at(0) == 0, 'assume alive2[0] = 0')
require(all(alive2.at(k + 1) == alive2.at(k)*(1 - switch) + begins2.at(k) - (begins2.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0) for k in span(0, K - 1)), 'assume alive2[k + 1] = alive2[k]*(1 - switch) + begins2[k] - ...')
require(miss.at(0) == 0, 'assume miss[0] = 0')
require(all(miss.at(k + 1) == miss.at(k) + (begins1.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0) + (begins2.at(k + 1 - τ())*(1 - switch)**(τ() - 1) if k + 1 >= τ() else 0) for k in span(0, K - 1)), 'assume miss[k + 1] = miss[k] + (if k + 1 >= τ then begins1[k ...')
require(K > τ(), 'assume K > τ')
require(1 - switch >= 0, 'assume 1 - switch >= 0')
require(switch >= 0, 'assume switch >= 0')
require(τ() >= 1, 'assume τ >= 1')
require(switch > 0 and switch <= 1, 'real switch in (0, 1]')
require(δ > 0 and δ < 1, 'real δ in (0, 1)')
require(K >= 1 and floor(K) == K, 'integer K >= 1')
print("Every hypothesis holds.")

# The conclusion.
def conclusion_():
    left, right = miss.at(K), δ
    require(not (left <= right), "the conclusion holds")
    print('The conclusion is false:', 'miss[K] <= δ')
    print("  left side ", mp.nstr(left.x, 11))
    print("  right side", mp.nstr(right.x, 11))
    print("  difference", mp.nstr((left - right).x, 11))
conclusion_()
