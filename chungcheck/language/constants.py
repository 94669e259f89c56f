"""The value of plain arithmetic on literals."""

import math
import operator
from collections.abc import Mapping
from fractions import Fraction

from chungcheck.language import limits
from chungcheck.language.claim import Let, Unknown
from chungcheck.language.tree import Node

_BINARY = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


def constant(node: Node, declared: Mapping[str, Unknown | Let] | None = None) -> Fraction | None:
    """None if it is anything else, undefined, or too long to work out. With `declared` it follows `let`s."""
    if node.op == "num":
        return node.value
    if declared and node.op == "call" and not node.args and isinstance(let := declared[node.name], Let):
        return constant(let.body, declared)
    if node.op not in (*_BINARY, "neg", "pow"):
        return None
    a = constant(node.args[0], declared)
    if a is None or node.op == "neg":
        return None if a is None else -a
    b = constant(node.args[1], declared)
    if b is None or (node.op == "div" and not b):
        return None
    if node.op == "pow":
        defined = b.denominator == 1 and (a != 0 or b >= 0)
        return a**b.numerator if defined and not too_long(a, b) else None
    return None if too_long(a) or too_long(b) else _BINARY[node.op](a, b)


def too_long(base: Fraction, exponent: Fraction = Fraction(1)) -> bool:
    digits = math.log10(max(abs(base.numerator), base.denominator))
    return abs(exponent) * Fraction(digits) > limits.LITERAL_DIGITS
