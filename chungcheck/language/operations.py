"""The table of operations on numbers.

The reader, the printer and the derivative read it. Each arithmetic has a method of each name, and the
tests run every row through mpmath, Arb and the screen.
"""

from collections.abc import Callable
from dataclasses import dataclass

from chungcheck.language.tree import ONE, ZERO, Node, apply, choose

UNDEFINED = apply("div", 1, 0)


@dataclass(frozen=True)
class Operation:
    arity: int
    partials: Callable[..., tuple[Node, ...]]  # undefined where there is no derivative
    symbol: str = ""  # empty for a function that is called by its name
    binding: int = 10


def _by_order(a: Node, b: Node, below: int, above: int) -> Node:
    return choose(apply("<", a, b), below, choose(apply(">", a, b), above, UNDEFINED))


def _between_jumps(x: Node, slope: Node) -> Node:
    return choose(apply("=", apply("floor", x), x), UNDEFINED, slope)


OPERATIONS = {
    "add": Operation(2, lambda a, b: (ONE, ONE), "+", 6),
    "sub": Operation(2, lambda a, b: (ONE, -ONE), "-", 6),
    "mul": Operation(2, lambda a, b: (b, a), "*", 7),
    "div": Operation(2, lambda a, b: (ONE / b, -a / (b * b)), "/", 7),
    "mod": Operation(
        2, lambda a, b: (_between_jumps(a / b, ONE), _between_jumps(a / b, -apply("floor", a / b))), "mod", 7
    ),
    "neg": Operation(1, lambda a: (-ONE,), "-", 8),
    "pow": Operation(2, lambda a, b: (b * a ** (b - 1), a**b * apply("log", a)), "^", 9),
    "exp": Operation(1, lambda a: (apply("exp", a),)),
    "log": Operation(1, lambda a: (ONE / a,)),
    "log2": Operation(1, lambda a: (ONE / (a * apply("log", 2)),)),
    "sqrt": Operation(1, lambda a: (ONE / (apply("sqrt", a) * 2),)),
    "sin": Operation(1, lambda a: (apply("cos", a),)),
    "cos": Operation(1, lambda a: (-apply("sin", a),)),
    "abs": Operation(1, lambda a: (_by_order(a, ZERO, -1, 1),)),
    "floor": Operation(1, lambda a: (_between_jumps(a, ZERO),)),
    "ceil": Operation(1, lambda a: (_between_jumps(a, ZERO),)),
    "min": Operation(2, lambda a, b: (_by_order(a, b, 1, 0), _by_order(a, b, 0, 1))),
    "max": Operation(2, lambda a, b: (_by_order(a, b, 0, 1), _by_order(a, b, 1, 0))),
    "pi": Operation(0, lambda: ()),
}

# The name of a fold in a claim file, and the operation that it repeats.
FOLDS = {"sum": "add", "prod": "mul", "min": "min", "max": "max"}
FOLD_NAMES = {kind: name for name, kind in FOLDS.items()}
EMPTY_FOLD = {"add": 0, "mul": 1}
