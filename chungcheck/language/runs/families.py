"""The `problem` statement: the unknowns of a family, its constants and its starting point."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from chungcheck.language.claim import Range
from chungcheck.language.runs.traced import traced
from chungcheck.language.runs.writer import Writer, coordinates
from chungcheck.language.tree import ZERO, lift
from chungcheck.optimizers import problems
from chungcheck.optimizers.numbers import Vector, maximum, sqrt
from chungcheck.optimizers.problems import Problem

MOST_COMPONENTS, MOST_DIMENSIONS = 8, 4
_POSITIVE = Range(ZERO)
MEANINGS = {
    "N": "its number of components",
    "L": "its smoothness constant",
    "μ": "its PL constant",
    "θ": "its PL exponent",
    "κ": "its condition number",
    "A": "a constant of its noise",
    "σ": "a constant of its noise",
    "r0": "its gap at the start",
    "G0": "its largest gradient at the start",
}


@dataclass(frozen=True)
class Posed:
    problem: Problem
    start: Vector


def _vector(out: Writer, name: str, dimension: int, bounds: Range | None = None) -> Vector:
    return Vector(out.real(entry, bounds) for entry in coordinates(name, dimension))


def _shifts(out: Writer, name: str, count: int, dimension: int) -> list[Vector]:
    free = [_vector(out, f"{name}{i}", dimension) for i in range(1, count)]
    return problems.centred(free, Vector([0] * dimension))


def _dimension(out: Writer) -> int:
    return out.size("dimension", 1, MOST_DIMENSIONS)


def _noisy(out: Writer, problem: Problem) -> Problem:
    count = out.size("components", 1, MOST_COMPONENTS)
    multiplied = out.word("noise", ("additive", "multiplicative")) == "multiplicative"
    spread = out.real("s", Range(ZERO, low_open=False)) if multiplied else None
    return problems.with_noise(problem, _shifts(out, "ξ", count, problem.dimension), spread)


def _quadratic(out: Writer) -> Problem:
    return _noisy(out, problems.quadratic(_vector(out, "h", _dimension(out), _POSITIVE).entries))


def _wavy(out: Writer) -> Problem:
    b = out.real("b", Range(ZERO, lift(problems.WAVIEST), False, False))
    return _noisy(out, problems.wavy(b, _dimension(out)))


def _power(out: Writer) -> Problem:
    p, radius = out.real("P", Range(lift(2), low_open=False)), out.real("R", _POSITIVE)
    return _noisy(out, problems.power(p, radius, _dimension(out)))


def _quadratic_sum(out: Writer) -> Problem:
    count, dimension = out.size("components", 2, MOST_COMPONENTS), _dimension(out)
    axes, hessians = range(1, dimension + 1), []
    for i in range(1, count + 1):
        upper = {
            (a, b): out.real(f"h{i}" if dimension == 1 else f"h{i}_{a}{b}")
            for a in axes
            for b in axes[a - 1 :]
        }
        hessians.append([Vector(upper[min(a, b), max(a, b)] for b in axes) for a in axes])
    t = out.number("t", 1)
    problem = problems.quadratic_sum(hessians, _shifts(out, "v", count, dimension), t)
    out.assume(problem.mu, ">", 0)
    if out.has("t"):
        out.assume(t, ">", 0)
    return problem


FAMILIES: dict[str, Callable[[Writer], Problem]] = {
    "quadratic": _quadratic,
    "quadratic_sum": _quadratic_sum,
    "wavy": _wavy,
    "power": _power,
    "exponential": lambda out: _noisy(out, problems.exponential()),
}


def options_of(function: Callable[..., object], out: Writer, skip: int = 0) -> list[str]:
    """The parameters of a user's function that the statement has to give, or does give."""
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    return [p.name for p in parameters if out.has(p.name) or p.default is p.empty]


def pose(out: Writer, own: Mapping[str, Callable[..., Problem]]) -> Posed:
    name = out.known("problem", [*FAMILIES, *own])
    if name in own:
        problem = own[name](**{option: out.number(option) for option in options_of(own[name], out)})
        if not isinstance(problem, Problem) or not problem.components:
            raise out.error(f"`{name}` must return a Problem with at least one component")
    else:
        problem = FAMILIES[name](out)
    start = _vector(out, "x0", problem.dimension)
    if problem.outside:
        out.assume(problem.outside(start), "<=", 0)
    whole = out.word("smoothness", ("components", "objective")) == "objective"
    smoothness = problem.L_objective if whole else problem.L
    constants = {
        "N": problem.count,
        "L": smoothness,
        "μ": problem.mu,
        "θ": problem.theta,
        "A": problem.A,
        "σ": None if problem.variance is None else sqrt(traced(problem.variance)),
        "r0": problem.gap(start),
        "G0": maximum(problem.gradient(start, i).norm() for i in range(problem.count)),
    }
    named = {name: out.let(name, value) for name, value in constants.items() if value is not None}
    if "L" in named and "μ" in named:
        out.let("κ", named["L"] / named["μ"])
    return Posed(problem, start)
