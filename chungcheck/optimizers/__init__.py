"""Methods, problems and samplers, each written once for any kind of number."""

from chungcheck.optimizers.methods import GD, IAG, RR, SAG, SAGA, SGD, Method, expected_gap, trajectory
from chungcheck.optimizers.numbers import Vector, cos, exp, log, maximum, mean, minimum, sin, sqrt
from chungcheck.optimizers.problems import Problem

__all__ = [
    "GD",
    "IAG",
    "RR",
    "SAG",
    "SAGA",
    "SGD",
    "Method",
    "Problem",
    "Vector",
    "cos",
    "exp",
    "expected_gap",
    "log",
    "maximum",
    "mean",
    "minimum",
    "sin",
    "sqrt",
    "trajectory",
]
