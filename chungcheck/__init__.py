"""Certified counterexamples and tightness tables for convergence bounds."""

# pytest imports this package on every run, so nothing is loaded until it is asked for.
lazy from chungcheck.api import assert_holds, check, evaluate, load, parse
lazy from chungcheck.evaluation import Evaluation
lazy from chungcheck.language.claim import Claim
lazy from chungcheck.language.errors import ClaimError
lazy from chungcheck.result import Result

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
