"""Rational functions of numbered symbols."""

from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

SYMBOLS = 96
_MOST_MONOMIALS = 3000
_RING = fmpq_mpoly_ctx.get(("x", SYMBOLS), "degrevlex")
Monomial = tuple[tuple[int, int], ...]  # each symbol with its power


class TooHard(Exception):
    """The prover gives up. That says nothing about the claim."""


class Term:
    """In lowest terms. Whoever divides must know that the divisor is never 0, so that a term always has a value."""

    def __init__(self, above: Any, below: Any = None) -> None:
        if below is None:
            below = _RING.constant(1)
        elif not below.is_one():
            common = above.gcd(below) * below.leading_coefficient()
            above, below = above / common, below / common
        if len(above) + len(below) > _MOST_MONOMIALS:
            raise TooHard
        self._above, self._below = above, below

    @cached_property
    def _key(self) -> tuple[str, str]:
        return str(self._above), str(self._below)

    def __repr__(self) -> str:
        return "({})/({})".format(*self._key)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._key == other._key

    def __add__(self, other: Term | int) -> Term:
        other = other if isinstance(other, Term) else number(other)
        if self._below == other._below:
            return Term(self._above + other._above, self._below)
        return Term(self._above * other._below + other._above * self._below, self._below * other._below)

    def __neg__(self) -> Term:
        return Term(-self._above, self._below)

    def __sub__(self, other: Term | int) -> Term:
        return self + -other

    def __mul__(self, other: Term | int) -> Term:
        other = other if isinstance(other, Term) else number(other)
        return Term(self._above * other._above, self._below * other._below)

    def __truediv__(self, other: Term) -> Term:
        return Term(self._above * other._below, self._below * other._above)

    def __pow__(self, power: int) -> Term:
        above, below = (self._above, self._below) if power >= 0 else (self._below, self._above)
        if len(above) + len(below) > 2 and abs(power) * (above.total_degree() + below.total_degree()) > 64:
            raise TooHard
        return Term(above ** abs(power), below ** abs(power))

    @property
    def numerator(self) -> Term:
        return Term(self._above)

    @property
    def denominator(self) -> Term:
        return Term(self._below)

    @cached_property
    def constant(self) -> Fraction | None:
        if not (self._above.is_constant() and self._below.is_one()):
            return None
        return self.monomials.get((), Fraction(0))

    @cached_property
    def monomials(self) -> dict[Monomial, Fraction]:
        """Of the numerator."""
        present = [symbol for symbol, degree in enumerate(self._above.degrees()) if degree > 0]
        return {
            tuple((s, int(powers[s])) for s in present if powers[s]): Fraction(int(scale.p), int(scale.q))
            for powers, scale in self._above.terms()
        }

    @cached_property
    def symbols(self) -> frozenset[int]:
        own = frozenset(symbol for monomial in self.monomials for symbol, _ in monomial)
        return own if self._below.is_one() else own | self.denominator.symbols

    def factors(self) -> tuple[Fraction, list[tuple[Term, int]]]:
        """A constant, and irreducible polynomials with their powers, negative in the denominator."""
        return _factors(self)


@lru_cache(maxsize=20_000)
def _factors(term: Term) -> tuple[Fraction, list[tuple[Term, int]]]:
    (scale, above), (divisor, below) = term._above.factor(), term._below.factor()
    scale /= divisor
    parts = [(Term(part), int(power)) for part, power in above]
    return Fraction(int(scale.p), int(scale.q)), parts + [(Term(part), -int(power)) for part, power in below]


@lru_cache(maxsize=1024)
def number(value: Fraction | int) -> Term:
    return Term(_RING.constant(fmpq(value.numerator, value.denominator)))


@lru_cache(maxsize=SYMBOLS)
def symbol(index: int) -> Term:
    if index >= SYMBOLS:
        raise TooHard
    return Term(_RING.gen(index))


def polynomial(monomials: dict[Monomial, Fraction]) -> Term:
    result = number(0)
    for monomial, scale in monomials.items():
        part = number(scale)
        for index, power in monomial:
            part *= symbol(index) ** power
        result += part
    return result
