"""Vectors and functions over any number: a fraction, an mpmath float, or a formula that is being traced."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

lazy from mpmath import mp  # reading a claim does not need it

Number = Any


class Symbolic(ABC):
    """A number that has no value yet, and records what is done to it."""

    @classmethod
    @abstractmethod
    def call(cls, function: str, *args: Number) -> Number: ...


def _call(function: str, plain: Callable[..., Number] | None, *args: Number) -> Number:
    for arg in args:
        if isinstance(arg, Symbolic):
            return arg.call(function, *args)
    if plain:
        return plain(*args)

    return getattr(mp, function)(*map(mp.convert, args))


def exp(x: Number) -> Number:
    return _call("exp", None, x)


def log(x: Number) -> Number:
    return _call("log", None, x)


def sqrt(x: Number) -> Number:
    return _call("sqrt", None, x)


def sin(x: Number) -> Number:
    return _call("sin", None, x)


def cos(x: Number) -> Number:
    return _call("cos", None, x)


def maximum(values: Iterable[Number]) -> Number:
    return reduce(lambda a, b: _call("max", max, a, b), values)


def minimum(values: Iterable[Number]) -> Number:
    return reduce(lambda a, b: _call("min", min, a, b), values)


def if_zero(test: Number, then: Number, otherwise: Number) -> Number:
    return _call("if_zero", lambda test, a, b: a if test == 0 else b, test, then, otherwise)


def divided(a: Number, b: Number) -> Number:
    """Python would make a double of the quotient of two integers."""
    return (Fraction(a) if isinstance(a, int) else a) / b


def total(values: Iterable[Number]) -> Number:
    """Of numbers or of vectors."""
    return reduce(operator.add, values)


def mean(values: Iterable[Number]) -> Number:
    listed = list(values)
    return divided(total(listed), len(listed))


class Vector:
    """`+`, `-`, `*` and `/` by a number, and `@` for the inner product."""

    def __init__(self, entries: Iterable[Number]) -> None:
        self.entries = tuple(entries)

    def __repr__(self) -> str:
        return f"Vector({list(self.entries)})"

    def __iter__(self) -> Iterator[Number]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> Number:
        return self.entries[index]

    def __add__(self, other: Vector) -> Vector:
        return Vector(a + b for a, b in zip(self, other, strict=True))

    def __sub__(self, other: Vector) -> Vector:
        return Vector(a - b for a, b in zip(self, other, strict=True))

    def __neg__(self) -> Vector:
        return Vector(-a for a in self)

    def __mul__(self, factor: Number) -> Vector:
        return Vector(factor * a for a in self)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Number) -> Vector:
        return Vector(divided(a, divisor) for a in self)

    def __matmul__(self, other: Vector) -> Number:
        return total(a * b for a, b in zip(self, other, strict=True))

    def norm(self) -> Number:
        if len(self) == 1:
            return abs(self[0])
        square = self @ self
        # A zero vector stays exact, so that it mixes with any kind of number.
        return 0 if isinstance(square, int) and not square else sqrt(square)
