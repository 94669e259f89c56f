"""Certified counterexamples and tightness tables for convergence bounds."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chungcheck.api import assert_holds, check, evaluate, load, parse
    from chungcheck.evaluation import Evaluation
    from chungcheck.language.claim import Claim
    from chungcheck.language.errors import ClaimError
    from chungcheck.result import Result

__all__ = [
    "Claim",
    "ClaimError",
    "Evaluation",
    "Result",
    "assert_holds",
    "check",
    "evaluate",
    "load",
    "parse",
]


def __getattr__(name: str) -> object:
    """pytest imports this package on every run, so nothing is loaded until it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module 'chungcheck' has no attribute {name!r}")
    module = "language.errors" if name == "ClaimError" else "api"
    return getattr(import_module(f"chungcheck.{module}"), name)
