"""Polynomial inequalities, joined by `and` and `or` alone. So replacing a part by `YES` only weakens a formula."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from chungcheck.prove.terms import Term

Signs = frozenset[int]
ANY, POSITIVE, NEGATIVE, NOUGHT = frozenset({-1, 0, 1}), frozenset({1}), frozenset({-1}), frozenset({0})
SIGNS = {
    "<": NEGATIVE,
    "<=": ANY - POSITIVE,
    ">": POSITIVE,
    ">=": ANY - NEGATIVE,
    "=": NOUGHT,
    "!=": ANY - NOUGHT,
}
_OPERATORS = {signs: "distinct" if op == "!=" else op for op, signs in SIGNS.items()}
Model = Mapping[int, Fraction]


def times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


def sign_of(value: Fraction) -> Signs:
    return frozenset({(value > 0) - (value < 0)})


@dataclass(frozen=True)
class Inequality:
    """The polynomial has one of these signs."""

    polynomial: Term
    signs: Signs
    # It says the same as `sides[0] - sides[1]` having one of the signs `sides[2]`.
    sides: tuple[Term, Term, Signs] | None = field(default=None, compare=False)

    @property
    def symbols(self) -> frozenset[int]:
        return self.polynomial.symbols

    @cached_property
    def text(self) -> str:
        """In SMT-LIB."""
        parts = []
        for monomial, scale in self.polynomial.monomials.items():
            size = f"(/ {abs(scale.numerator)}.0 {scale.denominator}.0)"
            factors = "".join(f" x{symbol}" * power for symbol, power in monomial)
            parts.append(f"(* 1.0 {size if scale > 0 else f'(- {size})'}{factors})")
        return f"({_OPERATORS[self.signs]} (+ 0.0 {' '.join(parts)}) 0.0)"

    def holds(self, model: Model) -> bool:
        terms = self.polynomial.monomials.items()
        value = sum(scale * math.prod(model[s] ** power for s, power in powers) for powers, scale in terms)
        return sign_of(Fraction(value)) <= self.signs


@dataclass(frozen=True)
class Junction:
    op: str  # "and" or "or"
    parts: tuple[Formula, ...]

    @cached_property
    def symbols(self) -> frozenset[int]:
        return frozenset().union(*(part.symbols for part in self.parts))

    @cached_property
    def text(self) -> str:
        return f"({self.op} {'true' if self.op == 'and' else 'false'} {' '.join(p.text for p in self.parts)})"

    def holds(self, model: Model) -> bool:
        return (all if self.op == "and" else any)(part.holds(model) for part in self.parts)


Formula = Inequality | Junction
YES, NO = Junction("and", ()), Junction("or", ())


def joined(op: str, parts: Iterable[Formula]) -> Formula:
    """Stops taking parts once one of them decides it."""
    decisive, kept = NO if op == "and" else YES, list[Formula]()
    for part in parts:
        if part == decisive:
            return decisive
        kept += pieces(part, op)
    kept = list(dict.fromkeys(kept))
    return kept[0] if len(kept) == 1 else Junction(op, tuple(kept))


def pieces(formula: Formula, op: str = "and") -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Junction) and formula.op == op else (formula,)


def mapped(formula: Formula, rule: Callable[[Inequality], Formula]) -> Formula:
    if isinstance(formula, Inequality):
        return rule(formula)
    return joined(formula.op, (mapped(part, rule) for part in formula.parts))
