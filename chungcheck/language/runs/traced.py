"""Numbers that record a formula, so that a method written in Python becomes a tree."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, wraps
from typing import NoReturn

from chungcheck.language.tree import ONE, ZERO, Node, apply, choose, lift
from chungcheck.optimizers.numbers import Number, Symbolic


class Untraceable(TypeError):
    """Python asked for the value of a number that has none yet."""


def _binary(method: Callable[[Traced, Traced], Traced]) -> Callable[[Traced, Number], Traced]:
    @wraps(method)
    def converted(self: Traced, other: Number) -> Number:
        return method(self, traced(other)) if isinstance(other, _NUMBERS) else NotImplemented

    return converted


class Traced(Symbolic):
    """A rational combination of trees. Like terms cancel here, exactly, and not later in floating point."""

    def __init__(self, terms: dict[Node, Fraction]) -> None:
        self.terms = {atom: weight for atom, weight in terms.items() if weight}

    @cached_property
    def node(self) -> Node:
        """Spelled as the reader would build it, with no negative or fractional literal."""
        result = None
        for atom, weight in sorted(self.terms.items(), key=lambda term: term[1] < 0):
            term = lift(abs(weight.numerator)) * atom
            term = term if weight.denominator == 1 else apply("div", term, weight.denominator)
            if result is None:
                result = term if weight > 0 else apply("neg", term)
            else:
                result = apply("add" if weight > 0 else "sub", result, term)
        return result or ZERO

    @property
    def rational(self) -> Fraction | None:
        return self.terms.get(ONE, Fraction(0)) if self.terms.keys() <= {ONE} else None

    def _scaled(self, factor: Fraction) -> Traced:
        return Traced({atom: weight * factor for atom, weight in self.terms.items()})

    def _factored(self) -> tuple[Fraction, Node]:
        if len(self.terms) > 1:
            return Fraction(1), self.node
        return next(((weight, atom) for atom, weight in self.terms.items()), (Fraction(0), ZERO))

    @classmethod
    def call(cls, function: str, *args: Number) -> Traced:
        nodes = [traced(arg).node for arg in args]
        if function == "if_zero":
            return traced(nodes[1] if nodes[0] is ZERO else choose(apply("=", nodes[0], 0), *nodes[1:]))
        return traced(apply(function, *nodes))

    @_binary
    def __add__(self, other: Traced) -> Traced:
        return Traced(
            {a: self.terms.get(a, Fraction(0)) + other.terms.get(a, 0) for a in self.terms | other.terms}
        )

    @_binary
    def __mul__(self, other: Traced) -> Traced:
        for first, second in ((self, other), (other, self)):
            if first.rational is not None:
                return second._scaled(first.rational)
        (a, left), (b, right) = self._factored(), other._factored()
        return Traced({apply("pow", left, 2) if left is right else apply("mul", left, right): a * b})

    @_binary
    def __truediv__(self, other: Traced) -> Traced:
        if other.rational:
            return self._scaled(1 / other.rational)
        return traced(apply("div", self.node, other.node))

    @_binary
    def __pow__(self, other: Traced) -> Traced:
        if other.rational in (0, 1, 2):
            return (traced(1), self, self * self)[int(other.rational)]
        return traced(apply("pow", self.node, other.node))

    def __neg__(self) -> Traced:
        return self._scaled(Fraction(-1))

    def __abs__(self) -> Traced:
        weight, atom = self._factored()
        return Traced({atom if atom is ONE else apply("abs", atom): abs(weight)})

    __radd__ = _binary(lambda self, other: other + self)
    __sub__ = _binary(lambda self, other: self + -other)
    __rsub__ = _binary(lambda self, other: other + -self)
    __rmul__ = _binary(lambda self, other: other * self)
    __rtruediv__ = _binary(lambda self, other: other / self)
    __rpow__ = _binary(lambda self, other: other**self)

    def _refuse(self, other: object = None) -> NoReturn:
        raise Untraceable("it compares, tests or converts a number that is only known during the search")

    __bool__ = __float__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _refuse


_NUMBERS = (Traced, Node, Fraction, int, float)


def traced(value: Number) -> Traced:
    """A float stands for the decimal that it prints as."""
    if isinstance(value, Traced):
        return value
    if isinstance(value, Node):
        return Traced({ONE: value.value} if value.op == "num" else {value: Fraction(1)})
    if not isinstance(value, Fraction | int | float):
        raise Untraceable(f"it gives a {type(value).__name__} where a number is needed")
    return Traced({ONE: Fraction(str(value) if isinstance(value, float) else value)})


def select(index: Number, values: Sequence[Number]) -> Traced:
    """The value at an index that counts from 1."""
    nodes, position = [traced(value).node for value in values], traced(index).node
    common = max(reversed(nodes), key=nodes.count)
    result = common
    for number, node in reversed(list(enumerate(nodes, 1))):
        if node is not common:
            result = choose(apply("=", position, number), node, result)
    return traced(result)
