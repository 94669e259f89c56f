"""Problems with their constants, and orders of their components, for tests that run a method by hand.

The numbers are fractions where every constant is rational, and otherwise mpmath floats at its current precision.
Each problem shrinks towards few components, curvatures of 1, and a start at the minimiser.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from hypothesis import assume
from hypothesis import strategies as st
from mpmath import mp

from chungcheck.optimizers import problems
from chungcheck.optimizers.numbers import Number, Vector
from chungcheck.optimizers.problems import Problem

# Denominators are powers of two, so that mpmath holds each parameter exactly.
_DENOMINATORS = st.sampled_from((1, 2, 4, 16))
_SIGNED = st.builds(Fraction, st.integers(-12, 12), _DENOMINATORS)
_POSITIVE = st.builds(Fraction, st.integers(1, 24), _DENOMINATORS)
_UNIT = st.builds(Fraction, st.integers(-16, 16), st.just(16))


@dataclass(frozen=True)
class Instance:
    """A problem and a start. In a region, SGD and RR cannot leave it with steps up to 1/L."""

    problem: Problem
    start: Vector
    description: str

    def __repr__(self) -> str:
        return f"<{self.description}, start = {_listed(self.start)}>"

    def _repr_pretty_(self, printer: Number, cycle: bool) -> None:
        """Hypothesis would otherwise print every field, with the addresses of the functions."""
        printer.text(repr(self))


def _listed(values: Number) -> str:
    is_list = isinstance(values, Vector | list)
    return f"[{', '.join(map(_listed, values))}]" if is_list else str(values)


def _instance(problem: Problem, start: Vector, family: str, **parameters: Number) -> Instance:
    listed = (f"{name} = {_listed(value)}" for name, value in parameters.items() if value is not None)
    return Instance(problem, start, ", ".join([family, *listed]))


def _vectors(entries: st.SearchStrategy[Number], dimension: int) -> st.SearchStrategy[Vector]:
    return st.lists(entries, min_size=dimension, max_size=dimension).map(Vector)


def _shifts(draw: st.DrawFn, vectors: st.SearchStrategy[Vector], like: Vector, most: int) -> list[Vector]:
    return problems.centred(draw(st.lists(vectors, max_size=most - 1)), like * 0)


def _noisy(
    draw: st.DrawFn,
    problem: Problem,
    number: Callable[[Fraction], Number],
    most: int,
    family: str,
    **rest: Number,
) -> Instance:
    vectors = _vectors(_SIGNED.map(number), problem.dimension)
    start = draw(vectors)
    spread = draw(st.none() | _POSITIVE.map(number)) if most > 1 else None
    shifts = _shifts(draw, vectors, start, most if spread is None else most // 2)
    return _instance(problems.with_noise(problem, shifts, spread), start, family, **rest, ξ=shifts, s=spread)


@st.composite
def quadratics(draw: st.DrawFn, *, max_components: int = 4, max_dimension: int = 2) -> Instance:
    """xᵀHx/2 with additive or multiplicative noise, in fractions."""
    curvatures = draw(st.lists(_POSITIVE, min_size=1, max_size=max_dimension))
    return _noisy(draw, problems.quadratic(curvatures), Fraction, max_components, "quadratic", h=curvatures)


@st.composite
def quadratic_sums(draw: st.DrawFn, *, max_components: int = 4, dimension: int = 1) -> Instance:
    """A strongly convex mean of quadratics that need not be convex. In fractions, unless the dimension is 2."""
    entries, axes = _SIGNED.map(mp.convert if dimension == 2 else Fraction), range(dimension)
    vectors = _vectors(entries, dimension)
    start = draw(vectors)
    shifts = _shifts(draw, vectors, start, max_components)
    hessians = []
    for _ in shifts:
        upper = {(a, b): draw(entries) + 1 if a == b else draw(entries) / 4 for a in axes for b in axes[a:]}
        hessians.append([Vector(upper[min(a, b), max(a, b)] for b in axes) for a in axes])
    if sum(hessian[0][0] for hessian in hessians) < 0:
        hessians = [[-row for row in hessian] for hessian in hessians]
    assume(problems.spectrum(problems.mean_matrix(hessians))[0] > 0)
    return _instance(problems.quadratic_sum(hessians, shifts), start, "quadratic_sum", h=hessians, v=shifts)


@st.composite
def wavy_problems(draw: st.DrawFn, *, max_components: int = 4, max_dimension: int = 2) -> Instance:
    """x² + b*sin²x in each coordinate, with noise."""
    b = mp.mpf(draw(st.integers(0, int(problems.WAVIEST * 32)))) / 32
    problem = problems.wavy(b, draw(st.integers(1, max_dimension)))
    return _noisy(draw, problem, mp.convert, max_components, "wavy", b=b)


def _in_region(
    draw: st.DrawFn, problem: Problem, start: Vector, most: int, family: str, **rest: Number
) -> Instance:
    shifts = _shifts(draw, _vectors(_UNIT.map(mp.convert), problem.dimension), start, most)
    scale = -problem.escape / max(1, mp.ceil(max(shift.norm() for shift in shifts)))
    shifts = [shift * scale for shift in shifts]
    return _instance(problems.with_noise(problem, shifts), start, family, **rest, ξ=shifts)


@st.composite
def power_problems(draw: st.DrawFn, *, max_components: int = 4, max_dimension: int = 2) -> Instance:
    """|x|^P/P on a ball, where theta = 1 - 1/P."""
    p, radius = 2 + mp.mpf(draw(st.integers(0, 16))) / 2, mp.convert(draw(_POSITIVE))
    dimension = draw(st.integers(1, max_dimension))
    start = draw(_vectors(_UNIT.map(mp.convert), dimension))
    start *= radius / max(1, mp.ceil(start.norm()))
    return _in_region(
        draw, problems.power(p, radius, dimension), start, max_components, "power", P=p, R=radius
    )


@st.composite
def exponential_problems(draw: st.DrawFn, *, max_components: int = 4) -> Instance:
    """e^x on x <= 0, where theta = 1."""
    start = Vector([-mp.convert(abs(draw(_SIGNED)))])
    return _in_region(draw, problems.exponential(), start, max_components, "exponential")


def any_problems(*, max_components: int = 4) -> st.SearchStrategy[Instance]:
    families: list[Callable[..., st.SearchStrategy[Instance]]] = [quadratics, quadratic_sums]
    families += [partial(quadratic_sums, dimension=2), wavy_problems, power_problems, exponential_problems]
    return st.one_of([family(max_components=max_components) for family in families])


@st.composite
def orders(draw: st.DrawFn, count: int, staleness: int, *, max_steps: int = 40) -> list[int]:
    """Indices from 0, of which any `staleness` in a row contain all `count`."""
    if not 1 <= count <= staleness:
        raise ValueError("the staleness must be at least the number of components")
    ages, order = [0] * count, []
    for wish in draw(st.lists(st.integers(0, count - 1), min_size=1, max_size=max_steps)):
        # The nth oldest of the others has to wait n draws more.
        waiting = sorted((age for i, age in enumerate(ages) if i != wish), reverse=True)
        is_late = any(age + n >= staleness for n, age in enumerate(waiting, 1))
        order.append(ages.index(max(ages)) if is_late else wish)
        ages = [0 if i == order[-1] else age + 1 for i, age in enumerate(ages)]
    return order
