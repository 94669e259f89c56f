"""What is known in one case of a proof, and the signs that follow from it."""

import time
from collections.abc import Hashable
from fractions import Fraction
from functools import reduce

from chungcheck.prove.formulas import (
    ANY,
    NEGATIVE,
    NO,
    NOUGHT,
    POSITIVE,
    SIGNS,
    YES,
    Formula,
    Inequality,
    Signs,
    joined,
    pieces,
    sign_of,
    times,
)
from chungcheck.prove.solver import solve
from chungcheck.prove.terms import Term, TooHard, number, symbol

_SIGN_SECONDS = 0.04
_SIGN_MONOMIALS, _SIGN_SYMBOLS, _SIGN_CHARACTERS = 12, 5, 600  # beyond these, a sign is left unknown


class Knowledge:
    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.formulas: dict[Formula, None] = {}
        self.symbols: dict[Hashable, Term] = {}
        self.curious = True  # whether signs are worth a call of the solver
        self.whole: set[int] = set()  # the symbols that are integers
        self._signs: dict[Term, Signs] = {}
        self._asked: dict[Term, int] = {}  # how much was known of its symbols when the solver was last asked

    def left(self) -> float:
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise TooHard
        return seconds

    def symbol(self, key: Hashable, whole: bool = False) -> Term:
        if key not in self.symbols:
            self.whole |= {len(self.symbols)} if whole else set()
            self.symbols[key] = symbol(len(self.symbols))
        return self.symbols[key]

    def add(self, formula: Formula) -> None:
        for part in pieces(formula):
            self.formulas[part] = None
            if isinstance(part, Inequality):
                self._signs[part.polynomial] = self._signs.get(part.polynomial, ANY) & part.signs

    def is_whole(self, term: Term) -> bool:
        return (
            term.symbols <= self.whole
            and term.denominator.constant == 1
            and all(scale.denominator == 1 for scale in term.monomials.values())
        )

    def signs(self, term: Term, ask: bool = True) -> Signs:
        """Those that it may have. Without `ask`, the solver is not called."""
        scale, factors = term.factors()
        signs = sign_of(scale)
        for factor, power in factors:
            own = self._factor_signs(factor, ask) - (NOUGHT if power < 0 else frozenset())
            signs = times(signs, own if power % 2 else frozenset(map(abs, own)))
        return signs

    def _factor_signs(self, factor: Term, ask: bool) -> Signs:
        signs = self._signs.get(factor, ANY)
        if len(signs) == 1:
            return signs
        if len(factor.monomials) > 1:
            signs &= self._termwise(factor, ask)
        if len(signs) > 1 and ask and self.curious and len(factor.monomials) <= _SIGN_MONOMIALS:
            related = sum(bool(formula.symbols & factor.symbols) for formula in self.formulas)
            if related > self._asked.get(factor, 0):
                found = self._solved(factor, signs)
                if found and found != signs:
                    self.add(Inequality(factor, found))
                self._asked[factor], signs = related, found
        self._signs[factor] = signs
        return signs

    def _termwise(self, factor: Term, ask: bool) -> Signs:
        each = []
        for monomial, scale in factor.monomials.items():
            parts = (
                self._factor_signs(symbol(index), ask) for index, power in monomial for _ in range(power)
            )
            each.append(reduce(times, parts, sign_of(scale)))
        seen = frozenset().union(*each)
        if {-1, 1} <= seen:
            return ANY
        return seen - NOUGHT if any(0 not in signs for signs in each) else seen

    def _solved(self, factor: Term, signs: Signs) -> Signs:
        near, short = set(factor.symbols), [f for f in self.formulas if len(f.text) < _SIGN_CHARACTERS]
        for _ in range(3):
            for formula in sorted(
                (f for f in short if f.symbols & near), key=lambda f: len(f.symbols - near)
            ):
                if len(near | formula.symbols) <= len(factor.symbols) + _SIGN_SYMBOLS:
                    near |= formula.symbols
        given = [formula for formula in short if formula.symbols <= near]

        def impossible(sign: Signs) -> bool:
            self.left()
            return solve((self._tightened(factor, sign), *given), _SIGN_SECONDS) is False

        for sign in (NEGATIVE, POSITIVE):
            if sign <= signs and len(signs) > 1 and impossible(sign):
                signs -= sign
                break
        return signs - NOUGHT if len(signs) > 1 and 0 in signs and impossible(NOUGHT) else signs

    def compare(self, a: Term, op: str, b: Term) -> Formula:
        """`a op b`, without the factors whose sign is known."""
        difference = a - b
        possible = self.signs(difference, ask=False)
        if possible <= SIGNS[op] or not possible & SIGNS[op]:
            return YES if possible <= SIGNS[op] else NO
        scale, factors = difference.factors()
        largest = max((f for f, power in factors if power > 0), key=lambda f: len(f.monomials), default=None)
        signs, rest, vanishing = times(SIGNS[op], sign_of(scale)), number(1), []
        for factor, power in factors:
            known = self._factor_signs(factor, factor is not largest) - (NOUGHT if power < 0 else frozenset())
            if len(known - NOUGHT) == 1 or not power % 2:
                signs = times(signs, known - NOUGHT) if power % 2 else signs
                vanishing += [factor] if 0 in known else []
            else:
                rest *= factor
        sides = None if vanishing else (a, b, SIGNS[op])
        main = self._tightened(rest, signs, sides) if rest.constant is None else YES if 1 in signs else NO
        if 0 in signs:
            return joined("or", [main, *(Inequality(factor, NOUGHT) for factor in vanishing)])
        return joined("and", [main, *(self._tightened(factor, ANY - NOUGHT) for factor in vanishing)])

    def _tightened(self, term: Term, signs: Signs, sides: tuple[Term, Term, Signs] | None = None) -> Formula:
        """The solver knows only reals. An integer that is above 0 is at least 1."""
        if 0 in signs or not self.is_whole(term):
            return Inequality(term, signs, sides)
        gaps = (Inequality(term - sign, frozenset({0, sign})) for sign in sorted(signs))
        return joined("or", gaps)

    def bound(self, term: Term, low: Fraction, high: Fraction) -> None:
        self.add(
            joined("and", [self.compare(term, ">=", number(low)), self.compare(term, "<=", number(high))])
        )
