"""Sums with rational coefficients, to compare and tidy indices."""

from fractions import Fraction

from chungcheck.language.tree import ONE, ZERO, Node

Linear = dict[Node, Fraction]  # the constant is the coefficient of ONE


def linear(node: Node) -> Linear:
    form: Linear = {}

    def add(part: Node, scale: Fraction) -> None:
        match part.op, part.args:
            case "num", _:
                form[ONE] = form.get(ONE, 0) + scale * part.value
            case "neg", [a]:
                add(a, -scale)
            case "add" | "sub", [a, b]:
                add(a, scale)
                add(b, scale if part.op == "add" else -scale)
            case "mul", [a, b] if "num" in (a.op, b.op):
                add(b, scale * a.value) if a.op == "num" else add(a, scale * b.value)
            case "div", [a, b] if b.op == "num" and b.value:
                add(a, scale / b.value)
            case _:
                form[part] = form.get(part, 0) + scale

    add(node, Fraction(1))
    return {part: scale for part, scale in form.items() if scale}


def total(form: Linear) -> Node:
    result = ZERO
    for part, scale in sorted(form.items(), key=lambda item: item[0] is ONE):
        term = part * abs(scale)
        result = result + term if scale > 0 else result - term
    return result


def tidy(node: Node) -> Node:
    return total(linear(node))


def offset(a: Node, b: Node = ZERO) -> int | None:
    """`a - b`, if that is a literal integer."""
    difference = tidy(a - b)
    return int(difference.value) if difference.op == "num" and difference.value.denominator == 1 else None
