"""A first-order estimate of a formula's rounding error, so that the search does not climb it."""

from functools import cache

from chungcheck.language.tree import ZERO, Node, apply, choose
from chungcheck.screen.shared import (
    ULP,
    UNDERFLOW,
    exponential_error,
    larger,
    product_error,
    quotient_error,
    sum_error,
)


def error(root: Node, integers: set[str], steps: Node) -> Node:
    """What comes out of a sweep is taken to have lost one rounding at each of `steps`."""

    @cache
    def of(node: Node) -> Node:
        if node.op == "tally":
            return abs(node) * ((steps + 8) * ULP) + UNDERFLOW
        if node.op in ("var", "num", "float", "input"):
            whole = node.name in integers if node.op == "var" else node.value.denominator == 1
            return ZERO if whole else sum_error(node, 0, 0)
        if node.op == "if":
            return choose(node.args[0], of(node.args[1]), of(node.args[2]))
        a, b = node.args[0], node.args[-1]
        da, db = of(a), of(b)
        match node.op:
            case "neg" | "abs":
                return da
            case "floor" | "ceil":
                return ZERO if da is ZERO else node.over(a + da) - node.over(a - da)
            case "min" | "max":
                return choose(
                    apply("<=", abs(a - b), da + db), larger(da, db), choose(apply("=", node, a), da, db)
                )
            case "mul":
                return product_error(a, da, b, db)
            case "div":
                return quotient_error(node, da, b, db)
            case "exp" | "expm1":
                return exponential_error(node, a, da)
            case "log" | "log1p":
                return sum_error(node, da / abs(a if node.op == "log" else a + 1), 0)
            case "sqrt":
                return sum_error(node, da / (node + apply("sqrt", da) + UNDERFLOW), 0)
            case "sinpi":
                return sum_error(node, da * 4, 0)
        return sum_error(node, da, db)

    return of(root)
