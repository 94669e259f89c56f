"""Symbolic derivatives of expressions without `let`s."""

from functools import cache

from chungcheck.language.operations import OPERATIONS
from chungcheck.language.tree import ONE, ZERO, Node, choose, fold


class NotDifferentiable(Exception):
    """The variable decides a branch, an index or the length of a sum, or stands in a product or extremum."""


def derivative(expression: Node, name: str) -> Node:
    """With respect to the local `name`. Valid where `expression` is defined, and undefined at a kink."""

    @cache
    def slope(node: Node) -> Node:
        if name not in node.free:
            return ZERO
        if node.op == "local":
            return ONE
        if node.op == "if" and name not in node.args[0].free:
            return choose(node.args[0], slope(node.args[1]), slope(node.args[2]))
        if node.kind == "add" and name not in node.args[0].free | node.args[1].free:
            return fold("add", node.name, node.args[0], node.args[1], slope(node.args[2]))
        if node.op not in OPERATIONS:
            raise NotDifferentiable
        total = ZERO
        for arg, partial in zip(node.args, OPERATIONS[node.op].partials(*node.args), strict=True):
            if name in arg.free:
                # Built without the operators, which would drop an undefined factor beside a zero.
                total += Node("mul", (partial, slope(arg)))
        return total

    return slope(expression)
