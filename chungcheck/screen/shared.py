"""Formulas that every claim needs many times. Each is one instruction, so a screen is quicker to build and to run."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature

from chungcheck.language.tree import ONE, Node, Operand, apply, choose, local, walk
from chungcheck.screen.vector import FUNCTIONS

FACE = 0.04  # this much of a coordinate, at each end, stands for the end itself
ULP, UNDERFLOW = 2.0**-52, 1e-305


@dataclass(frozen=True)
class Shared:
    parameters: list[Node]
    body: Node


SHARED: dict[str, Shared] = {}
WEIGHTS = dict.fromkeys(FUNCTIONS, 30)  # roughly the time of an instruction, if it is not 1


def _shared(formula: Callable[..., Node]) -> Callable[..., Node]:
    name, parameters = formula.__name__, [*map(local, signature(formula).parameters)]
    SHARED[name] = Shared(parameters, formula(*parameters))
    WEIGHTS[name] = sum(WEIGHTS.get(node.op, 1) for node in walk(SHARED[name].body) if node.args)

    def instruction(*args: Operand) -> Node:
        return apply(name, *args)

    return instruction


@_shared
def larger(a: Node, b: Node) -> Node:
    """`b` if `a` is nan."""
    return choose(apply(">", a, b), a, b)


@_shared
def smaller(a: Node, b: Node) -> Node:
    return choose(apply("<", a, b), a, b)


@_shared
def unit(x: Node) -> Node:
    return smaller(larger(x, 0), 1)


@_shared
def exponent_at(u: Node, spread: Node) -> Node:
    """From -5 - spread to 5 + spread, with most of the coordinate near 0."""
    z = unit((u - FACE) * (1 / (1 - 2 * FACE))) * 2 - 1
    return z * (spread * (z * z) * (z * z) + 5)


@_shared
def index_at(first: Node, last: Node, u: Node) -> Node:
    """An index, with as much resolution next to the ends as in the middle."""
    steps = apply(
        "floor", apply("exp", unit(ONE - abs(u * 2 - 1) - 0.2) * 1.25 * apply("log", (last - first + 3) / 2))
    )
    return choose(apply("<", u, 0.5), smaller(first + steps - 1, last), larger(last - steps + 1, first))


@_shared
def distance(a: Node, b: Node) -> Node:
    return abs(a - b) / (abs(a) + abs(b) + 1e-300)


@_shared
def graded_distance(a: Node, b: Node) -> Node:
    """Next to a side that is 0, or far smaller, the relative distance is flat. This is not, and is never 0."""
    return smaller(distance(a, b) + apply("log1p", abs(a - b)) / 1000 + 1e-9, 2)


# The error of a result, given the errors `da` and `db` of its arguments.
@_shared
def sum_error(result: Node, da: Node, db: Node) -> Node:
    return da + db + abs(result) * ULP


@_shared
def product_error(a: Node, da: Node, b: Node, db: Node) -> Node:
    return sum_error(a * b, abs(a) * db + abs(b) * da, UNDERFLOW)


@_shared
def quotient_error(result: Node, da: Node, b: Node, db: Node) -> Node:
    return sum_error(result, (da + abs(result) * db) / abs(b), UNDERFLOW)


@_shared
def exponential_error(result: Node, a: Node, da: Node) -> Node:
    slope = apply("exp", a + da)  # the error of an exponent can be far above 1
    return sum_error(result, choose(apply(">", slope, 0), slope * da, 0), UNDERFLOW)
