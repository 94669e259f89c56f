"""exp, log and their relatives as branch-free formulas, because calls to the C library do not vectorise."""

import math
import struct
from collections.abc import Sequence

from chungcheck.language.tree import Node, apply, choose, lift
from chungcheck.screen.vector import INFINITY, NAN

# The first part has trailing zeros, so that its product with an exponent is exact.
_LN2_HIGH = math.floor(math.log(2) * 2**32) / 2**32
_LN2_LOW = 1.9082149292705877e-10
_ROUNDER = 1.5 * 2**52
_SHIFT = lift(struct.unpack("d", struct.pack("q", 52))[0])


def _fma(a: Node, b: Node | float, c: Node | float) -> Node:
    return apply("fma", a, b, c)


def _polynomial(x: Node, coefficients: Sequence[float]) -> Node:
    """Even and odd powers apart, which halves the chain of dependent operations."""
    halves = []
    for part in (coefficients[::2], coefficients[1::2]):
        total = lift(part[-1])
        for coefficient in part[-2::-1]:
            total = _fma(total, x * x, coefficient)
        halves.append(total)
    return _fma(halves[1], x, halves[0])


def _small_expm1(x: Node) -> Node:
    return _fma(x * x, _polynomial(x, [1 / math.factorial(n) for n in range(2, 14)]), x)


def _power_of_two(n: Node) -> Node:
    return apply("bits<<", n + (2**52 + 1023), _SHIFT)


def exp(x: Node) -> Node:
    x = choose(apply("<", x, -746), -746, choose(apply(">", x, 710), 710, x))
    n = _fma(x, 1 / math.log(2), _ROUNDER) - _ROUNDER
    half = _fma(n, 0.5, _ROUNDER) - _ROUNDER  # in two halves, to reach subnormals and infinity
    scale = _power_of_two(half)
    return _fma(_small_expm1(_fma(n, -_LN2_LOW, _fma(n, -_LN2_HIGH, x))), scale, scale) * _power_of_two(
        n - half
    )


def log(x: Node) -> Node:
    subnormal = apply("<", x, 2.0**-1022)
    normal = choose(subnormal, x * 2**54, x)
    biased = apply("bits>>", apply("bits+", normal, apply("bits-", 1, math.sqrt(0.5))), _SHIFT)
    mantissa = apply("bits+", apply("bits-", normal, apply("bits<<", biased, _SHIFT)), 1)
    n = apply("or", biased, 2**52) - choose(subnormal, 2**52 + 1023 + 54, 2**52 + 1023)
    s = (mantissa - 1) / (mantissa + 1)  # log(mantissa) = 2*atanh(s)
    value = _fma(n, math.log(2), s * _polynomial(s * s, [2 / (2 * i + 1) for i in range(10)]))
    special = choose(apply("=", x, 0), -INFINITY, choose(apply(">", x, 0), x, NAN))
    return choose(apply(">", x, 0) & apply("<", x, INFINITY), value, special)


def expm1(x: Node) -> Node:
    return choose(apply("<", abs(x), 0.35), _small_expm1(x), apply("exp", x) - 1)


def log1p(x: Node) -> Node:
    rounded = x + 1
    correction = (x - (rounded - 1)) / rounded
    return apply("log", rounded) + choose(apply("=", correction, correction), correction, 0)


def sinpi(x: Node) -> Node:
    n = apply("floor", x + 0.5)
    angle = (x - n) * math.pi
    value = angle * _polynomial(angle * angle, [(-1) ** i / math.factorial(2 * i + 1) for i in range(11)])
    return choose(apply("=", apply("floor", n * 0.5), n * 0.5), value, -value)
