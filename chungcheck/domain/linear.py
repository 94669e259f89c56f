"""Sums with rational coefficients, to compare and tidy indices."""

from fractions import Fraction
from functools import lru_cache

from chungcheck.language.tree import ONE, ZERO, Node

# The constant is the coefficient of ONE. Whole coefficients are ints where that is easy, since Fractions are slow.
Linear = dict[Node, Fraction | int]


def linear(node: Node) -> Linear:
    return dict(_linear(node))


def _plain(value: Fraction) -> Fraction | int:
    return value.numerator if value.denominator == 1 else value


@lru_cache(maxsize=4096)
def _linear(node: Node) -> Linear:
    parts: list[tuple[Node, Fraction | int]]
    match node.op, node.args:
        case "num", _:
            return {ONE: _plain(node.value)} if node.value else {}
        case "neg", [a]:
            parts = [(a, -1)]
        case "add" | "sub", [a, b]:
            parts = [(a, 1), (b, 1 if node.op == "add" else -1)]
        case "mul", [a, b] if "num" in (a.op, b.op):
            parts = [(b, _plain(a.value)) if a.op == "num" else (a, _plain(b.value))]
        case "div", [a, b] if b.op == "num" and b.value:
            parts = [(a, 1 / b.value)]
        case _:
            return {node: 1}
    form: Linear = {}
    for part, factor in parts:
        for term, scale in _linear(part).items():
            scale = scale if factor == 1 else scale * factor
            form[term] = form[term] + scale if term in form else scale
    return {term: scale for term, scale in form.items() if scale}


def total(form: Linear) -> Node:
    result = ZERO
    for part, scale in sorted(form.items(), key=lambda item: item[0] is ONE):
        result = result + part * scale if scale > 0 else result - part * -scale
    return result


@lru_cache(maxsize=4096)
def tidy(node: Node) -> Node:
    return total(_linear(node))


def offset(a: Node, b: Node = ZERO) -> int | None:
    """`a - b`, if that is a literal integer."""
    difference = tidy(a - b)
    return int(difference.value) if difference.op == "num" and difference.value.denominator == 1 else None
