"""Hypothesis strategies for the exact points that a claim admits, for step sizes, and for problems."""

from chungcheck.strategies.admitted import points
from chungcheck.strategies.problems import (
    Instance,
    any_problems,
    exponential_problems,
    orders,
    power_problems,
    quadratic_sums,
    quadratics,
    wavy_problems,
)
from chungcheck.strategies.steps import (
    Steps,
    constant_steps,
    cosine_steps,
    exponential_steps,
    polynomial_steps,
    recursion_parameters,
)

__all__ = [
    "Instance",
    "Steps",
    "any_problems",
    "constant_steps",
    "cosine_steps",
    "exponential_problems",
    "exponential_steps",
    "orders",
    "points",
    "polynomial_steps",
    "power_problems",
    "quadratic_sums",
    "quadratics",
    "recursion_parameters",
    "wavy_problems",
]
