"""Parameters of the recursion y[k+1] <= (1 + ℓ1*s^τ)*y[k] - ℓ2*s*y[k]^(2θ) + ℓ3*s^τ, and steps s for it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from chungcheck import catalogue
from chungcheck.domain.room import rounded
from chungcheck.language.claim import Claim
from chungcheck.language.points import Values, read_point
from chungcheck.language.reader import read
from chungcheck.language.tree import Node, lift
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.run import Run
from chungcheck.strategies.admitted import points

_SCHEDULES = """
real ℓ1 >= 0
use "shared/recursion-17.inc"

claim parameters
show cap > 0

claim constant
integer K >= 1
real α in (0, cap]
let step[k] = α
show step[k] >= 0  for k in 0..K-1

claim polynomial
integer K >= 1
real p in (0, 1]
real γ > 0
real α in (0, cap*γ^p]
let step[k] = α/(k + γ)^p
show step[k] >= 0  for k in 0..K-1

claim exponential
integer K >= 1
real α in (0, cap]
real p > 0
real β in (0, K)
let step[k] = α*(β/K)^(p*k/K)
show step[k] >= 0  for k in 0..K-1

claim cosine
integer K >= 1
real α in (0, cap]
real p > 0
let step[k] = α*((1 + cos(k*π/K))/2)^p
show step[k] >= 0  for k in 0..K-1
"""


@dataclass(frozen=True)
class Steps:
    parameters: dict[str, Fraction]  # of the recursion and of the schedule
    sizes: list[Fraction]  # steps 0 to K - 1, rounded down to 30 digits; none is above the cap


@cache
def _claims() -> dict[str, Claim]:
    return {claim.id: claim for claim in read(_SCHEDULES, "<steps>", catalogue.FOLDER)}


def recursion_parameters() -> st.SearchStrategy[dict[str, Fraction]]:
    """ℓ1, ℓ2, ℓ3, δ, θ and τ."""
    return points(_claims()["parameters"])


def _steps(kind: str, parameters: Values | None, max_horizon: int) -> st.SearchStrategy[Steps]:
    claim = _claims()[kind]

    def with_sizes(values: dict[str, Fraction]) -> Steps:
        balls = Balls(256)
        run = Run(claim, read_point(claim, values), balls)
        with balls.precision():
            sizes = [
                balls.ends(run.value(Node("call", (lift(k),), "step")))[0] for k in range(int(values["K"]))
            ]
        return Steps(values, [rounded(max(size, Fraction(0)), 30, -1) for size in sizes])

    return points(claim, max_horizon=max_horizon, fixed=parameters).map(with_sizes)


def constant_steps(parameters: Values | None = None, *, max_horizon: int = 20) -> st.SearchStrategy[Steps]:
    """α. Without `parameters`, those of the recursion are drawn too."""
    return _steps("constant", parameters, max_horizon)


def polynomial_steps(parameters: Values | None = None, *, max_horizon: int = 20) -> st.SearchStrategy[Steps]:
    """α/(k + γ)^p."""
    return _steps("polynomial", parameters, max_horizon)


def exponential_steps(parameters: Values | None = None, *, max_horizon: int = 20) -> st.SearchStrategy[Steps]:
    """α*(β/K)^(p*k/K)."""
    return _steps("exponential", parameters, max_horizon)


def cosine_steps(parameters: Values | None = None, *, max_horizon: int = 20) -> st.SearchStrategy[Steps]:
    """α*((1 + cos(k*π/K))/2)^p."""
    return _steps("cosine", parameters, max_horizon)
