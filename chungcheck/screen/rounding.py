"""A first-order estimate of a formula's rounding error, so that the search does not climb it."""

from functools import cache

from chungcheck.language.tree import ZERO, Node, apply, choose
from chungcheck.screen.cube import larger

_ULP = 2.0**-52
_UNDERFLOW = 1e-305


def error(root: Node, integers: set[str], steps: Node) -> Node:
    """What comes out of a sweep is taken to have lost one rounding at each of `steps`."""

    @cache
    def of(node: Node) -> Node:
        if node.op == "tally":
            return abs(node) * ((steps + 8) * _ULP) + _UNDERFLOW
        if node.op in ("var", "num", "float", "input"):
            whole = node.name in integers if node.op == "var" else node.value.denominator == 1
            return ZERO if whole else abs(node) * _ULP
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
                passed = abs(a) * db + abs(b) * da + _UNDERFLOW
            case "div":
                passed = (da + abs(node) * db) / abs(b) + _UNDERFLOW
            case "exp" | "expm1":
                slope = apply("exp", a + da)  # the error of an exponent can be far above 1
                passed = choose(apply(">", slope, 0), slope * da, 0) + _UNDERFLOW
            case "log" | "log1p":
                passed = da / abs(a if node.op == "log" else a + 1)
            case "sqrt":
                passed = da / (node + apply("sqrt", da) + _UNDERFLOW)
            case "sinpi":
                passed = da * 4
            case _:
                passed = da + db
        return passed + abs(node) * _ULP

    return of(root)
