"""Hypothesis strategies for the exact points that a claim admits."""

from chungcheck.strategies.admitted import points
from chungcheck.strategies.steps import (
    Steps,
    constant_steps,
    cosine_steps,
    exponential_steps,
    polynomial_steps,
    recursion_parameters,
)

__all__ = [
    "Steps",
    "constant_steps",
    "cosine_steps",
    "exponential_steps",
    "points",
    "polynomial_steps",
    "recursion_parameters",
]
