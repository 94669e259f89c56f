"""Problem families, with constants that are valid for every choice of their parameters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from chungcheck.optimizers.numbers import (
    Number,
    Vector,
    divided,
    exp,
    if_zero,
    maximum,
    mean,
    minimum,
    sin,
    sqrt,
    total,
)

Gradient = Callable[[Vector], Vector]
Matrix = Sequence[Vector]  # the rows of a symmetric matrix
HALF = Fraction(1, 2)
WAVIEST = Fraction(46, 10)
_LEAST_SINC = Fraction(2173, 10_000)  # sin(u)/u >= -0.2173


@dataclass(frozen=True, kw_only=True)
class Problem:
    """f is the mean of its components. With r = f - f*, and wherever `outside` is not positive:

    each component is L-smooth, and f is `L_objective`-smooth;
    |∇f|² >= 2*mu*r^(2*theta);
    the mean of |∇f_i - ∇f|² is at most A*r + variance.
    """

    gap: Callable[[Vector], Number]  # r
    components: Sequence[Gradient]
    dimension: int = 1
    L: Number = None
    L_objective: Number = None
    mu: Number = None
    theta: Number = HALF
    A: Number = None
    variance: Number = None
    minimiser: Vector | None = None
    outside: Callable[[Vector], Number] | None = None
    # SGD and RR stay in the region if this is not positive and no step is above 1/L.
    escape: Number = None

    @property
    def count(self) -> int:
        return len(self.components)

    def gradient(self, x: Vector, i: int | None = None) -> Vector:
        """Of component `i`, or of f."""
        gradient: Vector = mean(part(x) for part in self.components) if i is None else self.components[i](x)
        return gradient


def _noiseless(gradient: Gradient, dimension: int, L: Number, **rest: Number) -> Problem:
    rest.setdefault("minimiser", Vector([0] * dimension))
    return Problem(components=[gradient], dimension=dimension, L=L, L_objective=L, A=0, variance=0, **rest)


def quadratic(curvatures: Sequence[Number]) -> Problem:
    """xᵀHx/2 in the eigenvectors of H, whose eigenvalues are positive."""

    def gradient(x: Vector) -> Vector:
        return Vector(h * entry for h, entry in zip(curvatures, x, strict=True))

    return _noiseless(
        gradient,
        len(curvatures),
        maximum(curvatures),
        mu=minimum(curvatures),
        gap=lambda x: gradient(x) @ x / 2,
    )


def wavy(b: Number, dimension: int = 1) -> Problem:
    """x² + b*sin²x in each coordinate, for 0 <= b <= 4.6. It is not convex if b > 1."""
    return _noiseless(
        lambda x: Vector(2 * entry + b * sin(2 * entry) for entry in x),
        dimension,
        2 + 2 * b,
        mu=2 * (1 - b * _LEAST_SINC) ** 2 / (1 + b),
        gap=lambda x: total(entry**2 + b * sin(entry) ** 2 for entry in x),
    )


def power(p: Number, radius: Number, dimension: int = 1) -> Problem:
    """|x|^p/p on a ball, for p >= 2."""
    theta = 1 - 1 / p
    return _noiseless(
        lambda x: x * x.norm() ** (p - 2),
        dimension,
        (p - 1) * radius ** (p - 2),
        mu=p ** (2 * theta) / 2,
        theta=theta,
        gap=lambda x: x.norm() ** p / p,
        outside=lambda x: x.norm() - radius,
        escape=-(radius ** (p - 1)),
    )


def exponential() -> Problem:
    """e^x on x <= 0. Its infimum, 0, is not attained."""
    return _noiseless(
        lambda x: Vector([exp(x[0])]),
        1,
        1,
        mu=HALF,
        theta=1,
        gap=lambda x: exp(x[0]),
        minimiser=None,
        outside=lambda x: x[0],
        escape=-1,
    )


def centred(shifts: Sequence[Vector], zero: Vector) -> list[Vector]:
    """With one more vector, which brings their sum to zero."""
    return [*shifts, zero - total([zero, *shifts])]


def with_noise(problem: Problem, shifts: Sequence[Vector], spread: Number = None) -> Problem:
    """Components ∇f + ξ, or (1 ± spread)*∇f + ξ, for each ξ of `shifts`, which add up to zero."""
    (gradient,) = problem.components

    def component(factor: Number, shift: Vector, x: Vector) -> Vector:
        return Vector(factor * entry for entry in gradient(x)) + shift

    factors = [1] if spread is None else [1 + spread, 1 - spread]
    components = [partial(component, factor, shift) for shift in shifts for factor in factors]
    noisy = replace(problem, components=components, variance=mean(shift @ shift for shift in shifts))
    if spread is not None:
        return replace(noisy, A=2 * spread**2 * problem.L, L=(1 + abs(spread)) * problem.L, escape=None)
    if problem.outside is None:
        return noisy
    return replace(noisy, escape=problem.escape + maximum(shift.norm() for shift in shifts))


def _times(matrix: Matrix, x: Vector) -> Vector:
    return Vector(row @ x for row in matrix)


def mean_matrix(matrices: Sequence[Matrix]) -> Matrix:
    return [mean(rows) for rows in zip(*matrices, strict=True)]


def spectrum(matrix: Matrix) -> tuple[Number, Number]:
    """Bounds on the eigenvalues: exact up to dimension 2, and Gershgorin's above it."""
    if len(matrix) == 2:
        (a, b), (_, c) = matrix
        radius = sqrt((a - c) ** 2 / 4 + b**2)
        return (a + c) / 2 - radius, (a + c) / 2 + radius
    discs = [(row[n], sum(abs(x) for m, x in enumerate(row) if m != n)) for n, row in enumerate(matrix)]
    return minimum(c - r for c, r in discs), maximum(c + r for c, r in discs)


def _largest_quotient(top: Matrix, bottom: Matrix) -> Number:
    """At least the largest eigenvalue of bottom⁻¹*top, and exactly that up to dimension 2."""
    if len(top) != 2:
        return spectrum(top)[1] / spectrum(bottom)[0]
    (a, b), (_, c), (p, q), (_, r) = *top, *bottom
    trace, below = a * r - 2 * b * q + c * p, p * r - q**2
    return (trace + sqrt(maximum([trace**2 - 4 * below * (a * c - b**2), 0]))) / (2 * below)


def quadratic_sum(hessians: Sequence[Matrix], shifts: Sequence[Vector], t: Number = 1) -> Problem:
    """f_i = xᵀH_i x/2 + v_iᵀx. The v_i add up to zero and mu must be positive; an H_i may be indefinite.

    Any t > 0 trades A against the variance, by Young's inequality.
    """
    hessian = mean_matrix(hessians)
    lowest, highest = spectrum(hessian)
    deviations = [[row - common for row, common in zip(own, hessian, strict=True)] for own in hessians]
    squares = mean_matrix([[_times(deviation, row) for row in deviation] for deviation in deviations])
    cross = mean(_times(deviation, shift) for deviation, shift in zip(deviations, shifts, strict=True))

    def component(own: Matrix, shift: Vector, x: Vector) -> Vector:
        return _times(own, x) + shift

    def size(own: Matrix) -> Number:
        low, high = spectrum(own)
        return abs(high) if len(own) == 1 else maximum([-low, high])

    return Problem(
        gap=lambda x: _times(hessian, x) @ x / 2,
        components=[partial(component, own, shift) for own, shift in zip(hessians, shifts, strict=True)],
        dimension=len(hessian),
        L=maximum(map(size, hessians)),
        L_objective=highest,
        mu=lowest,
        A=2 * if_zero(cross @ cross, 1, 1 + t) * _largest_quotient(squares, hessian),
        variance=if_zero(cross @ cross, 1, divided(1 + t, t)) * mean(shift @ shift for shift in shifts),
        minimiser=Vector([0] * len(hessian)),
    )
