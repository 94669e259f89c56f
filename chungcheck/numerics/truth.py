"""Conditions have three values: True, False, and `Doubt`."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from chungcheck.numerics.arithmetic import Arithmetic, Number, Undefined, Unresolved

_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True, slots=True)
class Doubt:
    """The condition turns on differences whose balls contain 0."""

    if_tied: bool  # its value if they are all exactly 0
    radius: Number

    def __bool__(self) -> bool:
        raise Unresolved


Truth = bool | Doubt


def compare(arithmetic: Arithmetic, op: str, a: Number, b: Number) -> Truth:
    difference = arithmetic.sub(a, b)
    sign = arithmetic.sign(difference)
    if sign is not None:
        return bool(_TESTS[op](sign, 0))
    return Doubt(_TESTS[op](0, 0), difference.rad())


def negate(a: Truth) -> Truth:
    return Doubt(not a.if_tied, a.radius) if isinstance(a, Doubt) else not a


def both(a: Truth, second: Callable[[], Truth]) -> Truth:
    if not isinstance(a, Doubt):
        return a and second()
    try:
        b = second()
    except Undefined:  # laziness may mean that it is never reached
        raise Unresolved from None
    if isinstance(b, Doubt):
        return Doubt(a.if_tied and b.if_tied, a.radius + b.radius)
    return b and a


def either(a: Truth, second: Callable[[], Truth]) -> Truth:
    return negate(both(negate(a), lambda: negate(second())))
