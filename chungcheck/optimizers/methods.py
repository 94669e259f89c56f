"""The methods. Each gives the direction g of the step x <- x - α*g, and what it remembers for the next."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from chungcheck.optimizers.numbers import Number, Vector, divided, mean
from chungcheck.optimizers.problems import Problem

Memory = list[Vector]


def nothing(problem: Problem, x: Vector) -> Memory:
    return []


def filled(problem: Problem, x: Vector) -> Memory:
    return [problem.gradient(x, i) for i in range(problem.count)]


@dataclass(frozen=True)
class Method:
    """`direction(problem, x, memory, i, **parameters)` returns g and the new memory; `i` counts from 0.

    It may branch on `i`, but not on a number. `start(problem, x)` gives the first memory, a list of vectors.
    """

    direction: Callable[..., tuple[Vector, Memory]]
    start: Callable[[Problem, Vector], Memory] = nothing
    order: str = "iid"  # unless the claim names another


def gd(problem: Problem, x: Vector, memory: Memory, i: int) -> tuple[Vector, Memory]:
    return problem.gradient(x), memory


def sgd(problem: Problem, x: Vector, memory: Memory, i: int) -> tuple[Vector, Memory]:
    return problem.gradient(x, i), memory


def sag(problem: Problem, x: Vector, table: Memory, i: int) -> tuple[Vector, Memory]:
    fresh = problem.gradient(x, i)
    return mean(table) + (fresh - table[i]) / problem.count, [*table[:i], fresh, *table[i + 1 :]]


def saga(problem: Problem, x: Vector, table: Memory, i: int) -> tuple[Vector, Memory]:
    fresh = problem.gradient(x, i)
    return mean(table) + (fresh - table[i]), [*table[:i], fresh, *table[i + 1 :]]


GD = Method(gd, order="cyclic")
SGD = Method(sgd)
RR = Method(sgd, order="reshuffle")
SAG = Method(sag, filled)
SAGA = Method(saga, filled)
IAG = Method(sag, filled, order="cyclic")
METHODS = {"gd": GD, "sgd": SGD, "rr": RR, "sag": SAG, "saga": SAGA, "iag": IAG}


def trajectory(
    method: Method,
    problem: Problem,
    x: Vector,
    draws: Iterable[tuple[int, Number]],
    memory: Memory | None = None,
    **parameters: Number,
) -> Iterator[tuple[Vector, Memory]]:
    """The iterate and the memory after each draw of an index and a step size."""
    memory = method.start(problem, x) if memory is None else memory
    for i, step in draws:
        g, memory = method.direction(problem, x, list(memory), i, **parameters)
        x = x - g * step
        yield x, memory


def expected_gap(
    method: Method, problem: Problem, x: Vector, steps: Sequence[Number], **parameters: Number
) -> Number:
    """E r after these step sizes, over every IID order. A step of a method that reshuffles is an epoch."""
    indices = range(problem.count)
    outcomes = list(permutations(indices, problem.count if method.order == "reshuffle" else 1))
    states = [(x, method.start(problem, x))]
    for step in steps:
        draws = [[(i, divided(step, len(outcome))) for i in outcome] for outcome in outcomes]
        states = [
            [*trajectory(method, problem, x, d, memory, **parameters)][-1]
            for x, memory in states
            for d in draws
        ]
    return mean(problem.gap(x) for x, _ in states)
