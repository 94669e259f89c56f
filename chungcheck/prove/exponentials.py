"""exp and log as symbols. The laws exp(s + t) = exp(s)*exp(t) and log(x*y) = log(x) + log(y) are built in."""

import math
from collections import defaultdict
from fractions import Fraction

from flint import fmpq, fmpq_mat, fmpz

from chungcheck.prove.formulas import NEGATIVE, POSITIVE, SIGNS, YES, Formula, Inequality, joined
from chungcheck.prove.knowledge import Knowledge
from chungcheck.prove.terms import Monomial, Term, number, polynomial

_ZERO, _ONE = number(0), number(1)
_HIGHEST_POWER = 12
_OPS = {signs: op for op, signs in SIGNS.items()}


class Exponentials:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.graph: dict[Term, Term] = {_ZERO: _ONE}  # t, and exp(t)
        self.arguments: dict[Term, Term] = {}  # of the symbols that stand for an exp
        self._basis: list[Term] = []  # arguments that are independent over the rationals
        self._logarithms: dict[Term, Term] = {}

    def exp(self, t: Term) -> Term:
        if t not in self.graph:
            scales = self._combination(t)
            if scales is None:
                self._basis.append(t)
            if scales is None or any(max(abs(q), Fraction(q.denominator)) > _HIGHEST_POWER for q in scales):
                self.graph[t] = self._symbol(t)
            else:
                self.graph[t] = self._product(scales)
        return self.graph[t]

    def _symbol(self, t: Term) -> Term:
        value = self.known.symbol(("exp", t))
        self.arguments[value] = t
        self.known.add(Inequality(value, POSITIVE))
        self._same_sign(t, value - 1)
        return value

    def _same_sign(self, source: Term, target: Term) -> None:
        if signs := _OPS.get(self.known.signs(source)):
            self.known.add(self.known.compare(target, signs, _ZERO))

    def _product(self, scales: list[Fraction]) -> Term:
        """What the whole powers of the basis leave over is a root."""
        degree = math.lcm(*(scale.denominator for scale in scales))
        value, rest, radicand = _ONE, _ZERO, _ONE
        for argument, scale in zip(self._basis, scales, strict=True):
            value *= self.graph[argument] ** math.floor(scale)
            rest += argument * number(scale % 1)
            radicand *= self.graph[argument] ** int(scale % 1 * degree) if degree <= _HIGHEST_POWER else _ONE
        if degree == 1:
            return value
        root = self._symbol(rest)
        self.known.add(self.known.compare(root**degree, "=", radicand) if degree <= _HIGHEST_POWER else YES)
        return value * root

    def _combination(self, t: Term) -> list[Fraction] | None:
        """Rational multiples of the basis that add up to t."""
        if not t.symbols <= frozenset().union(*(argument.symbols for argument in self._basis)):
            return None
        terms, common = [*self._basis, t], _ONE
        for term in terms:
            common *= (term * common).denominator
        columns = [(term * common).monomials for term in terms]
        rows = [[c.get(monomial, Fraction(0)) for c in columns] for monomial in set().union(*columns)]
        reduced, rank = fmpq_mat([[fmpq(q.numerator, q.denominator) for q in row] for row in rows]).rref()
        if rank > len(self._basis):
            return None
        return [Fraction(int(reduced[row, rank].p), int(reduced[row, rank].q)) for row in range(rank)]

    def log(self, x: Term) -> Term:
        """`x` must be known to be positive."""
        total = self._summed(x)
        self.graph.setdefault(total, x)
        self._same_sign(x - 1, total)
        return total

    def _summed(self, x: Term) -> Term:
        scale, factors = x.factors()
        signs = [self.known.signs(factor) for factor, _ in factors]
        if not all(sign in (POSITIVE, NEGATIVE) for sign in signs):
            return self._logarithm(x)
        total = _ZERO
        for (factor, power), sign in zip(factors, signs, strict=True):
            total += self._logarithm(factor * min(sign)) * power
        for whole, direction in ((abs(scale.numerator), 1), (scale.denominator, -1)):
            for prime, power in fmpz(whole).factor() if whole < 2**64 else [(whole, 1)]:
                total += self._logarithm(number(int(prime))) * (int(power) * direction)
        return total

    def _logarithm(self, x: Term) -> Term:
        if x in self.arguments:
            return self.arguments[x]
        if x not in self._logarithms:
            t = self._logarithms[x] = self.known.symbol(("log", x))
            self._basis.append(t)
            self.graph[t] = x
        return self._logarithms[x]

    def in_logarithms(self, inequality: Inequality) -> Formula:
        """Two positive sides compare as their logarithms do. `YES` if it has no such sides."""
        logged = self.symbols.union(*(x.symbols for x in self._logarithms))
        if not inequality.symbols & logged or len(inequality.polynomial.monomials) == 1:
            return YES
        for a, b, signs in filter(None, (self._two_sides(inequality), inequality.sides)):
            for flip in (1, -1):
                if all(self.known.signs(side * flip) == POSITIVE for side in (a, b)):
                    return self.known.compare(self._summed(a / b) * flip, _OPS[signs], _ZERO)
        return YES

    def _two_sides(self, inequality: Inequality) -> tuple[Term, Term, frozenset[int]] | None:
        exponentials = self.symbols
        groups: defaultdict[Monomial, dict[Monomial, Fraction]] = defaultdict(dict)
        for monomial, scale in inequality.polynomial.monomials.items():
            groups[tuple(pair for pair in monomial if pair[0] in exponentials)][monomial] = scale
        if len(groups) != 2:
            return None
        a, b = map(polynomial, groups.values())
        return a, -b, inequality.signs

    @property
    def symbols(self) -> frozenset[int]:
        return frozenset().union(*(value.symbols for value, t in self.arguments.items() if t.symbols))

    def both_ways(self, inequality: Inequality) -> Formula:
        return joined("and", [inequality, self.in_logarithms(inequality)])
